#include "sim/rare/aged_delay.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "core/monitor.hpp"
#include "jit/elementary.hpp"
#include "jit/evaluator.hpp"
#include "sim/delay.hpp"

namespace cosmos::sim {
namespace {

using jit::Mask;
using jit::Real;

/// The variate past which the delay outlasts `argument` 0: the inverse of the law's recipe.
std::optional<Expr> variate_past(const Delay& law, const Recipe& recipe) {
  const Expr time = Expr::leaf(Op::argument, Type::real, 0);
  const Expr& a = recipe.coefficients[0];
  const Expr& b = recipe.coefficients[1];
  const auto of = [](Op op, const Expr& x) { return Expr::make(op, {x}); };
  switch (law.law) {
    case Law::uniform:
    case Law::normal: return (time - a) / b;
    case Law::lognormal: return (of(Op::log, time) - a) / b;
    case Law::erlang:
    case Law::gamma: return time / b;
    case Law::geometric: return of(Op::floor, time / b * Expr::real(1 + rounding_tolerance)) / a;
    case Law::weibull: return of(Op::exp, of(Op::log, time / b) / a);
    case Law::user_defined: return law.cdf;
    default: return std::nullopt;  // Its values are few or bounded, and fresh draws reach them.
  }
}

struct Proposal {
  Real variate;
  Mask is_accepted;
};

/// A variate above `least`, to replace the `old` one.
Proposal propose_in_tail(LaneRandom& random, const Recipe& recipe, Real least, Real old,
                         Mask lanes) {
  if (recipe.variate == Variate::uniform)
    return {least + (1 - least) * random.uniform(lanes), lanes};
  const Real excess = random.exponential(lanes);
  if (recipe.variate == Variate::exponential) return {least + excess, lanes};
  const Real luck = random.exponential(lanes);
  if (recipe.variate == Variate::normal) {
    // Marsaglia's (1964) proposal has the density x exp(-x^2 / 2).
    const Real variate = sqrt(least * least + 2 * excess);
    return {variate, (least > 0) & (vector_log(variate / old) < luck)};
  }
  // An exponential that falls as the gamma density does at `least`, or like it near its mode.
  const double shape = recipe.coefficients[0].value();
  const Real rate = max(min(1 - (shape - 1) / least, 1.0), std::min(1 / std::sqrt(shape), 1.0));
  const Real variate = least + excess / rate;
  const Real gain = (shape - 1) * vector_log(variate / old) - (1 - rate) * (variate - old);
  return {variate, -gain < luck};
}

}  // namespace

Real draw_aged_delay(jit::Faults& faults, LaneRandom& random, const Delay& law, RunningClock clock,
                     Mask lanes) {
  jit::Code& code = *lanes.code;
  const Recipe recipe = recipe_of(law);
  const std::optional<Expr> inverse = variate_past(law, recipe);
  if (!inverse) return clock.delay;
  const auto variate_of = [&](Real time) {
    using enum jit::Evaluator::Functions;
    return jit::Evaluator(code, faults, jit::argument_scope({time}),
                          law.law == Law::user_defined ? library : vector)
        .real(*inverse, code.mask(false));
  };
  const Real least = variate_of(clock.age);
  const auto [variate, is_accepted] =
      propose_in_tail(random, recipe, least, variate_of(clock.delay), lanes);
  const Mask moves = lanes & is_accepted & (clock.age > 0) & (variate > least);
  std::vector<Real> coefficients;
  coefficients.reserve(recipe.coefficients.size());
  for (const Expr& coefficient : recipe.coefficients)
    coefficients.push_back(code.real(coefficient.value()));
  return select(moves, emit_delay(faults, law, variate, coefficients, moves), clock.delay);
}

}  // namespace cosmos::sim
