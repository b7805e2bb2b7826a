#include "exact/numeric/component_solver.hpp"

#include <algorithm>
#include <optional>

#include "exact/graph/components.hpp"
#include "exact/numeric/pages.hpp"
#include "exact/numeric/race.hpp"
#include "exact/numeric/sweep_order.hpp"

namespace cosmos::exact {

void ComponentSolver::number_members() {
  for (std::size_t i = 0; i < members_.size(); ++i)
    position_[members_[i]] = static_cast<StateId>(i);
}

ComponentSolver::Survey ComponentSolver::survey(const Component& component) const {
  const Chain& chain = component.chain();
  Survey found;
  for (const StateId state : component.states) {
    for (const RowId row : chain.rows_of(state)) {
      if (!choices_.maximise && !component.is_usable(state, row)) continue;
      found.earns = found.earns || choices_.gain(row) > 0;
      found.transitions += chain.row(row).size();
      for (const Transition& to : chain.row(row)) {
        if (component.holds(to.target)) continue;
        found.exits.include(component.values[to.target]);
        found.has_infinite_exit =
            found.has_infinite_exit || component.values[to.target].low == infinity;
        found.has_best_exit = found.has_best_exit || component.values[to.target] == best_possible();
      }
    }
  }
  return found;
}

/// Finds the states from which a scheduler is sure of the best possible value, and takes them out.
void ComponentSolver::settle_best_states(const Component& component) {
  const std::size_t size = members_.size();
  StateSet hopeful(size, true);
  const auto is_hopeful = [&](const Transition& to) {
    return component.holds(to.target) ? hopeful[position_[to.target]]
                                      : component.values[to.target] == best_possible();
  };
  const auto has_hopeful_row = [&](StateId state) {
    return std::ranges::any_of(component.chain().rows_of(state), [&](RowId row) {
      return choices_.gain(row) == 0 &&
             std::ranges::all_of(component.chain().row(row), is_hopeful) &&
             component.is_usable(state, row);
    });
  };
  for (bool changed = true, descending = true; changed; descending = !descending) {
    changed = false;
    for (std::size_t k = 0; k < size; ++k) {
      const std::size_t i = descending ? size - 1 - k : k;
      if (!hopeful[i] || has_hopeful_row(members_[i])) continue;
      hopeful.erase(i);
      changed = true;
    }
  }
  hopeful.for_each([&](std::size_t i) {
    component.values[members_[i]] = best_possible();
    position_[members_[i]] = no_state;
  });
  std::erase_if(members_, [&](StateId state) { return !component.holds(state); });
  number_members();
}

void ComponentSolver::narrow(const Component& component, const Survey& found, Accuracy accuracy) {
  std::optional<ComponentIteration> iteration;
  const auto iterate = [&](std::size_t sweeps) {
    if (!iteration) {
      settings_.require_memory(bytes_to_iterate(members_.size(), found.transitions));
      iteration.emplace(component, found.earns ? infinity : found.exits.high);
    }
    return iteration->run(accuracy.margin(), sweeps, settings_);
  };
  const auto eliminate = [&](const Elimination::Budget& budget) {
    return policies_.solve(component, budget, accuracy.margin(), iteration);
  };
  race({.chain = component.chain(),
        .states = members_,
        .position = position_,
        .transitions = found.transitions,
        .iterate = std::ref(iterate),
        .eliminate = std::ref(eliminate)},
       settings_);
}

void ComponentSolver::solve_cycles(std::span<const StateId> states, std::span<Bounds> values,
                                   Accuracy accuracy) {
  // Small components are best eliminated in the order of the search.
  constexpr std::size_t left_unsorted = 48;
  const Chain& chain = *choices_.chain;
  if (states.size() > left_unsorted) {
    members_ = sorted_states(states, chain.states());
  } else {
    members_.assign(states.begin(), states.end());
  }
  if (position_.empty()) position_ = large_vector(chain.states(), no_state);
  number_members();
  if (std::vector<StateId> order = sweep_order(chain, members_, position_); !order.empty()) {
    members_ = std::move(order);
    number_members();
  }
  Component component{choices_, members_, position_, values};
  const Survey found = survey(component);

  Bounds known{found.exits.low, found.earns ? infinity : found.exits.high};
  if (found.exits == Bounds::none()) {
    known = Bounds::exactly(found.earns ? infinity : forever_);
  } else if (found.has_infinite_exit) {
    known = Bounds::exactly(infinity);
  }
  for (const StateId state : members_) values[state] = known;

  if (!known.is_point()) {
    const bool best_is_possible = !choices_.maximise || known.high == 1;
    if (chain.is_nondeterministic() && found.has_best_exit && best_is_possible) {
      settle_best_states(component);
      component.states = members_;
    }
    if (!accuracy.is_qualitative() && !members_.empty()) narrow(component, found, accuracy);
  }
  for (const StateId state : members_) position_[state] = no_state;
}

}  // namespace cosmos::exact
