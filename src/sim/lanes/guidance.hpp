// The calls by which a replay in one lane consults the guide of its job, if there is one.
#pragma once

#include "jit/code.hpp"
#include "sim/choices.hpp"

namespace cosmos::sim {

void show_clock(jit::Pointer job, EventId event, jit::Mask is_running, jit::Real date);

struct Ordered {
  jit::Int choice;  ///< Negative if there is no order.
  jit::Real date;
};
/// The choices of one event must lie together.
Ordered ask_for_order(jit::Pointer job, const Model& model, const std::vector<Choice>& choices);

/// The option that was ordered for one of `Choice::draws`, or else `drawn`.
jit::Int ordered_option(jit::Pointer job, std::size_t draw, jit::Int drawn);

}  // namespace cosmos::sim
