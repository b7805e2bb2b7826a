#include "stats/student.hpp"

#include <algorithm>
#include <cmath>
#include <string>

namespace cosmos::stats {
namespace {

constexpr double fewest_values = 100;
constexpr double values_per_squared_skewness = 100;
constexpr double longest_stretch = 5;

double values_for_skew(const Moments& moments) {
  return values_per_squared_skewness * moments.squared_skewness();
}

void add_note_once(Result& result, const char* note) {
  if (std::ranges::count(result.notes, note) == 0) result.notes.emplace_back(note);
}

}  // namespace

double half_width(const Moments& moments, double quantile) {
  const double half = quantile * std::sqrt(moments.m2 / (moments.count - 1) / moments.count);
  return std::isnan(half) ? infinity : half;
}

double unseen_chance(double count, const Goal& goal) { return std::log(2 / goal.error()) / count; }

double unseen_distance(double value, const Goal& goal) {
  if (value == 0) return 1;
  return goal.relative ? std::abs(value) : std::min(std::abs(value), 1.0);
}

bool is_well_sampled(const Moments& moments) {
  return moments.varies() && values_for_skew(moments) <= moments.count;
}

// As in Wilson's interval, the variance is taken at the candidate mean. Tilting the sample towards
// that mean changes its variance by m3 / m2 for each unit. A sample that is too skewed for its size
// has seen little of its tail, so that side is stretched by the factor that the size falls short.
Range tail_allowance(const Moments& moments, double quantile, const Goal& goal) {
  if (goal.method == Method::student || goal.method == Method::normal) return {0, 0};
  if (!moments.varies()) {
    const double reach = unseen_chance(moments.count, goal) * unseen_distance(moments.mean, goal);
    return {-reach, reach};
  }
  if (!(moments.squared_skewness() > 0)) return {0, 0};
  const double half = half_width(moments, quantile);
  const double pull = quantile * quantile * std::abs(moments.m3 / moments.m2) / moments.count / 2;
  const double stretch = std::clamp(values_for_skew(moments) / moments.count, 1.0, longest_stretch);
  const double allowance = stretch * (pull + std::hypot(pull, half)) - half;
  return moments.m3 > 0 ? Range{0, allowance} : Range{-allowance, 0};
}

Range mean_interval(const Moments& moments, double quantile, const Goal& goal) {
  if (moments.count < 2 || !std::isfinite(moments.mean)) return {};
  const double half = half_width(moments, quantile);
  const Range more = tail_allowance(moments, quantile, goal);
  return {moments.mean - half + more.low, moments.mean + half + more.high};
}

double exposure_floor(const Summary& summary, const Goal& goal) {
  if (goal.method != Method::automatic) return 0;
  const double work_of_path =
      1 + static_cast<double>(summary.firings) / static_cast<double>(summary.paths) +
      static_cast<double>(summary.moments.size()) / columns_per_firing;
  return std::min(goal.exposure / work_of_path, static_cast<double>(goal.cap));
}

double size_floor(const Moments& moments, const Summary& summary, const Goal& goal) {
  const double values = goal.method == Method::automatic ? fewest_values : textbook_floor;
  return std::max(paths_for(values, moments.count, summary), exposure_floor(summary, goal));
}

double sample_floor(const Moments& moments, const Summary& summary, const Goal& goal) {
  const double for_skew = goal.method == Method::automatic
                              ? paths_for(values_for_skew(moments), moments.count, summary)
                              : 0;
  return std::max(size_floor(moments, summary, goal),
                  std::min(for_skew, static_cast<double>(goal.cap)));
}

Forecast root_forecast(double value, double width, const Summary& summary, const Goal& goal) {
  const double allowed = goal.allowed_width(value);
  if (allowed == 0 || !std::isfinite(allowed) || !std::isfinite(width)) return {};
  const double excess = width / allowed;
  return {.width = excess * goal.width,
          .paths = static_cast<double>(summary.paths) * excess * excess,
          .reachable = true};
}

void note_doubts(const Moments& moments, Result& result) {
  if (moments.count < fewest_values) {
    add_note_once(result, "fewer than 100 paths counted, so the interval is rough");
  }
  if (moments.count < 2) return;
  if (!moments.varies()) {
    add_note_once(result, "the sample never varied");
  } else if (values_for_skew(moments) > longest_stretch * moments.count) {
    add_note_once(result, "a few extreme paths dominate the sample, so the interval is rough");
  }
}

void report_mean(const Moments& moments, Affine scaling, const Goal& goal, Result& result) {
  result.method = goal.method == Method::normal ? "normal" : "student";
  if (moments.count == 0) {
    result.notes.emplace_back(no_sample_note);
    return;
  }
  const Range extremes = scaling(Range{moments.minimum, moments.maximum});
  result.extremes = {extremes.low, extremes.high};
  const double value = scaling(moments.extended_mean());
  if (std::isnan(value)) {
    result.notes.emplace_back("the sample is unbounded on both sides, so its mean is undefined");
    return;
  }
  result.value = value;
  if (moments.has_infinity()) {
    set_interval(result, {value, value});
    result.guaranteed = true;
    return;
  }
  if (moments.count >= 2) {
    set_interval(result, scaling(mean_interval(moments, goal.quantile(moments.count), goal)));
  }
  note_doubts(moments, result);
}

}  // namespace cosmos::stats
