// Answers a request: each group of properties, at each point of the sweep.
#pragma once

#include "api/settings.hpp"
#include "api/watcher.hpp"
#include "report/report.hpp"

namespace cosmos::api {

/// A property that fails, or a point of the sweep that does, gives a result with an error. Throws
/// Error for a fault that leaves nothing to answer. Deeply nested input needs a DeepThread.
report::Report run(const Request& request, const Settings& settings, Watcher& watcher);

}  // namespace cosmos::api
