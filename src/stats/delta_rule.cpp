// Arithmetic on estimates, by the delta method. The formula is evaluated at the ends of each
// estimate's own interval: first differences, joined by the correlations, give the first-order
// term, and second differences cover the points where that term vanishes or the formula has a kink.
#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/tape.hpp"
#include "stats/rule.hpp"
#include "stats/student.hpp"

namespace cosmos::stats {
namespace {

/// A mean or a variance that the formula reads.
struct Ingredient {
  std::size_t column = 0;
  std::size_t series = 0;
  bool is_variance = false;
  bool is_indicator = false;
};

/// What the sample says of an ingredient.
struct Reading {
  double value = 0;
  double half = 0;     ///< Of its first-order interval.
  double squares = 0;  ///< The sum over the paths of their squared influence.
  Range slack{0, 0};   ///< What a small or skewed sample may hide on either side.
  Range domain;

  [[nodiscard]] double low() const { return std::max(value - half + slack.low, domain.low); }
  [[nodiscard]] double high() const { return std::min(value + half + slack.high, domain.high); }
};

Reading read_variance(const Moments& moments, double quantile, const Goal& goal) {
  if (moments.has_infinity()) return {.value = std::nan("")};
  const double n = moments.count;
  const double squares = std::max(moments.m4 - moments.m2 * moments.m2 / n, 0.0);
  const double farthest =
      moments.varies() ? std::max(moments.maximum - moments.mean, moments.mean - moments.minimum)
                       : unseen_distance(moments.mean, goal);
  // Downwards, the squared error of the mean; upwards, a few more values like the farthest.
  const double few = quantile * quantile / n;
  return {.value = moments.m2 / (n - 1),
          .half = quantile * std::sqrt(squares) / (n - 1),
          .squares = squares,
          .slack = {-few * moments.m2 / n, few * farthest * farthest},
          .domain = {0, infinity}};
}

/// Requires two values.
Reading read_ingredient(const Ingredient& ingredient, const Moments& moments, const Goal& goal) {
  const double quantile = goal.quantile(moments.count);
  if (ingredient.is_variance) return read_variance(moments, quantile, goal);
  if (moments.has_infinity()) return {.value = moments.extended_mean()};
  Reading reading{moments.mean, half_width(moments, quantile), moments.m2,
                  tail_allowance(moments, quantile, goal)};
  if (ingredient.is_indicator) {
    // An event that was never seen may still have this chance.
    const double unseen =
        std::max(quantile * quantile / moments.count, unseen_chance(moments.count, goal));
    reading.slack = {-unseen * moments.mean, unseen * (1 - moments.mean)};
    reading.domain = {0, 1};
  }
  return reading;
}

/// The sum, over the paths that count for both, of the product of their influences on `a` and `b`.
double influence_product(CoMoments joint, const Ingredient& a, const Ingredient& b,
                         const Summary& summary) {
  const Moments& first = summary.moments[a.series];
  const Moments& second = summary.moments[b.series];
  joint.move_centre(first.mean, second.mean);
  const std::size_t i = a.is_variance ? 2 : 1;
  const std::size_t j = b.is_variance ? 2 : 1;
  const double u = a.is_variance ? first.m2 / first.count : 0;
  const double v = b.is_variance ? second.m2 / second.count : 0;
  return joint.sums[i][j] - u * joint.sums[0][j] - v * joint.sums[i][0] + u * v * joint.sums[0][0];
}

/// `value` with an argument in place of each mean and variance, which it adds to `ingredients`.
Expr over_arguments(const Query& query, const Expr& value, Layout& layout,
                    std::vector<Ingredient>& ingredients) {
  std::unordered_map<Expr, std::size_t, ExprHash> position;
  return substitute(value, [&](const Expr& part) -> std::optional<Expr> {
    if (part.op() != Op::mean && part.op() != Op::variance) return std::nullopt;
    const auto [entry, is_new] = position.try_emplace(part, ingredients.size());
    if (is_new) {
      ingredients.push_back({part.index(), layout.add_moments(part.index()),
                             part.op() == Op::variance, is_indicator(query, part.index())});
    }
    return Expr::leaf(Op::argument, Type::real, entry->second);
  });
}

class DeltaRule final : public Rule {
 public:
  DeltaRule(const Query& query, const Expr& value, Layout& layout)
      : formula_(over_arguments(query, value, layout, ingredients_)), tape_(formula_) {
    if (ingredients_.size() > most_joint_estimates) return;
    for (std::size_t i = 0; i < ingredients_.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const Ingredient& a = ingredients_[i];
        const Ingredient& b = ingredients_[j];
        pairs_.push_back(layout.add_pair(a.column, b.column, a.is_variance || b.is_variance));
      }
    }
  }

  Stop look(const Summary& summary, const Goal& goal) override {
    const Outcome outcome = evaluate(summary, goal);
    if (outcome.is_final) return ingredients_.empty() ? Stop::width : Stop::decided;
    const bool is_met = static_cast<double>(summary.paths) >= floor(summary, goal) &&
                        goal.is_met(outcome.interval.high - outcome.interval.low, outcome.value);
    return is_met ? Stop::width : Stop::running;
  }

  [[nodiscard]] Forecast forecast(const Summary& summary, const Goal& goal) const override {
    const auto [value, interval, is_final] = evaluate(summary, goal);
    Forecast ahead = root_forecast(value, interval.high - interval.low, summary, goal);
    ahead.next_look = ahead.paths = std::max(ahead.paths, floor(summary, goal));
    if (goal.relative && interval.low < 0 && interval.high > 0) ahead.reachable = false;
    return ahead;
  }

  void report(const Summary& summary, const Goal& goal, std::span<Result> rows) const override {
    Result& result = rows[0];
    const auto [value, interval, is_final] = evaluate(summary, goal);
    result.method = "delta";
    result.guaranteed = is_final;
    if (!std::isnan(value)) result.value = value;
    set_interval(result, interval);
    if (fewest_values(summary) < 2) {
      result.notes.emplace_back(fewest_values(summary) == 0
                                    ? no_sample_note
                                    : "only one path counted, so the value is undefined");
    } else if (is_final) {
      if (!result.value) result.notes.emplace_back("the formula has no value for this sample");
    } else if (std::isinf(interval.high - interval.low)) {
      result.notes.emplace_back(
          formula_.contains(Op::divide)
              ? "the ratio is unbounded: the interval of its denominator holds 0"
              : "the formula is unbounded or undefined within the intervals of its estimates");
    } else {
      for (const Ingredient& ingredient : ingredients_) {
        if (!ingredient.is_indicator) note_doubts(summary.moments[ingredient.series], result);
      }
    }
  }

  [[nodiscard]] std::uint64_t first_nan(const Summary& summary) const override {
    std::uint64_t path = no_path;
    for (const Ingredient& ingredient : ingredients_) {
      path = std::min(path, summary.moments[ingredient.series].first_nan);
    }
    return path;
  }

 private:
  struct Outcome {
    double value = std::nan("");
    Range interval;
    bool is_final = false;  ///< No further path can change it.
  };

  [[nodiscard]] double fewest_values(const Summary& summary) const {
    double count = infinity;
    for (const Ingredient& ingredient : ingredients_) {
      count = std::min(count, summary.moments[ingredient.series].count);
    }
    return count;
  }

  [[nodiscard]] double floor(const Summary& summary, const Goal& goal) const {
    double paths = 0;
    for (const Ingredient& ingredient : ingredients_) {
      paths = std::max(paths, sample_floor(summary.moments[ingredient.series], summary, goal));
    }
    return paths;
  }

  [[nodiscard]] Outcome evaluate(const Summary& summary, const Goal& goal) const {
    if (fewest_values(summary) < 2) return {};
    std::vector<Reading> readings;
    std::vector<double> point;
    bool has_infinity = false;
    for (const Ingredient& ingredient : ingredients_) {
      const Moments& moments = summary.moments[ingredient.series];
      has_infinity = has_infinity || moments.has_infinity();
      readings.push_back(read_ingredient(ingredient, moments, goal));
      point.push_back(readings.back().value);
    }
    std::vector<double> room;
    const double value = tape_.evaluate(point, room);
    if (ingredients_.empty() || (has_infinity && !std::isfinite(value))) {
      return {value, std::isnan(value) ? Range{} : Range{value, value}, true};
    }
    if (!std::isfinite(value)) return {};

    const Range box = range_of(formula_, [&](const Expr& leaf) {
      return Range{readings[leaf.index()].low(), readings[leaf.index()].high()};
    });
    if (!std::isfinite(box.high - box.low)) return {value};
    if (ingredients_.size() > most_joint_estimates) return {value, box};
    const Range joint = joint_interval(readings, point, value, summary);
    if (std::isnan(joint.high - joint.low)) return {value, box};
    // At first order the box is the wider of the two, so it cuts only what is out of reach.
    return {value, {std::max(joint.low, box.low), std::min(joint.high, box.high)}};
  }

  [[nodiscard]] Range joint_interval(const std::vector<Reading>& readings,
                                     std::vector<double> point, double value,
                                     const Summary& summary) const {
    std::vector<double> room;
    std::vector<double> linear(readings.size());
    std::vector<double> raised(readings.size());
    double variance = 0;
    double second_order = 0;
    Range centre{value, value};
    std::size_t pair = 0;
    for (std::size_t i = 0; i < readings.size(); pair += i++) {
      const Reading& reading = readings[i];
      if (reading.low() == reading.high()) continue;
      point[i] = reading.low();
      const double down = value - tape_.evaluate(point, room);
      point[i] = reading.high();
      raised[i] = tape_.evaluate(point, room) - value;
      const double span = reading.high() - reading.low();
      const double slope = span > 0 ? (raised[i] + down) / span : 0;
      linear[i] = slope * reading.half;
      variance += linear[i] * linear[i];
      centre = combine_ranges(Op::add, centre, Affine{0, slope}(reading.slack));
      second_order += std::abs(raised[i] - slope * (point[i] - reading.value));
      for (std::size_t j = 0; j < i; ++j) {
        if (readings[j].low() == readings[j].high()) continue;
        point[j] = readings[j].high();
        second_order += std::abs(tape_.evaluate(point, room) - value - raised[i] - raised[j]);
        point[j] = readings[j].value;
        if (linear[i] == 0 || linear[j] == 0) continue;
        const double correlation = influence_product(summary.pairs[pairs_[pair + j]],
                                                     ingredients_[i], ingredients_[j], summary) /
                                   std::sqrt(reading.squares) / std::sqrt(readings[j].squares);
        variance += 2 * std::clamp(correlation, -1.0, 1.0) * linear[i] * linear[j];
      }
      point[i] = reading.value;
    }
    const double half = std::sqrt(std::max(variance, 0.0)) + second_order;
    return {centre.low - half, centre.high + half};
  }

  std::vector<Ingredient> ingredients_;
  Expr formula_;
  Tape tape_;
  std::vector<std::size_t> pairs_;  ///< Of ingredients (1, 0), (2, 0), (2, 1) and so on.
};

}  // namespace

std::unique_ptr<Rule> delta_rule(const Query& query, const Expr& value, Layout& layout) {
  return std::make_unique<DeltaRule>(query, value, layout);
}

}  // namespace cosmos::stats
