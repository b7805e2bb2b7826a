// One path at a time, from tables, at a cost that follows what each firing touches. General events
// keep their dates in a binary heap; the pooled events, and those due now, are drawn from urns.
#pragma once

#include <boost/dynamic_bitset.hpp>
#include <vector>

#include "sim/guide.hpp"
#include "sim/heap/clock_heap.hpp"
#include "sim/heap/dice.hpp"
#include "sim/heap/gauges.hpp"
#include "sim/heap/tables.hpp"

namespace cosmos::sim {

/// Its functions throw the Error of a fault; `restart` makes it fit for use again.
class HeapScheduler {
 public:
  explicit HeapScheduler(const HeapTables& tables);

  // Both stay at one address.
  [[nodiscard]] std::vector<std::int32_t>& state() { return live_.values; }
  [[nodiscard]] std::vector<double>& tallies() { return gauges_.tallies(); }
  [[nodiscard]] double now() const { return now_; }

  /// Costs what the last path changed, and a draw for each general event enabled at the start.
  void restart(const Xoshiro<std::uint64_t>& random);
  /// For a variable whose initial value was drawn.
  void set(VariableId variable, std::int32_t value);

  /// The date of the next event; infinite if there is none.
  double schedule();
  double schedule(Guide& guide);
  EventId fire(double date);
  /// Whether the last firing changed nothing, and no other can.
  [[nodiscard]] bool is_absorbed() const;
  void settle_tallies(double date) { gauges_.settle(date); }

 private:
  /// All that a path changes and the next must find as it was, down to the order within buckets.
  struct Progress {
    std::vector<std::int32_t> values;
    std::vector<std::uint32_t> first_sleepers;  ///< By variable.
    std::vector<Agent> agents;
    std::vector<Urn> urns;
    /// With age memory, by detail: what is left of a delay that was stopped, or a negative number.
    std::vector<double> remaining;
    /// Holds at least the urns of instants that are not empty.
    boost::dynamic_bitset<> stirred;
  };
  struct Seat {
    std::uint32_t urn, bucket, seat;
  };
  /// What has changed since the start, until there is so much that copying all is cheaper.
  struct Journal {
    bool is_kept = false;
    std::vector<VariableId> variables;
    std::vector<std::uint32_t> agents;
    std::vector<Seat> seats;
  };

  void roll_back();
  void note_agent(std::uint32_t id);
  void note_variable(VariableId id);

  /// A place that fails an arc of the agent, or `Agent::none`.
  [[nodiscard]] VariableId blocking_place(const Agent& agent) const;
  void sleep(std::uint32_t id, VariableId place);
  void examine(std::uint32_t id);
  void wake_sleepers(VariableId place);
  void tell(Slice readers);
  void tell_readers(VariableId variable, std::int32_t before);
  void follow_keys(VariableId variable, std::int32_t before);
  void write(VariableId variable, std::int32_t value);

  std::uint32_t take_seat(std::uint32_t id);
  std::uint32_t vacate(const Agent& agent, std::uint32_t seat);
  void mark_stale(std::uint32_t id);
  void reweigh(std::uint32_t id, double weight);
  void refresh(std::uint32_t id);
  void refresh_clock(std::uint32_t id, double weight);

  [[nodiscard]] double weight_of(const Agent& agent) const;

  Urn* first_instants();
  bool try_draw(const Urn& urn, double uniform);
  bool draw_instant();
  void choose_among_due(double date);
  void prefetch_likely(const HeapDice::Foreseen& uniforms) const;
  double pool_uniform();
  void assign(const HeapTables::Detail& detail);

  const HeapTables& tables_;
  Progress live_;
  Progress initial_;
  Journal journal_;
  std::vector<std::uint32_t> initially_stale_;

  HeapDice dice_;
  ClockHeap clocks_;
  double now_ = 0;
  std::uint32_t chosen_ = 0;
  std::uint32_t chosen_seat_ = 0;
  std::vector<std::uint32_t> stale_;
  Gauges gauges_;
  std::vector<std::pair<VariableId, std::int32_t>> writes_;
};

}  // namespace cosmos::sim
