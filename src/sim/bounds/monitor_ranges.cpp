#include "sim/bounds/monitor_ranges.hpp"

#include <algorithm>

#include "core/linear.hpp"

namespace cosmos::sim {

Range joined(Range a, Range b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

void join_into(Box& box, const Box& other) {
  if (box.empty()) box = other;
  std::ranges::transform(box, other, box.begin(), joined);
}

bool is_monitor_state(const Expr& leaf) {
  return leaf.op() == Op::monitor_variable || leaf.op() == Op::time;
}

MonitorRanges::MonitorRanges(const Monitor& monitor, std::span<const Range> model_variables)
    : monitor_(monitor),
      model_variables_(model_variables),
      in_array_(monitor.variables.size()),
      anywhere_(in_array_.size() + 1) {
  for (const MonitorArray& array : monitor.arrays) {
    std::fill_n(in_array_.begin() + array.first, array.size, true);
  }
  for (const std::vector<double>& table : monitor.event_values) {
    Range& range = event_values_.emplace_back(0, 0);
    for (const double value : table) range = joined(range, {value, value});
  }
}

Range MonitorRanges::of_leaf(const Expr& leaf, const Box& box) const {
  switch (leaf.op()) {
    case Op::variable: return model_variables_[leaf.index()];
    case Op::monitor_variable: return in_array_[leaf.index()] ? Range{} : box[leaf.index()];
    case Op::time: return box.back();
    case Op::event_value: return event_values_[leaf.index()];
    default: return leaf.type() == Type::boolean ? Range{0, 1} : Range{};
  }
}

Range MonitorRanges::of(const Expr& expr, const Box& box) const {
  return range_of(expr, [&](const Expr& leaf) { return of_leaf(leaf, box); });
}

std::optional<Limit> MonitorRanges::limit_of(const Expr& test) const {
  if (!is_comparison(test.op()) || test.op() == Op::not_equal) return std::nullopt;
  if (test[0].type() == Type::boolean) return std::nullopt;
  const auto linear = split_linear(to_real(test[0]) - to_real(test[1]), is_monitor_state);
  if (!linear || linear->terms.size() != 1) return std::nullopt;
  const auto& [leaf, coefficient] = linear->terms[0];
  if (!coefficient.is_constant() || !std::isnormal(coefficient.value())) return std::nullopt;
  Limit limit{leaf.op() == Op::time ? in_array_.size() : leaf.index(),
              of(-linear->rest / coefficient, anywhere_), linear->rest.is_constant()};
  if (test.op() == Op::equal) return limit;
  const bool is_less = test.op() == Op::less || test.op() == Op::less_equal;
  if (is_less == (coefficient.value() > 0)) {
    limit.allowed.low = -endless;
  } else {
    limit.allowed.high = endless;
  }
  return limit;
}

Box MonitorRanges::where_guard_holds(const Edge& edge, Box box) const {
  for (const Expr& test : conjuncts(edge.guard)) {
    const std::optional<Limit> limit = limit_of(test);
    if (!limit) continue;
    Range& range = box[limit->slot];
    const Range both{std::max(range.low, limit->allowed.low),
                     std::min(range.high, limit->allowed.high)};
    if (both.low <= both.high) range = both;
  }
  return box;
}

}  // namespace cosmos::sim
