#include "sim/long_run/settling.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace cosmos::sim {
namespace {

constexpr double negligible_share_of_width = 0.05;
constexpr double most_final_paths = 4 * Settling::pilot_paths;

}  // namespace

void Settling::observe(double horizon, const Result& value, const Result& drift,
                       const stats::Goal& goal, double significance) {
  value_ = value.value.value_or(0);
  const double allowed = goal.fixed ? 0 : goal.allowed_width(value_);
  const double change = drift.value.value_or(0);
  const double standard_error = (drift.high - drift.low) / 2 / goal.normal_quantile();
  const double noise = significance * standard_error + 1e-9 * std::abs(value_);
  const bool has_drifted = std::exchange(
      drifts_, std::abs(change) > noise && std::abs(change) > negligible_share_of_width * allowed);
  growing_drifts_ = drifts_ && std::abs(change) >= std::abs(drift_) ? growing_drifts_ + 1 : 0;
  drift_ = change;
  if (has_drifted || horizon_ == 0) steady_since_ = horizon;

  const double excess = (value.high - value.low) / allowed;
  const double needed = std::isfinite(excess) ? pilot_paths * excess * excess : 0;
  length_helps_ = paths_needed_ == 0 || needed < paths_needed_ * std::sqrt(horizon_ / horizon);
  paths_needed_ = needed;
  horizon_ = horizon;
}

double Settling::safe_horizon() const { return safety_factor * steady_since_; }

double Settling::sharp_horizon() const {
  return length_helps_ ? horizon_ * paths_needed_ / most_final_paths : 0;
}

std::string Settling::drift_in_words() const {
  return fmt::format(
      "it keeps drifting, and has no long-run value within reach: {:.4g} around time {:.3g}, then "
      "{:.4g} around time {:.3g}",
      value_ - drift_, horizon_ * 3 / 8, value_, horizon_ * 3 / 4);
}

}  // namespace cosmos::sim
