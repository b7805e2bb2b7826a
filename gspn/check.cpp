// What makes a net meaningful, whichever format it came from.
#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "core/diagnostic.hpp"
#include "gspn/net.hpp"
#include "parsers/numbering.hpp"

namespace cosmos::gspn {
namespace {

using Declared = std::unordered_map<std::string_view, const Span*>;

template <class Node>
void declare_all(const std::vector<Node>& nodes, Declared& declared) {
  declared.reserve(declared.size() + nodes.size());
  for (const Node& node : nodes) {
    const auto [entry, is_new] = declared.try_emplace(node.name, &node.span);
    if (!is_new) parsers::refuse_second_declaration(node.name, node.span, *entry->second);
  }
}

[[noreturn]] void refuse_transition(const Transition& transition, const std::string& fault) {
  throw Error(transition.span, fmt::format("in the transition '{}', {}", transition.name, fault));
}

/// Probes a grid: that catches a density or a survival function given by mistake.
void check_cdf(const Transition& transition) {
  constexpr int probes = 64;
  constexpr double rounding = 1e-9;
  constexpr double negligible_tail = 1e-3;
  const Delay& delay = transition.delay;
  if (delay.cdf.contains(Op::variable)) refuse_transition(transition, "the CDF reads a place");
  if (!delay.parameters[0].is_constant() || !delay.parameters[1].is_constant()) return;
  double reached = 0;
  for (int i = 1; i <= probes; ++i) {
    const double x = std::lerp(delay.parameters[0].value(), delay.parameters[1].value(),
                               static_cast<double>(i) / probes);
    const double value = constant_value(substitute(delay.cdf, [&](const Expr& part) {
      return part.op() == Op::argument ? std::optional(Expr::real(x)) : std::nullopt;
    }));
    const bool rises = value >= reached - rounding && value <= 1 + negligible_tail;
    if (!rises || (i == probes && value < 1 - negligible_tail)) {
      refuse_transition(transition,
                        fmt::format("the CDF must rise to 1 at its high bound and never fall, but "
                                    "it is {:g} at {:g}",
                                    value, x));
    }
    reached = value;
  }
}

/// Reaction networks divide a constant by an amount, which is 0 where the reaction cannot occur.
/// Its rate depends on the marking, so the run reports it if the reaction is ever enabled.
bool is_checked_in_the_run(const Transition& transition) {
  return transition.mass_action && !transition.inputs.empty() &&
         transition.delay.parameters[0].is(std::numeric_limits<double>::infinity());
}

void check_delay(const Transition& transition) {
  const Delay& delay = transition.delay;
  const std::vector<std::string_view> names = parameter_names(delay.law);
  if (delay.parameters.size() != names.size()) {
    refuse_transition(
        transition,
        fmt::format("{} takes {} parameter{} ({}), but has {}", name_of(delay.law), names.size(),
                    names.size() == 1 ? "" : "s", fmt::join(names, ", "), delay.parameters.size()));
  }
  for (const Requirement& requirement : requirements(delay)) {
    if (!requirement.holds.is(0) || is_checked_in_the_run(transition)) continue;
    std::vector<std::string> values;
    values.reserve(names.size());
    for (const Expr& parameter : delay.parameters) {
      values.push_back(parameter.is_constant() ? fmt::to_string(parameter.value()) : "...");
    }
    refuse_transition(transition, fmt::format("{}({}) is not valid: {}", name_of(delay.law),
                                              fmt::join(values, ", "), requirement.text));
  }
  if (delay.law == Law::user_defined) check_cdf(transition);
}

bool is_same_delay(const Delay& a, const Delay& b) {
  return a.law == b.law && a.parameters == b.parameters && a.cdf == b.cdf;
}

void check_attributes(const Transition& transition) {
  if (transition.servers < 1) refuse_transition(transition, "there must be at least one server");
  if (transition.delay.law != Law::exponential &&
      (transition.servers > 1 || transition.mass_action)) {
    refuse_transition(transition, fmt::format("{} has one server; only exponential laws have more",
                                              name_of(transition.delay.law)));
  }
  const auto require_not_negative = [&](const char* what, double value) {
    if (value >= 0 && std::isfinite(value)) return;
    refuse_transition(
        transition, fmt::format("the {} must be finite and not negative, but is {}", what, value));
  };
  require_not_negative("priority", transition.priority);
  if (transition.weight.is_constant()) require_not_negative("weight", transition.weight.value());
}

/// `seen` has an entry for each place, and is null throughout, before and after.
void check_arcs(const Net& net, const Transition& transition, const std::vector<NetArc>& arcs,
                const char* kind, std::vector<const NetArc*>& seen) {
  for (const NetArc& arc : arcs) {
    if (const NetArc* other = std::exchange(seen[arc.place], &arc)) {
      throw Error(
          arc.span,
          fmt::format("there are two {} arcs between the place '{}' and the transition '{}'", kind,
                      net.places[arc.place].name, transition.name),
          {{other->span, "the other one is here"}});
    }
    if (!arc.weight.is_constant()) continue;
    const double weight = arc.weight.value();
    constexpr std::int32_t most = std::numeric_limits<std::int32_t>::max();
    if (weight >= 0 && weight <= most && weight == std::floor(weight)) continue;
    throw Error(arc.span,
                fmt::format("the weight of an arc must be a whole number from 0 to {}, but is {}",
                            most, weight));
  }
  for (const NetArc& arc : arcs) seen[arc.place] = nullptr;
}

}  // namespace

void require_nodes(const Net& net, const SourcePtr& file) {
  if (net.places.empty() && net.transitions.empty()) {
    throw Error(Span{file}, "this net has no place and no transition");
  }
}

void check(const Net& net) {
  Declared values;
  declare_all(net.constants, values);
  declare_all(net.places, values);
  Declared actions;
  declare_all(net.transitions, actions);

  for (const Place& place : net.places) {
    if (place.tokens >= 0) continue;
    throw Error(place.span, fmt::format("the place '{}' cannot start with {} tokens", place.name,
                                        place.tokens));
  }
  std::vector<const NetArc*> seen(net.places.size());
  const Delay* last_checked = nullptr;
  for (const Transition& transition : net.transitions) {
    if (last_checked == nullptr || !is_same_delay(*last_checked, transition.delay)) {
      check_delay(transition);
      last_checked = transition.mass_action ? nullptr : &transition.delay;
    }
    check_attributes(transition);
    check_arcs(net, transition, transition.inputs, "input", seen);
    check_arcs(net, transition, transition.outputs, "output", seen);
    check_arcs(net, transition, transition.inhibitors, "inhibitor", seen);
  }
}

}  // namespace cosmos::gspn
