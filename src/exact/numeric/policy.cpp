#include "exact/numeric/policy.hpp"

#include <algorithm>
#include <cmath>

namespace cosmos::exact {

/// Each state takes a row that may lead out, or to a state that has chosen before it.
void PolicySolver::choose_leaving_policy() {
  const Component& component = *component_;
  const std::size_t size = component.states.size();
  policy_.assign(size, no_state);
  const auto is_settled = [&](const Transition& to) {
    return !component.holds(to.target) || policy_[component.position[to.target]] != no_state;
  };
  for (std::size_t left = size, pass = 0; left > 0; ++pass) {
    for (std::size_t k = 0; k < size; ++k) {
      const std::size_t i = pass % 2 == 0 ? size - 1 - k : k;
      if (policy_[i] != no_state) continue;
      for (const RowId row : component.chain().rows_of(component.states[i])) {
        if (!std::ranges::any_of(component.chain().row(row), is_settled)) continue;
        if (!component.is_usable(component.states[i], row)) continue;
        policy_[i] = row;
        --left;
        break;
      }
    }
  }
}

Elimination::Outcome PolicySolver::eliminate() {
  const Component& component = *component_;
  const auto exit = static_cast<Elimination::Node>(policy_.size());
  elimination_.reset(policy_.size(), 1);
  for (Elimination::Node i = 0; i < exit; ++i) {
    for (const Transition& to : component.chain().row(policy_[i])) {
      elimination_.add_edge(i, std::min(component.position[to.target], exit),
                            component.chain().weight(to));
    }
  }
  const Outcome outcome = elimination_.run(budget_, settings_);
  budget_.work -= elimination_.work() + static_cast<double>(policy_.size());
  return outcome;
}

/// False if the values are out of range.
bool PolicySolver::evaluate(Side side, std::vector<Real>& values) const {
  values.clear();
  for (std::size_t i = 0; i < policy_.size(); ++i) {
    values.push_back(component_->constant<Real>(policy_[i], side));
    if (bias_.empty()) continue;
    values.back() +=
        bias_[i] * component_->chain().leaving_weight(policy_[i], component_->states[i]);
  }
  values.push_back(0);
  return elimination_.solve(values);
}

/// Without the bias.
PolicySolver::Real PolicySolver::value_of(std::size_t i, RowId row, Side side,
                                          const std::vector<Real>& values) const {
  const Component& component = *component_;
  Real sum = component.constant<Real>(row, side);
  Real leaving = 0;
  for (const Transition& to : component.chain().row(row)) {
    if (to.target == component.states[i]) continue;
    leaving += component.chain().weight(to);
    if (!component.holds(to.target)) continue;
    sum += component.chain().weight(to) * values[component.position[to.target]];
  }
  return sum / leaving;
}

/// Requires that the policy is eliminated, and leaves it so.
Elimination::Outcome PolicySolver::optimise(Side side, std::vector<Real>& values) {
  const Component& component = *component_;
  const Real sign = component.choices.maximise ? 1 : -1;
  for (;;) {
    if (!evaluate(side, values)) return Outcome::out_of_range;
    bool improved = false;
    for (std::size_t i = 0; i < policy_.size(); ++i) {
      const StateId state = component.states[i];
      if (component.chain().rows_of(state).size() == 1) continue;
      Real best = sign * value_of(i, policy_[i], side, values);
      for (const RowId row : component.chain().rows_of(state)) {
        if (!component.is_usable(state, row)) continue;
        const Real value = sign * value_of(i, row, side, values);
        if (value <= best + std::abs(best) * roundoff) continue;
        best = value;
        policy_[i] = row;
        improved = true;
      }
    }
    if (!improved) return Outcome::done;
    if (budget_.work < 0) return Outcome::over_budget;
    if (const Outcome outcome = eliminate(); outcome != Outcome::done) return outcome;
  }
}

Bounds PolicySolver::policy_value(std::size_t i) const {
  const double error = elimination_.error();
  // The graph has found the values that are 0, so one that reads 0 here has underflowed.
  return {Bounds::near(low_[i], error).low,
          std::max(Bounds::near(high_[i], error).high, least_normal)};
}

/// Whether the values of the policy solve the equations, wherever in their bounds they lie.
bool PolicySolver::is_surely_optimal() const {
  const Component& component = *component_;
  for (std::size_t i = 0; i < policy_.size(); ++i) {
    const StateId state = component.states[i];
    for (const RowId row : component.chain().rows_of(state)) {
      if (row == policy_[i] || !component.is_usable(state, row)) continue;
      const double error = elimination_.error();
      const bool loses = component.choices.maximise
                             ? Bounds::near(value_of(i, row, Side::upper, high_), error).high <=
                                   policy_value(i).low
                             : Bounds::near(value_of(i, row, Side::lower, low_), error).low >=
                                   policy_value(i).high;
      if (!loses) return false;
    }
  }
  return true;
}

/// Solves the equations with a margin, which the iteration then has only to confirm.
Elimination::Outcome PolicySolver::bound_other_policies(double margin,
                                                        ComponentIteration& iteration) {
  const Component& component = *component_;
  const Side side = component.choices.maximise ? Side::upper : Side::lower;
  const std::vector<Real> plain = side == Side::upper ? high_ : low_;
  // The bounds move by the margin times `steps`, which must stay well below 1.
  bias_ = plain;
  evaluate(side, high_);
  Real steps = 1;
  for (std::size_t i = 0; i < policy_.size(); ++i) {
    if (plain[i] > 0) steps = std::max(steps, high_[i] / plain[i]);
  }
  const double least = iteration.iteration().least_margin();
  if (least * steps > 0.01) return Outcome::done;
  margin = std::max(least, margin * static_cast<double>(std::min<Real>(1, 1000 / steps)));

  for (Real& bias : bias_) bias *= side == Side::upper ? margin : -margin;
  if (const Outcome outcome = optimise(side, high_); outcome != Outcome::done) return outcome;
  std::ranges::transform(std::span(high_).first(policy_.size()),
                         iteration.iteration().values().begin(),
                         [](Real value) { return std::max(0.0, static_cast<double>(value)); });
  constexpr std::size_t confirming_sweeps = 64;
  return iteration.run(side, margin, confirming_sweeps, settings_) ? Outcome::done
                                                                   : Outcome::out_of_range;
}

Elimination::Outcome PolicySolver::solve(const Component& component,
                                         const Elimination::Budget& budget, double margin,
                                         std::optional<ComponentIteration>& iteration) {
  component_ = &component;
  budget_ = budget;
  bias_.clear();
  const bool has_choices = component.chain().is_nondeterministic();
  if (has_choices) {
    choose_leaving_policy();
  } else {
    policy_.assign(component.states.begin(), component.states.end());
  }
  Outcome outcome = eliminate();
  if (outcome == Outcome::done) outcome = optimise(Side::lower, low_);
  if (outcome == Outcome::done && !evaluate(Side::upper, high_)) outcome = Outcome::out_of_range;
  if (outcome != Outcome::done) {
    elimination_ = {};  // Iteration is next, and needs the memory.
    return outcome;
  }

  // A policy is never better than the best one, so one of its bounds always holds.
  const bool is_optimal = !has_choices || is_surely_optimal();
  for (std::size_t i = 0; i < policy_.size(); ++i) {
    Bounds& value = component.values[component.states[i]];
    const Bounds found = policy_value(i);
    if (is_optimal || component.choices.maximise) value.low = std::max(value.low, found.low);
    if (is_optimal || !component.choices.maximise) value.high = std::min(value.high, found.high);
  }
  if (is_optimal) return Outcome::done;
  if (!iteration) iteration.emplace(component, infinity);
  return bound_other_policies(margin, *iteration);
}

}  // namespace cosmos::exact
