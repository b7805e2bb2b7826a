#include "sim/study.hpp"

#include <chrono>

#include "sim/long_run/long_run.hpp"
#include "sim/rare/splitting.hpp"

namespace cosmos::sim {

Estimation stopped_in_pilot(const Study& study, const Stopping& stopping) {
  const Stop cause = stopping.cause();
  Estimation none{.stopped = cause, .threads = 1};
  for (const Formula& formula : study.query.formulas) {
    none.results.push_back({.name = formula.name,
                            .formula = formula.text,
                            .formula_index = none.results.size(),
                            .notes = {"stopped during the pilot runs"},
                            .level = study.options.precision.level,
                            .stopped = cause});
  }
  return none;
}

namespace {

Estimation answer_plainly(const Study& study) {
  EngineOptions engine = study.engine;
  engine.importance.reset();
  const auto start = std::chrono::steady_clock::now();
  const Simulator simulator(study.model, study.query, engine);
  const std::chrono::duration<double> compiling = std::chrono::steady_clock::now() - start;
  RunOptions options = study.options;
  options.hooks = study.starting(simulator);
  options.hooks.interrupt = study.options.hooks.interrupt;
  Estimation found = options.precision.max_paths == 0
                         ? Estimation{.stopped = Stop::max_run}
                         : estimate(simulator, options, study.warnings);
  found.compile_seconds = compiling.count();
  return found;
}

}  // namespace

Estimation answer(const Study& study) {
  if (study.query.regime == Regime::plain || study.options.precision.max_paths == 0)
    return answer_plainly(study);
  return study.query.regime == Regime::long_run ? estimate_long_run(study)
                                                : estimate_by_splitting(study);
}

}  // namespace cosmos::sim
