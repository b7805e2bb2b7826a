// Both estimates are in nanoseconds per firing, fitted to the medium and random benchmarks under
// AVX-512. Only their ratio counts, and only for models of some hundreds of events.
#include "sim/cost_model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "sim/heap/guards.hpp"

namespace cosmos::sim {
namespace {

double operands_in(const Expr& expr) {
  std::size_t count = 0;
  visit(expr, [&](const Expr& part) { count += part.operands().size(); });
  return static_cast<double>(count);
}

template <class Action>
void for_each_assignment(const Choice& choice, const Action& action) {
  const auto of_options = [&](const std::vector<Option>& options) {
    for (const Option option : options) std::ranges::for_each(option.branch->assignments, action);
  };
  of_options(choice.certain);
  std::ranges::for_each(choice.draws, of_options);
}

/// A step in lanes goes through the whole model. Each part of it gets dearer as the step outgrows
/// the caches for code and data.
double lane_cost(const Model& model, const Query& query, const std::vector<Choice>& choices) {
  constexpr double most_compiled = 3000;
  constexpr double operand = 0.15;
  auto size = static_cast<double>(choices.size() + model.variables.size());
  for (const Tally& tally : query.tallies) size += 2 * static_cast<double>(tally.variables.size());
  for (const Choice& choice : choices) {
    if (size > most_compiled) break;
    size += operand * (operands_in(choice.guard) + operands_in(choice.weight));
    if (choice.timing == Timing::clocked) size += 3.5;
    for_each_assignment(choice, [&](const Assignment& assignment) {
      size += operand * (2 + operands_in(assignment.value));
    });
  }
  if (size > most_compiled) return std::numeric_limits<double>::infinity();
  return size * std::min(6e-5 * size, 0.09);
}

/// A step on the heap looks again at each guard and weight that reads what it changed, unless a key
/// keeps its choice asleep.
double heap_cost(const Model& model, const std::vector<Choice>& choices) {
  std::vector<double> cost_of_change(model.variables.size());
  for (const Choice& choice : choices) {
    if (choice.guard.is(1) && choice.weight.is_constant()) continue;
    if (!split_guard(model, choice).keys.empty()) continue;
    for (const std::size_t id : indices_of(Op::variable, choice.guard)) cost_of_change[id] += 5;
    for (const std::size_t id : indices_of(Op::variable, choice.weight)) cost_of_change[id] += 20;
  }
  double total = 0;
  for (const Choice& choice : choices) {
    if (choice.timing != Timing::pooled) total += choice.timing == Timing::clocked ? 60 : 40;
    for (const Arc& arc : net_change(model.events[choice.event]))
      total += cost_of_change[arc.variable];
    for_each_assignment(choice, [&](const Assignment& assignment) {
      total += cost_of_change[assignment.variable];
    });
  }
  return 45 + total / std::max(static_cast<double>(choices.size()), 1.0);
}

}  // namespace

Scheduler choose_scheduler(Scheduler asked, const Model& model, const Query& query,
                           const std::vector<Choice>& choices) {
  const auto clocked = std::ranges::find(choices, Timing::clocked, &Choice::timing);
  if (asked == Scheduler::direct && clocked != choices.end()) {
    const Event& event = model.events[clocked->event];
    throw Error(event.span,
                fmt::format("the direct scheduler cannot run the law {} of '{}'; use race or heap",
                            name_of(event.delay.law), event.name));
  }
  if (asked != Scheduler::automatic) return asked;
  if (lane_cost(model, query, choices) > heap_cost(model, choices)) return Scheduler::heap;
  return clocked == choices.end() ? Scheduler::direct : Scheduler::race;
}

}  // namespace cosmos::sim
