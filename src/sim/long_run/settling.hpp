// What pilots of growing horizons have shown of one long-run measure.
#pragma once

#include <string>

#include "core/result.hpp"
#include "stats/goal.hpp"

namespace cosmos::sim {

class Settling {
 public:
  static constexpr std::uint64_t pilot_paths = 128;
  /// A bias dies away exponentially, so this many times its time scale leaves nothing of it.
  static constexpr double safety_factor = 16;

  /// `value` and `drift` have normal intervals at the goal's level. A drift counts from
  /// `significance` standard errors on.
  void observe(double horizon, const Result& value, const Result& drift, const stats::Goal& goal,
               double significance);

  [[nodiscard]] bool drifts() const { return drifts_; }
  /// It has drifted in several pilots in a row, and by no less each time.
  [[nodiscard]] bool runs_away() const { return growing_drifts_ >= 3; }
  /// By then its bias is far below what a pilot can see. Requires that it does not drift.
  [[nodiscard]] double safe_horizon() const;
  /// At this horizon the width takes few enough paths that a pilot would see a bias that matters.
  /// It is 0 if longer paths do not help, as with several closed classes.
  [[nodiscard]] double sharp_horizon() const;
  /// At the last horizon; 0 if the width cannot be reached.
  [[nodiscard]] double paths_needed() const { return paths_needed_; }
  [[nodiscard]] std::string drift_in_words() const;

 private:
  double horizon_ = 0;
  double value_ = 0;
  double drift_ = 0;
  bool drifts_ = false;
  int growing_drifts_ = 0;
  double steady_since_ = 0;  ///< The horizon of the first pilot after the last drift.
  double paths_needed_ = 0;
  bool length_helps_ = true;
};

}  // namespace cosmos::sim
