// What the chosen choice does to the state, in each lane.
#pragma once

#include <map>
#include <vector>

#include "jit/state.hpp"
#include "sim/choices.hpp"
#include "sim/lanes/random.hpp"

namespace cosmos::sim {

/// Makes the assignments of `chosen`, which is one past the last choice in lanes that do not fire.
/// Returns the lanes in which one of them changed a variable.
jit::Mask emit_assignments(jit::Faults& faults, const Model& model, const jit::State& state,
                           const std::vector<Choice>& choices, LaneRandom& random, jit::Int chosen,
                           std::optional<jit::Pointer> guided_job);

/// Then moves the tokens of its arcs.
void emit_arcs(jit::Faults& faults, const Model& model, const jit::State& state,
               const std::vector<Choice>& choices, jit::Int chosen);

}  // namespace cosmos::sim
