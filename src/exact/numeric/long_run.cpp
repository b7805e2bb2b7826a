#include "exact/numeric/long_run.hpp"

#include <algorithm>
#include <numeric>

#include "exact/numeric/drift.hpp"
#include "exact/numeric/pages.hpp"
#include "exact/numeric/race.hpp"

namespace cosmos::exact {
namespace {

/// The sum of `factor(state)` times the occupancy of each.
template <typename Factor>
Bounds weighted_sum(std::span<const StateId> states, std::span<const Bounds> occupancies,
                    Factor&& factor) {
  long double low = 0;
  long double high = 0;
  for (std::size_t i = 0; i < states.size(); ++i) {
    const long double weight = factor(states[i]);
    low += weight * occupancies[i].low;
    high += weight * occupancies[i].high;
  }
  constexpr auto rounding = static_cast<double>(std::numeric_limits<long double>::epsilon());
  const double error = static_cast<double>(states.size()) * rounding + 16 * roundoff;
  return {Bounds::near(low, error).low, Bounds::near(high, error).high};
}

}  // namespace

LongRun::LongRun(const Chain& chain, bool has_many_rewards, const Settings& settings)
    : chain_(chain),
      has_many_rewards_(has_many_rewards),
      settings_(settings),
      classes_(closed_classes(chain, StateSet(chain.states(), true))),
      position_(large_vector(chain.states(), no_state)) {
  auto next = classes_.states.begin();
  classes_.for_each([&](std::span<const StateId> states) {
    next = std::ranges::copy(sorted_states(states, chain.states()), next).out;
    for (StateId i = 0; i < states.size(); ++i) position_[states[i]] = i;
  });
}

void LongRun::keep(std::span<const StateId> states, std::vector<Bounds> values, Accuracy accuracy) {
  const Bounds time =
      weighted_sum(states, values, [&](StateId state) { return chain_.duration(state, state); });
  known_[states.front()] = {accuracy, std::move(values), time};
}

const LongRun::Occupancies& LongRun::occupancies_in(std::span<const StateId> states,
                                                    Accuracy accuracy) {
  const auto known = known_.find(states.front());
  if (known == known_.end() || known->second.accuracy.precision > accuracy.precision) {
    known_.erase(states.front());
    keep(states, occupancies({chain_, states, position_}, accuracy, settings_), accuracy);
  }
  return known_.at(states.front());
}

/// Gives nothing if the occupancies must tell, which it may have found instead.
std::optional<Bounds> LongRun::rate_by_drift(std::span<const StateId> states,
                                             std::span<const double> gains, Accuracy accuracy) {
  using Outcome = Elimination::Outcome;
  const ClosedClass closed{chain_, states, position_};
  const std::size_t transitions = closed.transitions();
  settings_.require_memory(bytes_to_iterate(states.size(), transitions));
  Drift drift(closed, gains, accuracy);
  const auto eliminate = [&](const Elimination::Budget& budget) {
    std::vector<Bounds> values;
    const Outcome outcome = eliminate_class(closed, 0, budget, settings_, values);
    if (outcome == Outcome::done) keep(states, std::move(values), {finest_precision});
    return outcome;
  };
  race({.chain = chain_,
        .states = states,
        .position = position_,
        .transitions = transitions,
        .iterate = [&](std::size_t sweeps) { return drift.run(sweeps, settings_); },
        .eliminate = std::ref(eliminate)},
       settings_);
  return drift.rate();
}

Bounds LongRun::rate_in(std::span<const StateId> states, std::span<const double> gains,
                        Accuracy accuracy) {
  constexpr std::size_t small_class = 2000;
  bool earns = false;
  bool is_share = true;
  bool is_whole = true;
  bool has_instants = false;
  for (const StateId state : states) {
    const double duration = chain_.duration(state, state);
    earns = earns || gains[state] > 0;
    is_share = is_share && gains[state] <= duration;
    is_whole = is_whole && gains[state] == duration;
    has_instants = has_instants || duration == 0;
  }
  if (!earns || is_whole) return Bounds::exactly(earns ? 1 : 0);
  const StateId first = states.front();
  if (states.size() == 1) {
    return Bounds::exactly(gains[first]) / Bounds::exactly(chain_.duration(first, first));
  }

  std::optional<Bounds> rate;
  if (states.size() > small_class && !has_many_rewards_ && !has_instants &&
      !known_.contains(first)) {
    rate = rate_by_drift(states, gains, accuracy);
  }
  if (!rate) {
    const Occupancies& known = occupancies_in(states, accuracy);
    rate = weighted_sum(states, known.values, [&](StateId at) { return gains[at]; }) / known.time;
  }
  return rate->clamped(0, is_share ? 1 : infinity);
}

Values LongRun::rates(std::span<const double> gains, const StateSet& wanted, Accuracy accuracy) {
  if (classes_.ends.count() == 1) {
    Values values(wanted.count(), rate_in(classes_.states, gains, accuracy));
    return values;
  }
  const StateSet ahead = reachable(chain_, wanted, StateSet(chain_.states(), true));
  std::vector<Bounds> values(chain_.states());
  classes_.for_each([&](std::span<const StateId> states) {
    if (!ahead[states.front()]) return;
    const Bounds rate = rate_in(states, gains, accuracy);
    for (const StateId state : states) values[state] = rate;
  });
  if (!on_the_way_) {
    on_the_way_.emplace(Problem{{&chain_}, ~StateSet::of(chain_.states(), classes_.states)},
                        settings_);
  }
  on_the_way_->solve(values, accuracy);
  return gather(std::move(values), wanted);
}

/// Let the chain start again whenever it enters a class. The visits to each, for one start, are
/// then its probability.
std::vector<Bounds> LongRun::class_probabilities(Accuracy accuracy) const {
  const auto count = static_cast<StateId>(classes_.ends.count());
  if (count == 1) return {Bounds::exactly(1)};
  std::vector<StateId> node(chain_.states());
  Chain cycle{.weights = chain_.weights};
  const auto unit = static_cast<std::uint32_t>(cycle.weights.size());
  cycle.weights.push_back(1);
  const auto end_row = [&] { cycle.first_transition.push_back(cycle.transitions.size()); };
  const StateId restart = count;
  classes_.for_each([&](std::span<const StateId> states) {
    for (const StateId state : states) node[state] = static_cast<StateId>(cycle.rows());
    cycle.transitions.push_back({restart, unit});
    end_row();
  });
  const StateSet passing = ~StateSet::of(chain_.states(), classes_.states);
  StateId nodes = restart + 1;
  passing.for_each([&](StateId state) { node[state] = nodes++; });
  for (const StateId state : chain_.initial) cycle.transitions.push_back({node[state], unit});
  end_row();
  passing.for_each([&](StateId state) {
    for (const Transition& to : chain_.row(state)) {
      cycle.transitions.push_back({node[to.target], to.weight});
    }
    end_row();
  });

  // A chain that was read from a file may hold states that its start never leads to.
  const std::vector<StateId> met =
      reachable(cycle, StateSet::of(nodes, {&restart, 1}), StateSet(nodes, true)).members();
  node.assign(nodes, no_state);
  for (StateId i = 0; i < met.size(); ++i) node[met[i]] = i;
  const std::vector<Bounds> visits = occupancies({cycle, met, node}, accuracy, settings_);
  const Bounds starts =
      visits[node[restart]] * Bounds::exactly(static_cast<double>(chain_.initial.size()));
  std::vector<Bounds> probabilities(count);
  for (StateId i = 0; i < count; ++i) {
    if (node[i] != no_state) probabilities[i] = (visits[node[i]] / starts).clamped(0, 1);
  }
  return probabilities;
}

std::vector<Bounds> LongRun::distribution(Accuracy accuracy) {
  const std::vector<Bounds> probabilities = class_probabilities(accuracy);
  auto next = probabilities.begin();
  std::vector<Bounds> shares(chain_.states());
  classes_.for_each([&](std::span<const StateId> states) {
    const Bounds probability = *next++;
    if (states.size() == 1) {
      shares[states.front()] = probability;
      return;
    }
    const Occupancies& known = occupancies_in(states, accuracy);
    const Bounds unit = probability / known.time;
    for (std::size_t i = 0; i < states.size(); ++i) {
      shares[states[i]] =
          unit * known.values[i] * Bounds::exactly(chain_.duration(states[i], states[i]));
    }
  });
  return shares;
}

}  // namespace cosmos::exact
