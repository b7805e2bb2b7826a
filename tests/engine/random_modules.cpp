// Random models of synchronised modules, each of which assigns its own three variables.
#include <algorithm>
#include <string>

#include "random_case.hpp"

namespace cosmos::oracle {
namespace {

constexpr VariableId variables_in_module = 3;

void add_module(Model& model, Dice& dice) {
  const auto first = static_cast<VariableId>(model.variables.size());
  const std::string suffix = std::to_string(first / variables_in_module);
  for (const std::string name : {"u", "v"}) {
    const int low = dice.among({0, 0, 1, -2});
    const int high = low + (name == "v" && dice.chance(0.5) ? 8 : dice.integer(2, 5));
    model.variables.push_back({name + suffix, Type::integer, low, high, dice.integer(low, high)});
  }
  model.variables.push_back({"b" + suffix, Type::boolean, 0, 1, dice.integer(0, 1)});

  if (dice.chance(0.2)) {
    model.initial_choices.push_back({{first, first + 2}, {}});
  } else if (dice.chance(0.2)) {
    const Variable& v = model.variables[first + 1];
    model.initial_choices.push_back({{first + 1, first + 2}, {v.low, 1, v.high, 0, v.low + 1, 0}});
  }
}

Expr new_value(const Model& model, VariableId id, Dice& dice) {
  const Variable& variable = model.variables[id];
  if (variable.type == Type::boolean) return dice.among({!model.read(id), dice.condition(model)});
  const Expr low = whole(variable.low);
  const Expr high = whole(variable.high);
  const Expr size = whole(variable.high - variable.low + 1);
  return dice.among({whole(dice.integer(variable.low, variable.high)),
                     Expr::make(Op::min, {model.read(id) + whole(1), high}),
                     Expr::make(Op::max, {model.read(id) - whole(1), low}),
                     low + Expr::make(Op::mod, {dice.count(model), size})});
}

Command random_command(const Shape& shape, const Model& model, VariableId first, Dice& dice) {
  Command command{.guard = dice.chance(0.15) ? Expr() : dice.condition(model)};
  if (dice.chance(0.4)) {
    const Variable& counter = model.variables[first + 1];
    command.guard = equal(model.read(first + 1), whole(dice.integer(counter.low, counter.high))) &
                    command.guard;
  }
  std::vector<Expr> weights;
  for (int left = dice.integer(1, 3); left > 0; --left) {
    Expr weight = number(dice.real(0.1, 0.7));
    if (dice.chance(shape.dependent)) {
      const bool may_vanish = !weights.empty() && dice.chance(0.3);
      weight = weight * (may_vanish ? to_real(dice.condition(model)) : dice.factor(model));
    }
    weights.push_back(weight);
  }
  const Expr total = shape.discrete ? Expr::make(Op::add, weights) : number(1);
  for (const Expr& weight : weights) {
    Branch branch{.weight = weight / total};
    for (VariableId id = first; id < first + variables_in_module; ++id) {
      if (dice.chance(0.5)) branch.assignments.push_back({id, new_value(model, id, dice)});
    }
    command.branches.push_back(std::move(branch));
  }
  return command;
}

Event timed_event(const Shape& shape, const Model& model, Dice& dice) {
  Event event;
  event.delay = shape.discrete ? Delay{Law::step} : Delay{Law::exponential, {number(1)}};
  if (!shape.discrete && dice.chance(0.3)) event.delay.parameters[0] = dice.factor(model);
  const std::size_t modules = model.variables.size() / variables_in_module;
  const double partners = dice.among({0.0, 0.0, 2.0, 2.0, 6.0});
  for (const std::uint32_t module : dice.subset(modules, partners / static_cast<double>(modules))) {
    Participant& participant = event.participants.emplace_back();
    for (int left = dice.integer(1, 3); left > 0; --left) {
      participant.push_back(random_command(shape, model, module * variables_in_module, dice));
    }
  }
  return event;
}

/// Takes an integer from the top of its range to the bottom, so it cannot loop.
Event immediate_event(const Model& model, Dice& dice) {
  const VariableId first =
      dice.below(model.variables.size() / variables_in_module) * variables_in_module;
  const Variable& variable = model.variables[first];
  const Branch reset{.assignments = {{first, whole(variable.low)},
                                     {first + 2, new_value(model, first + 2, dice)}}};
  return {.priority = dice.among({1.0, 1.0, 2.0}),
          .weight = dice.factor(model),
          .participants = {{{equal(model.read(first), whole(variable.high)), {reset}}}}};
}

}  // namespace

Model random_modules(const Shape& shape, int events, Dice& dice) {
  Model model;
  model.discrete_time = shape.discrete;
  for (int left = 2 + dice.integer(events / 8, events / 4); left > 0; --left)
    add_module(model, dice);
  for (int i = 0; i < events; ++i) {
    const bool immediate = i > 0 && dice.chance(shape.immediate);
    model.events.push_back(immediate ? immediate_event(model, dice)
                                     : timed_event(shape, model, dice));
    model.events.back().name = "a" + std::to_string(i);
  }
  return model;
}

}  // namespace cosmos::oracle
