// The kernel's part in splitting: a lane takes up a saved state, and saves its own when the
// importance reaches the level.
#pragma once

#include <vector>

#include "jit/monitor_step.hpp"
#include "sim/dynamics.hpp"
#include "sim/simulator.hpp"

namespace cosmos::sim {

class LaneLegs {
 public:
  /// Make it before any step is emitted.
  LaneLegs(jit::Pointer job, Expr importance, ResumableDynamics& dynamics,
           jit::MonitorStep& monitor);

  [[nodiscard]] std::size_t snapshot_size() const { return carried_.size(); }
  /// A scalar. In the first stage there are none, and lanes start as usual.
  [[nodiscard]] jit::Mask has_starts() const;
  void restart(jit::Mask lanes);
  void resume(jit::Mask lanes, jit::Int rows, const Xoshiro<jit::Word>& random);
  /// After each step: ends the legs that have reached the level.
  void observe();
  /// Saves the lanes that have reached the level, and returns what each leg gives; see `Legs`.
  jit::Real finish(jit::Mask ended, jit::Int rows, jit::Mask has_won);

 private:
  void store_odds(jit::Mask lanes, jit::Int rows);
  template <class T>
  jit::Var<T> field(std::size_t offset) const;
  [[nodiscard]] jit::Pointer snapshot(std::size_t table_offset, jit::Int index) const;

  jit::Code& code_;
  jit::Pointer job_;
  Expr importance_;
  ResumableDynamics& dynamics_;
  jit::MonitorStep& monitor_;
  std::vector<jit::AnyVar> carried_;
  /// Between the lanes and the snapshots. A gather for each variable would cost several steps.
  jit::Rows<double> staging_;
  jit::Var<double> highest_;
  // Under a favour, the likelihood ratio of a leg is odds * exp(added hazard).
  jit::Var<double> odds_;
  jit::Var<double> added_hazard_;
  jit::Var<double> observed_at_;
};

}  // namespace cosmos::sim
