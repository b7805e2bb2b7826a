// On random chains of every kind, each interval holds the dense solution and is narrow.
#include <doctest/doctest.h>

#include <cmath>
#include <functional>

#include "../engine/seeds.hpp"
#include "dense.hpp"
#include "exact/measures.hpp"
#include "exact/solver.hpp"
#include "random_chain.hpp"

namespace cosmos::exact {
namespace {

using dense::Real;
using dense::Task;
using dense::Vector;

constexpr double precision = 1e-6;
/// The relative error of the oracle, and of the rewards that it is given.
constexpr Real oracle_error = 4e-16L;

void check_holds(const Bounds& found, Real wanted) {
  INFO(found.low, " .. ", found.high, " for ", wanted, ", off by ", wanted - found.middle());
  CHECK(found.low <= wanted * (1 + oracle_error));
  CHECK(found.high >= wanted * (1 - oracle_error));
  CHECK((found.is_negligible() || found.relative_width() <= precision));
}

/// A small chain for the oracle, and the same or a larger one for the solver.
class Trial {
 public:
  Trial(const RandomChain& original, std::size_t copies, bool maximises)
      : small(original),
        solved(copies == 1 ? original : original.enlarged(copies)),
        maximise(maximises),
        solver(solved.chain, settings),
        copies_(copies) {}

  /// In all states, and then in the first alone, which may take another method.
  void check(const Vector& wanted, const std::function<Values(const Question&)>& solve) const {
    const std::size_t size = solved.chain.states();
    for (const StateSet& states :
         {StateSet(size, true), StateSet::of(size, solved.chain.initial)}) {
      Values values;
      refine(precision, [&](Accuracy accuracy) {
        values = solve({states, accuracy, maximise});
        double width = 0;
        for (const Bounds& value : values) width = std::max(width, value.relative_width());
        return width;
      });
      for (std::size_t i = 0; i < values.size(); i += 1 + copies_ / 3) {
        INFO("state ", i / copies_, " of ", values.size());
        check_holds(values[i], wanted[i / copies_]);
      }
    }
  }

  /// `oracle` gives the probability of the path, or of its negation.
  void check_path(const std::function<Vector(bool negated)>& oracle,
                  const std::function<Values(const Path&, const Question&)>& solve) const {
    const StateSet all(solved.chain.states(), true);
    const Vector chances[] = {oracle(false), oracle(true)};  // NOLINT(modernize-avoid-c-arrays)
    for (const bool negated : {false, true}) {
      INFO("negated: ", negated);
      const Path path{solved.hold, solved.goal, negated};
      const Vector& wanted = chances[negated ? 1 : 0];
      check(wanted, [&](const Question& question) { return solve(path, question); });
      const Values rough = solve(path, {all, {infinity}, maximise});
      for (std::size_t i = 0; i < rough.size(); i += copies_) {
        CHECK((rough[i] == Bounds{}) == (wanted[i / copies_] == 0));
        if (rough[i] == Bounds::exactly(1)) CHECK(wanted[i / copies_] > 1 - oracle_error);
        if (small.chain.is_nondeterministic()) continue;
        CHECK((rough[i] == Bounds::exactly(1)) == (chances[negated ? 0 : 1][i / copies_] == 0));
      }
    }
  }

  [[nodiscard]] StateSet all() const { return StateSet(small.chain.states(), true); }
  [[nodiscard]] StateSet seen() const {
    return small.chain.instants_hidden ? ~small.chain.instant : all();
  }
  [[nodiscard]] Task until(bool negated) const {
    Task task{.moving = (small.hold - small.goal) | ~seen(),
              .forever = negated ? 1.0L : 0.0L,
              .maximise = maximise};
    for (StateId i = 0; i < small.chain.states(); ++i) {
      task.last.push_back((small.goal[i] && seen()[i]) != negated ? 1 : 0);
    }
    return task;
  }
  [[nodiscard]] Task earning(StateSet moving, Real forever = 0) const {
    return {std::move(moving), Vector(small.chain.states()),
            dense::earnings_of(small.chain, small.rewards), forever, maximise};
  }

  const RandomChain& small;
  RandomChain solved;
  bool maximise;
  Settings settings;
  Solver solver;

 private:
  std::size_t copies_;
};

void for_each_trial(std::uint64_t seeds, std::size_t copies,
                    const std::function<void(Trial&)>& test) {
  for (const ChainKind& kind : chain_kinds()) {
    // Neither method is quick on a chain that is large, stiff and connected at random.
    if (kind.is_stiff && copies > 100) continue;
    for (const std::uint64_t seed : oracle::seeds_to_test(seeds)) {
      const RandomChain chain(kind, seed);
      for (const bool maximise : {true, false}) {
        INFO(kind.name, ", seed ", seed, ", copies ", copies, ", maximum: ", maximise);
        Trial trial(chain, copies, maximise);
        if (maximise || kind.nondeterministic) test(trial);
      }
    }
  }
}

void check_unbounded(Trial& trial) {
  const Chain& chain = trial.small.chain;
  const Rewards& rewards = trial.solved.rewards;
  trial.check_path([&](bool negated) { return dense::unbounded(chain, trial.until(negated)); },
                   [&](const Path& path, const Question& question) {
                     return trial.solver.until(path, TimeBound{}, question);
                   });
  INFO("rewards");
  trial.check(dense::unbounded(chain, trial.earning(~(trial.small.goal & trial.seen()), infinity)),
              [&](const Question& question) {
                return trial.solver.reward_to_reach(rewards, trial.solved.goal, question);
              });
  INFO("total");
  trial.check(dense::unbounded(chain, trial.earning(~trial.small.goal)),
              [&](const Question& question) {
                return trial.solver.total_reward(rewards, trial.solved.goal, question);
              });
  if (chain.is_nondeterministic()) return;
  INFO("long run");
  trial.check(dense::long_run(chain, trial.small.rewards), [&](const Question& question) {
    return trial.solver.long_run_reward(rewards, question);
  });
}

Vector until_in_window(const Trial& trial, const TimeBound& window, bool negated) {
  const Chain& chain = trial.small.chain;
  Task task = trial.until(negated);
  task.last = window.high == infinity ? dense::unbounded(chain, task)
                                      : dense::bounded(chain, task, window.high - window.low);
  if (window.low == 0) return task.last;
  task.moving = trial.all();
  if (!chain.continuous_time) task.last = dense::bounded(chain, task, 1);
  task.moving = trial.small.hold | ~trial.seen();
  (~task.moving).for_each([&](StateId state) { task.last[state] = task.forever; });
  return dense::bounded(chain, task, window.low - (chain.continuous_time ? 0 : 1));
}

Vector until_in_budget(const Trial& trial, const Rewards& rewards, int most, bool negated) {
  const Chain& chain = trial.small.chain;
  const Vector costs = dense::earnings_of(chain, rewards);
  std::vector<Vector> by_budget;
  for (int budget = 0; budget <= most; ++budget) {
    Task task = trial.until(negated);
    task.final_rows = StateSet(chain.rows());
    for (RowId row = 0; row < chain.rows(); ++row) {
      const auto cost = std::lround(costs[row]);
      if (cost > 0) task.final_rows.insert(row);
      task.earnings.push_back(cost == 0 ? 0
                              : cost > budget
                                  ? task.forever
                                  : dense::after_row(chain, row, by_budget[budget - cost]));
    }
    by_budget.push_back(dense::unbounded(chain, task));
  }
  return by_budget.back();
}

}  // namespace

TEST_CASE("values with no bound on time") { for_each_trial(12, 1, check_unbounded); }

TEST_CASE("the same where components are too dense to eliminate at once") {
  for_each_trial(3, 30, check_unbounded);
}

TEST_CASE("the same where components are large") { for_each_trial(4, 1500, check_unbounded); }

TEST_CASE("until within a window of time") {
  for_each_trial(2, 1, [](Trial& trial) {
    for (const TimeBound window : {TimeBound{0, 0}, {0, 3}, {2, 2}, {1, 2}, {2, infinity}}) {
      INFO("from ", window.low, " to ", window.high);
      trial.check_path([&](bool negated) { return until_in_window(trial, window, negated); },
                       [&](const Path& path, const Question& question) {
                         return trial.solver.until(path, window, question);
                       });
    }
  });
}

TEST_CASE("rewards at a date and up to it") {
  for_each_trial(3, 1, [](Trial& trial) {
    const Chain& chain = trial.small.chain;
    const Rewards& rewards = trial.small.rewards;
    const Task rates{.moving = trial.all(),
                     .last = Vector(rewards.rate.begin(), rewards.rate.end()),
                     .maximise = trial.maximise};
    for (const double date : {3, 0}) {
      const Vector at_date = dense::bounded(chain, rates, date);
      const Vector earned = dense::bounded(chain, trial.earning(trial.all()), date);
      trial.check(at_date, [&](const Question& question) {
        return trial.solver.instantaneous_reward(rewards, date, question);
      });
      trial.check(earned, [&](const Question& question) {
        return trial.solver.cumulative_reward(rewards, date, question);
      });
      if (chain.is_nondeterministic()) continue;
      const std::vector<double> dates{0, date, date + 1};

      const auto windows = earned_between(chain, dates, {&rewards, 1}, {});
      check_holds(windows[0][0], earned[0]);
      check_holds(window_meter(chain, 0, date, {})(rewards), earned[0]);
      check_holds(windows[0][0] + windows[1][0],
                  dense::bounded(chain, trial.earning(trial.all()), date + 1)[0]);
    }
  });
}

TEST_CASE("dates so late that the last steps are bounded, not taken") {
  for_each_trial(4, 1, [](Trial& trial) {
    const Chain& chain = trial.small.chain;
    if (!chain.continuous_time || chain.instant.size() != 0) return;
    const Rewards& rewards = trial.small.rewards;
    const std::vector<double> dates{0, 150, 400};
    const StateSet start = StateSet::of(chain.states(), chain.initial);
    const auto earned = earned_between(chain, dates, {&rewards, 1}, {});
    const Task at_date{trial.all(), Vector(rewards.rate.begin(), rewards.rate.end())};
    check_holds(earned[0][0] + window_meter(chain, dates[1], dates[2], {})(rewards),
                dense::bounded(chain, trial.earning(trial.all()), dates[2])[0]);
    for (const std::size_t i : {1, 2}) {
      check_holds(trial.solver.instantaneous_reward(rewards, dates[i], {start}).front(),
                  dense::bounded(chain, at_date, dates[i])[0]);
      check_holds(i == 1 ? earned[0][0] : earned[0][0] + earned[1][0],
                  dense::bounded(chain, trial.earning(trial.all()), dates[i])[0]);
    }
    const Path path{trial.small.hold, trial.small.goal};
    check_holds(trial.solver.until(path, TimeBound{0, 400}, {start}).front(),
                dense::bounded(chain, trial.until(false), 400)[0]);
  });
}

TEST_CASE("until within a budget") {
  for_each_trial(3, 1, [](Trial& trial) {
    Budget budget{.rewards = trial.small.rewards, .most = 4};
    if (trial.small.chain.continuous_time) std::ranges::fill(budget.rewards.rate, 0);
    trial.check_path(
        [&](bool negated) { return until_in_budget(trial, budget.rewards, 4, negated); },
        [&](const Path& path, const Question& question) {
          return trial.solver.until(path, budget, question);
        });
  });
}

TEST_CASE("a fair maximum is the plain one, and a fair minimum leaves all that it can") {
  for_each_trial(12, 1, [](Trial& trial) {
    if (!trial.small.chain.is_nondeterministic()) return;
    trial.settings.fair = true;
    const auto oracle = [&](bool negated) {
      Task task = trial.until(false);
      task.maximise = true;
      const Vector possible = dense::unbounded(trial.small.chain, task);
      // A path fails exactly if it comes to a state where success is impossible.
      task = trial.until(negated);
      for (StateId state = 0; state < possible.size(); ++state) {
        if (possible[state] == 0) task.moving.erase(state);
      }
      task.forever = trial.maximise ? 0 : 1;
      return dense::unbounded(trial.small.chain, task);
    };
    trial.check_path(oracle, [&](const Path& path, const Question& question) {
      return trial.solver.until(path, TimeBound{}, question);
    });
  });
}

TEST_CASE("the scheduler attains the optimum") {
  for_each_trial(12, 1, [](Trial& trial) {
    const RandomChain& model = trial.small;
    if (!model.chain.is_nondeterministic()) return;
    const StateSet all = trial.all();
    const Question question{all, {1e-12}, trial.maximise};
    const auto check = [&](const Solver::Strategy& best, Task task) {
      const Vector earnings = std::exchange(task.earnings, {});
      for (const RowId row : best.rows)
        task.earnings.push_back(earnings.empty() ? 0 : earnings[row]);
      const Vector attained = dense::unbounded(dense::under_policy(model.chain, best.rows), task);
      for (std::size_t i = 0; i < attained.size(); ++i) check_holds(best.values[i], attained[i]);
    };
    for (const bool negated : {false, true}) {
      check(trial.solver.strategy({model.hold, model.goal, negated}, question),
            trial.until(negated));
    }
    check(trial.solver.strategy(model.rewards, model.goal, question),
          trial.earning(~(model.goal & trial.seen()), infinity));
  });
}

TEST_CASE("distributions over the states") {
  for_each_trial(4, 1, [](Trial& trial) {
    const Chain& chain = trial.small.chain;
    if (chain.is_nondeterministic()) return;
    const std::vector<double> early = distribution_at(chain, 2, {});
    const std::vector<double> late = long_run_distribution(chain, {});
    for (StateId state = 0; state < chain.states(); ++state) {
      Rewards there{std::vector<double>(chain.states()), std::vector<double>(chain.states())};
      there.rate[state] = 1;
      const Task task{trial.all(), Vector(there.rate.begin(), there.rate.end())};
      CHECK(std::abs(early[state] - dense::bounded(chain, task, 2)[0]) < precision);
      CHECK(std::abs(late[state] - dense::long_run(chain, there)[0]) < precision);
    }
  });
}

}  // namespace cosmos::exact
