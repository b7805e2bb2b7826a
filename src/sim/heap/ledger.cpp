#include "sim/heap/ledger.hpp"

#include <algorithm>

namespace cosmos::sim {

HeapLedger::HeapLedger(const HeapTables& tables)
    : HeapProgress{std::vector<std::int32_t>(tables.variables.size()),
                   std::vector(tables.variables.size(), Agent::none),
                   tables.agents,
                   tables.urns,
                   std::vector<double>(tables.details.size(), -1),
                   boost::dynamic_bitset<>(tables.urns.size())} {}

void HeapLedger::roll_back() {
  stirred = initial_.stirred;
  for (std::size_t i = 0; i < urns.size(); ++i)
    urns[i].restore(initial_.urns[i], !is_journal_kept_);
  if (is_journal_kept_) {
    for (const VariableId id : changed_variables_) {
      values[id] = initial_.values[id];
      first_sleepers[id] = initial_.first_sleepers[id];
    }
    for (const std::uint32_t id : changed_agents_) {
      const Agent& agent = agents[id] = initial_.agents[id];
      if (agent.kind == Agent::Kind::general) remaining[agent.detail] = -1;
    }
    for (const auto& [urn, bucket, seat] : vacated_)
      urns[urn].restore_seat(initial_.urns[urn], bucket, seat);
  } else {
    // The kernel holds the address of the values.
    std::ranges::copy(initial_.values, values.begin());
    first_sleepers = initial_.first_sleepers;
    agents = initial_.agents;
    remaining = initial_.remaining;
  }
  changed_variables_.clear();
  changed_agents_.clear();
  vacated_.clear();
  is_journal_kept_ = true;
}

}  // namespace cosmos::sim
