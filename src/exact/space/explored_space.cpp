#include "exact/space/explored_space.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <mutex>
#include <unordered_map>

#include "exact/measures.hpp"
#include "exact/space/state_functions.hpp"

namespace cosmos::exact {
namespace {

constexpr std::size_t states_in_block = 4096;

Expr required_finite(const Expr& amount) {
  return amount.op() == Op::finite ? amount : Expr::make(Op::finite, {amount}, amount.span());
}

}  // namespace

/// The impulses of some rewards, by event.
class ExploredSpace::Amounts {
 public:
  Amounts(const ExploredSpace& space, std::span<const Reward> rewards)
      : space_(space),
        by_event_(space.model_.events.size()),
        functions_(space.found_.states.layout, list(rewards), space.chain().transitions.size()) {}

  /// Calls `earn(reward, amount)` for each impulse of a firing in the state.
  template <typename Earn>
  void for_each(StateId state, const Firing& firing, const Earn& earn) const {
    if (firing.event == no_event) return;
    for (const auto& [reward, index] : by_event_[firing.event]) {
      double amount = 0;
      functions_.evaluate(index, space_.found_.states[state], 1, &amount);
      if (!std::isfinite(amount)) space_.explain(required_finite(expressions_[index]), state);
      earn(reward, amount);
    }
  }

 private:
  std::vector<Expr> list(std::span<const Reward> rewards) {
    std::unordered_map<Expr, std::size_t, ExprHash> known;
    for (std::size_t reward = 0; reward < rewards.size(); ++reward) {
      for (const auto& [events, amount] : rewards[reward].impulses) {
        const auto [entry, is_new] = known.try_emplace(amount, expressions_.size());
        if (is_new) expressions_.push_back(amount);
        for (const EventId event : events) by_event_[event].emplace_back(reward, entry->second);
      }
    }
    return expressions_;
  }

  const ExploredSpace& space_;
  std::vector<Expr> expressions_;
  std::vector<std::vector<std::pair<std::size_t, std::size_t>>> by_event_;
  StateFunctions functions_;
};

ExploredSpace::ExploredSpace(Model model, const MemoryBudget& budget, const Settings& settings)
    : model_(std::move(model)), budget_(budget), found_(explore(model_, budget, settings)) {
  if (found_.chain.instant.size() == 0) return;
  const StateId trap = find_timeless_trap(found_.chain);
  if (trap == no_state) return;
  // The first firings lead from the state towards the loop.
  StateId looping = trap;
  for (StateSet passed(found_.chain.states()); !passed[looping];) {
    passed.insert(looping);
    looping = found_.chain.transitions_of(looping).front().target;
  }
  for_each_row(looping, 1, [&](const RowFirings& row) {
    const Event& event = model_.events[row.firings.front().event];
    const Error fault(event.span, fmt::format("timeless trap: '{}' is in a loop of immediate "
                                              "transitions that time never leaves",
                                              event.name));
    throw in_state(fault, model_, found_.states.valuation(looping));
  });
}

ExploredSpace::ExploredSpace(Model model, const MemoryBudget& budget, Exploration exploration)
    : model_(std::move(model)), budget_(budget), found_(std::move(exploration)) {}

void ExploredSpace::for_each_block(const std::function<void(StateId, std::size_t)>& visit) const {
  const std::size_t states = found_.states.size();
  std::atomic<std::size_t> failed = states;
  std::exception_ptr fault;
  std::mutex mutex;
  tbb::parallel_for(std::size_t{0}, states, states_in_block, [&](std::size_t first) {
    try {
      if (first < failed)
        visit(static_cast<StateId>(first), std::min(states_in_block, states - first));
    } catch (const Error&) {
      const std::scoped_lock alone(mutex);
      if (first > failed) return;
      failed = first;
      fault = std::current_exception();
    }
  });
  if (fault) std::rethrow_exception(fault);
}

void ExploredSpace::for_each_row(StateId first, std::size_t count,
                                 const std::function<void(const RowFirings&)>& visit) const {
  constexpr std::size_t transitions_in_batch = 1024;
  const Chain& chain = found_.chain;
  const auto start_of = [&](StateId state) {
    return chain.first_transition[chain.row_begin(state)];
  };
  Expander expander(*found_.kernel, chain.is_nondeterministic(), budget_, Expander::Firings::kept);
  for (StateId state = first, end = first; state < first + count;) {
    while (end < first + count && start_of(end) - start_of(state) < transitions_in_batch) ++end;
    const Expansion& expansion = expander.expand(found_.states[state], end - state);
    RowFirings next{.row = chain.row_begin(state),
                    .transitions = &chain.transitions[start_of(state)]};
    auto firing = expansion.firings.begin();
    for (const std::uint32_t row_end : expansion.row_ends) {
      const auto begin = firing;
      while (firing != expansion.firings.end() && firing->transition < row_end) ++firing;
      next.state = state;
      next.firings = {begin, firing};
      visit(next);
      if (++next.row == chain.row_begin(state + 1)) ++state;
    }
  }
}

void ExploredSpace::explain(const Expr& expr, StateId state) const {
  const std::vector<std::int32_t> values = valuation(state);
  try {
    folded(expr, values);
  } catch (const Error& fault) {
    throw in_state(fault, model_, values);
  }
}

StateSet ExploredSpace::satisfying(const Expr& condition) const {
  StateSet set(found_.states.size(), condition.is(1));
  if (condition.is_constant()) return set;
  const StateFunctions function(found_.states.layout, {condition}, set.size());
  for_each_block([&](StateId first, std::size_t count) {
    std::array<double, states_in_block> truths{};
    function.evaluate(0, found_.states[first], count, truths.data());
    for (StateId i = 0; i < count; ++i) {
      if (truths[i] == 0) continue;
      if (truths[i] != 1) explain(condition, first + i);
      set.insert(first + i);
    }
  });
  return set;
}

std::vector<double> ExploredSpace::values(const Expr& number) const {
  std::vector<double> all(found_.states.size());
  const StateFunctions function(found_.states.layout, {number}, all.size());
  for_each_block([&](StateId first, std::size_t count) {
    function.evaluate(0, found_.states[first], count, &all[first]);
    for (StateId state = first; state < first + count; ++state) {
      if (std::isnan(all[state])) explain(number, state);
    }
  });
  return all;
}

Rewards ExploredSpace::rewards(const Reward& reward) const {
  return std::move(rewards({&reward, 1}).front());
}

std::vector<Rewards> ExploredSpace::rewards(std::span<const Reward> all) const {
  std::vector<Rewards> earned(all.size());
  std::vector<Expr> rates;
  bool any_impulse = false;
  for (std::size_t i = 0; i < all.size(); ++i) {
    rates.push_back(all[i].rate);
    if (!all[i].rate.is(0)) earned[i].rate.resize(found_.chain.states());
    if (!all[i].impulses.empty()) earned[i].impulse.resize(found_.chain.rows());
    any_impulse = any_impulse || !all[i].impulses.empty();
  }
  const StateFunctions functions(found_.states.layout, rates, found_.states.size());
  const Amounts amounts(*this, all);
  for_each_block([&](StateId first, std::size_t count) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      std::vector<double>& rate = earned[i].rate;
      if (rate.empty()) continue;
      functions.evaluate(i, found_.states[first], count, &rate[first]);
      for (StateId state = first; state < first + count; ++state) {
        if (found_.chain.is_instant(state)) rate[state] = 0;
        if (!std::isfinite(rate[state])) explain(required_finite(rates[i]), state);
      }
    }
    if (!any_impulse) return;
    for_each_row(first, count, [&](const RowFirings& row) {
      for (const Firing& firing : row.firings) {
        amounts.for_each(row.state, firing, [&](std::size_t reward, double amount) {
          earned[reward].impulse[row.row] += firing.weight * amount;
        });
      }
    });
  });
  return earned;
}

std::vector<Earning> ExploredSpace::uneven_impulses(const Reward& reward) const {
  std::vector<Earning> uneven;
  if (reward.impulses.empty()) return uneven;
  const Amounts amounts(*this, {&reward, 1});
  for_each_row(0, found_.chain.states(), [&](const RowFirings& row) {
    const std::size_t first = uneven.size();
    bool is_even = true;
    for (const Firing& firing : row.firings) {
      uneven.push_back({row.row, row.transitions[firing.transition].target, firing.weight});
      amounts.for_each(row.state, firing,
                       [&](std::size_t, double amount) { uneven.back().impulse += amount; });
      is_even = is_even && uneven.back().impulse == uneven[first].impulse;
    }
    if (is_even) uneven.resize(first);
  });
  return uneven;
}

StateSet ExploredSpace::deadlocks() const {
  if (!found_.kernel) return satisfying(model_.labels.at("deadlock"));
  const std::vector<EventId> events = row_events();
  StateSet stuck(found_.states.size());
  for (StateId state = 0; state < stuck.size(); ++state) {
    if (events[found_.chain.row_begin(state)] == no_event) stuck.insert(state);
  }
  return stuck;
}

std::vector<EventId> ExploredSpace::row_events() const {
  std::vector<EventId> events(found_.chain.rows(), no_event);
  if (!found_.kernel) return events;
  for_each_block([&](StateId first, std::size_t count) {
    for_each_row(first, count,
                 [&](const RowFirings& row) { events[row.row] = row.firings.front().event; });
  });
  return events;
}

std::vector<std::pair<StateId, EventId>> ExploredSpace::firings(StateId state, RowId row) const {
  std::vector<std::pair<StateId, EventId>> all;
  if (!found_.kernel) return all;
  for_each_row(state, 1, [&](const RowFirings& found) {
    for (const Firing& firing : found.firings) {
      if (found.row != row || firing.event == no_event) continue;
      all.emplace_back(found.transitions[firing.transition].target, firing.event);
    }
  });
  return all;
}

std::vector<std::int32_t> ExploredSpace::valuation(StateId state) const {
  return found_.states.valuation(state);
}

std::string ExploredSpace::describe(StateId state) const {
  return describe_state(model_, valuation(state));
}

}  // namespace cosmos::exact
