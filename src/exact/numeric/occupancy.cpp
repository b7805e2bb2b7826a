#include "exact/numeric/occupancy.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "exact/numeric/iteration.hpp"
#include "exact/numeric/pages.hpp"
#include "exact/numeric/race.hpp"

namespace cosmos::exact {
namespace {

/// The balance equations: what leaves a state equals what enters it.
Block balance_of(const ClosedClass& closed) {
  const std::size_t size = closed.states.size();
  Block block{.size = size, .weights = closed.chain.weights};
  const auto for_each_edge = [&](const auto& visitor) {
    for (StateId i = 0; i < size; ++i) {
      for (const Transition& to : closed.chain.row(closed.states[i])) {
        const std::size_t target = closed.position[to.target];
        if (target != i) visitor(target, Transition{i, to.weight});
      }
    }
  };
  std::vector<std::uint64_t>& first = block.first_term;
  first = large_vector<std::uint64_t>(size + 2);
  for_each_edge([&](std::size_t target, Transition) { ++first[target + 2]; });
  block.longest_row = std::ranges::max(first);
  std::partial_sum(first.begin(), first.end(), first.begin());
  block.make_room_for_terms(first.back());
  for_each_edge(
      [&](std::size_t target, Transition from) { block.set_term(first[target + 1]++, from); });
  first.pop_back();
  block.scales.reserve(size);
  for (const StateId state : closed.states) {
    block.scales.push_back(1 / closed.chain.leaving_weight(state, state));
    block.longest_row = std::max(block.longest_row, closed.chain.row(state).size());
  }
  block.constants.resize(size);
  block.prepare();
  return block;
}

class OccupancySolver {
 public:
  OccupancySolver(const ClosedClass& closed, Accuracy accuracy, const Settings& settings)
      : closed_(closed),
        accuracy_(accuracy),
        settings_(settings),
        block_(balance_of(closed)),
        iteration_(block_, infinity) {}

  std::vector<Bounds> solve() && {
    choose_anchor();
    race({.chain = closed_.chain,
          .states = closed_.states,
          .position = closed_.position,
          .transitions = block_.targets.size(),
          .iterate = [&](std::size_t sweeps) { return iterate(sweeps); },
          .eliminate =
              [&](const Elimination::Budget& budget) {
                return eliminate_class(closed_, anchor_, budget, settings_, result_);
              }},
         settings_);
    return std::move(result_);
  }

 private:
  /// The more often the anchor is visited, the closer the bounds. A guess will do.
  void choose_anchor() {
    constexpr std::size_t guessing_sweeps = 24;
    const std::span<double> guess = iteration_.values();
    std::ranges::fill(guess, 1);
    iteration_.run(Side::upper, accuracy_.margin(), guessing_sweeps, settings_);
    anchor_ = std::ranges::max(std::views::iota(std::size_t{0}, block_.size), {},
                               [&](std::size_t i) { return guess[i] / block_.scales[i]; });
    const double unit = guess[anchor_];
    for (double& value : guess) value = unit > 0 ? std::min(value / unit, 1e100) : 0;
    block_.pin(anchor_, 1);
  }

  bool iterate(std::size_t sweeps) {
    if (result_.empty()) {
      if (!iteration_.run(Side::upper, accuracy_.margin(), sweeps, settings_)) return false;
      result_.reserve(block_.size);
      for (const double value : iteration_.values()) result_.push_back({0, value});
    }
    if (!iteration_.run(Side::lower, accuracy_.margin(), sweeps, settings_)) return false;
    for (std::size_t i = 0; i < block_.size; ++i) result_[i].low = iteration_.values()[i];
    return true;
  }

  const ClosedClass& closed_;
  Accuracy accuracy_;
  const Settings& settings_;
  Block block_;
  Iteration iteration_;
  std::size_t anchor_ = 0;
  std::vector<Bounds> result_;
};

/// Entering the anchor ends a path.
Elimination::Outcome eliminate_between_visits(const ClosedClass& closed, std::size_t anchor,
                                              const Elimination::Budget& budget,
                                              const Settings& settings, Elimination& elimination) {
  using Outcome = Elimination::Outcome;
  const auto exit = static_cast<Elimination::Node>(closed.states.size());
  elimination.reset(exit, 1);
  for (Elimination::Node i = 0; i < exit; ++i) {
    for (const Transition& to : closed.chain.row(closed.states[i])) {
      const StateId target = closed.position[to.target];
      if (target == i) continue;
      elimination.add_edge(i, target == anchor ? exit : target, closed.chain.weight(to));
    }
  }
  const Outcome outcome = elimination.run(budget, settings);
  return outcome == Outcome::done && !elimination.is_left_in_time() ? Outcome::out_of_range
                                                                    : outcome;
}

}  // namespace

Elimination::Outcome eliminate_class(const ClosedClass& closed, std::size_t anchor,
                                     const Elimination::Budget& budget, const Settings& settings,
                                     std::vector<Bounds>& found) {
  Elimination elimination;
  auto outcome = eliminate_between_visits(closed, anchor, budget, settings, elimination);
  if (outcome == Elimination::Outcome::out_of_range) {
    anchor = elimination.busiest();
    outcome = eliminate_between_visits(closed, anchor, budget, settings, elimination);
  }
  if (outcome != Elimination::Outcome::done) return outcome;
  std::vector<Elimination::Real> mass(closed.states.size() + 1);
  mass[anchor] = 1;
  elimination.spread(mass);
  mass.pop_back();
  const Elimination::Real unit = std::ranges::max(mass);
  found.clear();
  for (const auto part : mass) {
    found.push_back(Bounds::near(part / unit, elimination.error()));
    found.back().high += least_normal;
  }
  return outcome;
}

std::vector<Bounds> occupancies(const ClosedClass& closed, Accuracy accuracy,
                                const Settings& settings) {
  settings.require_memory(bytes_to_iterate(closed.states.size(), closed.transitions()));
  return OccupancySolver(closed, accuracy, settings).solve();
}

}  // namespace cosmos::exact
