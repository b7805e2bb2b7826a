#include "exact/numeric/budget.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "exact/numeric/equations.hpp"

namespace cosmos::exact {
namespace {

/// A copy of the chain in which each transition that costs something leads to a toll: one more
/// state, which stands for the target with that much less to spend.
class TollChain {
 public:
  struct Toll {
    StateId target = 0;
    std::uint32_t cost = 0;
  };

  TollChain(const Chain& original, const StateSet& moving, const Budget& budget)
      : original_(original), budget_(budget), uneven_(budget.uneven.begin()) {
    chain.weights = original.weights;
    chain.transitions.reserve(original.transitions.size());
    for (StateId state = 0; state < original.states(); ++state) {
      for (const RowId row : original.rows_of(state)) {
        if (moving[state]) copy_row(state, row);
        chain.first_transition.push_back(chain.transitions.size());
      }
    }
    chain.first_row = original.first_row;
    for (std::size_t i = 0; i < tolls.size(); ++i) {
      chain.first_transition.push_back(chain.transitions.size());
      if (original.is_nondeterministic()) chain.first_row.push_back(chain.first_row.back() + 1);
    }
  }

  Chain chain;
  std::vector<Toll> tolls;

 private:
  void copy_row(StateId state, RowId row) {
    const Rewards& rewards = budget_.rewards;
    const double rate =
        rewards.rate.empty() || original_.is_instant(state) ? 0 : rewards.rate[state];
    if (rate != 0 && original_.continuous_time) {
      throw Refusal(
          "in continuous time, a bound on the reward along a path takes rewards of transitions "
          "only, not of states");
    }
    while (uneven_ != budget_.uneven.end() && uneven_->row < row) ++uneven_;
    if (uneven_ == budget_.uneven.end() || uneven_->row != row) {
      const double impulse =
          rewards.impulse.empty() ? 0 : rewards.impulse[row] / original_.total_weight(row);
      for (const Transition& to : original_.row(row)) add(to, rate + impulse);
    }
    for (; uneven_ != budget_.uneven.end() && uneven_->row == row; ++uneven_) {
      add({uneven_->target, static_cast<std::uint32_t>(chain.weights.size())},
          rate + uneven_->impulse);
      chain.weights.push_back(uneven_->weight);
    }
  }

  void add(Transition to, double cost) {
    const double whole = std::round(cost);
    if (cost < 0 || std::abs(cost - whole) > whole * 1e-12) {
      throw Refusal(fmt::format(
          "a bound on the reward along a path takes whole rewards that are not negative, but one "
          "step earns {:.12g}",
          cost));
    }
    if (whole > 0) {
      const Toll toll{whole > budget_.most ? 0 : to.target,
                      static_cast<std::uint32_t>(std::min(whole, budget_.most + 1))};
      const auto [entry, is_new] = numbers_.try_emplace(
          std::uint64_t{toll.cost} << 32U | toll.target, original_.states() + tolls.size());
      if (is_new) tolls.push_back(toll);
      to.target = entry->second;
    }
    chain.transitions.push_back(to);
  }

  const Chain& original_;
  const Budget& budget_;
  std::vector<Earning>::const_iterator uneven_;
  std::unordered_map<std::uint64_t, StateId> numbers_;
};

}  // namespace

Values until_within_budget(const Chain& chain, const Path& path, const Budget& budget,
                           const Question& question, const Settings& settings) {
  constexpr double largest_budget = 4e9;
  const Bounds failed = Bounds::exactly(path.outcome(false));
  if (budget.most < 0) return gather(std::vector(chain.states(), failed), question.wanted);
  if (budget.most > largest_budget) {
    throw Refusal(
        fmt::format("a bound on the reward along a path may be at most {:g}", largest_budget));
  }
  StateSet moving = path.hold - path.goal;
  moving = moving & reachable(chain, question.wanted, moving);
  settings.require_memory(chain.bytes());
  const TollChain tolled(chain, moving, budget);
  moving.resize(tolled.chain.states());
  Equations equations({{&tolled.chain, {}, question.maximise}, moving, failed.low}, settings);

  // Budgets between two multiples of `unit` buy nothing more.
  const auto most = static_cast<std::uint32_t>(budget.most);
  std::uint32_t unit = 0;
  for (const auto& toll : tolled.tolls) unit = toll.cost > most ? unit : std::gcd(unit, toll.cost);
  if (unit == 0) unit = most + 1;
  // Each toll delays the values of its target in a ring as long as its cost.
  std::vector<std::size_t> rings{0};
  for (const auto& toll : tolled.tolls) {
    rings.push_back(rings.back() + (toll.cost > most ? 0 : toll.cost / unit));
  }
  settings.require_memory(sizeof(Bounds) * static_cast<double>(rings.back()));
  std::vector<Bounds> delayed(rings.back(), failed);

  std::vector<Bounds> values = path.outcomes();
  values.resize(tolled.chain.states(), failed);
  for (std::uint32_t spent = 0;; ++spent) {
    equations.solve(values, question.accuracy);
    if (spent == most / unit) break;
    settings.report("spending", static_cast<double>(spent) * unit / most);
    for (std::size_t i = 0; i < tolled.tolls.size(); ++i) {
      const std::size_t length = rings[i + 1] - rings[i];
      if (length == 0) continue;
      delayed[rings[i] + spent % length] = values[tolled.tolls[i].target];
      values[chain.states() + i] = delayed[rings[i] + (spent + 1) % length];
    }
  }
  return gather(std::move(values), question.wanted);
}

}  // namespace cosmos::exact
