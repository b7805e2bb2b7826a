// Answers groups of properties by simulation, and adds each set of paths to the report.
#pragma once

#include "api/properties/property_group.hpp"
#include "api/run/messenger.hpp"
#include "api/settings.hpp"
#include "sim/study.hpp"

namespace cosmos::api {

class SimulationRunner {
 public:
  /// Refers to all its arguments.
  SimulationRunner(const Request& request, const Settings& settings, Loading& loading,
                   Watcher& watcher, Messenger& messenger, report::Report& report)
      : request_(request),
        settings_(settings),
        loading_(loading),
        watcher_(watcher),
        messenger_(messenger),
        report_(report) {}

  /// A result for every property, in order. If their shared run faults, each is given its own.
  std::vector<Result> answer(const Model& model, const PropertyGroup& group,
                             const report::Constants& constants, RunPosition position);

 private:
  struct Task {
    const Model& model;
    const PropertyGroup& group;
    const report::Constants& constants;
    RunPosition position;
    std::size_t runs_left = 1;  ///< Among which the time is shared.
    std::optional<Expr> importance;
  };

  // Which properties share their paths.
  std::vector<Result> answer_together(const Task& task, const Positions& chosen);
  std::vector<Result> answer_apart(const Task& task, const Positions& chosen);
  std::vector<Result> answer_after_fault(const Task& task, const Plan& plan, const Error& fault);
  bool is_common_to_all(const Task& task, const Query& query, const Error& fault);

  // One set of paths.
  std::vector<Result> simulate(const Task& task, const Query& query, report::Run& run);
  [[nodiscard]] sim::Study study_of(const Task& task, const Query& query) const;
  sim::Estimation run_watched(sim::Study study, const Task& task, report::Run& run);
  void illustrate(const sim::Study& study, const sim::Simulator& simulator, sim::Hooks& hooks,
                  report::Run& run) const;
  [[nodiscard]] std::string replay_command_of(const Task& task, std::string_view scheduler) const;

  const Request& request_;
  const Settings& settings_;
  Loading& loading_;
  Watcher& watcher_;
  Messenger& messenger_;
  report::Report& report_;
};

}  // namespace cosmos::api
