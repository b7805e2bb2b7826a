// Sets the answers of the two engines side by side.
#pragma once

#include <vector>

#include "report/report.hpp"

namespace cosmos::api {

/// Adds the results of one group to the report, each estimate after its exact value. Both lists are
/// in the order of `formula_index`, and either may be empty.
void add_side_by_side(std::vector<Result> exact, std::vector<Result> estimates,
                      report::Report& report);

}  // namespace cosmos::api
