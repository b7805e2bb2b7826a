// Where a monitor's variables and its time can be, by interval analysis.
#pragma once

#include <vector>

#include "sim/bounds/monitor_ranges.hpp"

namespace cosmos::sim {

struct MonitorBounds {
  Box along;   ///< At any moment of a path.
  Box at_end;  ///< When its samples are read.
  /// The longest stay in each set of locations that can follow events in a loop.
  std::vector<double> loop_durations;
};

/// Over all paths, or the accepted ones. `is_stepped` says that events are a unit of time apart. A
/// very large monitor is not analysed, and all its ranges are infinite.
MonitorBounds bound_monitor(const MonitorRanges& ranges, bool accepted_only, bool is_stepped);

}  // namespace cosmos::sim
