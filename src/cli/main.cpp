// The program: parses the command line, has the job supervised, and turns faults into statuses.
#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <new>
#include <stdexcept>

#include "cli/check/check_job.hpp"
#include "cli/explain/explain_job.hpp"
#include "cli/explore/explore_job.hpp"
#include "cli/launch.hpp"
#include "cli/options/output_paths.hpp"
#include "cli/run/run_job.hpp"
#include "cli/terminal/line_editor.hpp"
#include "cli/terminal/standard_error.hpp"
#include "report/output_file.hpp"

namespace cosmos::cli {
namespace {

void print_fault(const std::string& message) { print_to_stderr(message + '\n'); }

int status_of(const std::function<int()>& action,
              const std::function<void(const std::string&)>& tell = print_fault) {
  try {
    return action();
  } catch (const UsageError& error) {
    tell(fmt::format("{}\nSee 'cosmos --help'.", error.what()));
    return misused;
  } catch (const Error& error) {
    tell(error.what());
  } catch (const sim::RankFault& fault) {
    tell(fault.what());
  } catch (const std::bad_alloc&) {
    tell("error: out of memory");
  } catch (const std::runtime_error& error) {
    tell(fmt::format("error: out of memory, threads or another resource: {}", error.what()));
  } catch (const std::exception& error) {
    tell(fmt::format("internal error, please report it: {}", error.what()));
  }
  return faulted;
}

int do_task(const Options& options, sim::Leader* leader, Interruption& interruption) {
  if (options.task == Task::check) return do_check_job(options);
  if (options.task == Task::explore) return do_explore_job(options, interruption);
  if (options.task == Task::explain) return do_explain_job(options);
  return leader != nullptr ? lead_job(options, *leader, interruption)
                           : do_run_job(options, interruption);
}

int run_command(const std::vector<std::string>& arguments, sim::Leader* leader = nullptr) {
  const Options options = parse_command_line(arguments);
  if (!options.help.empty()) {
    report::Sink out = report::standard_output();
    out.write(options.help);
    out.flush();
    return answered;
  }
  const auto work = [&](Interruption& interruption) {
    return status_of([&] { return do_task(options, leader, interruption); });
  };
  const TerminalModes terminal;
  const auto abandon = [&] {
    if (options.interactive || options.task == Task::explore) terminal.restore();
    for (const std::string& path : output_paths(options)) report::OutputFile::discard_draft(path);
    print_to_stderr("\ninterrupted, with no results to show\n");
  };
  const auto linger = [] {
    print_to_stderr("\ninterrupted; winding up for the results so far. Ctrl-C gives them up\n");
  };
  return supervise(options.request.limits, work, {abandon, linger});
}

/// Rank 0 speaks for all and gives the exit status, so this waits until it is dismissed.
int follow_command(const std::vector<std::string>& arguments, sim::Post& post) {
  sim::Follower follower(post, [] { std::_Exit(answered); });
  const auto until_dismissed = [&](const std::function<int()>& action) {
    const int status =
        status_of(action, [&](const std::string& fault) { follower.report_fault(fault); });
    post.await_closing();
    return status;
  };
  return until_dismissed([&] {
    const Options options = parse_command_line(arguments);
    const auto work = [&](Interruption& interruption) {
      interruption.worth_waiting = true;
      follower.relay_interrupts_from(interruption.requested);
      return until_dismissed([&] { return follow_job(options, follower); });
    };
    return supervise(options.request.limits, work, {});
  });
}

int run_as_launched(const std::vector<std::string>& arguments) {
  if (!is_one_of_several_ranks()) return run_command(arguments);
  sim::Post post(load_mpi());
  if (post.membership().rank != 0) return follow_command(arguments, post);
  sim::Leader leader(post);
  return status_of([&] { return run_command(arguments, &leader); });
}

/// Where an allocation fails, LLVM and the C++ runtime may abort or crash instead of throwing. The
/// thread's errno still tells why. Any other such signal goes on.
void report_lack_of_memory(int number) {
  if (errno != ENOMEM) {
    static_cast<void>(std::signal(number, SIG_DFL));
    static_cast<void>(std::raise(number));
    return;
  }
  constexpr std::string_view text = "error: out of memory\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
  std::_Exit(faulted);
}

void set_signal_actions() {
  // A closed pipe and a cap on file size then make a write fail, with a message.
  for (const int number : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(number, SIG_IGN));
  static_cast<void>(std::signal(SIGABRT, report_lack_of_memory));
  // With no cap, a crash is left to the sanitizer or the debugger.
  if (rlimit cap{}; getrlimit(RLIMIT_AS, &cap) == 0 && cap.rlim_cur != RLIM_INFINITY) {
    static_cast<void>(std::signal(SIGSEGV, report_lack_of_memory));
  }
}

}  // namespace
}  // namespace cosmos::cli

int main(int argc, char** argv) {
  cosmos::cli::set_signal_actions();
  return cosmos::cli::status_of([&] { return cosmos::cli::run_as_launched({argv, argv + argc}); });
}
