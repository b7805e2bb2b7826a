#include "exact/logic/intervals.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/fold.hpp"

namespace cosmos::exact {
namespace {

constexpr Bounds any_number{-infinity, infinity};
/// Of exp, log and pow.
constexpr double library_error = 8 * roundoff;

Bounds truth(bool surely, bool maybe) { return {surely ? 1.0 : 0.0, maybe ? 1.0 : 0.0}; }

Bounds negation(const Bounds& a) { return {1 - a.high, 1 - a.low}; }

/// Of an operator whose extremes lie at the ends of its operands.
Bounds at_corners(Op op, const Bounds& a, const Bounds& b) {
  Bounds result = Bounds::none();
  for (const double x : {a.low, a.high}) {
    for (const double y : {b.low, b.high}) {
      const double value = operate(op, x, y);
      if (std::isnan(value)) return any_number;
      result.include(Bounds::exactly(value));
    }
  }
  return result;
}

/// The same, for a function of the library. Exact operands give what they give in a model.
Bounds rounded_at_corners(Op op, const Bounds& a, const Bounds& b) {
  const Bounds result = at_corners(op, a, b);
  return a.is_point() && b.is_point() ? result : result.widened(library_error);
}

Bounds power_of(const Bounds& base, const Bounds& exponent) {
  if (base.low < 0 && !exponent.is_point()) return any_number;
  Bounds result = rounded_at_corners(Op::power, base, exponent);
  if (base.low < 0 && base.high >= 0) {
    if (exponent.low < 0) return any_number;
    if (exponent.low > 0) result.include({});
  }
  return result;
}

/// Whether two numbers may be apart only because the model's own were rounded: 0.1 + 0.2 is not
/// 0.3, and 1 - 0.999999 has lost six digits.
bool is_near_miss(const Bounds& a, const Bounds& b) {
  const Bounds gap = a.high < b.low ? Bounds{a.high, b.low} : Bounds{b.high, a.low};
  const double size = std::min(std::abs(gap.low), std::abs(gap.high));
  return gap.low < gap.high &&
         gap.high - gap.low <= std::max(8 * roundoff * size, std::min(1e-9 * size, 2 * roundoff));
}

Bounds operate_on_bounds(Op op, const Bounds& a, const Bounds& b) {
  if (is_comparison(op) && is_near_miss(a, b)) return {0, 1};
  switch (op) {
    case Op::add: return a + b;
    case Op::multiply: return a * b;
    case Op::divide: return a.is_point() && b == Bounds{} ? at_corners(op, a, b) : a / b;
    case Op::mod: return a - b * operate_on_bounds(Op::floor, a / b, {});
    case Op::power: return power_of(a, b);
    case Op::abs: return {std::max({a.low, -a.high, 0.0}), std::max(a.high, -a.low)};
    case Op::sqrt:
    case Op::exp:
    case Op::log: return rounded_at_corners(op, a, b);
    case Op::equal: return truth(a.is_point() && a == b, a.low <= b.high && b.low <= a.high);
    case Op::not_equal: return negation(operate_on_bounds(Op::equal, a, b));
    case Op::logical_and: return at_corners(Op::min, a, b);
    case Op::logical_or: return at_corners(Op::max, a, b);
    default: return at_corners(op, a, b);
  }
}

Bounds bounds_of_step(const Tape::Step& step, const std::vector<Bounds>& earlier) {
  Bounds result = earlier[step.operands[0]];
  if (step.op == Op::conditional) {
    const Bounds condition = std::exchange(result, Bounds::none());
    if (condition.high == 1) result.include(earlier[step.operands[1]]);
    if (condition.low == 0) result.include(earlier[step.operands[2]]);
    return result;
  }
  if (step.operands.size() == 1) return operate_on_bounds(step.op, result, {});
  for (const std::uint32_t operand : std::span(step.operands).subspan(1)) {
    result = operate_on_bounds(step.op, result, earlier[operand]);
  }
  return result;
}

}  // namespace

Bounds unknown_value(Type type) { return type == Type::boolean ? Bounds{0, 1} : any_number; }

Bounds evaluate_on_bounds(const Tape& tape, std::span<const Bounds> arguments,
                          std::vector<Bounds>& room) {
  room.clear();
  for (const Tape::Step& step : tape.steps()) {
    if (!step.operands.empty()) {
      room.push_back(bounds_of_step(step, room));
    } else if (step.op == Op::argument) {
      room.push_back(arguments[step.argument]);
    } else {
      room.push_back(std::isnan(step.constant) ? any_number : Bounds::exactly(step.constant));
    }
  }
  return room.back();
}

}  // namespace cosmos::exact
