#include "sim/bounds/path_bounds.hpp"

#include <algorithm>

#include "core/invariants.hpp"
#include "core/linear.hpp"
#include "sim/bounds/monitor_bounds.hpp"

namespace cosmos::sim {
namespace {

/// The guess for a loop that no deadline ends.
constexpr double firings_of_open_loop = 100;

/// Roughly how often `event` fires while it is enabled, if no place is empty.
double nominal_rate(const Model& model, const Event& event) {
  const auto nominal = [&](const Expr& expr) {
    return range_of(expr,
                    [&](const Expr& leaf) {
                      const Variable& variable = model.variables[leaf.index()];
                      return Range{static_cast<double>(variable.initial),
                                   static_cast<double>(std::max(variable.initial, 1))};
                    })
        .high;
  };
  const std::vector<Expr>& parameters = event.delay.parameters;
  if (parameters.empty()) return 0;
  const double first = nominal(parameters.front());
  const double last = nominal(parameters.back());
  switch (event.delay.law) {
    case Law::exponential: break;
    case Law::erlang: return last / first;
    case Law::geometric: return first / last;
    case Law::gamma: return 1 / (first * last);
    case Law::lognormal:
    case Law::normal: return 1 / first;
    case Law::weibull: return 1 / last;
    default: return 2 / (first + last);
  }
  double rate = first;
  for (const Participant& commands : event.participants) {
    double fastest = 0;
    for (const Command& command : commands) {
      double sum = 0;
      for (const Branch& branch : command.branches) sum += nominal(branch.weight);
      fastest = std::max(fastest, sum);
    }
    rate *= fastest;
  }
  return rate;
}

double nominal_rate(const Model& model) {
  if (model.discrete_time) return 1;
  double total = 0;
  for (const Event& event : model.events) {
    const double rate = nominal_rate(model, event);
    if (std::isnormal(rate)) total += std::abs(rate);
  }
  return total;
}

Range range_of_sample(const Expr& value, const MonitorRanges& ranges, const MonitorBounds& bounds) {
  const std::vector<Statistic>& statistics = ranges.monitor().statistics;
  const auto is_integral = [&](const Expr& part) {
    return part.op() == Op::statistic && statistics[part.index()].kind == Statistic::Kind::integral;
  };
  // An average lies where its quantity does, which the ranges of its two halves cannot tell.
  const Expr with_averages = substitute(value, [&](const Expr& part) -> std::optional<Expr> {
    if (part.op() != Op::divide || !is_integral(part[0]) || part[1].op() != Op::time) return {};
    return Expr::leaf(Op::argument, Type::real, part[0].index());
  });
  return range_of(with_averages, [&](const Expr& leaf) {
    if (leaf.op() != Op::statistic && leaf.op() != Op::argument) {
      return ranges.of_leaf(leaf, bounds.at_end);
    }
    const Range along = ranges.of(statistics[leaf.index()].of, bounds.along);
    return is_integral(leaf) ? combine_ranges(Op::multiply, along, bounds.at_end.back()) : along;
  });
}

Range range_of_tally(const Tally& tally, std::span<const Range> variables, bool is_stepped) {
  Range sum{0, 0};
  for (const VariableId id : tally.variables) sum = combine_ranges(Op::add, sum, variables[id]);
  sum = combine_ranges(Op::multiply, sum, {0, tally.longest_window});
  if (!tally.events.empty())
    sum.high += is_stepped ? std::floor(tally.longest_window) + 1 : endless;
  return combine_ranges(Op::multiply, sum, {tally.scale, tally.scale});
}

bool needs_acceptance(const Sample& sample) {
  return std::ranges::count(conjuncts(sample.condition), Op::accepted, &Expr::op) > 0;
}

}  // namespace

stats::PathBounds bound_paths(const Model& model, const Query& query) {
  const auto is_real = [](const Sample& sample) { return sample.value.type() != Type::boolean; };
  if (query.tallies.empty() && std::ranges::none_of(query.samples, is_real)) return {};
  const std::vector<Range> variables = variable_bounds(model);
  const bool is_stepped = std::ranges::all_of(
      model.events, [](const Event& event) { return event.delay.law == Law::step; });
  const double rate = nominal_rate(model);

  stats::PathBounds found{.columns = std::vector<Range>(query.samples.size())};
  for (std::uint32_t monitor = 0; monitor < query.monitors.size(); ++monitor) {
    const MonitorRanges ranges(query.monitors[monitor], variables);
    const MonitorBounds accepted = bound_monitor(ranges, true, is_stepped);
    std::optional<MonitorBounds> any;
    for (std::size_t column = 0; column < query.samples.size(); ++column) {
      const Sample& sample = query.samples[column];
      if (sample.monitor != monitor) continue;
      const bool counts_any = is_real(sample) && !needs_acceptance(sample);
      if (counts_any && !any) any = bound_monitor(ranges, false, is_stepped);
      found.columns[column] = range_of_sample(sample.value, ranges, counts_any ? *any : accepted);
    }
    double firings = 0;
    for (const double stay : accepted.loop_durations) {
      firings += std::isinf(stay) ? firings_of_open_loop : stay * rate;
    }
    found.firings = std::max(found.firings, firings);
  }
  for (std::size_t window = 0; window < query.windows; ++window) {
    for (std::size_t i = 0; i < query.tallies.size(); ++i) {
      found.columns.push_back(window == 0 ? range_of_tally(query.tallies[i], variables, is_stepped)
                                          : found.columns[query.tally_column(0, i)]);
    }
  }
  return found;
}

}  // namespace cosmos::sim
