#include "prism/path_formulas.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/suggestion.hpp"

namespace cosmos::prism {
namespace {

using lha::TimeBound;
using syntax::Node;

double read_time(const Node& node, const Model& model, Scope& scope) {
  const double time = scope.constant(node, Type::real, "a time bound").value();
  if (!std::isfinite(time) || time < 0) {
    throw Error(node.span,
                fmt::format("the time bound is {}, but must be finite and not negative", time));
  }
  if (model.discrete_time && time != std::floor(time)) {
    throw Error(node.span,
                fmt::format("the time bound is {}, but must be a whole number of steps", time));
  }
  return time;
}

TimeBound read_window(const Node& bound, const Model& model, Scope& scope) {
  if (!bound.is_present()) return {};
  const double time = read_time(bound[0], model, scope);
  if (bound.kind == Node::Kind::interval) {
    const double end = read_time(bound[1], model, scope);
    if (end < time) throw Error(bound.span, "the interval ends before it begins");
    return {time, end};
  }
  const bool counts_steps = model.discrete_time;
  switch (bound.op) {
    case Op::less_equal: return {.high = time};
    case Op::less:
      if (time == 0) throw Error(bound.span, "no time is below 0");
      return counts_steps ? TimeBound{.high = time - 1}
                          : TimeBound{.high = time, .high_strict = true};
    case Op::greater_equal: return {.low = time};
    case Op::greater:
      return counts_steps ? TimeBound{.low = time + 1} : TimeBound{.low = time, .low_strict = true};
    default: return {time, time};
  }
}

RewardBound read_reward_bound(const Node& node, const Model& model, Scope& scope) {
  const Node& bound = node[1];
  if (bound.op != Op::less && bound.op != Op::less_equal) {
    throw Error(bound.span, "a lower bound on the reward along a path is not supported");
  }
  const double limit = scope.constant(bound[0], Type::real, "a reward bound").value();
  if (!std::isfinite(limit)) throw Error(bound[0].span, "a reward bound must be finite");
  return {read_reward(node[0], node.span, model, scope), limit, bound.op == Op::less};
}

std::optional<Reward> implied_reward(const syntax::Name& name, const Model& model, Scope& scope) {
  std::vector<EventId> events;
  for (EventId id = 0; id < model.events.size(); ++id) {
    if (model.events[id].name == name.text) events.push_back(id);
  }
  for (const Family& family : model.event_families) {
    if (family.name == name.text) events = family.members;
  }
  if (!scope.declares(name.text)) {
    if (events.empty()) return std::nullopt;
    return Reward{.name = name.text, .impulses = {{events, Expr::real(1)}}};
  }
  if (!events.empty()) {
    throw Error(name.span, fmt::format("\"{}\" names both a value and an event", name.text));
  }
  const Expr value = scope.value_of(name);
  if (value.contains(Op::argument)) return std::nullopt;
  return Reward{.name = name.text, .rate = to_real(value)};
}

}  // namespace

Probability read_probability(const Node& body, const Model& model, Scope& scope) {
  if (body.kind == Node::Kind::operation && body.op == Op::logical_not) {
    Probability opposite = read_probability(body[0], model, scope);
    opposite.negated = !opposite.negated;
    return opposite;
  }
  if (body.kind != Node::Kind::temporal) {
    return {.hold = Expr::boolean(false), .goal = scope.typed(body, Type::boolean)};
  }

  Probability path;
  if (body[0].kind == Node::Kind::reward_bound) {
    path.reward_bound = read_reward_bound(body[0], model, scope);
  } else {
    path.window = read_window(body[0], model, scope);
  }
  const Expr left = body.operands.size() == 3 ? scope.typed(body[1], Type::boolean) : Expr();
  const Expr right = scope.typed(body.operands.back(), Type::boolean);
  const char letter = body.text.front();
  path.next = letter == 'X';
  path.negated = letter == 'G' || letter == 'W' || letter == 'R';
  switch (letter) {
    case 'G': path.goal = !right; break;
    case 'W':
      path.hold = left & !right;
      path.goal = (!left) & !right;
      break;
    case 'R':
      path.hold = !left;
      path.goal = !right;
      break;
    default: path.hold = left; path.goal = right;
  }
  return path;
}

Expectation read_expectation(const Node& body, Reward reward, const Model& model, Scope& scope) {
  using Kind = Expectation::Kind;
  switch (body.kind) {
    case Node::Kind::cumulative:
      return {Kind::cumulative, std::move(reward), {}, read_time(body[0], model, scope)};
    case Node::Kind::instantaneous:
      return {Kind::instantaneous, std::move(reward), {}, read_time(body[0], model, scope)};
    case Node::Kind::total: return {Kind::total, std::move(reward)};
    case Node::Kind::long_run: return {Kind::long_run, std::move(reward)};
    default: break;
  }
  if (body.kind != Node::Kind::temporal || body.text != "F" || body[0].is_present()) {
    throw Error(
        body.span,
        "rewards of LTL formulas are not supported; write F with no bound, C<=t, C, I=t or S");
  }
  return {Kind::reachability, std::move(reward), scope.typed(body[1], Type::boolean)};
}

Reward read_reward(const Node& structure, const Span& use, const Model& model, Scope& scope) {
  if (structure.kind == Node::Kind::quoted) {
    const auto found = std::ranges::find(model.rewards, structure.text, &Reward::name);
    if (found != model.rewards.end()) return *found;
    if (model.rewards.empty()) {
      if (auto implied = implied_reward({structure.text, structure.span}, model, scope)) {
        return *std::move(implied);
      }
    }

    throw Error(structure.span,
                fmt::format("unknown reward structure \"{}\"{}", structure.text,
                            suggestion_for(structure.text, model.rewards, &Reward::name)));
  }
  if (model.rewards.empty()) {
    throw Error(use,
                "the model has no reward structure; name a place or a transition, as in "
                "R{\"queue\"}");
  }
  if (!structure.is_present()) return model.rewards.front();
  const double position = scope.constant(structure, Type::integer, "a reward's position").value();
  if (position < 1 || position > static_cast<double>(model.rewards.size())) {
    throw Error(structure.span, fmt::format("there is no reward structure {}; the model has {}",
                                            position, model.rewards.size()));
  }
  return model.rewards[static_cast<std::size_t>(position) - 1];
}

}  // namespace cosmos::prism
