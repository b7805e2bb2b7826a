// The direct and race schedulers: every lane tests every choice, with no branches. Exponential
// events share one pooled clock (Gillespie 1977); the race adds a clock for each general event.
#pragma once

#include <memory>

#include "core/query.hpp"
#include "sim/choices.hpp"
#include "sim/dynamics.hpp"

namespace cosmos::sim {

struct Favour;

std::unique_ptr<Dynamics> lane_dynamics(jit::Code& code, jit::Faults& faults, const Model& model,
                                        const std::vector<Choice>& choices,
                                        const std::vector<Tally>& tallies, const Favour& favour);

}  // namespace cosmos::sim
