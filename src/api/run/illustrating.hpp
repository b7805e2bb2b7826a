// Follows a run for the HTML report.
#pragma once

#include <string>
#include <vector>

#include "report/report.hpp"
#include "sim/estimate.hpp"

namespace cosmos::api {

/// The variables that change most often on the start of path 0, among those that `selection` names
/// (see lha::Selection). With the monitor's location and variables if `with_monitor`. `model`
/// is the user's, after whose variables the simulator's may have more.
report::SamplePath sample_path(const sim::Simulator& simulator, const Model& model,
                               std::uint64_t seed, const std::vector<std::string>& selection,
                               bool with_monitor);

/// Has the hooks record the first few formulas that give one number.
void record_convergence(const Query& query, sim::Hooks& hooks,
                        std::vector<report::Convergence>& records);

}  // namespace cosmos::api
