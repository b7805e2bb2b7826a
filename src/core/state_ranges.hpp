// What the declared ranges of a model's variables say about its expressions.
#pragma once

#include <unordered_map>

#include "core/model.hpp"
#include "core/range.hpp"

namespace cosmos {

/// Remembers its answers, so a formula that many commands share is bounded once.
class StateRanges {
 public:
  /// The ranges of the variables must not change after the first question.
  explicit StateRanges(const Model& model) : model_(model) {}

  /// As `sure_range_of`, for an expression over model variables.
  Range of(const Expr& expr);

 private:
  const Model& model_;
  std::unordered_map<Expr, Range, ExprHash> known_;
};

inline Range range_in(const Model& model, const Expr& expr) { return StateRanges(model).of(expr); }

}  // namespace cosmos
