#include "cli/run/run_job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "api/model/converter.hpp"
#include "api/run/run.hpp"
#include "cli/options/output_paths.hpp"
#include "cli/run/printing.hpp"
#include "cli/run/side_files.hpp"
#include "cli/terminal/terminal_watcher.hpp"
#include "report/writers.hpp"

namespace cosmos::cli {
namespace {

using report::Sink;

/// Earlier results are not given up for a file that holds none. But after status 0, a script must
/// not find the old ones.
bool is_worth_saving(const report::Report& report) {
  const auto is_answer = [](const Result& result) {
    return result.error.empty() && (result.paths > 0 || result.states > 0 || result.value);
  };
  return std::ranges::any_of(report.results, is_answer) ||
         !(report.results.empty() || report.interrupted || report::has_failed(report));
}

class RunJob : public TerminalWatcher {
 public:
  RunJob(const Options& options, Interruption& interruption)
      : TerminalWatcher(options), options_(options), interruption_(interruption) {
    settings_.seed = api::seed_or_random(settings_.seed);
    settings_.interrupt = &interruption.requested;
    if (options.print_ir) settings_.engine.ir = &ir_;
  }

  ExitStatus run() {
    for (const std::string& path : output_paths(options_)) report::OutputFile::check_writable(path);
    if (!options_.model_files.empty()) convert();
    if (options_.answers) {
      answer();
    } else if (!options_.request.space_files.paths().empty()) {
      run_request();
    }
    return has_failed_ || outputs_.has_failed() ? faulted : answered;
  }

  sim::Hooks starting(const sim::Simulator& simulator, api::RunPosition position) override {
    interruption_.worth_waiting = true;
    if (options_.print_ir) message(ir_);
    if (options_.verbosity >= 3) {
      message(fmt::format("Compiled {} variables and {} events for the {} scheduler on {} lanes.",
                          simulator.model().variables.size(), simulator.model().events.size(),
                          api::name_of(simulator.scheduler()), simulator.lanes()));
    }
    sim::Hooks hooks = TerminalWatcher::starting(simulator, position);
    if (kernels_++ == 0) {
      const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
      outputs_.print([&](Sink& out) { print_built(options_, elapsed.count(), out); });
      if (runs_paths()) side_files_.follow(simulator, hooks);
    }
    return hooks;
  }

  void finished(bool has_faulted) override { side_files_.close(has_faulted); }

  void computing(std::string_view stage, double share, api::RunPosition position) override {
    interruption_.worth_waiting = true;
    TerminalWatcher::computing(stage, share, position);
  }

 private:
  void convert() {
    api::Converter converter(options_.request);
    for (const Destination& file : options_.model_files) {
      const std::string text = converter.text_in(file.format, *this);
      outputs_.save(file.path, [&](Sink& out) { out.write(text); });
    }
  }

  report::Report run_request() {
    report::Report report = api::run(options_.request, settings_, *this);
    interruption_.worth_waiting = true;
    erase_progress();
    has_failed_ = report::has_failed(report);
    return report;
  }

  void answer() {
    outputs_.print([&](Sink& out) { print_banner(options_, out); });
    const report::Report report = run_request();
    if (!report.interrupted) tell_of_unused_options(report);
    tell_of_side_files(report);
    const std::vector<std::string> saved = save_results(report);
    outputs_.print([&](Sink& out) { print_results(options_, report, saved, out); });
  }

  /// Each kind of property has its own engine by default, which may come as a surprise.
  void tell_of_unused_options(const report::Report& report) {
    for (const auto& [engine, names] : options_.given_for) {
      const bool is_exact = engine == Engine::exact;
      const bool was_used =
          is_exact ? settings_.use_exact || !options_.request.space_files.paths().empty()
                   : settings_.use_simulation;
      const Engine other = is_exact ? Engine::simulation : Engine::exact;
      if (was_used || report::has_used(engine, report) || !report::has_used(other, report))
        continue;
      message(fmt::format("note: {} had no effect, since nothing was {}; {} selects that engine",
                          fmt::join(names, " and "), is_exact ? "computed exactly" : "simulated",
                          is_exact ? "--exact" : "--simulate"));
    }
  }

  void tell_of_side_files(const report::Report& report) {
    const SideFilePaths& paths = options_.side_files;
    if (kernels_ == 0 || !runs_paths()) {
      for (const std::string& path : {paths.data, paths.raw, paths.trace}) {
        outputs_.tell_unwritten(path, "no path was simulated");
      }
    } else if (paths.follow_a_run() && report.runs.size() > 1) {
      message(fmt::format("note: the data, raw and trace files hold the first of {} sets of paths",
                          report.runs.size()));
    }
  }

  std::vector<std::string> save_results(const report::Report& report) {
    const bool saves = is_worth_saving(report);
    const auto save = [&](const std::string& path, const Outputs::Writing& write) {
      if (!saves) outputs_.tell_unwritten(path, "there is no result");
      return saves && !path.empty() && outputs_.save(path, write);
    };
    std::vector<std::string> saved;
    for (const Destination& file : options_.result_files) {
      if (save(file.path, [&](Sink& out) { write_results(options_, report, file.format, out); })) {
        saved.push_back(file.path);
      }
    }
    save(options_.side_files.graph, [&](Sink& out) { report::write_graph(report, out); });
    return saved;
  }

  [[nodiscard]] bool runs_paths() const { return settings_.precision.max_paths != 0; }

  const Options& options_;
  Interruption& interruption_;
  api::Settings settings_ = options_.settings;
  Outputs outputs_{*this};
  SideFiles side_files_{options_, settings_, outputs_};
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::string ir_;
  std::size_t kernels_ = 0;
  bool has_failed_ = false;
};

}  // namespace

ExitStatus do_run_job(const Options& options, Interruption& interruption) {
  return RunJob(options, interruption).run();
}

}  // namespace cosmos::cli
