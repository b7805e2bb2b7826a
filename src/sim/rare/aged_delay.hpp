// A clock that is far into the tail of its law is almost never outlasted by a fresh draw. Without a
// draw from the tail, copies of a path would share its end, and a splitting would miss the goals
// that one very long delay reaches.
#pragma once

#include "jit/faults.hpp"
#include "sim/lanes/random.hpp"

namespace cosmos::sim {

struct RunningClock {
  jit::Real age;
  jit::Real delay;  ///< The whole of it.
};

/// A Metropolis step that keeps the law of the delay given its age: a new delay, or the old one.
/// Requires constant parameters.
jit::Real draw_aged_delay(jit::Faults& faults, LaneRandom& random, const Delay& law,
                          RunningClock clock, jit::Mask lanes);

}  // namespace cosmos::sim
