// Standard variates in each lane. A lane's generator moves only for draws that its own path asks
// for, so a path does not depend on its neighbours.
#pragma once

#include <array>

#include "core/law.hpp"
#include "jit/code.hpp"
#include "sim/xoshiro.hpp"

namespace cosmos::sim {

class LaneRandom {
 public:
  explicit LaneRandom(jit::Code& code);

  void restart(jit::Mask lanes, const Xoshiro<jit::Word>& fresh);

  /// On (0, 1), never at an end.
  jit::Real uniform(jit::Mask lanes);
  jit::Real exponential(jit::Mask lanes);
  /// `shape` is read by the gamma variate alone. `may_be_small` says that it can be below 1.
  jit::Real draw(Variate variate, jit::Mask lanes, jit::Real shape, bool may_be_small);

 private:
  jit::Real normal(jit::Mask lanes);
  jit::Real gamma(jit::Mask lanes, jit::Real shape, bool may_be_small);

  jit::Code& code_;
  std::array<jit::Var<std::uint64_t>, 4> state_;
};

}  // namespace cosmos::sim
