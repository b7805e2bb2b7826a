// Locations that differ only in where their edges lead share their code. A large automaton is
// generated, so it has few kinds of location.
#pragma once

#include <cstdint>
#include <vector>

#include "jit/monitor_plan.hpp"

namespace cosmos::jit {

struct LocationTwins {
  /// Without `merges`, each occupied location is its own leader.
  LocationTwins(const MonitorPlan& plan, bool merges);

  /// The first occupied location of each kind.
  std::vector<LocationId> leaders;
  // By location: its leader, and its rank among that leader's twins.
  std::vector<std::int32_t> leader_of;
  std::vector<std::int32_t> rank_of;
  /// By edge out of a leader, and then by rank: where the twin's edge leads.
  std::vector<std::vector<std::int32_t>> targets;
};

}  // namespace cosmos::jit
