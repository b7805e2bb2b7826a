// The mean of a real value with no known bound.
#include <algorithm>
#include <cmath>

#include "stats/rule.hpp"
#include "stats/student.hpp"

namespace cosmos::stats {
namespace {

class MeanRule final : public Rule {
 public:
  MeanRule(std::size_t series, Affine scaling, Range possible)
      : series_(series), scaling_(scaling), possible_(possible) {}

  Stop look(const Summary& summary, const Goal& goal) override {
    const Moments& moments = summary.moments[series_];
    if (moments.has_infinity()) return Stop::decided;
    if (static_cast<double>(summary.paths) < size_floor(moments, summary, goal))
      return Stop::running;
    const Range found = interval(moments, goal.quantile(moments.count), goal);
    return goal.is_met(found.high - found.low, scaling_(moments.mean)) ? Stop::width
                                                                       : Stop::running;
  }

  [[nodiscard]] Forecast forecast(const Summary& summary, const Goal& goal) const override {
    const Moments& moments = summary.moments[series_];
    if (moments.count < 2) return {.reachable = moments.count > 0};
    const Range found = interval(moments, goal.normal_quantile(), goal);
    Forecast ahead = root_forecast(scaling_(moments.mean), found.high - found.low, summary, goal);
    // The allowance for the tail falls with the paths, not with their root.
    if (!is_well_sampled(moments))
      ahead.paths = std::sqrt(ahead.paths * static_cast<double>(summary.paths));
    ahead.next_look = ahead.paths = std::max(ahead.paths, size_floor(moments, summary, goal));
    if (!moments.varies() && ahead.paths > static_cast<double>(goal.cap)) ahead.reachable = false;
    // Values of both signs may cancel for ever, though their mean is never exactly 0.
    const Range seen = scaling_(Range{moments.minimum, moments.maximum});
    if (goal.relative && std::max(found.low, seen.low) < 0 && std::min(found.high, seen.high) > 0) {
      ahead.reachable = false;
    }
    return ahead;
  }

  void report(const Summary& summary, const Goal& goal, std::span<Result> rows) const override {
    const Moments& moments = summary.moments[series_];
    report_mean(moments, scaling_, goal, rows[0]);
    if (moments.count >= 2 && !moments.has_infinity())
      set_interval(rows[0], interval(moments, goal.quantile(moments.count), goal));
    if (goal.method == Method::chernoff) {
      rows[0].notes.emplace_back(
          "Chernoff's bound needs a probability; this is Student's interval");
    }
  }

  [[nodiscard]] std::uint64_t first_nan(const Summary& summary) const override {
    return summary.moments[series_].first_nan;
  }

 private:
  /// Scaled. The textbook methods know of no range.
  [[nodiscard]] Range interval(const Moments& moments, double quantile, const Goal& goal) const {
    const Range found = mean_interval(moments, quantile, goal);
    if (goal.method != Method::automatic || !lies_within(moments, possible_, rounding_tolerance))
      return scaling_(found);
    return scaling_(Range{std::min(std::max(found.low, possible_.low), moments.mean),
                          std::max(std::min(found.high, possible_.high), moments.mean)});
  }

  std::size_t series_;
  Affine scaling_;
  Range possible_;
};

}  // namespace

std::unique_ptr<Rule> mean_rule(std::size_t series, Affine scaling, Range possible) {
  return std::make_unique<MeanRule>(series, scaling, possible);
}

}  // namespace cosmos::stats
