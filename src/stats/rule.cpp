#include "stats/rule.hpp"

#include <array>
#include <cmath>
#include <optional>
#include <type_traits>
#include <utility>

#include "core/linear.hpp"
#include "stats/verdicts.hpp"

namespace cosmos::stats {
namespace {

struct WeightedMeans {
  double offset = 0;
  std::vector<WeightedColumn> terms;
};

/// Nothing unless `value` is a constant plus finite multiples, other than 0, of some means.
std::optional<WeightedMeans> as_weighted_means(const Expr& value) {
  if (value.op() == Op::mean) return WeightedMeans{.terms = {{value.index()}}};
  if (value.contains(Op::variance) || !value.contains(Op::mean)) return std::nullopt;
  const auto linear = split_linear(value, [](const Expr& leaf) { return leaf.op() == Op::mean; });
  if (!linear) return std::nullopt;
  WeightedMeans means{.offset = constant_value(linear->rest)};
  if (!std::isfinite(means.offset)) return std::nullopt;
  for (const Linear::Term& term : linear->terms) {
    const double weight = constant_value(term.coefficient);
    if (!std::isnormal(weight)) return std::nullopt;
    means.terms.push_back({term.leaf.index(), weight});
  }
  return means;
}

bool count_on_same_paths(const Query& query, std::size_t a, std::size_t b) {
  const auto condition = [&](std::size_t column) {
    return column < query.samples.size() ? query.samples[column].condition
                                         : Expr::leaf(Op::accepted, Type::boolean);
  };
  return monitor_of_column(query, a) == monitor_of_column(query, b) && condition(a) == condition(b);
}

/// `series` holds the sum of the terms.
std::unique_ptr<Rule> best_mean_rule(std::span<const WeightedColumn> terms, std::size_t series,
                                     Affine scaling, const KnownRanges& ranges) {
  const KnownRange known = ranges.of(terms);
  std::unique_ptr<Rule> plain = mean_rule(series, scaling, known.range);
  const Range values = scaling(known.range);
  const double least = ranges.goal().allowed_width(std::clamp(0.0, values.low, values.high));
  if (!ranges.is_worth_using(known, least / std::abs(scaling.scale))) return plain;
  return bounded_rule({series, known, scaling}, ranges.goal(), std::move(plain));
}

std::unique_ptr<Rule> verdict_rule(const Query& query, const Threshold& threshold,
                                   const KnownRanges& ranges, Layout& layout) {
  std::unique_ptr<Rule> plain = threshold_rule(query, threshold, layout);
  if (is_indicator(query, threshold.column)) return plain;
  const KnownRange known = ranges.of(std::array{WeightedColumn{threshold.column}});
  const double width = 2 * indifference_of(threshold, ranges.goal());
  if (!ranges.is_worth_using(known, width)) return plain;
  return bounded_rule({layout.add_moments(threshold.column), known, {}, threshold}, ranges.goal(),
                      std::move(plain));
}

std::unique_ptr<Rule> estimate_rule(const Query& query, const Expr& value,
                                    const KnownRanges& ranges, Layout& layout) {
  std::optional<WeightedMeans> means = as_weighted_means(value);
  if (!means) return delta_rule(query, value, layout);
  const auto [first, weight] = means->terms.front();
  if (means->terms.size() == 1) {
    const Affine scaling{means->offset, weight};
    if (is_indicator(query, first)) return share_rule(query, first, scaling, layout);
    return best_mean_rule(std::array{WeightedColumn{first}}, layout.add_moments(first), scaling,
                          ranges);
  }
  // The delta rule allows for an indicator that was seldom true, which a sum would hide.
  const bool is_small = means->terms.size() <= most_joint_estimates;
  for (const WeightedColumn& term : means->terms) {
    if (!count_on_same_paths(query, means->terms.front().column, term.column) ||
        (is_small && is_indicator(query, term.column))) {
      return delta_rule(query, value, layout);
    }
  }
  return best_mean_rule(means->terms, layout.add_sum(means->terms), {.offset = means->offset},
                        ranges);
}

}  // namespace

bool is_indicator(const Query& query, std::size_t column) {
  if (column >= query.samples.size()) return false;
  const Expr& value = query.samples[column].value;
  const Expr& inner = value.op() == Op::to_real ? value[0] : value;
  const auto is_bit = [](const Expr& branch) { return branch.is(0) || branch.is(1); };
  return inner.type() == Type::boolean ||
         (inner.op() == Op::conditional && is_bit(inner[1]) && is_bit(inner[2]));
}

std::uint32_t monitor_of_column(const Query& query, std::size_t column) {
  return column < query.samples.size() ? query.samples[column].monitor : 0;
}

std::unique_ptr<Rule> rule_for(const Query& query, const Formula& formula,
                               const KnownRanges& ranges, Layout& layout) {
  if (const auto* estimate = std::get_if<Estimate>(&formula.question)) {
    return estimate_rule(query, estimate->value, ranges, layout);
  }
  if (const auto* threshold = std::get_if<Threshold>(&formula.question)) {
    return verdict_rule(query, *threshold, ranges, layout);
  }
  if (const auto* witness = std::get_if<Witness>(&formula.question)) {
    return witness_rule(*witness, layout);
  }
  if (const auto* quantile = std::get_if<Quantile>(&formula.question)) {
    return quantile_rule(*quantile, layout);
  }
  return histogram_rule(formula, layout);
}

std::vector<std::size_t> columns_of(const Formula& formula) {
  const auto read_by = [](const auto& question) -> std::vector<std::size_t> {
    if constexpr (std::is_same_v<decltype(question), const Estimate&>) {
      std::vector<std::size_t> columns = indices_of(Op::mean, question.value);
      for (const std::size_t more : indices_of(Op::variance, question.value))
        columns.push_back(more);
      return columns;
    } else {
      return {question.column};
    }
  };
  return std::visit(read_by, formula.question);
}

std::uint32_t monitor_of_formula(const Query& query, const Formula& formula) {
  if (query.monitors.size() <= 1) return 0;
  const std::vector<std::size_t> columns = columns_of(formula);
  return monitor_of_column(query, columns.empty() ? 0 : columns.front());
}

}  // namespace cosmos::stats
