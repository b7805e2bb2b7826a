// One path at a time, from tables, at a cost that follows what each firing touches. General events
// keep their dates in a binary heap; the pooled events, and those due now, are drawn from urns.
#pragma once

#include <vector>

#include "sim/guide.hpp"
#include "sim/heap/clock_heap.hpp"
#include "sim/heap/dice.hpp"
#include "sim/heap/gauges.hpp"
#include "sim/heap/ledger.hpp"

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
  /// A place that fails an arc of the agent, or `Agent::none`.
  [[nodiscard]] VariableId blocking_place(const Agent& agent) const;

  void examine(std::uint32_t id);
  void wake_sleepers(VariableId place);
  void tell(Slice readers);
  void tell_readers(VariableId variable, std::int32_t before);
  void follow_keys(VariableId variable, std::int32_t before);
  void write(VariableId variable, std::int32_t value);

  void mark_stale(std::uint32_t id);
  void reweigh(std::uint32_t id, double weight);
  void refresh(std::uint32_t id);
  void refresh_clock(std::uint32_t id, double weight);

  [[nodiscard]] double weight_of(const Agent& agent) const;

  Urn* first_instants();
  bool try_draw(const Urn& urn, double uniform);
  bool draw_instant();
  void choose_among_due(double date);
  /// Unless it is inlined first, GCC drops the call as having no effect.
  [[gnu::always_inline]] inline void prefetch_likely(const HeapDice::Foreseen& uniforms) const;
  double pool_uniform();
  void assign(const HeapTables::Detail& detail);

  const HeapTables& tables_;
  HeapLedger live_;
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
