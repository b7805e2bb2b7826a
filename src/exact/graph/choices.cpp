#include "exact/graph/choices.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace cosmos::exact {

/// Forbids rows. A state that can no longer move is stuck, and the rows into it are forbidden too.
class ChoiceGraph::Pruning {
 public:
  /// The states `spared` never get stuck.
  Pruning(const ChoiceGraph& graph, RowSet allowed, const StateSet& spared)
      : graph_(graph),
        allowed_(std::move(allowed)),
        spared_(spared),
        met_(spared.size()),
        moves_(graph.chain_.states()) {
    allowed_.for_each([&](RowId row) {
      const StateId owner = graph.owner_[row];
      const auto moves = [&](const Transition& to) { return to.target != owner; };
      if (std::ranges::any_of(graph.chain_.row(row), moves)) ++moves_[owner];
    });
    for (auto state = static_cast<StateId>(moves_.size()); state-- > 0;) {
      if (spared[state]) ++moves_[state];
      if (moves_[state] == 0) stuck_.push_back(state);
    }
    drop_stuck();
    weakened_.clear();
  }

  [[nodiscard]] const RowSet& allowed() const { return allowed_; }

  /// Requires that the row is no mere loop.
  void forbid(RowId row) {
    if (!allowed_[row]) return;
    allowed_.erase(row);
    const StateId owner = graph_.owner_[row];
    (--moves_[owner] == 0 ? stuck_ : weakened_).push_back(owner);
  }

  void forbid_entering(StateId state) {
    for (const RowId row : graph_.rows_into(state)) forbid(row);
  }

  /// Also forbids the rows into small sets that can no longer be left. A long row of those would
  /// otherwise take the caller one pass over the whole graph for each.
  void propagate() {
    graph_.settings_.report("analysing", 0);
    const std::size_t size = graph_.sources_.size();
    const auto small = static_cast<std::size_t>(64 + std::sqrt(size));
    StateSet sealed(met_.size());
    drop_stuck();
    for (std::size_t wasted = 0; !weakened_.empty() && wasted < size / 4 + small;) {
      const StateId start = weakened_.back();
      weakened_.pop_back();
      if (moves_[start] == 0 || sealed[start]) continue;
      std::size_t work = 0;
      if (find_trap(start, small, work)) {
        for (const StateId state : trap_) {
          sealed.insert(state);
          for (const RowId row : graph_.rows_into(state)) {
            if (!met_[graph_.owner_[row]]) forbid(row);
          }
        }
        drop_stuck();
      } else {
        wasted += work;
      }
      for (const StateId state : trap_) met_.erase(state);
    }
    weakened_.clear();
  }

 private:
  void drop_stuck() {
    // Breadth first, which keeps to neighbouring rows. The queue grows meanwhile.
    std::size_t done = 0;
    while (done < stuck_.size()) forbid_entering(stuck_[done++]);
    stuck_.clear();
  }

  /// Whether all that `start` leads to is found within `most` work, and none of it is spared.
  bool find_trap(StateId start, std::size_t most, std::size_t& work) {
    trap_.assign(1, start);
    met_.insert(start);
    for (std::size_t i = 0; i < trap_.size(); ++i) {
      if (++work > most || spared_[trap_[i]]) return false;
      for (const RowId row : graph_.chain_.rows_of(trap_[i])) {
        if (!allowed_[row]) continue;
        for (const Transition& to : graph_.chain_.row(row)) {
          ++work;
          if (!met_[to.target]) trap_.push_back(to.target);
          met_.insert(to.target);
        }
      }
    }
    return true;
  }

  const ChoiceGraph& graph_;
  RowSet allowed_;
  StateSet spared_;
  StateSet met_;                      ///< The states of `trap_`.
  std::vector<std::uint32_t> moves_;  ///< By state: its allowed rows that lead elsewhere.
  std::vector<StateId> stuck_;
  std::vector<StateId> weakened_;  ///< They have lost a row, but can still move.
  std::vector<StateId> trap_;
};

ChoiceGraph::ChoiceGraph(const Chain& chain, StateSet within, const Settings& settings)
    : chain_(chain),
      settings_(settings),
      within_(std::move(within)),
      first_(chain.states() + 2),
      owner_(chain.rows()) {
  const auto for_each_edge = [&](const auto& visitor) {
    within_.for_each([&](StateId state) {
      for (const RowId row : chain.rows_of(state)) {
        owner_[row] = state;
        for (const Transition& to : chain.row(row)) {
          if (to.target != state) visitor(row, std::size_t{to.target});
        }
      }
    });
  };
  for_each_edge([&](RowId, std::size_t target) { ++first_[target + 2]; });
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  sources_.resize(first_.back());
  for_each_edge([&](RowId row, std::size_t target) { sources_[first_[target + 1]++] = row; });
}

RowSet ChoiceGraph::all_rows() const {
  RowSet rows(chain_.rows());
  within_.for_each([&](StateId state) {
    for (const RowId row : chain_.rows_of(state)) rows.insert(row);
  });
  return rows;
}

EndComponents ChoiceGraph::end_components(RowSet allowed) const {
  Pruning pruning(*this, std::move(allowed), StateSet(chain_.states()));
  for (;;) {
    StateSet states(chain_.states());
    StateSet muted(chain_.transitions.size(), true);
    pruning.allowed().for_each([&](RowId row) {
      states.insert(owner_[row]);
      for (auto i = chain_.first_transition[row]; i < chain_.first_transition[row + 1]; ++i) {
        muted.erase(i);
      }
    });
    if (!states.any()) return {{}, pruning.allowed()};
    EndComponents found{components_of(chain_, states, &muted), pruning.allowed()};
    StateSet earlier(chain_.states());
    const auto is_earlier = [&](const Transition& to) { return earlier[to.target]; };
    found.components.for_each([&](std::span<const StateId> component) {
      for (const StateId state : component) {
        for (const RowId row : chain_.rows_of(state)) {
          if (std::ranges::any_of(chain_.row(row), is_earlier)) pruning.forbid(row);
        }
      }
      for (const StateId state : component) earlier.insert(state);
    });
    pruning.propagate();
    if (pruning.allowed() == found.inner) return found;
  }
}

StateSet ChoiceGraph::attract(StateSet goal, const RowSet& allowed,
                              std::vector<RowId>* rows) const {
  std::vector<StateId> queue = goal.members();
  for (std::size_t i = 0; i < queue.size(); ++i) {
    for (const RowId row : rows_into(queue[i])) {
      const StateId state = owner_[row];
      if (!allowed[row] || goal[state]) continue;
      goal.insert(state);
      queue.push_back(state);
      if (rows != nullptr) (*rows)[state] = row;
    }
  }
  return goal;
}

StateSet ChoiceGraph::surely_reaching(const StateSet& goal) const {
  StateSet hopeful(chain_.states(), true);
  StateSet reaching = attract(goal, all_rows());
  if (reaching == hopeful) return reaching;
  Pruning pruning(*this, all_rows(), goal);
  do {
    (hopeful - reaching).for_each([&](StateId state) { pruning.forbid_entering(state); });
    pruning.propagate();
    hopeful = std::exchange(reaching, attract(goal, pruning.allowed()));
  } while (reaching != hopeful);
  return reaching;
}

}  // namespace cosmos::exact
