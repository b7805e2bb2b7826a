// The alternatives of a goal such as `a=3 | b=80`: conditions on the model's state, one of which
// holds wherever the monitor accepts.
#pragma once

#include <vector>

#include "core/monitor.hpp"

namespace cosmos::sim {

/// None unless there are several. Very many are joined into a few groups.
std::vector<Expr> alternatives_of(const Monitor& monitor);

/// The monitor that accepts only where `alternative` holds.
Monitor aimed_at(const Expr& alternative, Monitor monitor);

}  // namespace cosmos::sim
