// The query's tallies in each lane, for the direct and race schedulers.
#pragma once

#include <vector>

#include "core/query.hpp"
#include "jit/state.hpp"
#include "sim/choices.hpp"

namespace cosmos::sim {

class LaneTallies {
 public:
  LaneTallies(jit::Code& code, jit::Faults& faults, const Model& model, const jit::State& state,
              const std::vector<Tally>& tallies);

  void restart(jit::Mask lanes);
  /// Integrates the present state up to `date`.
  void advance(jit::Mask lanes, jit::Real date);
  void count(jit::Mask lanes, jit::Int event);

  /// The totals at `date`, which the caller sets back to 0 in these lanes.
  const jit::Rows<double>& hand_over(jit::Mask lanes, jit::Real date);

 private:
  jit::Code& code_;
  jit::Faults& faults_;
  const Model& model_;
  const jit::State& state_;
  const std::vector<Tally>& tallies_;
  /// With a spare last row, for events that no tally counts.
  jit::Rows<double> totals_;
  jit::Var<double> since_;
  jit::Var<bool> is_clear_;
};

}  // namespace cosmos::sim
