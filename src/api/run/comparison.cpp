#include "api/run/comparison.hpp"

namespace cosmos::api {
namespace {

std::optional<bool> covers(const Result& estimate, const Result& exact) {
  if (!estimate.error.empty() || !exact.error.empty()) return std::nullopt;
  if (estimate.verdict && exact.verdict) {
    if (!estimate.verdict->holds || !exact.verdict->holds) return std::nullopt;
    return estimate.verdict->holds == exact.verdict->holds;
  }
  if (!estimate.value || !exact.value) return std::nullopt;
  return estimate.low <= exact.high && exact.low <= estimate.high;
}

}  // namespace

void add_side_by_side(std::vector<Result> exact, std::vector<Result> estimates,
                      report::Report& report) {
  auto estimate = estimates.begin();
  for (Result& value : exact) {
    while (estimate != estimates.end() && estimate->formula_index < value.formula_index) {
      report.results.push_back(std::move(*estimate++));
    }
    const bool is_paired = estimate != estimates.end() &&
                           estimate->formula_index == value.formula_index &&
                           estimate->name == value.name;
    if (is_paired) report.covered.emplace(report.results.size() + 1, covers(*estimate, value));
    report.results.push_back(std::move(value));
    if (is_paired) report.results.push_back(std::move(*estimate++));
  }
  std::move(estimate, estimates.end(), std::back_inserter(report.results));
}

}  // namespace cosmos::api
