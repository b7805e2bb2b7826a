// Nets as GrML and as PNML. What the PNML standard cannot say goes into a section of our own, in
// GrML's terms. pugixml escapes the names.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <pugixml.hpp>
#include <sstream>
#include <stdexcept>
#include <unordered_map>

#include "core/expr_text.hpp"
#include "gspn/text.hpp"
#include "gspn/xml_formats.hpp"
#include "parsers/grml_operators.hpp"
#include "parsers/law_words.hpp"

namespace cosmos::gspn {
namespace {

using pugi::xml_node;

xml_node add_attribute(xml_node parent, std::string_view name) {
  xml_node added = parent.append_child("attribute");
  added.append_attribute("name").set_value(name.data(), name.size());
  return added;
}

void add_text(xml_node parent, std::string_view name, const std::string& text) {
  add_attribute(parent, name).text() = text.c_str();
}

std::string checked_name(const std::string& name, const Span& span) {
  const auto is_control = [](char c) { return c >= 0 && c < ' ' && c != '\t' && c != '\n'; };
  constexpr std::string_view blanks = " \t\n";
  if (name.empty() || blanks.find(name.front()) != std::string_view::npos ||
      blanks.find(name.back()) != std::string_view::npos || std::ranges::any_of(name, is_control)) {
    throw Error(span, "XML cannot hold a name with a control character, or with a blank at an end");
  }
  return name;
}

struct ArcList {
  std::vector<NetArc> Transition::* arcs;
  bool from_place;
  bool inhibits;
};
constexpr std::array<ArcList, 3> arc_lists{{{&Transition::inputs, true, false},
                                            {&Transition::outputs, false, false},
                                            {&Transition::inhibitors, true, true}}};

/// Writes the parts of a net as GrML attributes.
class GrmlWriter {
 public:
  explicit GrmlWriter(const Net& net) : net_(net) {}

  /// Call this first: it names the user-defined laws.
  void add_declaration(xml_node parent) {
    const xml_node declaration = add_attribute(parent, "declaration");
    const xml_node constants = add_attribute(declaration, "constants");
    const xml_node integers = add_attribute(constants, "intConsts");
    const xml_node reals = add_attribute(constants, "realConsts");
    for (const Constant& constant : net_.constants) {
      const xml_node item = constant.integer ? add_attribute(integers, "intConst")
                                             : add_attribute(reals, "realConst");
      add_text(item, "name", checked_name(constant.name, constant.span));
      add_term(add_attribute(item, "expr"), Expr::real(constant.value));
    }
    for (const Transition& transition : net_.transitions) {
      const Delay& delay = transition.delay;
      if (delay.law != Law::user_defined) continue;
      const auto [law, is_new] =
          laws_.try_emplace(law_text(transition, net_), fmt::format("law{}", laws_.size() + 1));
      if (!is_new) continue;
      const xml_node item = add_attribute(declaration, "UserDefineDistribution");
      add_text(item, "name", law->second);
      add_text(item, "var", "x");
      add_text(item, "cdf", expression_text(delay.cdf, net_));
      add_value(item, "lowerBound", delay.parameters[0]);
      add_value(item, "upperBound", delay.parameters[1]);
    }
  }

  void add_transition(xml_node node, const Transition& transition) const {
    add_text(node, "name", checked_name(transition.name, transition.span));
    add_distribution(add_attribute(node, "distribution"), transition);
    add_value(node, "priority", Expr::real(transition.priority));
    add_value(node, "weight", transition.weight);
    if (transition.servers == infinite_servers) {
      add_text(add_attribute(node, "service"), "expr", "inf");
    } else {
      add_value(node, "service", Expr::real(transition.servers));
    }
    if (transition.memory == Memory::age) add_text(node, "ageMemory", "true");
    if (!transition.guard.is(1)) add_value(node, "guard", transition.guard);
  }

  void add_value(xml_node parent, std::string_view name, const Expr& value) const {
    require_writable(value);
    add_wrapped(add_attribute(parent, name), value);
  }

 private:
  void add_distribution(xml_node distribution, const Transition& transition) const {
    const Delay& delay = transition.delay;
    add_text(distribution, "type",
             std::string(transition.mass_action ? parsers::mass_action_word : name_of(delay.law)));
    if (delay.law == Law::user_defined) {
      add_attribute(add_attribute(add_attribute(distribution, "param"), "expr"),
                    laws_.at(law_text(transition, net_)));
      return;
    }
    for (std::size_t i = 0; i < delay.parameters.size(); ++i) {
      const xml_node parameter = add_attribute(distribution, "param");
      add_text(parameter, "number", std::to_string(i));
      require_writable(delay.parameters[i]);
      add_wrapped(parameter, delay.parameters[i]);
    }
  }

  void add_wrapped(xml_node parent, const Expr& value) const {
    add_term(add_attribute(parent, value.type() == Type::boolean ? "boolExpr" : "expr"), value);
  }

  void add_term(xml_node parent, const Expr& term) const {
    if (term.is_constant() && term.type() == Type::boolean) {
      return add_text(parent, "boolValue", term.is(1) ? "true" : "false");
    }
    if (term.is_constant() && std::isnan(term.value())) {
      const xml_node quotient = add_attribute(add_attribute(parent, "function"), "/");
      add_wrapped(quotient, Expr::real(0));
      return add_wrapped(quotient, Expr::real(0));
    }
    if (term.is_constant()) return add_text(parent, "numValue", fmt::to_string(term.value()));
    if (term.op() == Op::variable) return add_text(parent, "name", net_.places[term.index()].name);
    if (term.op() == Op::to_real || term.op() == Op::to_integer) return add_term(parent, term[0]);
    const std::string_view spelling = parsers::grml_spelling_of(term.op());
    if (spelling.empty()) throw std::logic_error("not an operator of nets");
    const xml_node operation = add_attribute(
        term.type() == Type::boolean ? parent : add_attribute(parent, "function"), spelling);
    // COSMOS has no minus of one operand.
    if (term.op() == Op::negate) add_wrapped(operation, Expr::real(0));
    for (const Expr& operand : term.operands()) add_wrapped(operation, operand);
  }

  const Net& net_;
  std::unordered_map<std::string, std::string> laws_;
};

/// A node's identifier is its position, with the transitions after the places.
template <class AddArc>
void for_each_arc(const Net& net, const AddArc& add_arc) {
  std::size_t id = net.places.size() + net.transitions.size();
  for (std::size_t t = 0; t < net.transitions.size(); ++t) {
    for (const ArcList& list : arc_lists) {
      for (const NetArc& arc : net.transitions[t].*list.arcs) {
        const std::size_t transition = net.places.size() + t;
        add_arc(id++, list.from_place ? arc.place : transition,
                list.from_place ? transition : arc.place, list.inhibits, arc.weight);
      }
    }
  }
}

xml_node add_root(pugi::xml_document& document, const char* tag, const char* name_space) {
  xml_node prolog = document.append_child(pugi::node_declaration);
  prolog.append_attribute("version") = "1.0";
  prolog.append_attribute("encoding") = "UTF-8";
  xml_node root = document.append_child(tag);
  root.append_attribute("xmlns") = name_space;
  return root;
}

std::string saved_text(const pugi::xml_document& document) {
  std::ostringstream text;
  document.save(text, " ");
  return std::move(text).str();
}

}  // namespace

std::string write_grml(const Net& net) {
  pugi::xml_document document;
  xml_node model = add_root(document, "model", "http://cosyverif.org/ns/model");
  model.append_attribute("formalismUrl") = "http://formalisms.cosyverif.org/sptgd-net.fml";
  GrmlWriter writer(net);
  writer.add_declaration(model);
  std::size_t nodes = 0;
  const auto add_node = [&](const char* type) {
    xml_node node = model.append_child("node");
    node.append_attribute("id") = nodes++;
    node.append_attribute("nodeType") = type;
    return node;
  };
  for (const Place& place : net.places) {
    const xml_node node = add_node("place");
    add_text(node, "name", checked_name(place.name, place.span));
    writer.add_value(node, "marking", Expr::real(place.tokens));
  }
  for (const Transition& transition : net.transitions) {
    writer.add_transition(add_node("transition"), transition);
  }
  for_each_arc(net, [&](std::size_t id, std::size_t source, std::size_t target, bool inhibits,
                        const Expr& weight) {
    xml_node arc = model.append_child("arc");
    arc.append_attribute("id") = id;
    arc.append_attribute("arcType") = inhibits ? "inhibitorarc" : "arc";
    arc.append_attribute("source") = source;
    arc.append_attribute("target") = target;
    writer.add_value(arc, "valuation", weight);
  });
  return saved_text(document);
}

std::string write_pnml(const Net& net) {
  const auto set_id = [](xml_node element, const char* attribute, std::size_t id) {
    element.append_attribute(attribute) = fmt::format("n{}", id).c_str();
  };
  const auto add_label = [](xml_node owner, const char* label, const std::string& text) {
    owner.append_child(label).append_child("text").text() = text.c_str();
  };
  const auto add_own_section = [](xml_node owner) {
    xml_node section = owner.append_child("toolspecific");
    section.append_attribute("tool") = "cosmos";
    section.append_attribute("version") = "1";
    return section;
  };

  pugi::xml_document document;
  xml_node whole = add_root(document, "pnml", "http://www.pnml.org/version-2009/grammar/pnml")
                       .append_child("net");
  whole.append_attribute("id") = "net";
  whole.append_attribute("type") = "http://www.pnml.org/version-2009/grammar/ptnet";
  GrmlWriter writer(net);
  writer.add_declaration(add_own_section(whole));
  xml_node page = whole.append_child("page");
  page.append_attribute("id") = "page";
  std::size_t nodes = 0;
  const auto add_node = [&](const char* tag, const std::string& name) {
    const xml_node node = page.append_child(tag);
    set_id(node, "id", nodes++);
    add_label(node, "name", name);
    return node;
  };
  for (const Place& place : net.places) {
    const xml_node node = add_node("place", checked_name(place.name, place.span));
    if (place.tokens > 0) add_label(node, "initialMarking", std::to_string(place.tokens));
  }
  for (const Transition& transition : net.transitions) {
    writer.add_transition(add_own_section(add_node("transition", transition.name)), transition);
  }
  for_each_arc(net, [&](std::size_t id, std::size_t source, std::size_t target, bool inhibits,
                        const Expr& weight) {
    xml_node arc = page.append_child("arc");
    set_id(arc, "id", id);
    set_id(arc, "source", source);
    set_id(arc, "target", target);
    if (inhibits) arc.append_child("type").append_attribute("value") = "inhibitor";
    if (!weight.is_constant() || weight.is(0)) {
      writer.add_value(add_own_section(arc), "valuation", weight);
    } else if (!weight.is(1)) {
      add_label(arc, "inscription", fmt::to_string(weight.value()));
    }
  });
  return saved_text(document);
}

}  // namespace cosmos::gspn
