// Solves a component by elimination: at once if it has no choice, and else by improving a policy
// (Howard 1960).
#pragma once

#include <optional>
#include <vector>

#include "exact/numeric/component.hpp"
#include "exact/numeric/elimination.hpp"

namespace cosmos::exact {

/// One object serves many components, to spare memory allocations.
class PolicySolver {
 public:
  explicit PolicySolver(const Settings& settings) : settings_(settings) {}

  /// Narrows the values of the component. `iteration` is made if it is needed, which is when rows
  /// are too close to tell which is best; the bounds then have the given margin.
  Elimination::Outcome solve(const Component& component, const Elimination::Budget& budget,
                             double margin, std::optional<ComponentIteration>& iteration);

 private:
  using Real = Elimination::Real;
  using Outcome = Elimination::Outcome;

  void choose_leaving_policy();
  Outcome eliminate();
  bool evaluate(Side side, std::vector<Real>& values) const;
  [[nodiscard]] Real value_of(std::size_t i, RowId row, Side side,
                              const std::vector<Real>& values) const;
  Outcome optimise(Side side, std::vector<Real>& values);
  [[nodiscard]] Bounds policy_value(std::size_t i) const;
  [[nodiscard]] bool is_surely_optimal() const;
  Outcome bound_other_policies(double margin, ComponentIteration& iteration);

  const Settings& settings_;
  const Component* component_ = nullptr;
  Elimination::Budget budget_;
  Elimination elimination_;
  std::vector<RowId> policy_;
  std::vector<Real> low_;
  std::vector<Real> high_;
  std::vector<Real> bias_;  ///< By state, or empty: added to the value of each of its rows.
};

}  // namespace cosmos::exact
