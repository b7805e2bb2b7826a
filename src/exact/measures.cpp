#include "exact/measures.hpp"

#include <algorithm>
#include <memory>
#include <optional>

#include "exact/graph/components.hpp"
#include "exact/numeric/gains.hpp"
#include "exact/solver.hpp"

namespace cosmos::exact {
namespace {

StateSet all_states(const Chain& chain) { return StateSet(chain.states(), true); }

/// Refines `values`, which gives those of the initial states, until their mean is precise.
Bounds from_start(const Chain& chain, const Settings& settings,
                  const std::function<Values(const Question&)>& values) {
  const StateSet initial = StateSet::of(chain.states(), chain.initial);
  Bounds mean;
  refine(settings.precision, [&](Accuracy accuracy) {
    mean = mean_of(values({initial, accuracy}));
    return mean.relative_width();
  });
  return mean;
}

/// What a reward adds, less what it takes away. `part` is given a sign and an accuracy.
Bounds net_reward(bool takes_away, const Settings& settings,
                  const std::function<Bounds(Sign, Accuracy)>& part) {
  Bounds value;
  refine(settings.precision, [&](Accuracy accuracy) {
    value = part(Sign::positive, accuracy);
    if (!takes_away) return 0.0;
    value = value - part(Sign::negative, accuracy);
    return value.relative_width();
  });
  return value;
}

}  // namespace

std::vector<std::vector<Bounds>> earned_between(const Chain& chain, std::span<const double> dates,
                                                std::span<const Rewards> rewards,
                                                const Settings& settings) {
  if (dates.empty()) return {};
  Forward forward(chain, all_states(chain), chain.initial, settings);
  std::vector<std::size_t> added;
  std::vector<std::optional<std::size_t>> taken(rewards.size());
  for (std::size_t r = 0; r < rewards.size(); ++r) {
    added.push_back(forward.add_gains(gains_of(chain, rewards[r], Sign::positive)));
    if (!has_part(rewards[r], Sign::negative)) continue;
    taken[r] = forward.add_gains(gains_of(chain, rewards[r], Sign::negative));
  }
  std::vector table(dates.size() - 1, std::vector<Bounds>(rewards.size()));
  for (std::size_t i = 0; i < table.size(); ++i) {
    for (std::size_t r = 0; r < rewards.size(); ++r) {
      table[i][r] = net_reward(taken[r].has_value(), settings, [&](Sign sign, Accuracy accuracy) {
        const std::size_t measure = sign == Sign::positive ? added[r] : taken[r].value();
        return (i == 0 && dates[0] == 0 ? forward.earned_at_start(measure) : Bounds{}) +
               forward.earned(measure, dates[i], dates[i + 1], accuracy);
      });
    }
  }
  return table;
}

Meter window_meter(const Chain& chain, double from, double to, const Settings& settings) {
  const auto forward = std::make_shared<Forward>(chain, all_states(chain), chain.initial, settings);
  return [&chain, &settings, forward, from, to](const Rewards& reward) {
    return net_reward(
        has_part(reward, Sign::negative), settings, [&](Sign sign, Accuracy accuracy) {
          return forward->earned_in_window(gains_of(chain, reward, sign), from, to, accuracy);
        });
  };
}

Meter long_run_meter(const Chain& chain, std::size_t count, const Settings& settings) {
  const auto solver = std::make_shared<Solver>(chain, settings, count > 2);
  return [&chain, &settings, solver](const Rewards& reward) {
    return from_start(chain, settings, [&](const Question& question) {
      return solver->long_run_reward(reward, question);
    });
  };
}

Bounds probability_of_reaching(const Chain& chain, const StateSet& goal, const Settings& settings) {
  Solver solver(chain, settings);
  return from_start(chain, settings, [&](const Question& question) {
    return solver.until({all_states(chain), goal}, TimeBound{}, question);
  });
}

std::vector<double> distribution_at(const Chain& chain, double date, const Settings& settings) {
  const Uniformisation uniform(chain, all_states(chain));
  const StepCount count = uniform.steps_in(date);
  // Smaller errors cost little, and keep the digits of unlikely states.
  const double tail = settings.precision * 1e-6;
  const std::uint64_t last = count.enough(tail);
  const double least_mass = tail / static_cast<double>(chain.states() * (last + 1));
  Flow flow(chain, uniform, chain.initial, least_mass, settings);
  std::vector<double> distribution(chain.states());
  for (;; flow.step()) {
    settings.report("uniformising",
                    static_cast<double>(flow.steps()) / static_cast<double>(last + 1));
    if (const double weight = count.probability(flow.steps()); weight > 0) {
      StateId state = flow.begin();
      for (const double mass : flow.mass()) distribution[state++] += weight * mass;
    }
    if (flow.steps() == last) return distribution;
  }
}

std::vector<double> long_run_distribution(const Chain& chain, const Settings& settings) {
  LongRun long_run(chain, true, settings);
  std::vector<double> distribution(chain.states());
  refine(settings.precision, [&](Accuracy accuracy) {
    double errors = 0;
    std::ranges::transform(long_run.distribution(accuracy), distribution.begin(),
                           [&](const Bounds& share) {
                             errors += share.high - share.low;
                             return share.middle();
                           });
    return errors;
  });
  return distribution;
}

StateId find_timeless_trap(const Chain& chain) {
  if (chain.instant.size() == 0) return no_state;
  const Components traps = closed_classes(chain, chain.instant);
  return traps.states.empty() ? no_state : std::ranges::min(traps.states);
}

}  // namespace cosmos::exact
