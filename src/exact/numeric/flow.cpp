#include "exact/numeric/flow.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <utility>

#include "core/diagnostic.hpp"
#include "exact/graph/components.hpp"

namespace cosmos::exact {

Flow::Flow(const Chain& chain, const Uniformisation& uniform, std::span<const StateId> start,
           double least_mass, const Settings& settings)
    : chain_(chain), uniform_(uniform), least_mass_(least_mass) {
  settings.require_memory(16 * static_cast<double>(chain.states()));
  if (uniform.instant.any()) find_passages(settings);
  find_step_error();
  mass_.resize(chain.states());
  previous_.resize(chain.states());
  for (const StateId state : start) add(state, 1 / static_cast<double>(start.size()));
  pass_instants();
}

void Flow::find_passages(const Settings& settings) {
  Elimination elimination;
  std::vector<double> error_onwards(chain_.states());
  components_of(chain_, uniform_.instant).for_each([&](std::span<const StateId> states) {
    double error = 0;
    for (const StateId state : states) {
      for (const Transition& to : chain_.row(state))
        error = std::max(error, error_onwards[to.target]);
    }
    if (states.size() == 1) {
      passages_.push_back({states.front()});
    } else {
      add_loop(states, elimination, settings);
      error += elimination.error();
    }
    for (const StateId state : states) error_onwards[state] = error;
    loop_error_ = std::max(loop_error_, error);
  });
}

void Flow::add_loop(std::span<const StateId> states, Elimination& elimination,
                    const Settings& settings) {
  std::vector<StateId> nodes;
  std::unordered_map<StateId, Elimination::Node> numbers;
  const auto node_of = [&](StateId state) {
    const auto [entry, is_new] = numbers.try_emplace(state, nodes.size());
    if (is_new) nodes.push_back(state);
    return entry->second;
  };
  std::ranges::for_each(states, node_of);
  for (const StateId state : states) {
    for (const Transition& to : chain_.row(state)) node_of(to.target);
  }
  settings.require_memory(Elimination::bytes_of_node * static_cast<double>(nodes.size()));
  elimination.reset(states.size(), nodes.size() - states.size());
  for (const StateId state : states) {
    for (const Transition& to : chain_.row(state)) {
      elimination.add_edge(node_of(state), node_of(to.target), chain_.weight(to));
    }
  }
  if (elimination.run(Elimination::unlimited, settings) != Elimination::Outcome::done) {
    throw Error("a loop of immediate transitions is left too rarely for floating point");
  }
  std::vector<std::pair<StateId, Shortcut>> found;
  elimination.for_each_shortcut([&](Elimination::Node from, Elimination::Node to, double chance) {
    found.push_back({nodes[from], {nodes[to], chance}});
  });
  for (const auto& [state, shortcut] : std::views::reverse(found)) {
    if (passages_.empty() || passages_.back().state != state) passages_.push_back({state});
    ++passages_.back().shortcuts;
    shortcuts_.push_back(shortcut);
  }
}

/// Each term of a sum rounds once, and each passage on the way adds its own error.
void Flow::find_step_error() {
  const auto own = static_cast<double>(uniform_.longest_row + 8);
  std::vector<double> roundings(chain_.states(), own);
  for (const Transition& to : chain_.transitions) ++roundings[to.target];
  for (const Shortcut& shortcut : shortcuts_) ++roundings[shortcut.target];
  auto shortcut = shortcuts_.begin();
  for (const auto [state, shortcuts] : passages_) {
    double onwards = 0;
    for (std::uint32_t i = 0; i < shortcuts; ++i)
      onwards = std::max(onwards, roundings[shortcut++->target]);
    if (shortcuts == 0) {
      for (const Transition& to : chain_.row(state))
        onwards = std::max(onwards, roundings[to.target]);
    }
    roundings[state] += onwards;
  }
  step_error_ = std::ranges::max(roundings) * roundoff + loop_error_;
}

void Flow::add(StateId state, double mass) {
  mass_[state] += mass;
  begin_ = std::min(begin_, state);
  end_ = std::max(end_, state + 1);
}

void Flow::pass_instants() {
  std::size_t first = shortcuts_.size();
  for (const auto [state, shortcuts] : std::views::reverse(passages_)) {
    first -= shortcuts;
    if (mass_[state] == 0) continue;
    const double mass = std::exchange(mass_[state], 0);
    for (std::size_t i = first; i < first + shortcuts; ++i)
      add(shortcuts_[i].target, mass * shortcuts_[i].chance);
    if (shortcuts > 0) continue;
    const double share = mass / chain_.leaving_weight(state, state);
    for (const Transition& to : chain_.row(state)) {
      if (to.target != state) add(to.target, share * chain_.weight(to));
    }
  }
}

void Flow::step() {
  mass_.swap(previous_);
  double* const next = mass_.data();
  const double per_rate = 1 / uniform_.rate;
  const bool idles = uniform_.is_continuous;
  StateId lowest = no_state;
  StateId highest = 0;
  long double dropped = 0;
  for (StateId state = begin_; state < end_; ++state) {
    const double mass = previous_[state];
    if (mass == 0) continue;
    previous_[state] = 0;
    if (!uniform_.timed[state]) continue;
    if (mass < least_mass_) {
      dropped += mass;
      continue;
    }
    const double share = idles ? mass * per_rate : mass / chain_.total_weight(state);
    if (idles) next[state] += share * uniform_.idle[state];
    lowest = std::min(lowest, state);
    highest = std::max(highest, state);
    for (const Transition& to : chain_.row(state)) {
      if (idles && to.target == state) continue;
      next[to.target] += share * chain_.weight(to);
      lowest = std::min(lowest, to.target);
      highest = std::max(highest, to.target);
    }
  }
  // A product may also underflow.
  lost_ += static_cast<double>(dropped) * 1.001 +
           least_normal * static_cast<double>(chain_.transitions.size() + shortcuts_.size());
  begin_ = std::min(lowest, highest + 1);
  end_ = highest + 1;
  pass_instants();
  ++steps_;
}

std::optional<Flow::Trend> Flow::step_for_trend() {
  const StateId old_begin = begin_;
  const std::vector<double> old(mass().begin(), mass().end());
  const StateId old_end = end_;
  step();
  Trend trend{Bounds::none()};
  for (StateId state = std::min(old_begin, begin_); state < std::max(old_end, end_); ++state) {
    if (!uniform_.timed[state]) continue;
    const double before = state >= old_begin && state < old_end ? old[state - old_begin] : 0;
    if (before >= least_mass_) {
      trend.growth.include(Bounds::exactly(mass_[state] / before));
    } else if (mass_[state] < least_mass_) {
      trend.dropped += mass_[state] * 1.001;
    } else {
      return std::nullopt;
    }
  }
  if (trend.growth == Bounds::none()) return std::nullopt;
  trend.growth = trend.growth.widened(step_error_);
  return trend;
}

}  // namespace cosmos::exact
