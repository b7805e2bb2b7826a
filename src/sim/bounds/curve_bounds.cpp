#include "sim/bounds/curve_bounds.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace cosmos::sim {
namespace {

/// A gentle exponential changes by at most this many factors of e.
constexpr double gentle_exponent = 8;
/// A gentle operand keeps away from a singularity at 0: its size changes by at most this factor.
constexpr double gentle_ratio = 3;

Range just(double x) { return {x, x}; }
Range sum_of(Range a, Range b) { return combine_ranges(Op::add, a, b); }
Range minus(Range a, Range b) { return sum_of(a, {-b.high, -b.low}); }
Range times(Range a, Range b) { return combine_ranges(Op::multiply, a, b); }
Range ratio_of(Range a, Range b) { return combine_ranges(Op::divide, a, b); }
Range either(Range a, Range b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }
double largest(Range a) { return std::max(std::abs(a.low), std::abs(a.high)); }
bool is_point(Range a) { return a.low == a.high; }
bool avoids_zero(Range a) { return a.low > 0 || a.high < 0; }
double size_ratio(Range a) { return std::max(a.high / a.low, a.low / a.high); }
bool is_far_from_zero(Range a) { return avoids_zero(a) && size_ratio(a) <= gentle_ratio; }

void roughen_unless(bool is_fine, CurveBounds& bounds, Smoothness at_best) {
  if (!is_fine) bounds.smoothness = std::min(bounds.smoothness, at_best);
}

/// The mean value theorem, which sees that x - x is 0.
void tighten(CurveBounds& bounds, double middle, double radius) {
  if (bounds.smoothness != Smoothness::jumps && bounds.defined && std::isfinite(middle)) {
    const double reach = largest(bounds.slope) * radius;
    bounds.value = {std::min(std::max(bounds.value.low, middle - reach), middle),
                    std::max(std::min(bounds.value.high, middle + reach), middle)};
  }
  if (is_point(bounds.value)) {
    bounds.slope = just(0);
    bounds.smoothness = Smoothness::gentle;
  }
}

void bound_power(const CurveBounds& base, const CurveBounds& exponent, CurveBounds& result) {
  const Range n = exponent.value;
  const bool is_whole = is_point(n) && n.low == std::floor(n.low);
  Range x = base.value;
  result.defined &= (is_whole || x.low >= 0) && (n.low >= 0 || avoids_zero(x));
  if (!is_whole) x = {std::max(x.low, 0.0), std::max(x.high, 0.0)};
  result.value = combine_ranges(Op::power, x, n);
  result.slope = times(times(n, combine_ranges(Op::power, x, minus(n, just(1)))), base.slope);
  if (is_whole && n.low >= 0 && n.low <= gentle_exponent) return;
  double growth = largest(n) * std::log(size_ratio(x));
  if (!is_point(n)) {
    const Range logarithm{std::log(x.low), std::log(x.high)};
    result.slope = sum_of(result.slope, times(times(result.value, logarithm), exponent.slope));
    growth += (n.high - n.low) * largest(logarithm);
    roughen_unless(x.low > 0, result, Smoothness::jumps);
  }
  roughen_unless(is_far_from_zero(x) && growth <= gentle_exponent, result, Smoothness::continuous);
}

void bound_remainder(const CurveBounds& a, const CurveBounds& b, CurveBounds& result) {
  const Range quotient = ratio_of(a.value, b.value);
  const Range turns{std::floor(quotient.low), std::floor(quotient.high)};
  result.defined &= avoids_zero(b.value);
  result.slope = minus(a.slope, times(turns, b.slope));
  if (is_point(turns)) result.value = minus(a.value, times(turns, b.value));
  roughen_unless(is_point(turns), result, Smoothness::jumps);
}

/// `gap` is the range of a - b.
CurveBounds bound_pair(Op op, const CurveBounds& a, const CurveBounds& b, Range gap) {
  CurveBounds result{.value = combine_ranges(op, a.value, b.value),
                     .smoothness = std::min(a.smoothness, b.smoothness),
                     .defined = a.defined && b.defined};
  switch (op) {
    case Op::add: result.slope = sum_of(a.slope, b.slope); break;
    case Op::multiply:
      result.slope = sum_of(times(a.slope, b.value), times(a.value, b.slope));
      break;
    case Op::divide:
      result.slope = ratio_of(minus(a.slope, times(result.value, b.slope)), b.value);
      result.defined &= avoids_zero(b.value);
      roughen_unless(is_far_from_zero(b.value), result, Smoothness::continuous);
      break;
    case Op::power: bound_power(a, b, result); break;
    case Op::mod: bound_remainder(a, b, result); break;
    case Op::min:
    case Op::max:
      if (gap.low >= 0 || gap.high <= 0) {
        const bool defined = result.defined;
        result = (gap.low >= 0) == (op == Op::max) ? a : b;
        result.defined = defined;
      } else {
        result.slope = either(a.slope, b.slope);
        roughen_unless(false, result, Smoothness::continuous);
      }
      break;
    default: result.value = combine_ranges(op, gap, just(0)); result.smoothness = Smoothness::jumps;
  }
  return result;
}

/// `value` is the range of the result.
CurveBounds bound_unary(Op op, const CurveBounds& x, Range value) {
  CurveBounds result = x;
  result.value = value;
  switch (op) {
    case Op::negate: result.slope = minus(just(0), x.slope); break;
    case Op::abs:
      result.slope = times(x.slope, {x.value.low >= 0 ? 1.0 : -1.0, x.value.high > 0 ? 1.0 : -1.0});
      roughen_unless(x.value.low >= 0 || x.value.high <= 0, result, Smoothness::continuous);
      break;
    case Op::exp:
      result.slope = times(value, x.slope);
      roughen_unless(x.value.high - x.value.low <= gentle_exponent, result, Smoothness::continuous);
      break;
    case Op::sqrt:
    case Op::log:
      result.slope = ratio_of(x.slope, op == Op::log ? x.value : times(just(2), value));
      result.defined &= x.value.low >= 0;
      roughen_unless(is_far_from_zero(x.value), result, Smoothness::continuous);
      break;
    case Op::floor:
    case Op::ceil: result.smoothness = Smoothness::jumps; break;
    default: break;
  }
  return result;
}

CurveBounds bound_choice(const CurveBounds& test, const CurveBounds& yes, const CurveBounds& no) {
  CurveBounds result = test.value.low == 1 ? yes : no;
  if (!is_point(test.value)) {
    result = {either(yes.value, no.value), {}, Smoothness::jumps, yes.defined && no.defined};
  }
  result.defined &= test.defined;
  return result;
}

}  // namespace

double Line::evaluate(double s, std::vector<double>& values) {
  for (std::size_t i = 0; i < arguments_.size(); ++i) arguments_[i] = start_[i] + slope_[i] * s;
  return y_.evaluate(arguments_, values);
}

Line::Stretch Line::over(double from, double to) {
  const double radius = (to - from) / 2;
  const double middle = at(from + radius);
  for (std::size_t i = 0; i < bounds_.size(); ++i) {
    const Tape::Step& step = y_.steps()[i];
    if (step.op == Op::constant) {
      bounds_[i] = {.value = just(step.constant), .slope = just(0)};
    } else if (step.op == Op::argument) {
      const double start = start_[step.argument];
      const double slope = slope_[step.argument];
      bounds_[i] = {either(just(start + slope * from), just(start + slope * to)), just(slope)};
    } else {
      bounds_[i] = of_operator(step, from, radius);
      tighten(bounds_[i], values_[i], radius);
    }
  }
  return {bounds_.back(), middle};
}

/// Whether two steps are one function, as f(x) and f(y) are for two clocks that run together. No
/// interval would ever show it. Gentle functions that share their bounds and their values at two
/// unrelated points are taken to be equal.
bool Line::coincide(std::uint32_t a, std::uint32_t b, double from, double radius) {
  const auto same = [](Range x, Range y) { return x.low == y.low && x.high == y.high; };
  if (values_[a] != values_[b] || !same(bounds_[a].value, bounds_[b].value) ||
      !same(bounds_[a].slope, bounds_[b].slope) ||
      std::min(bounds_[a].smoothness, bounds_[b].smoothness) != Smoothness::gentle) {
    return false;
  }
  std::vector<double> elsewhere;
  evaluate(from + radius * std::numbers::inv_pi, elsewhere);
  return elsewhere[a] == elsewhere[b];
}

CurveBounds Line::of_operator(const Tape::Step& step, double from, double radius) {
  CurveBounds result = bounds_[step.operands[0]];
  if (step.op == Op::conditional) {
    return bound_choice(result, bounds_[step.operands[1]], bounds_[step.operands[2]]);
  }
  if (step.op == Op::logical_and || step.op == Op::logical_or) return of_junction(step);
  if (step.operands.size() == 1) {
    Range x = result.value;
    if (step.op == Op::sqrt || step.op == Op::log) x = combine_ranges(Op::max, x, just(0));
    operand_ranges_.assign(1, x);
    return bound_unary(step.op, result, combine_ranges(step.expr, operand_ranges_));
  }
  const bool compares = step.op == Op::min || step.op == Op::max || is_comparison(step.op);
  double middle = values_[step.operands[0]];
  std::uint32_t previous = step.operands[0];
  for (const std::uint32_t operand : std::span(step.operands).subspan(1)) {
    const CurveBounds& next = bounds_[operand];
    CurveBounds gap;
    if (compares && coincide(std::exchange(previous, operand), operand, from, radius)) {
      if (!is_comparison(step.op)) continue;
      gap.value = just(0);
    } else if (compares) {
      gap = {minus(result.value, next.value), minus(result.slope, next.slope),
             std::min(result.smoothness, next.smoothness), result.defined && next.defined};
      tighten(gap, middle - values_[operand], radius);
      middle = step.op == Op::min ? std::min(middle, values_[operand])
                                  : std::max(middle, values_[operand]);
    }
    result = bound_pair(step.op, result, next, gap.value);
  }
  return result;
}

CurveBounds Line::of_junction(const Tape::Step& step) const {
  const double decisive = step.op == Op::logical_or ? 1 : 0;
  CurveBounds result{.value = just(1 - decisive), .smoothness = Smoothness::jumps};
  for (const std::uint32_t operand : step.operands) {
    result.value = combine_ranges(step.op, result.value, bounds_[operand].value);
    result.defined &= bounds_[operand].defined;
    if (result.value.within(decisive, decisive)) break;
  }
  return result;
}

}  // namespace cosmos::sim
