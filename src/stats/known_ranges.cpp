#include "stats/known_ranges.hpp"

#include <algorithm>
#include <cmath>

#include "stats/rule.hpp"
#include "stats/student.hpp"

namespace cosmos::stats {
namespace {

/// The most that a derived range may add to a run, in firings and as a share of a cap that binds.
constexpr double most_added_firings = 1e8;
constexpr double most_added_share = 0.25;
/// Starting a path and reading its values cost about as much as this many firings.
constexpr double firings_per_start = 10;

}  // namespace

KnownRanges::KnownRanges(const Query& query, const Precision& precision, const Goal& goal,
                         const PathBounds& bounds)
    : query_(query),
      precision_(precision),
      goal_(goal),
      bounds_(bounds),
      has_declared_(precision.range.is_finite() ||
                    std::ranges::any_of(query.samples, &Range::is_finite, &Sample::declared)) {}

Range KnownRanges::declared(std::size_t column) const {
  if (column < query_.samples.size() && query_.samples[column].declared.is_finite()) {
    return query_.samples[column].declared;
  }
  return is_indicator(query_, column) ? Range{} : precision_.range;
}

KnownRange KnownRanges::of(std::span<const WeightedColumn> terms) const {
  KnownRange known{{0, 0}};
  for (const auto& [column, weight] : terms) {
    const Range given = declared(column);
    const Range derived = bounds_.columns.empty() ? Range{} : bounds_.columns[column];
    const Range both{std::max(given.low, derived.low), std::min(given.high, derived.high)};
    const Range weighted =
        Affine{.scale = weight}(both.low < both.high || !given.is_finite() ? both : given);
    known = {combine_ranges(Op::add, known.range, weighted),
             known.is_declared || given.is_finite()};
  }
  return known;
}

// However little the values vary, this many must be seen to rule out a rare one at the far end.
bool KnownRanges::is_worth_using(const KnownRange& known, double width) const {
  if (goal_.method != Method::automatic || !std::isnormal(known.range.high - known.range.low))
    return false;
  if (known.is_declared || precision_.uses_any_range) return true;
  const double paths =
      std::log(2 / goal_.error()) * (known.range.high - known.range.low) / (width / 2);
  const double work_of_path = firings_per_start + bounds_.firings +
                              static_cast<double>(query_.columns()) / columns_per_firing;
  return paths * work_of_path <= most_added_firings &&
         (goal_.cap_lifts || paths <= most_added_share * static_cast<double>(goal_.cap));
}

bool lies_within(const Moments& moments, Range range, double tolerance) {
  const double size = std::max(std::abs(range.low), std::abs(range.high));
  const double slack = std::isfinite(size) ? tolerance * size : 0;
  return moments.minimum >= range.low - slack && moments.maximum <= range.high + slack;
}

}  // namespace cosmos::stats
