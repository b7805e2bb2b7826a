// Breadth-first search from a model to its chain. Threads expand batches of states and look their
// successors up; one at a time, in order, numbers the new ones and appends the rows. The result is
// that of a search by a single thread.
#pragma once

#include <memory>

#include "exact/chain.hpp"
#include "exact/memory_budget.hpp"
#include "exact/settings.hpp"
#include "exact/space/move_kernel.hpp"

namespace cosmos::exact {

struct Exploration {
  PackedStates states;
  Chain chain;
  std::unique_ptr<MoveKernel> kernel;  ///< Null if the chain was read from a file.
};

/// Throws Error for a fault in a state that can be reached, and if the budget is passed.
Exploration explore(const Model& model, const MemoryBudget& budget, const Settings& settings);

}  // namespace cosmos::exact
