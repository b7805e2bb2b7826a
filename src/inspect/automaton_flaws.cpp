#include <fmt/core.h>

#include <algorithm>

#include "inspect/flaws.hpp"
#include "inspect/range_graph.hpp"

namespace cosmos::inspect {
namespace {

struct Reach {
  std::vector<bool> locations;
  std::vector<bool> edges;
  bool accepts = false;
};

Reach reach_of(const Monitor& monitor, const Model& model, const Liveness& liveness) {
  const auto live_events = std::ranges::count(liveness.obstacles, "");
  RangeGraph graph(model, liveness.ranges);
  const auto may_take = [&](const Edge& edge) {
    const auto listed = std::ranges::count_if(edge.events.listed,
                                              [&](EventId id) { return liveness.may_fire(id); });
    const bool has_event = edge.events.complement ? listed < live_events : listed > 0;
    return (has_event || edge.trigger != Trigger::event) &&
           graph.may_hold(edge.guard & monitor.locations[edge.target].label);
  };
  std::vector<std::vector<std::size_t>> leaving(monitor.locations.size());
  for (std::size_t i = 0; i < monitor.edges.size(); ++i) {
    leaving[monitor.edges[i].source].push_back(i);
  }
  Reach reach{std::vector<bool>(leaving.size()), std::vector<bool>(monitor.edges.size())};
  std::vector<LocationId> open;
  for (LocationId id = 0; id < leaving.size(); ++id) {
    reach.locations[id] = monitor.locations[id].initial;
    if (reach.locations[id]) open.push_back(id);
  }
  while (!open.empty()) {
    const LocationId source = open.back();
    open.pop_back();
    for (const std::size_t i : leaving[source]) {
      if (!may_take(monitor.edges[i])) continue;
      const LocationId target = monitor.edges[i].target;
      const bool ends = monitor.locations[target].final;
      if (!ends && !reach.locations[target]) open.push_back(target);
      reach.edges[i] = reach.locations[target] = true;
      reach.accepts = reach.accepts || ends;
    }
  }
  return reach;
}

}  // namespace

void warn_of_automaton(const Monitor& monitor, const Model& model, const Liveness& liveness,
                       Warnings& warnings) {
  const Reach reach = reach_of(monitor, model, liveness);
  for (LocationId id = 0; id < monitor.locations.size(); ++id) {
    if (reach.locations[id]) continue;
    const Location& location = monitor.locations[id];
    warnings.add(location.span, fmt::format("the location '{}' is unreachable", location.name));
  }
  if (!reach.accepts) {
    warnings.add(monitor.span, "no final location can be entered, so no path is ever accepted");
  }
  for (std::size_t i = 0; i < monitor.edges.size(); ++i) {
    const Edge& edge = monitor.edges[i];
    const auto rival =
        std::ranges::find_if(edge.rivals, [&](std::uint32_t other) { return reach.edges[other]; });
    if (!reach.edges[i] || rival == edge.rivals.end()) continue;
    warnings.add(edge.span,
                 fmt::format("two edges from '{}' may match at once, and differ in effect; the "
                             "first would be taken, not this one",
                             monitor.locations[edge.source].name),
                 {{monitor.edges[*rival].span, "this edge comes first"}});
  }
}

}  // namespace cosmos::inspect
