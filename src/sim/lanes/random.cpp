#include "sim/lanes/random.hpp"

#include "jit/elementary.hpp"

namespace cosmos::sim {

using jit::Mask;
using jit::Real;

LaneRandom::LaneRandom(jit::Code& code) : code_(code) {
  for (auto& word : state_) word = code.variable(jit::constant(code, std::uint64_t{1}), "random");
}

void LaneRandom::restart(Mask lanes, const Xoshiro<jit::Word>& fresh) {
  for (std::size_t i = 0; i < state_.size(); ++i) state_[i].set(lanes, fresh.state[i]);
}

Real LaneRandom::uniform(Mask lanes) {
  Xoshiro<jit::Word> generator{{*state_[0], *state_[1], *state_[2], *state_[3]}};
  const jit::Word bits = generator();
  restart(lanes, generator);
  return real_from_bits(bits >> 12 | std::bit_cast<std::uint64_t>(1.0)) - (1 - 0x1p-53);
}

Real LaneRandom::exponential(Mask lanes) { return -vector_log(uniform(lanes)); }

/// Box and Muller's method, which unlike a rejection method never keeps lanes waiting for others.
Real LaneRandom::normal(Mask lanes) {
  const Real radius = sqrt(2 * exponential(lanes));
  return radius * vector_sine_of_half_turns(uniform(lanes) - 0.5);
}

/// Marsaglia and Tsang (2000). A shape below 1 is drawn as shape + 1, times u^(1 / shape).
Real LaneRandom::gamma(Mask lanes, Real shape, bool may_be_small) {
  const Mask is_small = may_be_small ? shape < 1 : code_.mask(false);
  const Real d = select(is_small, shape + 1, shape) - 1.0 / 3;
  const Real c = 1 / sqrt(9 * d);
  const jit::Var<double> drawn = code_.variable(code_.real(0), "gamma");
  const jit::Var<bool> pending = code_.variable(lanes, "pending");
  code_.until_any(
      [&] {
        const Mask drawing = *pending;
        const Real z = normal(drawing);
        const Real root = fma(c, z, 1);
        const Real v = root * root * root;
        const Real bound = d * (v - 1 - vector_log(v)) - z * z / 2;
        // Written so that a NaN from a faulty shape ends the loop.
        const Mask refused = (root <= 0) | (exponential(drawing) <= bound);
        drawn.set(drawing, d * v);
        pending.set(drawing & refused);
        return !any(*pending);
      },
      jit::Likelihood::usual);
  if (!may_be_small) return *drawn;
  return select(is_small, *drawn * vector_exp(-exponential(lanes & is_small) / shape), *drawn);
}

Real LaneRandom::draw(Variate variate, Mask lanes, Real shape, bool may_be_small) {
  switch (variate) {
    case Variate::uniform: return uniform(lanes);
    case Variate::exponential: return exponential(lanes);
    case Variate::normal: return normal(lanes);
    case Variate::gamma: return gamma(lanes, shape, may_be_small);
    default: return code_.real(0);
  }
}

}  // namespace cosmos::sim
