// What the model and the query say of every path, before any is run.
#pragma once

#include "core/model.hpp"
#include "core/query.hpp"
#include "stats/known_ranges.hpp"

namespace cosmos::sim {

stats::PathBounds bound_paths(const Model& model, const Query& query);

}  // namespace cosmos::sim
