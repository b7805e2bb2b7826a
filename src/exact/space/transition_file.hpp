// The .tra file: "n m" and then lines "source target weight", or for an MDP "n c m" and then lines
// "source choice target probability". An action may end each line.
#pragma once

#include "exact/chain.hpp"
#include "exact/memory_budget.hpp"

namespace cosmos::exact {

struct TransitionFile {
  Chain chain;  ///< Without initial states.
  StateSet deadlocks;
};

/// A first comment that holds "(DTMC)" or "(CTMC)" says how time passes. Without it, time is
/// discrete if all rows sum to 1, and else continuous, with a warning.
TransitionFile read_transitions(const SourcePtr& source, const MemoryBudget& budget,
                                Warnings& warnings);

}  // namespace cosmos::exact
