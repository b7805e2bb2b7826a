// How bounds become the number that a user reads.
#pragma once

#include "core/result.hpp"
#include "exact/bounds.hpp"

namespace cosmos::exact {

/// Sets `low` and `high`, and the value if they are finite or a point.
void set_bounds(const Bounds& bounds, Result& result);

/// For bounds that are too far apart: adds a note, and drops a value of which no digit is sure.
void note_imprecision(Result& result);

}  // namespace cosmos::exact
