// Writes a net as a .gspn file, in the order of sections that COSMOS requires.
#include <fmt/format.h>

#include "core/expr_text.hpp"
#include "gspn/text.hpp"
#include "parsers/law_words.hpp"
#include "parsers/parse.hpp"

namespace cosmos::gspn {
namespace {

using parsers::spelling_of;

std::string service_text(const Transition& transition) {
  if (transition.servers == 1) return "SINGLE";
  if (transition.servers == infinite_servers) return "INFINITE";
  return fmt::format("MULTIPLE({})", transition.servers);
}

std::string transition_text(const Transition& transition, const Net& net) {
  // In parentheses, a place cannot be taken for a word such as SINGLE.
  const std::string weight = expression_text(transition.weight, net);
  std::string text = fmt::format("{}, {}, {}, {}", spelling_of(transition.name),
                                 law_text(transition, net), transition.priority,
                                 transition.weight.is_constant() ? weight : "(" + weight + ")");
  if (transition.delay.law == Law::exponential) text += ", " + service_text(transition);
  if (transition.memory == Memory::age) text += ", AGEMEMORY";
  if (!transition.guard.is(1)) text += ", GUARD(" + expression_text(transition.guard, net) + ")";
  return text;
}

std::string arc_items(const Net& net, std::vector<NetArc> Transition::* kind) {
  std::string items;
  for (const Transition& transition : net.transitions) {
    for (const NetArc& arc : transition.*kind) {
      std::string source = spelling_of(net.places[arc.place].name);
      std::string target = spelling_of(transition.name);
      if (kind == &Transition::outputs) source.swap(target);
      items += fmt::format("  ({}, {}{});\n", source, target,
                           arc.weight.is(1) ? "" : ", " + expression_text(arc.weight, net));
    }
  }
  return items;
}

template <class Node>
std::string name_items(const std::vector<Node>& nodes) {
  std::string items;
  for (const Node& node : nodes) {
    items += fmt::format("  {}{}\n", spelling_of(node.name), &node == &nodes.back() ? "" : ",");
  }
  return items;
}

}  // namespace

std::string expression_text(const Expr& expr, const Net& net) {
  return infix_text(expr, [&](const Expr& leaf) {
    return leaf.op() == Op::argument ? "x" : spelling_of(net.places[leaf.index()].name);
  });
}

std::string law_text(const Transition& transition, const Net& net) {
  const Delay& delay = transition.delay;
  const std::string_view name =
      transition.mass_action ? parsers::mass_action_word : name_of(delay.law);
  std::vector<std::string> arguments;
  if (delay.law == Law::user_defined) arguments = {"x", expression_text(delay.cdf, net)};
  for (const Expr& parameter : delay.parameters)
    arguments.push_back(expression_text(parameter, net));
  if (arguments.empty()) return std::string(name);
  return fmt::format("{}({})", name, fmt::join(arguments, ", "));
}

std::string write_gspn(const Net& net) {
  std::string text;
  if (!net.constants.empty()) text += "% For the properties: the net below holds their values.\n";
  for (const Constant& constant : net.constants) {
    text += fmt::format("const {} {} = {};\n", constant.integer ? "int" : "double",
                        spelling_of(constant.name), constant.value);
  }
  text += fmt::format("NbPlaces = {};\nNbTransitions = {};\n", net.places.size(),
                      net.transitions.size());
  const auto section = [&](const char* name, const std::string& items) {
    text += fmt::format("{} = {{\n{}}};\n", name, items);
  };
  section("PlacesList", name_items(net.places));
  section("TransitionsList", name_items(net.transitions));

  std::string marking;
  for (const Place& place : net.places) {
    marking += fmt::format("  ({}, {});\n", spelling_of(place.name), place.tokens);
  }
  section("Marking", marking);
  std::string transitions;
  for (const Transition& transition : net.transitions) {
    transitions += fmt::format("  ({});\n", transition_text(transition, net));
  }
  section("Transitions", transitions);
  section("InArcs", arc_items(net, &Transition::inputs));
  section("OutArcs", arc_items(net, &Transition::outputs));
  if (const std::string items = arc_items(net, &Transition::inhibitors); !items.empty()) {
    section("InhibitorArcs", items);
  }
  return text;
}

}  // namespace cosmos::gspn
