#include "api/properties/property_group.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/diagnostic.hpp"

namespace cosmos::api {

std::vector<GroupLoader> read_properties(const PropertyRequest& request, const Limits& limits) {
  std::vector<GroupLoader> loaders;
  if (request.has_automaton()) loaders.push_back(read_hasl_group(request, limits));
  if (request.has_pctl()) loaders.push_back(read_pctl_group(request));
  if (request.has_pctl_file()) std::ranges::reverse(loaders);
  return loaders;
}

std::vector<bool> selected_among(const std::vector<std::string>& names,
                                 const PropertyRequest& request) {
  std::vector<bool> kept(names.size(), request.selected.empty());
  for (const std::string& wanted : request.selected) {
    const bool by_name = std::ranges::count(names, wanted) > 0;
    bool found = false;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (wanted != (by_name ? names[i] : std::to_string(i + 1))) continue;
      kept[i] = true;
      found = true;
    }
    if (!found) {
      throw Error(
          fmt::format("--property '{}' is neither a name nor a position among the {} of '{}'{}",
                      wanted, names.size(), request.path, did_you_mean(wanted, names)));
    }
  }
  return kept;
}

std::vector<Plan> plans_of(const PropertyGroup& group) {
  std::vector<Plan> plans;
  plans.push_back(group.plan(all_positions(group.size)));
  while (!plans.back().deferred.empty()) plans.push_back(group.plan(plans.back().deferred));
  return plans;
}

Positions all_positions(std::size_t count) {
  Positions positions(count);
  std::iota(positions.begin(), positions.end(), 0);
  return positions;
}

}  // namespace cosmos::api
