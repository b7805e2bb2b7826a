// The states that a search starts from.
#pragma once

#include <vector>

#include "exact/memory_budget.hpp"
#include "exact/space/layout.hpp"

namespace cosmos::exact {

/// One state after another. Throws Error, before listing any, if they are too many.
std::vector<std::uint64_t> pack_initial_states(const Model& model, const Layout& layout,
                                               const MemoryBudget& budget);

}  // namespace cosmos::exact
