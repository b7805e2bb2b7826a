// One attempt at a state formula, at one accuracy. Where a nested bound is undecided, an operator
// is solved both with and without the states in doubt, and its bounds hold both results.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "core/property.hpp"
#include "exact/question.hpp"
#include "exact/state_space.hpp"

namespace cosmos::exact {

class Solver;

/// Where a formula holds.
struct Truth {
  StateSet surely;
  StateSet maybe;

  [[nodiscard]] bool is_decided() const { return surely == maybe; }
};

class Evaluation {
 public:
  /// The arguments must outlive this.
  Evaluation(const StateSpace& space, Solver& solver, const Properties& properties,
             Accuracy accuracy)
      : space_(space), solver_(solver), properties_(properties), accuracy_(accuracy) {}

  Values values(const Expr& formula, const StateSet& wanted);
  Truth truth(const Expr& formula);

  /// Whether `formula` compares a probability with 0 or 1, which the graph alone decides.
  [[nodiscard]] bool is_qualitative(const Expr& formula) const;
  /// The states that a filter ranges over.
  Truth domain(const Filter& filter);
  /// The rows that attain an unbounded until or a reward until a goal.
  std::vector<RowId> scheduler(const Operator& op);

  /// The widest of the intervals that were printed, or that stood for a number in a filter.
  [[nodiscard]] double widest() const { return widest_; }
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  /// An operator, and whether only its being 0 or 1 matters.
  using Use = std::pair<std::size_t, bool>;

  Values plain_values(const Expr& formula, const StateSet& wanted) const;
  Values operator_values(Use use, Type type, const StateSet& wanted);
  [[nodiscard]] bool maximises(const Operator& op) const;
  Values next_within(const Path& path, const TimeBound& window, const Question& question);
  Values probability(const Probability& formula, const Question& question);
  Values expectation(const Expectation& formula, const Question& question);

  // In filters.cpp.
  Values filtered(const Filter& filter, Type type, const StateSet& wanted);
  Values extreme_states(const Filter& filter, const StateSet& states, const StateSet& wanted);
  void print(const Filter& filter, const StateSet& states);
  Values precise_values(const Expr& formula, const StateSet& wanted);

  const StateSpace& space_;
  Solver& solver_;
  const Properties& properties_;
  Accuracy accuracy_;
  /// Named properties and the derived operators use one operator more than once.
  std::map<Use, std::pair<StateSet, Values>> known_;
  double widest_ = 0;
  std::vector<std::string> notes_;
};

/// Such as "true", "0.25" or "undecided".
std::string text_of(const Bounds& value, Type type);

}  // namespace cosmos::exact
