// Properties that share their paths, and the queries that answer any of them.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "api/request.hpp"
#include "core/loading.hpp"
#include "core/model.hpp"
#include "core/property.hpp"
#include "core/query.hpp"
#include "core/result.hpp"

namespace cosmos::api {

/// Positions of properties in their group, rising.
using Positions = std::vector<std::size_t>;

struct Plan {
  Query query;  ///< Has no formula if nothing is to be simulated.
  /// For each formula of the query, the position of its property. They never fall.
  std::vector<std::size_t> owners;
  /// Errors, and answers that need no path. `formula_index` is the position of the property.
  std::vector<Result> settled;
  Positions deferred;  ///< Properties that cannot share these paths, and need another plan.
};

class ExactRunner;

struct PropertyGroup {
  std::size_t size = 0;
  std::function<Plan(const Positions&)> plan;
  bool own_automaton = false;          ///< The user wrote it, and knows its locations.
  const Monitor* automaton = nullptr;  ///< That one, for as long as `plan` lives.

  bool prefers_exact = false;
  /// The exact results, in order. Those that an interruption kept from it say so in `stopped`.
  std::function<std::vector<Result>(const Model&, ExactRunner&)> compute;
  /// The best row of each state. Only of a group with one PCTL property.
  std::function<std::vector<std::uint32_t>(const Model&, ExactRunner&)> scheduler;
  /// What the file says of a result, if it was asked to and does.
  std::function<std::optional<report::Test>(const Result&)> test;
  std::shared_ptr<const Properties> properties;  ///< Of a group of PCTL and CSL.
};

/// Resolves parsed properties against a model. The group refers to both arguments. Throws Error for
/// a fault that belongs to no one property.
using GroupLoader = std::function<PropertyGroup(const Model&, Loading&)>;

/// Reads the files. The group that holds a file's properties comes first. The loaders refer to the
/// request.
std::vector<GroupLoader> read_properties(const PropertyRequest& request, const Limits& limits);

// The two kinds of group.
GroupLoader read_hasl_group(const PropertyRequest& request, const Limits& limits);
GroupLoader read_pctl_group(const PropertyRequest& request);

/// Which of a file's properties, given by their names, the request keeps. Throws Error if it names
/// one that is not there.
std::vector<bool> selected_among(const std::vector<std::string>& names,
                                 const PropertyRequest& request);

/// The plan of all its properties, then those of the ones that each defers.
std::vector<Plan> plans_of(const PropertyGroup& group);

Positions all_positions(std::size_t count);

}  // namespace cosmos::api
