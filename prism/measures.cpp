#include "prism/measures.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "core/state_ranges.hpp"
#include "lha/monitor_builder.hpp"
#include "prism/initial_states.hpp"
#include "prism/labels.hpp"

namespace cosmos::prism {
namespace {

using lha::MonitorBuilder;
using Role = MonitorBuilder::Role;

Expr path_time() { return Expr::leaf(Op::time, Type::real); }
Expr was_accepted() { return Expr::leaf(Op::accepted, Type::boolean); }

bool same_reward(const Reward& a, const Reward& b) {
  return a.rate == b.rate && std::ranges::equal(a.impulses, b.impulses, [](auto& x, auto& y) {
           return x.amount == y.amount && x.events == y.events;
         });
}

bool may_be_negative(const Model& model, const Reward& reward) {
  const auto negative = [&](const Expr& amount) {
    return range_in(model, amount).low < 0 &&
           may_hold(model.variables, less(amount, Expr::real(0)));
  };
  return negative(reward.rate) ||
         std::ranges::any_of(reward.impulses, negative, &Reward::ForEvents::amount);
}

/// Holds where nothing can be earned, now or by the next event.
Expr earns_nothing(const Model& model, const Reward& reward) {
  std::vector<Expr> parts{equal(reward.rate, Expr::real(0))};
  for (const auto& [events, amount] : reward.impulses) {
    for (const EventId event : events) {
      parts.push_back((!can_fire(model.events[event])) | equal(amount, Expr::real(0)));
    }
  }
  return Expr::make(Op::logical_and, std::move(parts));
}

/// What the event that fires earns. All constant amounts share one table.
Expr impulse_of(const Reward& reward, std::size_t event_count, Monitor& monitor) {
  const auto look_up = [&](std::vector<double> table) {
    monitor.event_values.push_back(std::move(table));
    return Expr::leaf(Op::event_value, Type::real, monitor.event_values.size() - 1);
  };
  std::vector<Expr> terms;
  std::vector<double> constants(event_count);
  for (const auto& [events, amount] : reward.impulses) {
    if (events.size() == event_count) {
      terms.push_back(Expr::make(Op::before, {amount}));
    } else if (amount.is_constant()) {
      for (const EventId event : events) constants[event] += amount.value();
    } else {
      std::vector<double> earns(event_count);
      for (const EventId event : events) earns[event] = 1;
      terms.push_back(conditional(less(Expr::real(0), look_up(std::move(earns))),
                                  Expr::make(Op::before, {amount}), Expr::real(0)));
    }
  }
  if (std::ranges::any_of(constants, [](double amount) { return amount != 0; })) {
    terms.push_back(look_up(std::move(constants)));
  }
  return to_real(Expr::make(Op::add, std::move(terms)));
}

Expr add_variable(Monitor& monitor, const Reward& reward) {
  return MonitorBuilder(monitor).variable(reward.name.empty() ? "reward" : reward.name);
}

/// The reward earned so far, and what an edge that follows an event adds to it.
struct Earnings {
  Expr total;
  Expr impulse = Expr::real(0);
};

Earnings accumulate(const Reward& reward, std::size_t event_count, Monitor& monitor) {
  const bool is_steady = reward.rate.is_constant();
  Earnings earnings{is_steady && !reward.rate.is(0) ? reward.rate * path_time() : Expr::real(0)};
  if (is_steady && reward.impulses.empty()) return earnings;

  const Expr variable = add_variable(monitor, reward);
  earnings.total = earnings.total + variable;
  earnings.impulse = impulse_of(reward, event_count, monitor);
  for (Edge& edge : monitor.edges) {
    if (edge.trigger != Trigger::event) continue;
    if (!earnings.impulse.is(0)) edge.updates.push_back({variable, variable + earnings.impulse});
    // Time passes only where the monitor follows events in a loop.
    if (is_steady || edge.source != edge.target) continue;
    monitor.locations[edge.source].flows.push_back(
        {static_cast<std::uint32_t>(variable.index()), reward.rate});
  }
  return earnings;
}

/// Accepts at the date `time`, after the events of that instant.
Monitor horizon_monitor(double time, const Span& span) {
  Monitor monitor{.span = span};
  MonitorBuilder builder(monitor);
  const LocationId running = builder.location("running", Role::initial);
  const LocationId done = builder.location("done", Role::final);
  builder.edge(running, running, Trigger::event);
  builder.edge(running, done, Trigger::late, lha::time_reaches(time));
  return monitor;
}

/// PRISM makes a deadlock its own successor in continuous time too.
void accept_deadlocked_start(const Model& model, const Expr& goal, Monitor& monitor) {
  const Expr stays = deadlock_states(model) & goal;
  if (model.initial_choices.empty() && initial_value(model, stays) == 0) return;
  MonitorBuilder builder(monitor);
  const LocationId target = builder.location("deadlock", Role::final, stays);
  for (LocationId source = 0; source < target; ++source) {
    if (monitor.locations[source].initial) builder.edge(source, target, Trigger::autonomous);
  }
}

}  // namespace

std::optional<std::string> Measures::obstacle(const Operator& measure) const {
  if (measure.optimum != Optimum::unstated && model_.has_unmarked_choices()) {
    return "a minimum or a maximum over the choices of an mdp";
  }
  std::vector<Expr> conditions;
  if (const auto* path = std::get_if<Probability>(&measure.what)) {
    conditions = {path->hold, path->goal};
    if (path->reward_bound && may_be_negative(model_, path->reward_bound->reward)) {
      return "a bound on a reward that may be negative";
    }
  } else {
    const auto& expectation = std::get<Expectation>(measure.what);
    conditions = {expectation.goal, expectation.reward.rate};

    if (expectation.kind == Expectation::Kind::total &&
        may_be_negative(model_, expectation.reward)) {
      return "the total (C) of a reward that may be negative";
    }
  }
  if (std::ranges::any_of(conditions, [](const Expr& e) { return e.contains(Op::argument); })) {
    return "a P, R, S or filter nested in a path formula";
  }
  return std::nullopt;
}

std::size_t Measures::column_of(const Operator& measure) {
  const auto* path = std::get_if<Probability>(&measure.what);
  const Sample sample = path != nullptr
                            ? sample_of(*path, measure.span)
                            : sample_of(std::get<Expectation>(measure.what), measure.span);
  const auto found = std::ranges::find_if(query_.samples, [&](const Sample& other) {
    return other.monitor == sample.monitor && other.value == sample.value;
  });
  if (found != query_.samples.end()) return found - query_.samples.begin();
  query_.samples.push_back(sample);
  return query_.samples.size() - 1;
}

Sample Measures::sample_of(const Probability& path, const Span& span) {
  Shape shape{path.next ? Shape::Kind::next : Shape::Kind::until, path.hold, path.goal,
              path.window};
  if (path.reward_bound) {
    shape.kind = Shape::Kind::reward_bounded;
    shape.window = {.high = path.reward_bound->limit, .high_strict = path.reward_bound->strict};
    shape.budget = path.reward_bound->reward;
  }
  return {monitor_of(shape, span), path.negated ? !was_accepted() : was_accepted()};
}

Sample Measures::sample_of(const Expectation& expectation, const Span& span) {
  using Kind = Expectation::Kind;
  const Reward& reward = expectation.reward;
  if (expectation.kind != Kind::reachability && expectation.kind != Kind::total) {
    const double time = expectation.kind == Kind::long_run ? 1 : expectation.time;
    const std::uint32_t monitor =
        monitor_of({.kind = Shape::Kind::horizon, .window = {.high = time}}, span);
    return {monitor, account(monitor, reward, expectation.kind == Kind::instantaneous)};
  }
  // A total is final in an absorbing state, and infinite if that state goes on earning.
  const Expr goal = expectation.kind == Kind::total
                        ? absorbing_states(model_) & earns_nothing(model_, reward)
                        : expectation.goal;
  const std::uint32_t monitor = monitor_of({.goal = goal}, span);
  return {monitor, conditional(was_accepted(), account(monitor, reward, false),
                               Expr::real(std::numeric_limits<double>::infinity()))};
}

std::uint32_t Measures::monitor_of(const Shape& shape, const Span& span) {
  const auto key = [](const Shape& s) {
    return std::tie(s.kind, s.hold, s.goal, s.window.low, s.window.high, s.window.low_strict,
                    s.window.high_strict);
  };
  const auto found = std::ranges::find_if(shapes_, [&](const Shape& other) {
    return key(other) == key(shape) && same_reward(other.budget, shape.budget);
  });
  const auto index = static_cast<std::uint32_t>(found - shapes_.begin());
  if (found == shapes_.end()) {
    shapes_.push_back(shape);
    query_.monitors.push_back(build(shape, span));
  }
  return index;
}

Monitor Measures::build(const Shape& shape, const Span& span) const {
  const bool discrete = model_.discrete_time;
  const lha::TimeBound& window = shape.window;
  if (shape.kind == Shape::Kind::horizon) return horizon_monitor(window.high, span);
  if (shape.kind == Shape::Kind::until) {
    return lha::until_monitor(shape.hold, shape.goal, window, discrete, span);
  }
  if (shape.kind == Shape::Kind::next) {
    Monitor monitor = lha::next_monitor(shape.goal, window, discrete, span);
    if (!discrete && window.low == 0 && std::isinf(window.high)) {
      accept_deadlocked_start(model_, shape.goal, monitor);
    }
    return monitor;
  }

  // Sums such as 0.1 + 0.2 must count as equal to a limit of 0.3.
  const double limit = window.high * (1 + (window.high_strict ? -1 : 1) * rounding_tolerance);
  const Op comparison = window.high_strict ? Op::less : Op::less_equal;
  const auto within = [&](const Expr& earned) {
    return Expr::make(comparison, {earned, Expr::real(limit)});
  };
  Monitor monitor =
      lha::until_monitor(shape.hold, shape.goal & within(Expr::real(0)), {}, discrete, span);
  const Earnings earnings = accumulate(shape.budget, model_.events.size(), monitor);
  for (Edge& edge : monitor.edges) {
    if (edge.trigger != Trigger::event) continue;
    edge.guard = edge.guard & within(earnings.total + earnings.impulse);
  }
  return monitor;
}

Expr Measures::account(std::uint32_t monitor, const Reward& reward, bool at_end) {
  for (const Account& known : accounts_) {
    if (known.monitor == monitor && known.at_end == at_end && same_reward(known.reward, reward)) {
      return known.value;
    }
  }
  Monitor& watcher = query_.monitors[monitor];
  Expr value;
  if (at_end) {
    // Other monitors may let the model move on, so the last edge keeps the value.
    value = add_variable(watcher, reward);
    watcher.edges.back().updates.push_back({value, reward.rate});
  } else {
    value = accumulate(reward, model_.events.size(), watcher).total;
  }
  accounts_.push_back({monitor, reward, at_end, value});
  return value;
}

}  // namespace cosmos::prism
