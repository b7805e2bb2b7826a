// A DTMC, a CTMC or an MDP in compressed rows, and the rewards that are earned in it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <vector>

#include "exact/state_set.hpp"

namespace cosmos::exact {

/// A row is one choice of one state. Outside an MDP, its number is that of the state.
using RowId = std::uint32_t;

struct Transition {
  StateId target;
  std::uint32_t weight;  ///< An index into `Chain::weights`: few are distinct in most models.
};

/// Every state has a row and every row a transition, so a deadlock has a loop of weight 1. A row
/// may hold its targets in any order, and one target twice. The solvers are fastest when states
/// are numbered breadth first.
struct Chain {
  bool continuous_time = false;
  /// The rows of the state s are [first_row[s], first_row[s + 1]). Empty unless an MDP.
  std::vector<RowId> first_row;
  /// One for each row, and the end.
  std::vector<std::uint64_t> first_transition{0};
  std::vector<Transition> transitions;
  /// Positive and finite. Out of a timed state in continuous time they are rates. Elsewhere only
  /// their proportions in a row count.
  std::vector<double> weights;
  std::vector<StateId> initial;

  /// The states that are left at once; of size 0 if there are none. They may form loops, but not
  /// in an MDP, and a timed state must be within reach of each.
  StateSet instant;
  /// Whether formulas skip the instant states, as in a statechart. They see those of a net.
  bool instants_hidden = false;

  [[nodiscard]] bool is_nondeterministic() const { return !first_row.empty(); }
  [[nodiscard]] std::size_t rows() const { return first_transition.size() - 1; }
  [[nodiscard]] std::size_t states() const {
    return is_nondeterministic() ? first_row.size() - 1 : rows();
  }
  [[nodiscard]] bool is_instant(StateId state) const {
    return instant.size() != 0 && instant[state];
  }

  /// The states that formulas see.
  [[nodiscard]] StateSet visible() const {
    return instants_hidden && instant.size() != 0 ? ~instant : StateSet(states(), true);
  }

  /// About what a copy or a transpose takes.
  [[nodiscard]] double bytes() const {
    return static_cast<double>(sizeof(Transition) * transitions.size() +
                               sizeof(std::uint64_t) * rows());
  }

  /// Also defined for the state after the last.
  [[nodiscard]] RowId row_begin(StateId state) const {
    return is_nondeterministic() ? first_row[state] : state;
  }
  [[nodiscard]] auto rows_of(StateId state) const {
    return std::views::iota(row_begin(state), row_begin(state + 1));
  }
  [[nodiscard]] std::span<const Transition> row(RowId id) const { return between(id, id + 1); }
  /// Those of all its rows.
  [[nodiscard]] std::span<const Transition> transitions_of(StateId state) const {
    return between(row_begin(state), row_begin(state + 1));
  }
  [[nodiscard]] double weight(const Transition& transition) const {
    return weights[transition.weight];
  }
  /// Of the transitions of a row that do not lead to `state`.
  [[nodiscard]] double leaving_weight(RowId id, StateId state) const {
    double total = 0;
    for (const Transition& to : row(id)) total += to.target != state ? weight(to) : 0;
    return total;
  }
  [[nodiscard]] double total_weight(RowId id) const { return leaving_weight(id, no_state); }
  /// The weight of a row times the time that passes before it is taken.
  [[nodiscard]] double duration(StateId state, RowId id) const {
    if (is_instant(state)) return 0;
    return continuous_time ? 1 : total_weight(id);
  }

 private:
  [[nodiscard]] std::span<const Transition> between(RowId begin, RowId end) const {
    return {transitions.data() + first_transition[begin],
            transitions.data() + first_transition[end]};
  }
};

/// Finite numbers of any sign. An empty vector stands for zeros.
struct Rewards {
  /// By state: earned in each step or unit of time. Ignored in instant states.
  std::vector<double> rate;
  /// By row: the sum, over its transitions, of the weight times what taking it earns.
  std::vector<double> impulse;
};

}  // namespace cosmos::exact
