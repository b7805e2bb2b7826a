// Proofs that a state space is too large, so that it need not fill the memory to show it.
#pragma once

#include <functional>

#include "exact/chain.hpp"
#include "exact/memory_budget.hpp"
#include "exact/space/moves.hpp"

namespace cosmos::exact {

/// Throws Error if a transition that only adds tokens can fire for ever, as the arrivals to an open
/// queue do.
void refuse_plainly_infinite(const Model& model);

/// Throws Error if the last steps to the newest state of a breadth first search can be taken again
/// and again, each time to new states, until the budget is passed. `chain` has the rows so far.
void refuse_endless_growth(const Model& model, const std::vector<Move>& moves, const Chain& chain,
                           const MemoryBudget& budget,
                           const std::function<std::vector<std::int32_t>(StateId)>& valuation);

}  // namespace cosmos::exact
