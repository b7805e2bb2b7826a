#include "sim/long_run/long_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/long_run/settling.hpp"
#include "sim/long_run/time_scales.hpp"
#include "sim/long_run/windows.hpp"
#include "sim/ranks/ranks.hpp"
#include "sim/xoshiro.hpp"
#include "stats/quantiles.hpp"
#include "stats/student.hpp"

namespace cosmos::sim {
namespace {

constexpr double growth = 4;
// Firings of one pilot: the least that counts, where a runaway is given up, and where any drift is.
constexpr double least_firings = 1e7;
constexpr double patient_firings = 2.5e8;
constexpr double most_firings = 1e10;
/// Of the run that counts, unless the user asks for a width.
constexpr double default_firings = 2e9;

class LongRun {
 public:
  explicit LongRun(const Study& study)
      : study_(study),
        stopping_(study.options),
        goal_(study.options.precision),
        model_(with_random_shift(study.model)),
        scales_(study.model),
        measures_(study.query.formulas.size()) {}

  Estimation estimate() {
    const double first =
        scales_.of_a_firing * std::max(1000.0, 10 * static_cast<double>(model_.events.size()));
    const bool is_ready = run_pilot(first) && settle() && measure_slow_rates() && settle();
    return is_ready ? measure() : stopped_in_pilot(study_, stopping_);
  }

 private:
  // The next three return false if they were stopped from outside.

  /// Runs ever longer pilots, until the horizon will do.
  bool settle() {
    while (true) {
      const double next = std::clamp(horizon_wanted(), horizon_, growth * horizon_);
      if (next <= (is_drift_open() ? 1 : 1.5) * horizon_) return true;
      if (!run_pilot(next)) return false;
    }
  }

  /// Whether a rate that depends on the state is slow, only the states that paths visit can tell.
  bool measure_slow_rates() {
    const Query rates = scales_.slow_rates(horizon_ / Settling::safety_factor);
    if (rates.formulas.empty()) return true;
    const Estimation found = sample(measuring_until(horizon_, rates, model_));
    scales_.note_slow_rates(found.results);
    return is_complete(found);
  }

  bool run_pilot(double horizon) {
    const Estimation found = sample(comparing_until(horizon, study_.query, model_));
    const double significance =
        stats::normal_quantile(0.01 / static_cast<double>(measures_.size()));
    for (std::size_t i = 0; i < measures_.size(); ++i) {
      measures_[i].observe(horizon, found.results[i], found.results[measures_.size() + i], goal_,
                           significance);
    }
    const auto firings = static_cast<double>(found.firings);
    has_come_to_rest_ = pilots_ > 1 && firings <= 1.2 * firings_;
    firings_ = firings;
    horizon_ = horizon;
    return is_complete(found);
  }

  Estimation sample(const Query& query) {
    RunOptions options = stopping_.remaining();
    options.precision = {.width = 0,
                         .level = goal_.level,
                         .max_paths = Settling::pilot_paths,
                         .method = stats::Method::normal};
    options.seed = scrambled(scrambled(options.seed) + ++pilots_);
    return sim::estimate(Simulator(model_, query, study_.engine), options, study_.warnings);
  }

  static bool is_complete(const Estimation& pilot) {
    return pilot.stopped != Stop::interrupted && pilot.stopped != Stop::time_limit;
  }

  [[nodiscard]] bool is_given_up(const Settling& measure) const {
    return measure.drifts() && firings_ > (measure.runs_away() ? patient_firings : most_firings);
  }

  [[nodiscard]] bool is_drift_open() const {
    return std::ranges::any_of(measures_, [&](const Settling& measure) {
      return measure.drifts() && !is_given_up(measure);
    });
  }

  /// The horizon at which a pilot would take so many firings.
  [[nodiscard]] double horizon_of(double firings) const {
    return horizon_ * firings / std::max(firings_, 1.0);
  }

  [[nodiscard]] double horizon_wanted() const {
    // A model that fires ever less often, yet drifts, would go on until the dates overflow.
    constexpr std::uint64_t most_pilots = 100;
    if (pilots_ >= most_pilots) return 0;
    if (is_drift_open()) return growth * horizon_;
    const double past_slowest = Settling::safety_factor * scales_.slowest;
    double wanted =
        std::max(past_slowest, std::min(scales_.slowest_varying, horizon_of(patient_firings)));
    if (!has_come_to_rest_) {
      if (pilots_ > 1 && past_slowest > horizon_of(growth * most_firings)) refuse_as_stiff();
      wanted = std::max(wanted, horizon_of(least_firings));
    }
    const std::optional<double> limit = study_.options.time_limit;
    const bool has_time =
        agreed(study_.options.ranks, !limit || stopping_.seconds() < *limit / 100);
    const double affordable =
        has_time ? horizon_of(goal_.cap_lifts ? 10 * most_firings : patient_firings) : 0;
    for (const Settling& measure : measures_) {
      if (!measure.drifts())
        wanted = std::max(
            {wanted, measure.safe_horizon(), std::min(measure.sharp_horizon(), affordable)});
    }
    return wanted;
  }

  [[noreturn]] void refuse_as_stiff() const {
    throw Error(scales_.slowest_event->span,
                fmt::format("this event takes about {:.3g} units of time, in which the others fire "
                            "{:.1g} times, so simulation cannot reach the long run; use --exact, "
                            "or --loop with a horizon of your own",
                            scales_.slowest,
                            firings_ / Settling::pilot_paths * scales_.slowest / horizon_));
  }

  Estimation measure() {
    Query steady = study_.query;
    steady.formulas.clear();
    double paths_needed = 0;
    for (std::size_t i = 0; i < measures_.size(); ++i) {
      if (measures_[i].drifts()) continue;
      steady.formulas.push_back(study_.query.formulas[i]);
      paths_needed = std::max(paths_needed, measures_[i].paths_needed());
    }
    Estimation found{.stopped = Stop::decided,
                     .paths = Settling::pilot_paths,
                     .firings = static_cast<std::uint64_t>(firings_),
                     .threads = 1};
    if (!steady.formulas.empty()) {
      const Query query = measuring_until(horizon_, steady, model_);
      const Simulator simulator(model_, query, study_.engine);
      RunOptions options = stopping_.remaining(study_.starting(simulator));
      options.derives_ranges = false;
      options.precision.default_cap = paths_affordable(paths_needed);
      options.precision.exposure = std::max(options.precision.exposure, exposure_of_classes());
      found = sim::estimate(simulator, options, study_.warnings);
    }
    found.horizon = horizon_;
    const bool drifts = steady.formulas.size() < measures_.size();
    for (Result& result : found.results) allow_for_the_unseen(result, drifts && !goal_.fixed);
    found.results = with_drifting(std::move(found.results));
    return found;
  }

  /// The firings of enough paths to meet any closed class that is likely enough to matter at the
  /// width, where they are affordable. Longer paths would not show it.
  [[nodiscard]] double exposure_of_classes() const {
    const double paths = stats::unseen_chance(1, goal_) / (goal_.width / 2);
    return std::min(paths * firings_ / Settling::pilot_paths, patient_firings);
  }

  /// Only a bias that matters at the width asked for is ruled out. A smaller one may come from a
  /// closed class that no path met, hide in a rare state, or linger while the model drifts.
  void allow_for_the_unseen(Result& result, bool others_drift) const {
    if (!result.value || result.verdict || goal_.method != stats::Method::automatic) return;
    const double value = *result.value;
    double half = (value == 0 ? goal_.width : goal_.allowed_width(value)) / 2;
    const bool never_varied =
        result.extremes && result.extremes->minimum == result.extremes->maximum;
    if (!others_drift && !never_varied) {
      half = std::min(half, stats::unseen_chance(static_cast<double>(result.paths), goal_) *
                                stats::unseen_distance(value, goal_));
    }
    const bool is_positive = result.low >= 0 || (result.extremes && result.extremes->minimum >= 0);
    result.low = std::max(std::min(result.low, value - half), is_positive ? 0 : -stats::infinity);
    result.high = std::max(result.high, value + half);
  }

  /// The usual cap would be millions of long paths.
  [[nodiscard]] std::uint64_t paths_affordable(double needed) const {
    const double paths =
        Settling::pilot_paths * std::max(default_firings / std::max(firings_, 1.0), 1.0);
    return static_cast<std::uint64_t>(std::min(std::max(paths, goal_.cap_lifts ? 2 * needed : 0),
                                               static_cast<double>(stats::default_max_paths)));
  }

  [[nodiscard]] std::vector<Result> with_drifting(std::vector<Result> steady) const {
    std::vector<Result> all;
    for (auto next = steady.begin(); const Settling& measure : measures_) {
      const Formula& formula = study_.query.formulas[all.size()];
      all.push_back(measure.drifts() ? Result{.name = formula.name,
                                              .formula = formula.text,
                                              .notes = {measure.drift_in_words()},
                                              .level = goal_.level,
                                              .method = "student",
                                              .stopped = Stop::decided,
                                              .paths = Settling::pilot_paths}
                                     : std::move(*next++));
      all.back().formula_index = all.size() - 1;
      all.back().guaranteed = false;
      all.back().extremes.reset();
    }
    return all;
  }

  const Study& study_;
  Stopping stopping_;
  stats::Goal goal_;
  Model model_;
  TimeScales scales_;
  std::vector<Settling> measures_;
  // Of the last pilot.
  std::uint64_t pilots_ = 0;
  double horizon_ = 0;
  double firings_ = 0;
  bool has_come_to_rest_ = false;
};

}  // namespace

Estimation estimate_long_run(const Study& study) { return LongRun(study).estimate(); }

}  // namespace cosmos::sim
