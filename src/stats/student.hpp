// Student's interval for a mean, and the floors below which a sample cannot be trusted to show its
// own spread. No rule can guarantee a mean without knowing its range (Bahadur and Savage 1956).
#pragma once

#include "stats/rule.hpp"

namespace cosmos::stats {

/// The fewest values on which the textbook methods stop.
inline constexpr double textbook_floor = 30;

/// Collecting this many columns costs about as much as a firing.
inline constexpr double columns_per_firing = 16;

/// quantile * s / sqrt(n). Requires two values.
double half_width(const Moments& moments, double quantile);

/// The greatest chance of an event that so many values may have missed.
double unseen_chance(double count, const Goal& goal);
/// A guess at how far from `value` such an event would lie: one, as for a count or a probability.
double unseen_distance(double value, const Goal& goal);

/// Whether the values vary, and are many enough for their skew.
bool is_well_sampled(const Moments& moments);

/// How much further than `half_width` the mean may lie on the side of the sample's long tail, or on
/// both if it never varied. Without it, stopping favours the samples that missed that tail.
Range tail_allowance(const Moments& moments, double quantile, const Goal& goal);

/// With the allowance for the tail if the method is `auto`. Unbounded with fewer than two values.
Range mean_interval(const Moments& moments, double quantile, const Goal& goal);

/// The paths in all after which a value that is rare has had a fair chance to show, since they
/// take only a moment.
double exposure_floor(const Summary& summary, const Goal& goal);

/// The paths in all that the method demands before it stops, whatever the sample's shape.
double size_floor(const Moments& moments, const Summary& summary, const Goal& goal);

/// The same, raised until the sample is large enough for its skew.
double sample_floor(const Moments& moments, const Summary& summary, const Goal& goal);

/// For an interval whose width falls with the square root of the paths.
Forecast root_forecast(double value, double width, const Summary& summary, const Goal& goal);

/// Notes why the interval for this sample may not keep its level.
void note_doubts(const Moments& moments, Result& result);

/// The method, value, interval, extremes and notes of the mean.
void report_mean(const Moments& moments, Affine scaling, const Goal& goal, Result& result);

}  // namespace cosmos::stats
