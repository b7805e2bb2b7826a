#include "core/state_ranges.hpp"

#include <cmath>

namespace cosmos {

Range StateRanges::of(const Expr& expr) {
  if (expr.is_constant())
    return std::isnan(expr.value()) ? Range{} : Range{expr.value(), expr.value()};
  if (expr.operands().empty()) {
    const Variable& variable = model_.variables[expr.index()];
    return {static_cast<double>(variable.low), static_cast<double>(variable.high)};
  }
  if (const auto found = known_.find(expr); found != known_.end()) return found->second;
  std::vector<Range> operands;
  operands.reserve(expr.operands().size());
  for (const Expr& operand : expr.operands()) operands.push_back(of(operand));
  return known_[expr] = combine_sure_ranges(expr, operands);
}

}  // namespace cosmos
