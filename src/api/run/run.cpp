#include "api/run/run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "api/model/model_file.hpp"
#include "api/model/portraits.hpp"
#include "api/run/comparison.hpp"
#include "api/run/exact_runner.hpp"
#include "api/run/simulation_runner.hpp"
#include "api/run/space_files.hpp"
#include "api/run/stopwatch.hpp"
#include "sim/ranks/ranks.hpp"
#include "stats/goal.hpp"

namespace cosmos::api {
namespace {

report::Report blank_report(const Request& request, const Settings& settings) {
  const stats::Precision& asked = settings.precision;
  const stats::Goal goal(asked);
  // The cap may cut short the sample that Chernoff's bound needs for a width.
  const bool cap_is_wanted = asked.width == 0.0 || asked.chernoff != stats::ChernoffUnknown::paths;
  return {.seed = sim::agreed(settings.ranks, seed_or_random(settings.seed)),
          .swept = request.sweep.swept(),
          .tested = request.properties.test,
          .width = goal.width,
          .level = goal.level,
          .relative = goal.relative,
          .fixed_size = goal.fixed && (cap_is_wanted || goal.cap_gives_width)};
}

void require_a_property(const std::vector<PropertyGroup>& groups, const PropertyRequest& request) {
  if (std::ranges::any_of(groups, [](const auto& group) { return group.size > 0; })) return;
  throw Error(request.path.empty()
                  ? "there is nothing to measure"
                  : fmt::format("'{}' asks for nothing; add a formula, or give --hasl or --prop",
                                request.path));
}

class SweepRunner {
 public:
  /// Refers to all its arguments.
  SweepRunner(const Request& request, const Settings& settings, Watcher& watcher,
              report::Report& report)
      : request_(request),
        settings_(settings),
        report_(report),
        loading_(first_loading(request)),
        file_(request.model, loading_,
              {request.properties.uniform_choice, settings.exact.max_memory}),
        loaders_(read_properties(request.properties, request.limits)),
        messenger_(loading_.warnings, watcher),
        simulation_(request, settings, loading_, watcher, messenger_, report),
        exact_(settings, watcher) {
    exact_.adopt(file_.chain());
  }

  void run() {
    for (std::size_t point = 0; point < points_ && !settings_.is_interrupted(); ++point) {
      answer_point(point);
    }
    // A point at which the model failed reached no engine, and goes by that of the others.
    if (report::has_used(Engine::exact, report_) &&
        !report::has_used(Engine::simulation, report_)) {
      for (Result& result : report_.results) result.engine = Engine::exact;
    }
    messenger_.tell_errors(report_.results);
    messenger_.tell(report_.failure);
    report_.warnings = loading_.warnings.all();
    report_.interrupted = settings_.is_interrupted();
  }

 private:
  void answer_point(std::size_t point) {
    const report::Constants constants = request_.sweep.point(point);
    loading_.overrides = overrides_of(constants);
    const Model* model = nullptr;
    std::vector<PropertyGroup> groups;
    try {
      model = &file_.model(loading_);
      for (const GroupLoader& load : loaders_) groups.push_back(load(*model, loading_));
    } catch (const Error& error) {
      messenger_.tell_warnings();
      if (fails_everywhere(point, error)) throw;
      report_.results.push_back({.constants = constants, .error = error.what()});
      return;
    }
    messenger_.tell_warnings();
    loading_.overrides.require_all_used();
    if (settings_.illustrated && report_.portraits.empty()) portray(*model, groups, constants);
    const bool writes_space = !request_.space_files.paths().empty();
    if (settings_.precision.max_paths != 0 && (!groups.empty() || !writes_space)) {
      require_a_property(groups, request_.properties);
    }
    for (std::size_t i = 0; i < groups.size() && !settings_.is_interrupted(); ++i) {
      answer_group(*model, groups[i], constants,
                   {point * groups.size() + i, points_ * groups.size()});
    }
    if (writes_space && leads()) save_space(*model, groups);
  }

  [[nodiscard]] bool fails_everywhere(std::size_t point, const Error& error) const {
    const auto is_same = [&](const Result& result) { return result.error == error.what(); };
    return point + 1 == points_ && report_.results.size() == point &&
           std::ranges::all_of(report_.results, is_same);
  }

  /// With the engines that are asked for, or else with the group's own.
  void answer_group(const Model& model, const PropertyGroup& group,
                    const report::Constants& constants, RunPosition position) {
    const bool computes = settings_.use_exact || (!settings_.use_simulation && group.prefers_exact);
    std::vector<Result> values;
    std::vector<Result> estimates;
    if (computes && settings_.precision.max_paths != 0 && leads()) {
      if (settings_.ranks != nullptr)
        messenger_.tell("note: the exact engine runs on rank 0 alone; --simulate uses all ranks");
      values = exact_.answer(model, group, position);
    }
    if ((settings_.use_simulation || !computes) && !settings_.is_interrupted()) {
      estimates = simulation_.answer(model, group, constants, position);
    }
    std::size_t next = report_.results.size();
    add_side_by_side(std::move(values), std::move(estimates), report_);
    for (; next < report_.results.size(); ++next) {
      Result& result = report_.results[next];
      result.constants = constants;
      const std::optional<report::Test> test = group.test ? group.test(result) : std::nullopt;
      if (test) report_.tests.emplace(next, *test);
      messenger_.tell(result.error);
      if (test) messenger_.tell(test->complaint);
    }
  }

  /// A file that cannot be written costs no result.
  void save_space(const Model& model, const std::vector<PropertyGroup>& groups) {
    try {
      write_space_files(request_.space_files, model, groups, exact_);
    } catch (const Error& error) {
      report_.failure = error.what();
    } catch (const exact::Interrupted&) {
      report_.failure = exact_.is_out_of_time()
                            ? Error("the state space was not written within --time-limit").what()
                            : "interrupted before the state space was written";
    }
  }

  void portray(const Model& model, const std::vector<PropertyGroup>& groups,
               const report::Constants& constants) {
    report_.portraits.push_back(file_.portrait(loading_));
    for (const PropertyGroup& group : groups) {
      if (group.automaton != nullptr)
        report_.portraits.push_back(portrait_of_automaton(*group.automaton, model));
    }
    for (report::Portrait& portrait : report_.portraits) portrait.constants = constants;
  }

  [[nodiscard]] bool leads() const {
    return settings_.ranks == nullptr || settings_.ranks->leads();
  }

  const Request& request_;
  const Settings& settings_;
  report::Report& report_;
  std::size_t points_ = static_cast<std::size_t>(request_.sweep.size());
  Loading loading_;
  ModelFile file_;
  std::vector<GroupLoader> loaders_;
  Messenger messenger_;
  SimulationRunner simulation_;
  ExactRunner exact_;
};

}  // namespace

report::Report run(const Request& request, const Settings& settings, Watcher& watcher) {
  report::Report report = blank_report(request, settings);
  {
    const Stopwatch total(report.total_seconds);
    SweepRunner(request, settings, watcher, report).run();
  }
  return report;
}

}  // namespace cosmos::api
