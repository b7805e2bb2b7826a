#include "exact/solver.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cosmos::exact {
namespace {

void refuse_negative(const Rewards& rewards) {
  if (!has_part(rewards, Sign::negative)) return;
  throw Refusal(
      "negative rewards until a goal are not supported in a model with nondeterministic choice");
}

/// That an exponential delay ends before `time`, and that it does not. `time` is positive.
std::pair<Bounds, Bounds> ends_before(const Bounds& rate, double time) {
  constexpr double error = 4 * roundoff;
  if (time == infinity) return {Bounds::exactly(1), {}};
  const Bounds mean = (rate * Bounds::exactly(time)).clamped(0, infinity);
  const Bounds underflow{-least_normal, least_normal};
  const Bounds before{-std::expm1(-mean.low), -std::expm1(-mean.high)};
  const Bounds after{std::exp(-mean.high), std::exp(-mean.low)};
  return {(before.widened(error) + underflow).clamped(0, 1),
          (after.widened(error) + underflow).clamped(0, 1)};
}

/// That the first firing in a state falls in the window, and that it does not.
std::pair<Bounds, Bounds> fires_within(const Chain& chain, StateId state, const TimeBound& window) {
  const std::pair always{Bounds::exactly(1), Bounds{}};
  const std::pair never{Bounds{}, Bounds::exactly(1)};
  if (chain.is_instant(state)) {
    const bool has_now = window.low == 0 && !window.low_strict &&
                         (window.high > 0 || (window.high == 0 && !window.high_strict));
    return has_now ? always : never;
  }
  if (window.low >= window.high) return never;
  Bounds rate;
  for (const Transition& to : chain.row(state)) rate = rate + Bounds::exactly(chain.weight(to));
  const auto [early, waits] = window.low > 0 ? ends_before(rate, window.low) : never;
  // The length of the window is rounded once.
  const auto [in_time, late] = ends_before(rate.widened(4 * roundoff), window.high - window.low);
  return {waits * in_time, early + waits * late};
}

}  // namespace

void Solver::make_room() {
  constexpr std::size_t most_states = 1'000'000;
  if (chain_.states() > most_states) long_run_.reset();
}

Values Solver::unbounded(Problem problem, std::vector<Bounds> values, const Question& question,
                         std::vector<RowId>* rows) {
  make_room();
  transient_.make_room();
  problem.unknown = problem.unknown & reachable(chain_, question.wanted, problem.unknown);
  Equations equations(std::move(problem), settings_);
  equations.solve(values, question.accuracy);
  if (rows != nullptr) *rows = equations.scheduler(values);
  return gather(std::move(values), question.wanted);
}

Problem Solver::problem_of(const Path& path, const Question& question) const {
  return {{&chain_, {}, question.maximise}, path.hold - path.goal, path.outcome(false)};
}

Problem Solver::problem_of(std::span<const double> gains, const StateSet& goal,
                           const Question& question) const {
  return {{&chain_, gains, question.maximise}, ~(goal & chain_.visible()), infinity};
}

Values Solver::bounded(Horizon horizon, double time, const Question& question) {
  make_room();
  horizon.maximise = question.maximise;
  return transient_.values_at(std::move(horizon), time, question.wanted, question.accuracy);
}

Values Solver::next(const Path& path, const Question& question) {
  std::vector<Bounds> outcomes = path.outcomes();
  if (!chain_.continuous_time) {
    return bounded({StateSet(chain_.states(), true), std::move(outcomes)}, 1, question);
  }
  const Choices choices{&chain_};
  Values values;
  question.wanted.for_each([&](StateId state) {
    values.push_back(
        choices.best_value(state, outcomes.data(), no_state, question.accuracy.is_finest()));
  });
  return values;
}

Values Solver::next(const Path& path, const TimeBound& window, const StateSet& deadlocks,
                    const Question& question) {
  const Bounds failed = Bounds::exactly(path.outcome(false));
  const bool is_bounded = window.low > 0 || window.high < infinity;
  Values values = next(path, question);
  auto value = values.begin();
  question.wanted.for_each([&](StateId state) {
    const auto [inside, outside] = fires_within(chain_, state, window);
    *value = (is_bounded && deadlocks[state]) || *value == failed
                 ? failed
                 : inside * *value + outside * failed;
    ++value;
  });
  return values;
}

Values Solver::from_now(const Path& path, double length, const Question& question) {
  if (length == infinity) return unbounded(problem_of(path, question), path.outcomes(), question);
  return bounded({path.hold - path.goal, path.outcomes()}, length, question);
}

Values Solver::until(Path path, const TimeBound& window, const Question& question) {
  path = std::move(path).within(chain_.visible());
  const Bounds failed = Bounds::exactly(path.outcome(false));
  const bool is_open = window.low_strict || window.high_strict;
  if (window.low > window.high || (window.low == window.high && is_open)) {
    return gather(std::vector(chain_.states(), failed), question.wanted);
  }
  if (window.low == 0 && !window.low_strict) return from_now(path, window.high, question);

  const StateSet all(chain_.states(), true);
  const Question everywhere{all, question.accuracy, question.maximise};
  Values later = from_now(path, window.high - window.low, everywhere);
  double wait = window.low;
  if (!chain_.continuous_time) {
    // The state in which the window opens is entered at that very step, and need not hold.
    later = bounded({all, std::move(later)}, 1, everywhere);
    wait -= 1;
  }
  (~path.hold).for_each([&](StateId state) { later[state] = failed; });
  return bounded({std::move(path.hold), std::move(later)}, wait, question);
}

Values Solver::until(Path path, const Budget& budget, const Question& question) {
  return until_within_budget(chain_, std::move(path).within(chain_.visible()), budget, question,
                             settings_);
}

/// The measure of what a reward adds, less that of what it takes away.
Values Solver::difference(Rewards rewards, Split split, const Question& question,
                          const Measure& measure) const {
  if (!has_part(rewards, Sign::negative)) {
    std::vector<double> part = split(chain_, rewards, Sign::positive);
    rewards = {};
    return measure(std::move(part), question);
  }
  if (has_choices() && has_part(rewards, Sign::positive)) {
    throw Refusal(
        "rewards of both signs are not supported in a model with nondeterministic choice");
  }
  Values values = measure(split(chain_, rewards, Sign::positive), question);
  const Values taken = measure(split(chain_, rewards, Sign::negative),
                               {question.wanted, question.accuracy, !question.maximise});
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = values[i] - taken[i];
  return values;
}

Values Solver::reward_to_reach(Rewards rewards, const StateSet& goal, const Question& question) {
  if (has_choices()) refuse_negative(rewards);
  StateSet missing;
  const auto measure = [&](const std::vector<double>& gains, const Question& asked) {
    Values part =
        unbounded(problem_of(gains, goal, asked), large_vector<Bounds>(chain_.states()), asked);
    missing = StateSet(part.size());
    for (std::size_t i = 0; i < part.size(); ++i) {
      if (part[i].low == infinity) missing.insert(i);
    }
    return part;
  };
  Values values = difference(std::move(rewards), gains_of, question, measure);
  missing.for_each([&](std::size_t i) { values[i] = Bounds::exactly(infinity); });
  return values;
}

Values Solver::total_reward(Rewards rewards, const StateSet& stop, const Question& question) {
  const auto measure = [&](const std::vector<double>& gains, const Question& asked) {
    return unbounded({{&chain_, gains, asked.maximise}, ~stop},
                     large_vector<Bounds>(chain_.states()), asked);
  };
  return difference(std::move(rewards), gains_of, question, measure);
}

Values Solver::cumulative_reward(Rewards rewards, double time, const Question& question) {
  const auto measure = [&](std::vector<double> gains, const Question& asked) {
    const std::size_t size = chain_.states();
    return bounded({StateSet(size, true), std::vector<Bounds>(size), std::move(gains)}, time,
                   asked);
  };
  return difference(std::move(rewards), gains_of, question, measure);
}

Values Solver::instantaneous_reward(Rewards rewards, double time, const Question& question) {
  const auto measure = [&](std::vector<double> rates, const Question& asked) {
    Horizon horizon{StateSet(rates.size(), true), std::vector<Bounds>(rates.size())};
    std::ranges::transform(rates, horizon.last_values.begin(), Bounds::exactly);
    rates = std::vector<double>();
    return bounded(std::move(horizon), time, asked);
  };
  return difference({.rate = std::move(rewards.rate)}, rates_of, question, measure);
}

Values Solver::long_run_reward(Rewards rewards, const Question& question) {
  if (has_choices()) {
    throw Refusal("long-run values of a model with nondeterministic choice are not supported");
  }
  transient_.make_room();
  if (!long_run_) long_run_.emplace(chain_, has_many_rewards_, settings_);
  const auto measure = [&](const std::vector<double>& gains, const Question& asked) {
    return long_run_->rates(gains, asked.wanted, asked.accuracy);
  };
  return difference(std::move(rewards), gains_of, question, measure);
}

Solver::Strategy Solver::strategy(Path path, const Question& question) {
  path = std::move(path).within(chain_.visible());
  Strategy best;
  best.values = unbounded(problem_of(path, question), path.outcomes(), question, &best.rows);
  return best;
}

Solver::Strategy Solver::strategy(const Rewards& rewards, const StateSet& goal,
                                  const Question& question) {
  refuse_negative(rewards);
  const std::vector<double> gains = gains_of(chain_, rewards, Sign::positive);
  Strategy best;
  best.values = unbounded(problem_of(gains, goal, question), large_vector<Bounds>(chain_.states()),
                          question, &best.rows);
  return best;
}

}  // namespace cosmos::exact
