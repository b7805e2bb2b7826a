// Decides, before any path is seen, which means get a guaranteed interval from their range.
#pragma once

#include <span>
#include <vector>

#include "core/query.hpp"
#include "stats/goal.hpp"
#include "stats/summary.hpp"

namespace cosmos::stats {

/// What is derived from the model and the query.
struct PathBounds {
  std::vector<Range> columns;  ///< Of the values that count. Empty if nothing is known.
  double firings = 0;          ///< A guess at those of one path. It bears on cost alone.
};

struct KnownRange {
  Range range;
  bool is_declared = false;  ///< It rests on the user's word.
};

class KnownRanges {
 public:
  /// Refers to all its arguments.
  KnownRanges(const Query& query, const Precision& precision, const Goal& goal,
              const PathBounds& bounds);

  [[nodiscard]] const Goal& goal() const { return goal_; }
  [[nodiscard]] bool has_declared() const { return has_declared_; }
  /// What the user says of a column; infinite if nothing.
  [[nodiscard]] Range declared(std::size_t column) const;
  /// The range of a weighted sum. It may be infinite.
  [[nodiscard]] KnownRange of(std::span<const WeightedColumn> terms) const;
  /// Whether it gives a guarantee that the user asked for, or that adds little to a run for this
  /// `width`.
  [[nodiscard]] bool is_worth_using(const KnownRange& known, double width) const;

 private:
  const Query& query_;
  const Precision& precision_;
  const Goal& goal_;
  const PathBounds& bounds_;
  bool has_declared_;
};

/// Whether all values so far lie in `range`, up to `tolerance` times its larger end.
bool lies_within(const Moments& moments, Range range, double tolerance);

}  // namespace cosmos::stats
