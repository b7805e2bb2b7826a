// The step of a monitor, for any number of lanes: wait for the next event, taking the autonomous
// edges that come first, then follow it.
#pragma once

#include <functional>
#include <map>
#include <unordered_map>

#include "core/query.hpp"
#include "jit/monitor_state.hpp"
#include "jit/path_statistics.hpp"

namespace cosmos::jit {

/// What a step leaves to the kernel around it.
struct MonitorHooks {
  /// Edges were taken at `date`; `action` is a TallyAction.
  std::function<void(Mask lanes, Int action, Real date)> tally;
  std::function<void(Mask lanes, std::uint32_t taken, std::uint32_t passed_over)> overlap;
  /// An autonomous edge was taken. Returns the lanes that must not go on.
  std::function<Mask(Mask lanes)> after_autonomous_edge;
  SegmentSolver solve;
};

class MonitorStep {
 public:
  MonitorStep(Code& code, Faults& faults, const State& model_state, const Monitor& monitor,
              std::size_t event_count, std::int32_t timeless_limit, MonitorHooks hooks);

  void start(Mask lanes);
  /// Lets time pass until `due`. In the `stalled` lanes no event will come, and `due` is infinite.
  void wait_until(Real due, Mask stalled);
  /// Call it before the event changes the state.
  void look_before_event();
  /// Lanes that fire nothing hold the event one past the last. Outside `seen`, it is ignored.
  void follow(Int event, Mask seen);
  /// Rejects where the state will never change again and leaves the monitor no way out.
  void give_up_if_stuck(Mask absorbed);
  [[nodiscard]] bool can_get_stuck() const;
  void resume(Mask lanes) { running_.set(*running_ | lanes); }
  void abandon(Mask lanes) { running_.set(*running_ & !lanes); }

  /// A number over the leaves of a Sample, as they are now. Raises no fault.
  Real peek(const Expr& expr) { return sample_values().real(expr, code_.mask(false)); }
  /// What a path that has ended gives to a column.
  Real sample(const Sample& sample, Mask lanes);

  [[nodiscard]] Mask running() const { return *running_; }
  /// An Ending, or the event that no edge matched.
  [[nodiscard]] Int ending() const { return *ending_; }
  [[nodiscard]] MonitorState& state() { return state_; }
  [[nodiscard]] const MonitorPlan& plan() const { return plan_; }

 private:
  struct Pending {
    Var<std::int32_t> edge;
    Var<double> date;
    Var<bool> late;
  };
  using Matches = std::vector<std::pair<std::uint32_t, Mask>>;

  Evaluator sample_values();
  Mask find_autonomous_edge(const Pending& pending, Real due);
  void take_autonomous_edge(const Pending& pending, Mask lanes, Real due);
  void note_autonomous_overlaps(const Pending& pending, Mask lanes, Real due);
  void take(const Matches& matches, const MonitorState::OtherLeaf& other);
  void after_edges(Mask lanes);
  void enter(std::uint32_t edge, Mask lanes);
  void end(Mask lanes, Int ending);
  void advance(Mask lanes, Real date);
  [[nodiscard]] Mask is_in(const EventSet& set, Int event) const;

  Code& code_;
  const Monitor& monitor_;
  const State& model_state_;
  MonitorPlan plan_;
  MonitorHooks hooks_;
  MonitorState state_;
  PathStatistics statistics_;
  std::size_t event_count_;
  std::int32_t timeless_limit_;
  Var<bool> running_;
  Var<std::int32_t> ending_;
  Var<std::int32_t> tally_action_;
  std::unordered_map<Expr, Evaluated, ExprHash> before_event_;
};

}  // namespace cosmos::jit
