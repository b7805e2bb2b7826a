// The calls that a kernel makes to the host, other than those of the heap scheduler.
#pragma once

#include "jit/path_statistics.hpp"
#include "sim/bounds/curve.hpp"
#include "sim/job.hpp"

namespace cosmos::sim {

jit::Mask ask_whether_to_stop(jit::Pointer job);

/// The statistic of a segment, lane by lane.
jit::Real solve_on_host(jit::Pointer job, const Curve& curve, const jit::Segment& segment,
                        jit::Mask lanes);

/// What a replay's observer is shown.
class TraceMoment {
 public:
  TraceMoment(jit::Code& code, const Model& model, const jit::State& state,
              jit::MonitorState& monitor, jit::Real now, jit::Pointer job);

  /// With a copy of the state, to be told once the event is known.
  [[nodiscard]] TraceMoment kept() const;

  /// Returns whether the observer has seen enough.
  [[nodiscard]] jit::Mask tell(TracePoint::Kind kind, jit::Int event) const;

 private:
  jit::Pointer job_;
  jit::Rows<std::int32_t> state_;
  jit::Rows<double> variables_;
  std::size_t state_size_;
  jit::Int variable_count_;
  jit::Int location_;
  jit::Real time_;
};

}  // namespace cosmos::sim
