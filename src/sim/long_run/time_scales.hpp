// A model may look settled only because its slowest event has not happened yet.
#pragma once

#include <vector>

#include "core/query.hpp"
#include "core/result.hpp"
#include "sim/pace.hpp"

namespace cosmos::sim {

struct TimeScales {
  double of_a_firing = 1;
  double slowest = 0;  ///< Among the events whose pace is constant, or was measured.
  const Event* slowest_event = nullptr;
  double slowest_varying = 0;

  explicit TimeScales(const Model& model);

  /// A query of the long run for the rates that depend on the state and may give a mean delay above
  /// `time`. It has no formula if there is none.
  [[nodiscard]] Query slow_rates(double time) const;
  void note_slow_rates(const std::vector<Result>& results);

 private:
  struct VaryingRate {
    double typical_delay = 0;
    Choice choice;
  };

  void note(const Event& event, double time, bool is_constant);
  /// An immediate event that seldom wins the draw for its tokens is slow too.
  void note_long_odds(const std::vector<Choice>& choices, const Pace& pace);

  const Model& model_;
  std::vector<VaryingRate> varying_;  ///< The slowest few, and the slowest first.
};

}  // namespace cosmos::sim
