#include "stats/estimator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/diagnostic.hpp"

namespace cosmos::stats {
namespace {

// Between two looks of a rule, the paths grow by a factor in this range.
constexpr double least_look_growth = 1 + 1.0 / 128;
constexpr double most_look_growth = 1.5;
/// Rounding may carry a value this far past the range that the user gave.
constexpr double promise_slack = 1e-9;

}  // namespace

Estimator::Estimator(const Query& query, const Precision& precision, const PathBounds& bounds)
    : query_(query), goal_(precision), batch_(precision.batch) {
  const KnownRanges ranges(query, precision, goal_, bounds);
  open_.reserve(query.formulas.size());
  results_.reserve(query.formulas.size());
  for (std::size_t formula = 0; formula < query.formulas.size(); ++formula) {
    try {
      open_.push_back(
          {rule_for(query, query.formulas[formula], ranges, layout_), formula, results_.size()});
      add_promises(formula, ranges);
      results_.resize(results_.size() + open_.back().rule->rows());
    } catch (const Error& error) {
      results_.push_back(blank_result(formula));
      results_.back().error = error.what();
    }
  }
  total_.fold(layout_, {});
  total_.accepted.resize(std::max<std::size_t>(query.monitors.size(), 1));
  if (goal_.cap == 0) stop(Stop::max_run);
  if (open_.empty() && !results_.empty()) stop(Stop::decided);
}

void Estimator::add_promises(std::size_t formula, const KnownRanges& ranges) {
  if (!ranges.has_declared()) return;
  for (const std::size_t column : columns_of(query_.formulas[formula])) {
    const Range range = ranges.declared(column);
    if (range.is_finite()) promises_.emplace(formula, Promise{layout_.add_moments(column), range});
  }
}

std::string Estimator::fault_of(const Open& open) const {
  if (const std::uint64_t path = open.rule->first_nan(total_); path != no_path) {
    return fmt::format(
        "the value on path {} is not a number, as after 0/0 or the square root of a negative "
        "number",
        path);
  }
  for (auto [promise, end] = promises_.equal_range(open.formula); promise != end; ++promise) {
    const auto& [series, range] = promise->second;
    const Moments& seen = total_.moments[series];
    if (lies_within(seen, range, promise_slack)) continue;
    const bool is_above = seen.maximum - range.high > range.low - seen.minimum;
    const Formula& formula = query_.formulas[open.formula];
    return fmt::format("a path gave the value {}{}, outside the declared range [{}, {}]",
                       is_above ? seen.maximum : seen.minimum,
                       formula.span.source ? "" : " for " + formula.name, range.low, range.high);
  }
  return {};
}

std::uint64_t Estimator::most_paths() const { return goal_.cap_lifts ? no_path : goal_.cap; }

std::uint64_t Estimator::next_boundary(std::uint64_t path) const {
  const std::uint64_t end = path < goal_.cap ? goal_.cap : no_path;
  return batch_ == 0 ? end : path + std::min(end - path, batch_ - path % batch_);
}

void Estimator::absorb(const Summary& batch) {
  total_.merge(batch);
  for (const Open& open : open_) {
    if (open.follows) open.rule->follow(batch, total_, goal_);
  }
  const bool at_cap = total_.paths == goal_.cap;
  if (goal_.fixed) {
    if (at_cap) stop(goal_.cap_gives_width ? Stop::width : Stop::max_run);
  } else if (at_cap || (total_.paths >= next_due_ && (batch_ == 0 || total_.paths % batch_ == 0))) {
    look();
  }
}

void Estimator::look() {
  next_due_ = total_.paths < goal_.cap ? goal_.cap : no_path;
  bool any_reachable = false;
  for (Open& open : open_) {
    if (total_.paths >= open.due || total_.paths == goal_.cap) look_at(open);
    if (!open.rule) continue;
    next_due_ = std::min(next_due_, open.due);
    any_reachable = any_reachable || open.reachable;
  }
  std::erase_if(open_, [](const Open& open) { return !open.rule; });
  if (open_.empty()) {
    stop(any_met_width_ ? Stop::width : Stop::decided);
  } else if (total_.paths >= goal_.cap && !(goal_.cap_lifts && any_reachable)) {
    stop(Stop::max_run);
  }
}

void Estimator::look_at(Open& open) {
  const Stop cause = fault_of(open).empty() ? open.rule->look(total_, goal_) : Stop::decided;
  if (cause != Stop::running) {
    any_met_width_ = any_met_width_ || cause == Stop::width;
    report(open, cause);
    open.rule.reset();
    return;
  }
  const Forecast ahead = open.rule->forecast(total_, goal_);
  const auto paths = static_cast<double>(total_.paths);
  const double wanted = batch_ == 0 ? std::fmin(ahead.next_look, paths * most_look_growth) : 0;
  open.due = static_cast<std::uint64_t>(std::ceil(std::max(wanted, paths * least_look_growth)));
  open.reachable = ahead.reachable;
}

void Estimator::stop(Stop cause) {
  if (stopped_ != Stop::running) return;
  stopped_ = cause;
  for (const Open& open : open_) report(open, cause);
  open_.clear();
}

Result Estimator::blank_result(std::size_t formula) const {
  const Formula& asked = query_.formulas[formula];
  return {
      .name = asked.name, .formula = asked.text, .formula_index = formula, .level = goal_.level};
}

void Estimator::report(const Open& open, Stop cause) {
  const Formula& formula = query_.formulas[open.formula];
  Result blank = blank_result(open.formula);
  blank.stopped = cause;
  blank.paths = total_.paths;
  blank.accepted = total_.accepted[monitor_of_formula(query_, formula)];
  blank.firings = total_.firings;
  if (const std::string fault = fault_of(open); !fault.empty()) {
    blank.error = Error(formula.span, fault).what();
  }
  const std::span<Result> rows = std::span(results_).subspan(open.first_row, open.rule->rows());
  std::ranges::fill(rows, blank);
  open.rule->report(total_, goal_, rows);
  if (!blank.error.empty()) {
    for (Result& row : rows) row.value.reset();
  }
}

Forecast Estimator::forecast() const {
  const auto cap = static_cast<double>(goal_.cap);
  if (total_.paths == 0) return {.paths = goal_.fixed ? cap : infinity};
  Forecast all{.width = 0, .paths = goal_.fixed ? cap : static_cast<double>(total_.paths)};
  for (const Open& open : open_) {
    const Forecast ahead = open.rule->forecast(total_, goal_);
    all.width = std::max(all.width, ahead.width);
    const bool passes_cap = goal_.cap_lifts && ahead.reachable;
    all.paths = std::max(all.paths, passes_cap ? ahead.paths : std::fmin(ahead.paths, cap));
  }
  return all;
}

const std::vector<Result>& Estimator::results() {
  for (const Open& open : open_) report(open, Stop::running);
  return results_;
}

const Result& Estimator::result_of(std::size_t formula) {
  const auto open = std::ranges::find(open_, formula, &Open::formula);
  if (open != open_.end()) report(*open, Stop::running);
  return *std::ranges::find(results_, formula, &Result::formula_index);
}

std::vector<Result> Estimator::take_results() && { return std::move(results_); }

}  // namespace cosmos::stats
