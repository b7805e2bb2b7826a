#include "core/fold.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace cosmos {

/// Integers are exact in a double, so one formula serves both types.
double operate(Op op, double a, double b) {
  const auto truth = [](bool holds) { return holds ? 1.0 : 0.0; };
  switch (op) {
    case Op::to_real:
    case Op::to_integer: return a;
    case Op::finite: return std::isfinite(a) ? a : std::numeric_limits<double>::quiet_NaN();
    case Op::negate: return -a;
    case Op::add: return a + b;
    case Op::multiply: return a * b;
    case Op::min: return std::min(a, b);
    case Op::max: return std::max(a, b);
    case Op::divide: return a / b;
    case Op::power: return std::pow(a, b);
    case Op::mod: return a - b * std::floor(a / b);
    case Op::floor: return std::floor(a);
    case Op::ceil: return std::ceil(a);
    case Op::abs: return std::abs(a);
    case Op::sqrt: return std::sqrt(a);
    case Op::exp: return std::exp(a);
    case Op::log: return std::log(a);
    case Op::equal: return truth(a == b);
    case Op::not_equal: return truth(a != b);
    case Op::less: return truth(a < b);
    case Op::less_equal: return truth(a <= b);
    case Op::greater: return truth(a > b);
    case Op::greater_equal: return truth(a >= b);
    case Op::logical_not: return truth(a == 0);
    default: throw std::logic_error("not an operator on constants");
  }
}

namespace {

/// Nothing if the operation faults.
std::optional<Expr> fold_constants(Op op, Type type, double a, double b) {
  const double value = operate(op, a, b);
  if (type == Type::real) return Expr::real(value);
  if (type == Type::boolean) return Expr::boolean(value != 0);
  if (!fits_integer(value) || (op == Op::power && b < 0) || (op == Op::mod && b <= 0))
    return std::nullopt;
  return Expr::integer(static_cast<std::int32_t>(value));
}

/// Only leading constants are merged, which keeps the order of rounding and of overflow.
std::optional<Expr> fold_chain(Op op, Type type, std::vector<Expr>& operands) {
  if (op == Op::add || op == Op::multiply) {
    const std::int32_t neutral = op == Op::add ? 0 : 1;
    std::erase_if(operands, [&](const Expr& operand) { return operand.is(neutral); });
    if (operands.empty()) return type == Type::real ? Expr::real(neutral) : Expr::integer(neutral);
  }
  auto first = operands.begin();
  for (; first + 1 != operands.end() && first[0].is_constant() && first[1].is_constant(); ++first) {
    const auto merged = fold_constants(op, type, first[0].value(), first[1].value());
    if (!merged) break;
    first[1] = *merged;
  }
  operands.erase(operands.begin(), first);
  if (operands.size() == 1) return operands[0];
  return std::nullopt;
}

std::optional<Expr> fold_junction(Op op, std::vector<Expr>& operands) {
  const bool decisive = op == Op::logical_or;
  std::erase_if(operands, [&](const Expr& operand) { return operand.is(decisive ? 0 : 1); });
  if (std::ranges::any_of(operands, &Expr::is_constant)) return Expr::boolean(decisive);
  if (operands.empty()) return Expr::boolean(!decisive);
  if (operands.size() == 1) return operands[0];
  return std::nullopt;
}

}  // namespace

std::optional<Expr> fold(Op op, Type type, std::vector<Expr>& operands) {
  switch (op) {
    case Op::add:
    case Op::multiply:
    case Op::min:
    case Op::max: return fold_chain(op, type, operands);
    case Op::logical_and:
    case Op::logical_or: return fold_junction(op, operands);
    case Op::conditional:
      if (operands[0].is_constant()) return operands[operands[0].is(1) ? 1 : 2];
      if (operands[1] == operands[2]) return operands[1];
      return std::nullopt;
    case Op::monitor_cell: return std::nullopt;
    case Op::before:
      if (operands[0].is_constant()) return operands[0];
      return std::nullopt;
    case Op::to_real:
    case Op::to_integer:
      if (operands[0].type() == type) return operands[0];
      break;
    case Op::finite:
      if (operands[0].is_constant() && std::isfinite(operands[0].value())) return operands[0];
      return std::nullopt;
    case Op::floor:
    case Op::ceil:
      if (type == Type::integer) return operands[0];
      break;
    case Op::logical_not:
      if (operands[0].op() == Op::logical_not) return operands[0][0];
      break;
    case Op::divide:
    case Op::power:
      if (operands[1].is(1)) return operands[0];
      break;
    default: break;
  }
  if (!std::ranges::all_of(operands, &Expr::is_constant)) return std::nullopt;
  return fold_constants(op, type, operands.front().value(), operands.back().value());
}

Op mirrored(Op op) {
  switch (op) {
    case Op::less: return Op::greater;
    case Op::less_equal: return Op::greater_equal;
    case Op::greater: return Op::less;
    default: return Op::less_equal;
  }
}

Op complement_of(Op comparison) {
  switch (comparison) {
    case Op::equal: return Op::not_equal;
    case Op::not_equal: return Op::equal;
    case Op::less: return Op::greater_equal;
    case Op::less_equal: return Op::greater;
    case Op::greater: return Op::less_equal;
    default: return Op::less;
  }
}

bool fits_integer(double value) {
  using Integer = std::numeric_limits<std::int32_t>;
  return value >= Integer::min() && value <= Integer::max() && value == std::floor(value);
}

}  // namespace cosmos
