// What a scheduler can force in an MDP, whatever the probabilities are (de Alfaro 1997).
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "exact/chain.hpp"
#include "exact/graph/components.hpp"
#include "exact/settings.hpp"

namespace cosmos::exact {

/// A set of rows.
using RowSet = StateSet;

/// The largest sets of states in which a scheduler can stay for ever and visit all.
struct EndComponents {
  Components components;
  RowSet inner;  ///< The rows that stay in their component.
};

/// The transposed graph of the rows of some states.
class ChoiceGraph {
 public:
  /// Refers to the chain and the settings.
  ChoiceGraph(const Chain& chain, StateSet within, const Settings& settings);

  /// The rows of the states `within`.
  [[nodiscard]] RowSet all_rows() const;

  [[nodiscard]] EndComponents end_components(RowSet allowed) const;

  /// `goal`, and the states that may reach it by allowed rows. If `rows` is given, it is told for
  /// each of the latter a row that may bring it closer.
  StateSet attract(StateSet goal, const RowSet& allowed, std::vector<RowId>* rows = nullptr) const;

  /// The states from which some scheduler reaches `goal` with probability 1.
  [[nodiscard]] StateSet surely_reaching(const StateSet& goal) const;

 private:
  class Pruning;

  [[nodiscard]] std::span<const RowId> rows_into(StateId state) const {
    return std::span(sources_).subspan(first_[state], first_[state + 1] - first_[state]);
  }

  const Chain& chain_;
  const Settings& settings_;
  StateSet within_;
  std::vector<std::uint64_t> first_;
  std::vector<RowId> sources_;  ///< Without loops.
  std::vector<StateId> owner_;  ///< By row.
};

}  // namespace cosmos::exact
