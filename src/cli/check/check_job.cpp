#include "cli/check/check_job.hpp"

#include "api/check/describe.hpp"
#include "cli/terminal/terminal_watcher.hpp"

namespace cosmos::cli {

ExitStatus do_check_job(const Options& options) {
  TerminalWatcher watcher(options);
  const report::Description description = api::describe(options.request, options.settings, watcher);
  watcher.erase_progress();
  report::Sink out = report::standard_output();
  if (options.style == Style::json) {
    report::write_json(description, out);
  } else if (options.verbosity > 0) {
    report::write_text(description, out);
  }
  out.flush();
  return description.errors.empty() ? answered : faulted;
}

}  // namespace cosmos::cli
