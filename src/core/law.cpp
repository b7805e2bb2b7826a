#include "core/law.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <stdexcept>

namespace cosmos {
namespace {

Expr number(double value) { return Expr::real(value); }
Expr call(Op op, const Expr& operand) { return Expr::make(op, {operand}); }
Expr recipe_argument(std::size_t index) { return Expr::leaf(Op::argument, Type::real, index); }

Expr is_finite(const Expr& x) { return less(x, number(std::numeric_limits<double>::infinity())); }
Expr is_positive(const Expr& x) { return less(number(0), x) & is_finite(x); }
Expr is_not_negative(const Expr& x) { return less_equal(number(0), x) & is_finite(x); }
Expr is_whole(const Expr& x) { return equal(x, call(Op::floor, x)); }

/// log(1 + x), without losing a small x to the rounding of the sum (Goldberg 1991, theorem 4).
Expr log_one_plus(const Expr& x) {
  const Expr sum = number(1) + x;
  return conditional(equal(sum, number(1)), x, x * call(Op::log, sum) / (sum - number(1)));
}

struct Signature {
  std::string_view name;
  std::array<std::string_view, 3> parameters{};
};

Signature signature_of(Law law) {
  switch (law) {
    case Law::immediate: return {"IMMEDIATE"};
    case Law::exponential: return {"EXPONENTIAL", {"rate"}};
    case Law::step: return {"STEP"};
    case Law::deterministic: return {"DETERMINISTIC", {"delay"}};
    case Law::uniform: return {"UNIFORM", {"low", "high"}};
    case Law::triangle: return {"TRIANGLE", {"low", "mode", "high"}};
    case Law::erlang: return {"ERLANG", {"stages", "rate"}};
    case Law::gamma: return {"GAMMA", {"shape", "scale"}};
    case Law::lognormal: return {"LOGNORMAL", {"mean", "deviation"}};
    case Law::geometric: return {"GEOMETRIC", {"probability", "trial length"}};
    case Law::normal: return {"NORMAL", {"mean", "deviation"}};
    case Law::discrete_uniform: return {"DISCRETEUNIF", {"low", "high"}};
    case Law::weibull: return {"WEIBULL", {"shape", "scale"}};
    case Law::user_defined: return {"USERDEFINE", {"low", "high"}};
  }
  throw std::logic_error("unknown law");
}

}  // namespace

std::string_view name_of(Law law) { return signature_of(law).name; }

std::vector<std::string_view> parameter_names(Law law) {
  const auto names = signature_of(law).parameters;
  return {names.begin(), std::ranges::find(names, "")};
}

bool is_general(Law law) {
  return law != Law::immediate && law != Law::exponential && law != Law::step;
}

std::vector<Requirement> requirements(const Delay& delay) {
  const std::vector<Expr>& p = delay.parameters;
  const auto ordered = [&] {
    return is_not_negative(p.front()) & less_equal(p.front(), p.back()) & is_finite(p.back());
  };
  switch (delay.law) {
    case Law::immediate:
    case Law::step: return {};
    case Law::exponential:
      return {{is_not_negative(p[0]), "the rate must be finite and not negative"}};
    case Law::deterministic:
      return {{is_not_negative(p[0]), "the delay must be finite and not negative"}};
    case Law::uniform:
    case Law::user_defined:
      return {{ordered(), "the bounds must be finite, with 0 <= low <= high"}};
    case Law::discrete_uniform:
      return {{ordered() & is_whole(p[0]) & is_whole(p[1]),
               "the bounds must be whole numbers, with 0 <= low <= high"}};
    case Law::triangle:
      return {{ordered() & less_equal(p[0], p[1]) & less_equal(p[1], p[2]),
               "the parameters must be finite, with 0 <= low <= mode <= high"}};
    case Law::erlang:
      return {{is_positive(p[0]) & is_whole(p[0]), "the stages must be a whole number, at least 1"},
              {is_not_negative(p[1]), "the rate must be finite and not negative"}};
    case Law::gamma:
    case Law::weibull:
      return {{is_positive(p[0]) & is_positive(p[1]),
               "the shape and the scale must be finite and positive"}};
    case Law::lognormal:
      return {{is_positive(p[0]) & is_not_negative(p[1]),
               "the mean must be positive and the deviation not negative; they are those of the "
               "delay, not of its logarithm"}};
    case Law::normal:
      return {{is_finite(call(Op::abs, p[0])) & is_not_negative(p[1]),
               "the mean must be finite, and the deviation finite and not negative"}};
    case Law::geometric:
      return {{less_equal(number(0), p[0]) & less_equal(p[0], number(1)),
               "the probability must lie in [0, 1]"},
              {is_positive(p[1]), "the length of a trial must be finite and positive"}};
  }
  throw std::logic_error("unknown law");
}

Recipe recipe_of(const Delay& delay) {
  const std::vector<Expr>& p = delay.parameters;
  const Expr x = recipe_argument(0);
  const Expr a = recipe_argument(1);
  const Expr b = recipe_argument(2);
  switch (delay.law) {
    case Law::deterministic: return {Variate::none, p, a};
    case Law::uniform: return {Variate::uniform, {p[0], p[1] - p[0]}, a + b * x};
    case Law::discrete_uniform:
      return {Variate::uniform, {p[0], p[1] - p[0] + number(1)}, a + call(Op::floor, b * x)};
    case Law::triangle: {
      const Expr c = recipe_argument(3);
      const Expr rising = a + call(Op::sqrt, x * (c - a) * (b - a));
      const Expr falling = c - call(Op::sqrt, (number(1) - x) * (c - a) * (c - b));
      return {Variate::uniform, p, conditional(less(x * (c - a), b - a), rising, falling)};
    }
    case Law::erlang: return {Variate::gamma, {p[0], number(1) / call(Op::abs, p[1])}, b * x};
    case Law::gamma: return {Variate::gamma, p, b * x};
    case Law::lognormal: {
      const Expr variance = log_one_plus(p[1] / p[0] * (p[1] / p[0]));
      return {Variate::normal,
              {call(Op::log, p[0]) - variance / number(2), call(Op::sqrt, variance)},
              call(Op::exp, a + b * x)};
    }
    case Law::normal: return {Variate::normal, p, Expr::make(Op::max, {number(0), a + b * x})};
    case Law::geometric:
      return {Variate::exponential,
              {call(Op::abs, number(1) / log_one_plus(-p[0])), p[1]},
              b * (number(1) + call(Op::floor, a * x))};
    case Law::weibull:
      return {
          Variate::exponential, {number(1) / p[0], p[1]}, b * call(Op::exp, a * call(Op::log, x))};
    case Law::user_defined: return {Variate::uniform, p, delay.cdf};
    default: throw std::logic_error("the law keeps no clock");
  }
}

}  // namespace cosmos
