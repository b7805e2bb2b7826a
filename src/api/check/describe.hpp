// Validates a model and its properties and describes them, without answering any.
#pragma once

#include "api/settings.hpp"
#include "api/watcher.hpp"
#include "report/description.hpp"

namespace cosmos::api {

/// With `Settings::use_exact`, it also explores the states. A property that no engine takes is one
/// of the errors. Throws Error for a fault in a file.
report::Description describe(Request request, const Settings& settings, Watcher& watcher);

}  // namespace cosmos::api
