// Models that the heap scheduler takes apart, against closed forms.
#include <doctest/doctest.h>

#include <cmath>
#include <numeric>

#include "dice.hpp"
#include "engine_runs.hpp"

namespace cosmos::oracle {
namespace {

/// The time to the goal is a sum of `stages` exponential delays of this rate.
void check_erlang(const Model& model, const Expr& goal, int stages, double rate) {
  constexpr std::size_t paths = 4000;
  const Query query = time_until(goal);
  sim::PathBatch batch;
  sim::Simulator(model, query, {.scheduler = sim::Scheduler::heap}).run(5, 0, paths, batch);
  const double mean =
      std::accumulate(batch.values.begin(), batch.values.begin() + paths, 0.0) / paths;
  CHECK(std::abs(mean - stages / rate) < 4 * std::sqrt(static_cast<double>(stages) / paths) / rate);
}

TEST_CASE("a program counter wakes the commands of its value, which follow what else they read") {
  Model model{.variables = {{.name = "line", .low = -40, .high = 100, .initial = -30},
                            {.name = "ready", .high = 1}}};
  const Expr line = model.read(0);
  const Expr ready = model.read(1);
  model.events = {guarded_event("prepare", {Law::exponential, {number(2)}}, equal(ready, whole(0)),
                                {{1, whole(1)}})};
  // The lines are consecutive at first, and then three apart.
  int stages = 0;
  for (int at = -30; at < 30; at += at < 0 ? 1 : 3, stages += 2) {
    model.events.push_back(guarded_event("go", {Law::exponential, {number(2) * ready}},
                                         equal(line, whole(at)),
                                         {{0, whole(at + (at < 0 ? 1 : 3))}, {1, whole(0)}}));
  }
  check_erlang(model, equal(line, whole(30)), stages, 2);
}

TEST_CASE("long junctions, products and maxima keep their value and their faults") {
  Model model{.variables = {{.name = "done", .high = 1}}};
  std::vector<Expr> levels;
  std::vector<Expr> are_four;
  for (VariableId id = 1; id <= 150; ++id) {
    model.variables.push_back({.name = "level",
                               .high = 9,
                               .initial = id == 70    ? 2
                                          : id == 140 ? 4
                                                      : 1});
    levels.push_back(model.read(id));
    are_four.push_back(equal(levels.back(), whole(4)));
  }
  const Expr rate = Expr::make(Op::multiply, levels) / Expr::make(Op::max, levels);
  model.events = {guarded_event("end", {Law::exponential, {rate}},
                                Expr::make(Op::logical_or, are_four), {{0, whole(1)}})};
  const Expr goal = equal(model.read(0), whole(1));
  check_erlang(model, goal, 1, 2);

  for (VariableId id = 100; id < 120; ++id) model.variables[id].initial = 9;
  CHECK_THROWS_WITH_AS(check_erlang(model, goal, 1, 2), doctest::Contains(fault_of(Op::multiply)),
                       Error);
}

TEST_CASE("a long sum that is not a number fails a comparison, as a short one does") {
  Model model{.variables = {{.name = "ready", .high = 1}, {.name = "done", .high = 1}}};
  const Expr ready = to_real(model.read(0));
  std::vector<Expr> ratios;
  for (int i = 1; i <= 70; ++i) ratios.push_back(number(i) * ready / ready);
  const Delay delay{Law::exponential, {number(2)}};
  model.events = {
      guarded_event("prepare", delay, equal(model.read(0), whole(0)), {{0, whole(1)}}),
      guarded_event("end", delay, less(number(1), Expr::make(Op::add, ratios)), {{1, whole(1)}})};
  check_erlang(model, equal(model.read(1), whole(1)), 2, 2);
}

}  // namespace
}  // namespace cosmos::oracle
