#include "cli/explain/explain_job.hpp"

#include <unistd.h>

#include "cli/explain/refining.hpp"
#include "cli/options/output_paths.hpp"
#include "cli/terminal/terminal_watcher.hpp"
#include "report/output_file.hpp"

namespace cosmos::cli {
namespace {

using counterexample::Critical;

class ExplainJob : public TerminalWatcher {
 public:
  explicit ExplainJob(const Options& options)
      : TerminalWatcher(options),
        options_(options),
        explainer_(options.request, options.settings, *this) {}

  ExitStatus run() {
    try {
      explainer_.runner().on_threads([&] { answer(); });
    } catch (const exact::Interrupted&) {
      throw Error("no counterexample was found within --time-limit");
    }
    return failed_ ? faulted : answered;
  }

 private:
  void answer() {
    if (const std::string failure = explainer_.check(); !failure.empty()) return fail(failure);
    if (!explainer_.verdict().is_broken()) {
      if (!options_.request.space_files.paths().empty()) {
        message("note: the bound is not broken, so there is no chain to write");
      }
      save_and_print(explainer_.verdict(), nullptr, true);
      return;
    }
    Critical critical = explainer_.search();
    if (options_.interactive) converse(critical);
    const report::Explanation explanation = explainer_.explanation(critical, most_paths());
    save_and_print(explanation, &critical, !options_.interactive);
  }

  void converse(Critical& critical) {
    report::Sink out =
        prints_json() ? report::Sink(STDERR_FILENO, "standard error") : report::standard_output();
    report::write_text(explainer_.verdict(), out);
    const auto save_as = [&](Critical stage, const std::string& path) {
      const Options asked = with_only_output(options_, path);
      const report::Explanation explanation = explainer_.explanation(stage, most_paths());
      for (const auto& write : savings(asked, explanation, &stage)) write();
    };
    const auto settle_screen = [&] { erase_progress(); };
    failed_ = !refine(critical, {explainer_, options_.most_paths, out, save_as, settle_screen});
    out.flush();
  }

  static void save_file(const Destination& destination, const report::Explanation& explanation) {
    report::OutputFile file(destination.path);
    if (destination.format == api::Format::json) report::write_json(explanation, file.sink());
    if (destination.format == api::Format::dot) report::write_dot(explanation, file.sink());
    if (destination.format == api::Format::html) report::write_html(explanation, file.sink());
    file.commit();
  }

  /// One for each output. They refer to the arguments.
  std::vector<std::function<void()>> savings(const Options& asked,
                                             const report::Explanation& explanation,
                                             const Critical* critical) const {
    std::vector<std::function<void()>> all;
    all.reserve(asked.result_files.size() + 1);
    for (const Destination& file : asked.result_files) {
      all.emplace_back([&] { save_file(file, explanation); });
    }
    const api::SpaceFiles& chain = asked.request.space_files;
    if (critical != nullptr && !chain.paths().empty()) {
      all.emplace_back([this, critical, &chain] { explainer_.write_chain(critical->part, chain); });
    }
    return all;
  }

  void save_and_print(const report::Explanation& explanation, const Critical* critical,
                      bool in_words) {
    for (const auto& write : savings(options_, explanation, critical)) {
      try {
        write();
      } catch (const Error& error) {
        fail(error.what());
      }
    }
    erase_progress();
    report::Sink out = report::standard_output();
    if (prints_json()) {
      report::write_json(explanation, out);
    } else if (in_words && options_.verbosity > 0) {
      report::write_text(explanation, out);
    }
    out.flush();
  }

  void fail(const std::string& text) {
    message(text);
    failed_ = true;
  }

  [[nodiscard]] bool prints_json() const { return options_.style == Style::json; }
  [[nodiscard]] std::optional<std::size_t> most_paths() const {
    return options_.lists_paths ? std::optional(options_.most_paths) : std::nullopt;
  }

  const Options& options_;
  api::Explainer explainer_;
  bool failed_ = false;
};

}  // namespace

ExitStatus do_explain_job(const Options& options) {
  for (const std::string& path : output_paths(options)) report::OutputFile::check_writable(path);
  return ExplainJob(options).run();
}

}  // namespace cosmos::cli
