// Writes a state space, in PRISM's explicit formats, and what was computed on it, as CSV.
#pragma once

#include "api/run/exact_runner.hpp"

namespace cosmos::api {

/// Writes each of `files` that has a path. `groups` are those of the run.
void write_space_files(const SpaceFiles& files, const Model& model,
                       const std::vector<PropertyGroup>& groups, ExactRunner& runner);

}  // namespace cosmos::api
