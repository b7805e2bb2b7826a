#include "jit/monitor_state.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cosmos::jit {
namespace {

Bank<double> bank_for(Code& code, const Monitor& monitor, bool is_replay) {
  std::vector<std::string> names;
  names.reserve(monitor.variables.size());
  for (const MonitorVariable& variable : monitor.variables) names.push_back(variable.name);
  return {code, names, is_replay || !monitor.arrays.empty()};
}

/// Testing every edge in every lane beats branching until there are many more locations than lanes.
bool is_worth_branching(std::size_t locations, int lanes) {
  return locations > static_cast<std::size_t>(lanes == 1 ? 3 : 24);
}

/// A replay keeps all locations apart, so that a fault is reported on the line that has it.
bool is_worth_merging(const MonitorPlan& plan, bool is_replay) {
  return !is_replay && plan.occupied.size() > 6;
}

}  // namespace

MonitorState::MonitorState(Code& function, Faults& checks, const State& model_state,
                           const MonitorPlan& monitor_plan)
    : code(function),
      faults(checks),
      plan(monitor_plan),
      location(code.variable(code.integer(0), "location")),
      clock(code.variable(code.real(0), "clock")),
      model_state_(model_state),
      variables_(bank_for(code, plan.monitor, faults.is_replay())),
      twins_(plan, is_worth_merging(plan, faults.is_replay())),
      branches_(is_worth_branching(twins_.leaders.size(), code.lanes())) {}

Evaluator MonitorState::evaluator(OtherLeaf other, std::optional<Real> delay) {
  const auto leaf = [this, other = std::move(other), delay](const Expr& read) -> Evaluated {
    switch (read.op()) {
      case Op::variable: return model_state_.read(read);
      case Op::monitor_variable: return read_variable(read, delay);
      case Op::time: return {delay ? *clock + *delay : *clock};
      default: return other(read);
    }
  };
  const auto cell = [this](const Expr& read, Int index) {
    const auto [row, fault] = locate(read, index);
    return Evaluated{.value = variables_.rows().gather(row), .fault = fault};
  };
  return {code, faults, {leaf, cell}};
}

Evaluated MonitorState::read_variable(const Expr& leaf, std::optional<Real> delay) {
  if (const auto& of_time = plan.clocks[leaf.index()])
    return evaluator({}, delay).evaluate(*of_time);
  const Real value = *variables_[leaf.index()];
  return {delay && plan.ever_flows(leaf) ? fma(rate_of(leaf), *delay, value) : value};
}

std::pair<Int, Fault> MonitorState::locate(const Expr& cell, Int index) {
  const MonitorArray& array = plan.monitor.arrays[cell.index()];
  const Mask inside = is_within(index, 0, static_cast<std::int32_t>(array.size) - 1);
  FaultSite site{cell.span(), fmt::format("the index {{}} is outside the array '{}' of {} cells",
                                          array.name, array.size)};
  return {select(inside, index, 0) + array.first,
          faults.at(std::move(site), !inside, convert<Real>(index))};
}

Real MonitorState::rate_of(const Expr& leaf) {
  if (leaf.op() == Op::time) return code.real(1);
  return rate_of_variable(leaf.index(), code.mask(false));
}

Real MonitorState::rate_of_variable(std::size_t variable, Mask needed) {
  Evaluator values = evaluator();
  if (const auto rate = plan.common_rate(variable)) return values.real(*rate, needed);
  std::vector<double> constant_rates(plan.monitor.locations.size());
  std::vector<Expr> varying;
  std::vector<std::int32_t> varying_rate(plan.monitor.locations.size(), -1);
  for (const auto& [where, rate] : plan.flows[variable]) {
    if (rate.is_constant()) {
      constant_rates[where] = rate.value();
      continue;
    }
    varying_rate[where] =
        static_cast<std::int32_t>(std::ranges::find(varying, rate) - varying.begin());
    if (varying_rate[where] == std::ssize(varying)) varying.push_back(rate);
  }
  Real rate = lookup(constant_rates, *location);
  const Int which = lookup(varying_rate, *location);
  for (std::size_t i = 0; i < varying.size(); ++i) {
    rate = select(which == i, values.real(varying[i], needed & (which == i)), rate);
  }
  return rate;
}

void MonitorState::copy_variables_to(const Rows<double>& copy) {
  code.repeat(plan.clocks.size(), [&](Int i) { copy[i].set(*variables_.rows()[i]); });
  for (std::size_t i = 0; i < plan.clocks.size(); ++i) {
    if (plan.clocks[i]) copy[i].set(evaluator().real(monitor_variable(i), code.mask(false)));
  }
}

void MonitorState::carry(std::vector<AnyVar>& carried) const {
  carried.emplace_back(clock);
  for (std::size_t i = 0; i < plan.monitor.variables.size(); ++i)
    carried.emplace_back(variables_[i]);
  carried.emplace_back(location);
}

void MonitorState::restart(Mask lanes) {
  std::vector<double> initial;
  initial.reserve(plan.monitor.variables.size());
  for (const MonitorVariable& variable : plan.monitor.variables)
    initial.push_back(variable.initial);
  variables_.reset(lanes, initial);
  clock.set(lanes, 0);
}

void MonitorState::flow_until(Mask lanes, Real date) {
  const Real delay = date - *clock;
  clock.set(date);
  const auto flow = [&](std::size_t variable, Real rate, Mask where) {
    variables_[variable].set(where, fma(rate, delay, *variables_[variable]));
  };
  std::vector<bool> is_local(plan.flows.size());
  for (std::size_t variable = 0; variable < plan.flows.size(); ++variable) {
    if (plan.clocks[variable] || plan.flows[variable].empty()) continue;
    is_local[variable] = branches_ && !plan.common_rate(variable);
    if (!is_local[variable]) flow(variable, rate_of_variable(variable, lanes), lanes);
  }
  if (std::ranges::find(is_local, true) == is_local.end()) return;
  for_each_location(lanes, [&](LocationId where, Mask there) {
    Evaluator values = evaluator();
    for (const auto& [variable, rate] : plan.monitor.locations[where].flows) {
      if (is_local[variable] && !rate.is(0)) flow(variable, values.real(rate, there), there);
    }
  });
}

void MonitorState::assign(const Expr& target, std::optional<Int> index, Real value, Mask lanes) {
  if (!index) return variables_[target.index()].set(lanes, value);
  const auto [row, fault] = locate(target, *index);
  faults.raise(fault, lanes);
  const auto rows = spill<std::int32_t>(code, {row});
  const auto values = spill<double>(code, {value});
  code.for_each_lane(lanes, [&](Int lane) {
    variables_.rows().at(*rows.at(0, lane), lane).set(*values.at(0, lane));
  });
}

void MonitorState::for_each_location(Mask lanes,
                                     const std::function<void(LocationId, Mask)>& body) {
  const std::vector<LocationId>& leaders = twins_.leaders;
  const Int at_first =
      leaders.size() == plan.occupied.size() ? *location : lookup(twins_.leader_of, *location);
  if (branches_) return code.for_each_case(at_first, lanes, leaders, body);
  for (const LocationId where : leaders) {
    body(where, leaders.size() == 1 ? lanes : lanes & (at_first == where));
  }
}

void MonitorState::follow(std::uint32_t edge, Mask lanes) {
  const std::vector<std::int32_t>& targets = twins_.targets[edge];
  if (targets.size() == 1) return location.set(lanes, targets[0]);
  location.set(lanes, lookup(targets, select(lanes, lookup(twins_.rank_of, *location), 0)));
}

}  // namespace cosmos::jit
