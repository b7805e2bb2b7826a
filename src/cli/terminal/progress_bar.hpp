// One line on standard error that tells how far a run is.
#pragma once

#include <chrono>

#include "api/watcher.hpp"

namespace cosmos::cli {

class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  void draw(const sim::Progress& progress, api::RunPosition position);
  /// `detail` follows the bar.
  void draw(std::string_view detail, double share, api::RunPosition position);
  /// The same, once `seconds` have passed since the last time.
  void draw_if_due(std::string_view detail, double share, api::RunPosition position,
                   double seconds);
  /// Frees the line for other output.
  void erase();

 private:
  bool drawn_ = false;
  std::chrono::steady_clock::time_point last_drawn_ = std::chrono::steady_clock::now();
};

}  // namespace cosmos::cli
