// All that a path changes on the heap, with a journal, so that starting again costs what the last
// path touched.
#pragma once

#include <boost/dynamic_bitset.hpp>
#include <utility>
#include <vector>

#include "sim/heap/tables.hpp"

namespace cosmos::sim {

/// The next path must find it as it was, down to the order within buckets.
struct HeapProgress {
  std::vector<std::int32_t> values;
  std::vector<std::uint32_t> first_sleepers;  ///< By variable.
  std::vector<Agent> agents;
  std::vector<Urn> urns;
  /// With age memory, by detail: what is left of a delay that was stopped, or a negative number.
  std::vector<double> remaining;
  /// Holds at least the urns of instants that are not empty.
  boost::dynamic_bitset<> stirred;
};

/// Whoever changes an agent or a variable directly must note it.
class HeapLedger : public HeapProgress {
 public:
  explicit HeapLedger(const HeapTables& tables);

  void keep_as_initial() { initial_ = *this; }  // NOLINT(cppcoreguidelines-slicing)
  void roll_back();

  void note_agent(std::uint32_t id) {
    if (is_journal_kept_) changed_agents_.push_back(id);
  }
  void note_variable(VariableId id) {
    if (is_journal_kept_) changed_variables_.push_back(id);
  }
  /// Past some length, copying everything is cheaper.
  void give_up_long_journal() {
    if (is_journal_kept_)
      is_journal_kept_ = 2 * (changed_agents_.size() + changed_variables_.size()) < agents.size();
  }

  void sleep(std::uint32_t id, VariableId place) {
    note_agent(id);
    note_variable(place);
    agents[id].link = std::exchange(first_sleepers[place], id);
  }
  std::uint32_t take_seat(std::uint32_t id) {
    const Agent& agent = agents[id];
    if (agent.urn != 0) stirred.set(agent.urn);
    return urns[agent.urn].add(agent.bucket, id);
  }
  /// Returns the member that moves to the seat.
  std::uint32_t vacate(const Agent& agent, std::uint32_t seat) {
    Urn& urn = urns[agent.urn];
    if (is_journal_kept_) {
      const auto last = static_cast<std::uint32_t>(urn.bucket(agent.bucket).members.size() - 1);
      vacated_.push_back({agent.urn, agent.bucket, seat});
      vacated_.push_back({agent.urn, agent.bucket, last});
    }
    return urn.remove(agent.bucket, seat);
  }

 private:
  struct Seat {
    std::uint32_t urn, bucket, seat;
  };

  HeapProgress initial_;
  bool is_journal_kept_ = false;
  std::vector<VariableId> changed_variables_;
  std::vector<std::uint32_t> changed_agents_;
  std::vector<Seat> vacated_;
};

}  // namespace cosmos::sim
