// What a caller hears of the work while it goes on.
#pragma once

#include <string>
#include <string_view>

#include "sim/estimate.hpp"

namespace cosmos::api {

/// There is one run for each group of properties at each point of the sweep.
struct RunPosition {
  std::size_t index = 0;
  std::size_t count = 1;
};

class Watcher {
 public:
  virtual ~Watcher() = default;
  /// A warning, or the error of one property, ready to print. None comes twice.
  virtual void message(const std::string& /*text*/) {}
  /// A kernel is compiled and about to run. After a fault, a position may start again with fewer
  /// properties.
  virtual sim::Hooks starting(const sim::Simulator& /*simulator*/, RunPosition /*position*/) {
    return {};
  }
  virtual void finished(bool /*faulted*/) {}
  /// The exact engine has done this share of a stage. Called often.
  virtual void computing(std::string_view /*stage*/, double /*share*/, RunPosition /*position*/) {}
};

}  // namespace cosmos::api
