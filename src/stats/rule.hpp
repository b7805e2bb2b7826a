// How one formula turns a summary into results, and when it has seen enough paths.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/query.hpp"
#include "core/range.hpp"
#include "core/result.hpp"
#include "stats/goal.hpp"
#include "stats/known_ranges.hpp"
#include "stats/summary.hpp"

namespace cosmos::stats {

/// A rule's guess at what lies ahead. It changes when the rule looks, never what it guarantees.
struct Forecast {
  double width = infinity;  ///< Now, and relative if the goal is.
  double paths = infinity;  ///< In all, when the rule will finish.
  double next_look = paths;
  bool reachable = false;  ///< More paths will reach the goal.
};

class Rule {
 public:
  Rule() = default;
  Rule(const Rule&) = delete;
  Rule& operator=(const Rule&) = delete;
  virtual ~Rule() = default;

  /// `Stop::running`, or why the rule is finished. Never called if the number of paths is fixed.
  virtual Stop look(const Summary& summary, const Goal& goal) = 0;
  [[nodiscard]] virtual Forecast forecast(const Summary& summary, const Goal& goal) const = 0;
  /// Sets the estimates in blank results: those of the last look if it finished the rule, and
  /// otherwise ones that hold for a run that ends here.
  virtual void report(const Summary& summary, const Goal& goal, std::span<Result> rows) const = 0;

  /// If so, `follow` is called for each batch, once it is in the summary and before any look.
  [[nodiscard]] virtual bool follows_batches() const { return false; }
  virtual void follow(const Summary& /*batch*/, const Summary& /*summary*/, const Goal& /*goal*/) {}

  [[nodiscard]] virtual std::size_t rows() const { return 1; }
  /// The lowest path that gave a value that is not a number.
  [[nodiscard]] virtual std::uint64_t first_nan(const Summary& /*summary*/) const {
    return no_path;
  }
};

/// offset + scale * x, where the scale is not 0.
struct Affine {
  double offset = 0;
  double scale = 1;

  [[nodiscard]] double operator()(double x) const { return offset + scale * x; }
  [[nodiscard]] Range operator()(Range x) const {
    const double from = (*this)(x.low);
    const double to = (*this)(x.high);
    return {std::min(from, to), std::max(from, to)};
  }
};

inline void set_interval(Result& result, Range interval) {
  result.low = interval.low;
  result.high = interval.high;
}

/// The paths in all that will make `wanted` of them count, if `count` of `summary.paths` did.
inline double paths_for(double wanted, double count, const Summary& summary) {
  return count == 0 ? infinity : wanted * (static_cast<double>(summary.paths) / count);
}

inline constexpr const char* no_sample_note = "no path counted, so the value is undefined";

/// Whether the column holds only zeros and ones, by its expression.
bool is_indicator(const Query& query, std::size_t column);
std::uint32_t monitor_of_column(const Query& query, std::size_t column);

std::unique_ptr<Rule> share_rule(const Query& query, std::size_t column, Affine scaling,
                                 Layout& layout);
std::unique_ptr<Rule> histogram_rule(const Formula& formula, Layout& layout);
/// For the mean of `Summary::moments[series]`, whose values lie in `possible`.
std::unique_ptr<Rule> mean_rule(std::size_t series, Affine scaling, Range possible);

struct BoundedMean {
  std::size_t series = 0;
  KnownRange known;
  Affine scaling;
  std::optional<Threshold> threshold;  ///< If a verdict is wanted.
};
/// `unbounded` answers the same question, should a value lie outside the range.
std::unique_ptr<Rule> bounded_rule(const BoundedMean& mean, const Goal& goal,
                                   std::unique_ptr<Rule> unbounded);
std::unique_ptr<Rule> quantile_rule(const Quantile& quantile, Layout& layout);
/// For any expression over means and variances.
std::unique_ptr<Rule> delta_rule(const Query& query, const Expr& value, Layout& layout);
std::unique_ptr<Rule> threshold_rule(const Query& query, const Threshold& threshold,
                                     Layout& layout);
std::unique_ptr<Rule> witness_rule(const Witness& witness, Layout& layout);

/// Past this many estimates in one formula, their covariances are not kept.
inline constexpr std::size_t most_joint_estimates = 24;

/// The best rule for a formula. Throws Error if it cannot be answered.
std::unique_ptr<Rule> rule_for(const Query& query, const Formula& formula,
                               const KnownRanges& ranges, Layout& layout);
/// The columns that a formula reads, those of its means first.
std::vector<std::size_t> columns_of(const Formula& formula);
/// The monitor whose accepted paths a formula reports.
std::uint32_t monitor_of_formula(const Query& query, const Formula& formula);

}  // namespace cosmos::stats
