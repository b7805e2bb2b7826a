// From coarse to fine: the most important states, doubled until they suffice; then shares of the
// least important ones, weighed anew each time; then single states; then single transitions.
#include "counterexample/search.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>
#include <tuple>

#include "counterexample/dependants.hpp"
#include "counterexample/flow.hpp"

namespace cosmos::counterexample {
namespace {

/// The share of the threshold by which an estimate must pass it, so that a proof is within reach.
constexpr double safety_margin = 1e-9;
/// The work that pruning may do: that of so many weighings of the whole, within these limits, and
/// some for each of its transitions.
constexpr double weighings = 16;
constexpr double least_pruning_work = 4e7;
constexpr double most_pruning_work = 3e8;
constexpr double pruning_work_per_transition = 10;
/// Where that does not go far, the most important states are kept, to within one part in so many.
constexpr std::size_t bisection_shares = 32;
constexpr double first_precision = 1e-2;
/// Up to this size, pruning starts from several times the states that suffice.
constexpr std::size_t roomy_size = 20'000;
constexpr std::size_t room = 4;

/// The initial state comes first, since it cannot be left out.
std::vector<StateId> by_falling_importance(const Subsystem& part, const Traffic& traffic) {
  std::vector<StateId> order(part.size());
  std::iota(order.begin(), order.end(), 0);
  const auto key = [&](StateId state) {
    return std::tuple(state == part.initial(), traffic.importance[state],
                      traffic.visits[state] * traffic.chance[state]);
  };
  std::ranges::sort(
      order, [&](StateId a, StateId b) { return std::pair(key(a), b) > std::pair(key(b), a); });
  return order;
}

/// The importance of a state is shared with those that would go with it.
std::vector<StateId> by_falling_worth(const Subsystem& part, Traffic traffic) {
  const std::vector<StateId> dependants = count_dependants(part);
  for (StateId state = 0; state < part.size(); ++state) {
    traffic.importance[state] /= dependants[state] + 1;
  }
  return by_falling_importance(part, traffic);
}

Subsystem first_of(const Subsystem& part, std::span<const StateId> order, std::size_t count) {
  return with_states(part,
                     StateSet::of(part.chain.states(), order.first(std::min(count, order.size()))));
}

class Pruning {
 public:
  Pruning(const Threshold& threshold, const exact::Settings& settings)
      : threshold_(threshold), settings_(settings) {}

  Subsystem run(const Subsystem& whole) && {
    const std::vector<StateId> order = by_falling_importance(whole, traffic_of(whole));
    budget_ = work_ + std::clamp(weighings * work_, least_pruning_work, most_pruning_work) +
              pruning_work_per_transition * static_cast<double>(whole.chain.transitions.size());
    std::size_t count = 1;
    while (count < whole.size() && !is_proved(first_of(whole, order, count))) count *= 2;
    count = std::min(count, whole.size());
    const std::size_t roomy = std::max(count, std::min(room * count, roomy_size));
    if (adopt(first_of(whole, order, roomy)) && drop_shares()) {
      while (has_budget() && drop_one_state()) {
      }
      while (has_budget() && drop_one_transition()) {
      }
      return std::move(part_);
    }
    Subsystem coarse = trimmed(first_of(whole, order, bisected(whole, order, count)));
    return slack_ >= 0 && part_.size() < coarse.size() ? std::move(part_) : std::move(coarse);
  }

 private:
  [[nodiscard]] bool has_budget() const { return work_ < budget_; }

  /// The exact engine copes with large components, which our own weighing does slowly.
  [[nodiscard]] bool is_proved(const Subsystem& candidate) const {
    exact::Settings rough = settings_;
    rough.precision = first_precision;
    return prove(candidate, threshold_, rough).breaks;
  }

  /// Nearly the fewest states of `order` that suffice, given that `enough` do and half do not.
  [[nodiscard]] std::size_t bisected(const Subsystem& whole, std::span<const StateId> order,
                                     std::size_t enough) const {
    for (std::size_t too_few = enough / 2; enough - too_few > 1 + enough / bisection_shares;) {
      const std::size_t middle = std::midpoint(too_few, enough);
      (is_proved(first_of(whole, order, middle)) ? enough : too_few) = middle;
    }
    return enough;
  }

  Traffic traffic_of(const Subsystem& part) {
    Flow flow(part, settings_);
    Traffic traffic = flow.traffic();
    work_ += flow.work();
    return traffic;
  }

  /// If it suffices.
  bool adopt(const Subsystem& candidate) {
    Flow flow(candidate, settings_);
    const Split mass = flow.mass();
    work_ += flow.work() + static_cast<double>(candidate.chain.transitions.size());
    const double slack =
        threshold_.slack(mass) -
        safety_margin * std::min(threshold_.needed.reached, threshold_.needed.lost);
    if (!threshold_.is_passed_by(mass) || slack < 0) return false;
    part_ = trimmed(candidate);
    slack_ = slack;
    return true;
  }

  /// False if the budget ends while the shares are still large.
  bool drop_shares() {
    std::vector<StateId> order;
    for (std::size_t shares = 8; shares <= part_.size();) {
      if (!has_budget()) return shares > bisection_shares;
      if (order.empty()) order = by_falling_worth(part_, traffic_of(part_));
      if (adopt(first_of(part_, order, part_.size() - part_.size() / shares))) {
        order.clear();
      } else {
        shares *= 2;
      }
    }
    return true;
  }

  /// The least important that can go. One that could not never can.
  bool drop_one_state() {
    const Traffic traffic = traffic_of(part_);
    const std::vector<StateId> order = by_falling_worth(part_, traffic);
    for (const StateId state : order | std::views::drop(1) | std::views::reverse) {
      if (!has_budget()) break;
      const double least_loss = traffic.visits[state] * traffic.chance[state] / traffic.stay[state];
      if (least_loss > slack_ || !tried_states_.insert(part_.origin[state]).second) continue;
      StateSet others(part_.chain.states(), true);
      others.erase(state);
      if (adopt(with_states(part_, std::move(others)))) return true;
    }
    return false;
  }

  /// Likewise. A state's only transition goes with the state.
  bool drop_one_transition() {
    const Traffic traffic = traffic_of(part_);
    std::vector<std::pair<double, Step>> candidates;
    for (StateId state = 0; state < part_.size(); ++state) {
      if (part_.steps(state).size() < 2) continue;
      for (const Transition& step : part_.steps(state)) {
        const double weight = part_.chain.weight(step);
        const double uses = traffic.visits[state] * weight * traffic.chance[step.target];
        const double least_loss =
            uses / std::min(traffic.stay[state], 1 + weight * traffic.stay[state]);
        if (least_loss <= slack_) candidates.emplace_back(uses, Step{state, step.target});
      }
    }
    std::ranges::sort(candidates);
    for (const auto& [from, to] : candidates | std::views::values) {
      if (!has_budget()) break;
      if (!tried_steps_.emplace(part_.origin[from], part_.origin[to]).second) continue;
      TransitionSet others(part_.chain.transitions.size(), true);
      others.erase(part_.position(part_.step(from, to)));
      if (adopt(with_transitions(part_, others))) return true;
    }
    return false;
  }

  const Threshold& threshold_;
  const exact::Settings& settings_;
  Subsystem part_;
  double slack_ = -1;
  std::set<StateId> tried_states_;  ///< By origin, as are the steps.
  std::set<Step> tried_steps_;
  double work_ = 0;
  double budget_ = 0;
};

}  // namespace

Subsystem pruned(const Subsystem& whole, const Threshold& threshold,
                 const exact::Settings& settings) {
  return Pruning(threshold, settings).run(whole);
}

Critical critical_part(const Subsystem& whole, const Threshold& threshold,
                       const exact::Settings& settings) {
  // Cut once more from the whole, since each cut adds to the error that a proof must allow for.
  Subsystem part = with_steps(whole, steps_in(whole, pruned(whole, threshold, settings)));
  const Proof proof = prove(part, threshold, settings);
  if (proof.breaks) return {std::move(part), proof};
  return {whole, prove(whole, threshold, settings)};
}

}  // namespace cosmos::counterexample
