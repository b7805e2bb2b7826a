#include "api/run/simulation_runner.hpp"

#include <algorithm>
#include <iterator>

#include "api/run/illustrating.hpp"
#include "api/run/replay_command.hpp"
#include "api/run/stopwatch.hpp"
#include "prism/properties.hpp"
#include "sim/ranks/ranks.hpp"

namespace cosmos::api {
namespace {

/// An Error of the engine, which other properties may escape. One from the watcher ends all.
class RunFault : public Error {
 public:
  explicit RunFault(const Error& cause) : Error(cause) {}
};

void append(std::vector<Result>& results, std::vector<Result> more) {
  if (results.empty()) {
    results = std::move(more);
  } else {
    std::ranges::move(more, std::back_inserter(results));
  }
}

/// Each list is in the order of the properties, and so is the whole.
std::vector<Result> merged(std::vector<Result> settled, std::vector<Result> simulated) {
  if (settled.empty()) return simulated;
  std::vector<Result> all;
  std::merge(std::move_iterator(settled.begin()), std::move_iterator(settled.end()),
             std::move_iterator(simulated.begin()), std::move_iterator(simulated.end()),
             std::back_inserter(all),
             [](const Result& a, const Result& b) { return a.formula_index < b.formula_index; });
  return all;
}

void suggest_splitting(Result& result) {
  if (result.paths > 0 && result.accepted == 0 && result.value == 0.0 && !result.bin &&
      !result.verdict) {
    result.notes.emplace_back("no path was accepted; if the event is rare, --rare estimates it");
  }
}

/// The chance that the only monitor of `query` accepts: what is left when no formula can fault.
Query without_formulas(const Query& query) {
  Query bare{.monitors = query.monitors,
             .samples = {{.value = Expr::leaf(Op::accepted, Type::boolean)}},
             .tallies = query.tallies,
             .windows = query.windows,
             .formulas = {{.question = Estimate{Expr::leaf(Op::mean, Type::real)}}}};
  bare.monitors.front().statistics.clear();
  return bare;
}

}  // namespace

std::vector<Result> SimulationRunner::answer(const Model& model, const PropertyGroup& group,
                                             const report::Constants& constants,
                                             RunPosition position) {
  Task task{model, group, constants, position, position.count - position.index};
  if (!settings_.importance.empty()) {
    task.importance = prism::load_state_function(make_source("--importance", settings_.importance),
                                                 model, loading_);
  }
  const Positions all = all_positions(group.size);
  return settings_.splits ? answer_apart(task, all) : answer_together(task, all);
}

std::vector<Result> SimulationRunner::answer_apart(const Task& task, const Positions& chosen) {
  std::vector<Result> results;
  for (std::size_t i = 0; i < chosen.size() && !settings_.is_interrupted(); ++i) {
    Task alone = task;
    alone.runs_left += chosen.size() - i - 1;
    append(results, answer_together(alone, {chosen[i]}));
  }
  return results;
}

std::vector<Result> SimulationRunner::answer_together(const Task& task, const Positions& chosen) {
  Plan plan = task.group.plan(chosen);
  messenger_.tell_warnings();
  messenger_.tell_errors(plan.settled);
  if (plan.query.formulas.empty()) return std::move(plan.settled);
  if (settings_.splits) plan.query.regime = Regime::splitting;
  Task first = task;
  first.runs_left += plan.deferred.empty() ? 0 : 1;
  std::vector<Result> results;
  try {
    report::Run run{.constants = task.constants, .own_automaton = task.group.own_automaton};
    results = simulate(first, plan.query, run);
    if (plan.query.regime == Regime::plain) std::ranges::for_each(results, suggest_splitting);
    report_.runs.push_back(std::move(run));
    for (Result& result : results) result.formula_index = plan.owners[result.formula_index];
  } catch (const RunFault& fault) {
    results = answer_after_fault(first, plan, fault);
  }
  messenger_.tell_warnings();
  messenger_.tell_errors(results);
  if (!plan.deferred.empty() && !settings_.is_interrupted())
    results = merged(std::move(results), answer_together(task, plan.deferred));
  return merged(std::move(plan.settled), std::move(results));
}

std::vector<Result> SimulationRunner::answer_after_fault(const Task& task, const Plan& plan,
                                                         const Error& fault) {
  Positions properties = plan.owners;
  properties.erase(std::ranges::unique(properties).begin(), properties.end());
  if (properties.size() > 1 && !is_common_to_all(task, plan.query, fault))
    return answer_apart(task, properties);
  std::vector<Result> results;
  for (std::size_t i = 0; i < plan.owners.size(); ++i) {
    results.push_back({.name = plan.query.formulas[i].name,
                       .formula = plan.query.formulas[i].text,
                       .formula_index = plan.owners[i],
                       .error = fault.what()});
  }
  return results;
}

/// One run tells whether the fault lies in the model or the automaton, and spares meeting it again
/// for every formula.
bool SimulationRunner::is_common_to_all(const Task& task, const Query& query, const Error& fault) {
  if (query.monitors.size() > 1 || query.regime != Regime::plain) return false;
  try {
    Task probe = task;
    probe.runs_left += query.formulas.size();
    report::Run unreported;
    simulate(probe, without_formulas(query), unreported);
    return false;
  } catch (const RunFault& again) {
    return std::string_view(again.what()) == fault.what();
  }
}

std::vector<Result> SimulationRunner::simulate(const Task& task, const Query& query,
                                               report::Run& run) {
  sim::Estimation estimation = run_watched(study_of(task, query), task, run);
  report_.compile_seconds += estimation.compile_seconds;
  report_.simulation_seconds -= estimation.compile_seconds;
  run.is_split = estimation.is_split;
  run.horizon = estimation.horizon;
  run.stopped = estimation.stopped;
  run.paths = estimation.paths;
  run.accepted = estimation.accepted;
  run.firings = estimation.firings;
  run.threads = estimation.threads;
  if (run.own_automaton && !estimation.rejections.empty()) {
    run.rejections = std::move(estimation.rejections);
    const bool is_whole = query.formulas.size() >= task.group.size;
    run.replay_command =
        replay_command_of(task, is_whole ? name_of(settings_.engine.scheduler) : run.scheduler);
  }
  return std::move(estimation.results);
}

sim::Study SimulationRunner::study_of(const Task& task, const Query& query) const {
  sim::Study study{.model = task.model,
                   .query = query,
                   .engine = settings_.engine,
                   .options = {.precision = settings_.precision,
                               .seed = report_.seed,
                               .ranks = settings_.ranks,
                               .threads = settings_.threads,
                               .hooks = {.interrupt = settings_.interrupt}},
                   .warnings = loading_.warnings};
  study.engine.limits = loading_.limits;
  study.engine.importance = task.importance;
  if (query.regime == Regime::plain) {
    // The properties that share the paths can sway the choice of the scheduler, so it is named.
    study.engine.replay_command = [this, &task](sim::Scheduler used) {
      return replay_command_of(task, name_of(used));
    };
  }
  if (settings_.time_limit) {
    study.options.time_limit = std::max(0.0, *settings_.time_limit - report_.simulation_seconds) /
                               static_cast<double>(task.runs_left);
  }
  return study;
}

/// Tells the watcher when the paths start and end. Throws RunFault for an Error of the engine.
sim::Estimation SimulationRunner::run_watched(sim::Study study, const Task& task,
                                              report::Run& run) {
  enum class Stage : std::uint8_t { preparing, with_watcher, running } stage = Stage::preparing;
  study.starting = [&](const sim::Simulator& simulator) {
    run.scheduler = name_of(simulator.scheduler());
    run.lanes = simulator.lanes();
    stage = Stage::with_watcher;
    sim::Hooks hooks = watcher_.starting(simulator, task.position);
    illustrate(study, simulator, hooks, run);
    stage = Stage::running;
    return hooks;
  };
  sim::Estimation estimation;
  try {
    const Stopwatch simulating(report_.simulation_seconds);
    sim::in_round(settings_.ranks, task.position.index, [&] { estimation = sim::answer(study); });
  } catch (const Error& error) {
    if (stage == Stage::with_watcher) throw;
    if (stage == Stage::running) watcher_.finished(true);
    throw RunFault(error);
  }
  if (stage == Stage::running) watcher_.finished(false);
  return estimation;
}

void SimulationRunner::illustrate(const sim::Study& study, const sim::Simulator& simulator,
                                  sim::Hooks& hooks, report::Run& run) const {
  if (!settings_.illustrated || settings_.precision.max_paths == 0) return;
  // The kernel of a splitting runs legs of paths, and knows nothing of the formulas.
  const bool splits = study.query.regime == Regime::splitting;
  if (report_.runs.empty() && !splits) {
    run.path = sample_path(simulator, study.model, report_.seed, *settings_.illustrated,
                           run.own_automaton);
  }
  if (report_.runs.empty() || report_.runs.front().constants == run.constants) {
    record_convergence(splits ? study.query : simulator.query(), hooks, run.convergence);
  }
}

std::string SimulationRunner::replay_command_of(const Task& task,
                                                std::string_view scheduler) const {
  const bool of_pctl = task.group.properties != nullptr;
  return replay_command(request_, {of_pctl, task.constants, report_.seed, scheduler});
}

}  // namespace cosmos::api
