#include "sim/long_run/time_scales.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>

namespace cosmos::sim {

TimeScales::TimeScales(const Model& model) : model_(model) {
  const Pace pace(model);
  const std::vector<Choice> choices = choices_of(model);
  for (const Choice& choice : choices) {
    const double rate = pace.rate(choice);
    if (choice.timing == Timing::pooled && !choice.weight.is_constant())
      varying_.push_back({rate > 0 ? 1 / rate : Range{}.high, choice});
    if (!std::isnormal(rate) || rate < 0) continue;
    const Event& event = model.events[choice.event];
    note(event, 1 / rate,
         choice.weight.is_constant() &&
             std::ranges::all_of(event.delay.parameters, &Expr::is_constant));
  }
  constexpr std::size_t most_measured = 16;
  std::ranges::stable_sort(varying_, std::greater(), &VaryingRate::typical_delay);
  varying_.resize(std::min(varying_.size(), most_measured));
  const double total = pace.total_rate(choices);
  if (total == 0 || model.discrete_time) return;
  of_a_firing = 1 / total;
  note_long_odds(choices, pace);
}

// Two formulas for each choice: how often it is taken, and the share of time in which it can be.
Query TimeScales::slow_rates(double time) const {
  Query query{.monitors = {{.locations = {{}}, .edges = {{}}}}};
  Monitor& monitor = query.monitors[0];
  for (const auto& [typical_delay, choice] : varying_) {
    if (typical_delay <= time) break;
    const Expr is_open = can_be_taken(model_, choice);
    for (const Expr& flow :
         {conditional(is_open, choice.weight, Expr::real(0)), to_real(is_open)}) {
      const auto id = static_cast<std::uint32_t>(monitor.variables.size());
      monitor.variables.push_back({"total"});
      monitor.locations[0].flows.push_back({id, flow});
      query.samples.push_back({.value = monitor_variable(id)});
      query.formulas.push_back({.question = Estimate{Expr::leaf(Op::mean, Type::real, id)}});
    }
  }
  return query;
}

void TimeScales::note_slow_rates(const std::vector<Result>& results) {
  for (std::size_t i = 0; i < results.size() / 2; ++i) {
    const double delay = results[2 * i + 1].value.value_or(0) / results[2 * i].value.value_or(0);
    if (std::isfinite(delay)) note(model_.events[varying_[i].choice.event], delay, true);
  }
}

void TimeScales::note(const Event& event, double time, bool is_constant) {
  if (!is_constant) {
    slowest_varying = std::max(slowest_varying, time);
  } else if (time > slowest) {
    slowest = time;
    slowest_event = &event;
  }
}

void TimeScales::note_long_odds(const std::vector<Choice>& choices, const Pace& pace) {
  std::vector<double> supply(model_.variables.size());
  std::map<std::pair<std::uint32_t, std::set<VariableId>>, std::vector<const Choice*>> draws;
  for (const Choice& choice : choices) {
    const Event& event = model_.events[choice.event];
    const double rate = std::min(pace.rate(choice), 1 / of_a_firing);
    for (const Arc& arc : event.outputs) supply[arc.variable] += rate;
    if (choice.timing != Timing::immediate) continue;
    std::set<VariableId> inputs;
    for (const Arc& arc : event.inputs) inputs.insert(arc.variable);
    draws[{choice.tier, inputs}].push_back(&choice);
  }
  for (const auto& [standing, rivals] : draws) {
    if (rivals.size() == 1) continue;
    double rate = 1 / of_a_firing;
    for (const VariableId input : standing.second) {
      if (supply[input] > 0) rate = std::min(rate, supply[input]);
    }
    double all_weights = 0;
    for (const Choice* rival : rivals) all_weights += pace.typical(rival->weight);
    const bool is_constant = std::ranges::all_of(
        rivals, [](const Choice* rival) { return rival->weight.is_constant(); });
    for (const Choice* rival : rivals) {
      const Event& event = model_.events[rival->event];
      const double time = all_weights / pace.typical(event.weight) / rate;
      if (std::isfinite(time)) note(event, time, is_constant);
    }
  }
}

}  // namespace cosmos::sim
