#include "sim/choices.hpp"

#include <algorithm>
#include <map>

#include "core/guard_tests.hpp"
#include "core/linear.hpp"

namespace cosmos::sim {
namespace {

/// Stands in for a weight of 0, which loses to all others but still fires when it is alone.
constexpr double least_weight = 1e-200;

void add_certain(const Model& model, Option option, Choice& choice) {
  choice.guard = choice.guard & option.command->guard;
  choice.weight = choice.weight * option.branch->weight;
  choice.certain.push_back(option);
  check_option(model, model.events[choice.event], option, Expr(), choice.checks);
}

void add_draws(const Model& model, std::vector<std::vector<Option>> draws, Choice& choice) {
  const Event& event = model.events[choice.event];
  std::vector<Expr> guards{choice.guard};
  std::vector<Expr> factors{choice.weight};
  for (const std::vector<Option>& options : draws) {
    std::vector<Expr> enabled;
    std::vector<Expr> weights;
    for (const auto& [command, branch] : options) {
      check_option(model, event, {command, branch}, command->guard, choice.checks);
      const bool is_first = branch == &command->branches.front();
      if (is_first) enabled.push_back(command->guard);
      if (event.delay.law != Law::step) {
        weights.push_back(conditional(command->guard, branch->weight, Expr::real(0)));
      } else if (is_first) {
        weights.push_back(to_real(command->guard));
      }
    }
    guards.push_back(Expr::make(Op::logical_or, std::move(enabled)));
    factors.push_back(Expr::make(Op::add, std::move(weights)));
  }
  choice.guard = Expr::make(Op::logical_and, std::move(guards));
  choice.weight = Expr::make(Op::multiply, std::move(factors));
  choice.draws = std::move(draws);
}

Timing timing_of(const Delay& delay) {
  if (delay.law == Law::exponential || delay.law == Law::step) return Timing::pooled;
  const bool takes_no_time = delay.law == Law::deterministic && delay.parameters[0].is(0);
  return delay.law == Law::immediate || takes_no_time ? Timing::immediate : Timing::clocked;
}

Choice without_participants(const Model& model, EventId id) {
  const Event& event = model.events[id];
  Choice choice{.event = id, .timing = timing_of(event.delay), .weight = event.weight};
  if (event.delay.law == Law::exponential) {
    choice.weight = event.delay.parameters[0];
    choice.checks = parameter_checks(model, event);
  } else if (event.delay.law == Law::step) {
    choice.weight = Expr::real(1);
  } else if (event.weight.is(0)) {
    choice.weight = Expr::real(1);  // It has a tier of its own.
  } else if (!event.weight.is(1)) {
    choice.checks = weight_checks(model, event);
    choice.weight = Expr::make(Op::max, {event.weight, Expr::real(least_weight)});
  }
  return choice;
}

void add_choices(const Model& model, EventId id, std::vector<Choice>& choices) {
  Choice common = without_participants(model, id);
  std::vector<std::vector<Option>> draws;
  double combinations = 1;
  double options = 0;
  for (const Participant& participant : model.events[id].participants) {
    std::vector<Option> own = options_of(participant);
    if (own.empty()) return;
    if (own.size() == 1) {
      add_certain(model, own[0], common);
      continue;
    }
    combinations *= static_cast<double>(own.size());
    options += static_cast<double>(own.size());
    draws.push_back(std::move(own));
  }
  if (draws.empty()) return choices.push_back(std::move(common));
  if (combinations > options) {
    add_draws(model, std::move(draws), common);
    return choices.push_back(std::move(common));
  }
  for (std::size_t combination = 0; combination < static_cast<std::size_t>(combinations);
       ++combination) {
    Choice& choice = choices.emplace_back(common);
    std::size_t digits = combination;
    for (const std::vector<Option>& own : draws) {
      add_certain(model, own[digits % own.size()], choice);
      digits /= own.size();
    }
  }
}

/// A choice that is never taken, and that faults where the model leaves a choice open.
Choice dilemma_watch(const Model& model, const Choice& last) {
  Choice watch{.event = last.event, .timing = last.timing, .weight = Expr::real(0)};
  std::vector<Expr> places;
  for (const auto& [where, span, message] : model.dilemmas) {
    watch.checks.push_back({where, span, message});
    places.push_back(where);
  }
  watch.guard = any_of(std::move(places));
  return watch;
}

void assign_tiers(const Model& model, std::vector<Choice>& choices) {
  const auto standing = [&](const Choice& choice) {
    const Event& event = model.events[choice.event];
    return std::pair(-event.priority, event.weight.is(0));
  };
  std::map<std::pair<double, bool>, std::uint32_t> tiers;
  for (const Choice& choice : choices) {
    if (choice.timing != Timing::pooled) tiers[standing(choice)];
  }
  std::uint32_t next = 0;
  for (auto& entry : tiers) entry.second = next++;
  for (Choice& choice : choices) {
    if (choice.timing != Timing::pooled) choice.tier = tiers[standing(choice)];
  }
}

/// What the simple conjuncts of a guard allow, by variable.
using Allowed = std::multimap<std::size_t, Range>;

Allowed allowed_by(const Expr& guard) {
  Allowed allowed;
  for (const Expr& part : conjuncts(guard)) {
    if (const auto test = as_variable_test(part)) allowed.emplace(test->variable, test->allowed);
  }
  return allowed;
}

/// Sees `x' = x + c`, and a constant that the guard rules out as the old value.
bool surely_changes(const Expr& old_value, const Expr& value, const Allowed& guard) {
  if (value.op() == Op::add && value.operands().size() == 2 && value[0] == old_value) {
    return value[1].is_constant();
  }
  const auto [first, last] = guard.equal_range(old_value.index());
  return value.is_constant() && std::any_of(first, last, [&](const auto& test) {
           return value.value() < test.second.low || value.value() > test.second.high;
         });
}

Expr option_changes_state(const Model& model, Option option, const Allowed& guard) {
  std::vector<Expr> differences;
  for (const auto& [variable, value] : option.branch->assignments) {
    const Expr old_value = model.read(variable);
    if (surely_changes(old_value, value, guard)) return {};
    if (value != old_value) differences.push_back(Expr::make(Op::not_equal, {value, old_value}));
  }
  return Expr::make(Op::logical_or, std::move(differences));
}

}  // namespace

std::vector<Choice> choices_of(const Model& model) {
  std::vector<Choice> choices;
  choices.reserve(model.events.size());
  for (EventId id = 0; id < model.events.size(); ++id) add_choices(model, id, choices);
  std::erase_if(choices, [](const Choice& choice) {
    return choice.guard.is(0) || (choice.weight.is(0) && choice.checks.empty());
  });
  if (!model.dilemmas.empty() && !choices.empty())
    choices.push_back(dilemma_watch(model, choices.back()));
  assign_tiers(model, choices);
  return choices;
}

Expr can_be_taken(const Model& model, const Choice& choice) {
  const Event& event = model.events[choice.event];
  return enabling_condition({.inputs = event.inputs, .inhibitors = event.inhibitors}) &
         choice.guard & less(Expr::real(0), choice.weight);
}

Expr changes_state(const Model& model, const Choice& choice) {
  const Event& event = model.events[choice.event];
  // A loop that takes no time is a fault of the model, not a state to rest in.
  if (choice.timing == Timing::immediate || !net_change(event).empty()) return {};
  std::vector<Expr> ways;
  const Allowed guard = allowed_by(choice.guard);
  for (const Option option : choice.certain)
    ways.push_back(option_changes_state(model, option, guard));
  for (const std::vector<Option>& options : choice.draws) {
    for (const Option option : options) {
      ways.push_back(option.command->guard & less(Expr::real(0), option.branch->weight) &
                     option_changes_state(model, option, allowed_by(option.command->guard)));
    }
  }
  return Expr::make(Op::logical_or, std::move(ways));
}

}  // namespace cosmos::sim
