#include "jit/location_twins.hpp"

#include <map>
#include <unordered_map>

namespace cosmos::jit {
namespace {

std::vector<std::uint32_t> edges_out_of(const MonitorPlan& plan, LocationId location) {
  std::vector<std::uint32_t> ids = plan.event_edges[location];
  ids.insert(ids.end(), plan.autonomous_edges[location].begin(),
             plan.autonomous_edges[location].end());
  return ids;
}

/// Spells out, as numbers, all that the code of a location depends on.
class Signatures {
 public:
  using Signature = std::vector<std::size_t>;

  explicit Signatures(const MonitorPlan& plan) : plan_(plan) {}

  Signature of(LocationId location) {
    const std::vector<Flow>& flows = plan_.monitor.locations[location].flows;
    Signature words{flows.size()};
    for (const auto& [variable, rate] : flows) words.insert(words.end(), {variable, number(rate)});
    for (const std::uint32_t id : edges_out_of(plan_, location))
      add_edge(plan_.monitor.edges[id], words);
    return words;
  }

 private:
  std::size_t number(const Expr& expr) {
    return numbers_.try_emplace(expr, numbers_.size()).first->second;
  }

  void add_edge(const Edge& edge, Signature& words) {
    const Location& target = plan_.monitor.locations[edge.target];
    for (const bool flag : {edge.events.complement, edge.target == edge.source, target.final,
                            plan_.is_hopeful(edge.target)})
      words.push_back(flag ? 1 : 0);
    // A warning of overlap names its two edges, so a location that may give one has no twin.
    const std::size_t owner = edge.rivals.empty() ? 0 : std::size_t{edge.source} + 1;
    words.insert(
        words.end(),
        {owner, static_cast<std::size_t>(edge.trigger), static_cast<std::size_t>(edge.tallies),
         number(edge.guard), number(target.label), edge.events.listed.size(), edge.updates.size()});
    words.insert(words.end(), edge.events.listed.begin(), edge.events.listed.end());
    for (const auto& [written, value] : edge.updates)
      words.insert(words.end(), {number(written), number(value)});
  }

  const MonitorPlan& plan_;
  std::unordered_map<Expr, std::size_t, ExprHash> numbers_;
};

}  // namespace

LocationTwins::LocationTwins(const MonitorPlan& plan, bool merges)
    : leader_of(plan.monitor.locations.size(), -1),
      rank_of(plan.monitor.locations.size()),
      targets(plan.monitor.edges.size()) {
  Signatures signatures(plan);
  std::map<Signatures::Signature, LocationId> known;
  std::vector<std::int32_t> twins(plan.monitor.locations.size());
  for (const LocationId location : plan.occupied) {
    const LocationId leader =
        merges ? known.try_emplace(signatures.of(location), location).first->second : location;
    if (leader == location) leaders.push_back(leader);
    leader_of[location] = static_cast<std::int32_t>(leader);
    rank_of[location] = twins[leader]++;
    const std::vector<std::uint32_t> own = edges_out_of(plan, location);
    for (std::size_t i = 0; const std::uint32_t id : edges_out_of(plan, leader))
      targets[id].push_back(static_cast<std::int32_t>(plan.monitor.edges[own[i++]].target));
  }
}

}  // namespace cosmos::jit
