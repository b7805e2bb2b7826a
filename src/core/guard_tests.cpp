#include "core/guard_tests.hpp"

#include <cmath>
#include <map>

namespace cosmos {
namespace {

std::optional<VariableTest> test_of(const Expr& operand, Range allowed) {
  const Expr& leaf = operand.op() == Op::to_real ? operand[0] : operand;
  if (leaf.op() != Op::variable) return std::nullopt;
  return VariableTest{static_cast<VariableId>(leaf.index()), allowed};
}

}  // namespace

std::optional<VariableTest> as_variable_test(const Expr& condition) {
  const Op op = condition.op();
  if (op == Op::logical_not) return test_of(condition[0], {0, 0});
  if (!is_comparison(op)) return test_of(condition, {1, 1});

  const bool is_reversed = condition[0].is_constant();
  const Expr& constant = condition[is_reversed ? 0 : 1];
  if (op == Op::not_equal || !constant.is_constant() || std::isnan(constant.value()))
    return std::nullopt;
  const double bound = constant.value();
  const bool is_strict = op == Op::less || op == Op::greater;
  Range allowed{is_strict ? std::floor(bound) + 1 : std::ceil(bound),
                is_strict ? std::ceil(bound) - 1 : std::floor(bound)};
  if (op != Op::equal) {
    const bool is_ceiling = (op == Op::less || op == Op::less_equal) != is_reversed;
    allowed = is_ceiling ? Range{.high = allowed.high} : Range{.low = allowed.low};
  }
  return test_of(condition[is_reversed ? 1 : 0], allowed);
}

Expr any_of(std::vector<Expr> conditions) {
  constexpr std::ptrdiff_t least_run = 4;
  std::map<std::pair<VariableId, double>, Expr> equalities;
  std::erase_if(conditions, [&](const Expr& condition) {
    const auto test = condition.op() == Op::equal ? as_variable_test(condition) : std::nullopt;
    if (!test || condition[0].op() != Op::variable || condition[0].type() != Type::integer)
      return false;
    equalities.try_emplace({test->variable, test->allowed.low}, condition);
    return true;
  });
  // They go first, since each may have kept a later condition from faulting.
  std::vector<Expr> parts;
  for (auto first = equalities.begin(), last = first; first != equalities.end(); first = last) {
    for (auto next = first->first; last != equalities.end() && last->first == next; ++last)
      ++next.second;
    if (std::distance(first, last) < least_run) {
      for (; first != last; ++first) parts.push_back(first->second);
      continue;
    }
    const Expr& variable = first->second[0];
    parts.push_back(less_equal(first->second[1], variable) &
                    less_equal(variable, std::prev(last)->second[1]));
  }
  parts.insert(parts.end(), conditions.begin(), conditions.end());
  return Expr::make(Op::logical_or, std::move(parts));
}

}  // namespace cosmos
