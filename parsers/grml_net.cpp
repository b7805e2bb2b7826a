// Nets in GrML, as COSMOS reads them and as GreatSPN exports them.
#include "parsers/grml_net.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "parsers/grml_tree.hpp"
#include "parsers/law_words.hpp"
#include "parsers/net_graph.hpp"
#include "parsers/parse.hpp"
#include "parsers/parse_xml.hpp"

namespace cosmos::parsers {
namespace {

DomainSyntax grml_class(const XmlElement& declaration) {
  const GrmlFields fields(declaration, {"name", "circular", "classType"});
  DomainSyntax result{.name = fields.text("name").name()};
  if (const auto circular = fields.find("circular")) result.circular = grml_text(*circular).truth();
  const XmlElement type = fields.get("classType");
  const GrmlFields kinds(type, {"classEnum", "classIntInterval"});
  ColourRunSyntax& run = result.runs.emplace_back();
  for (const XmlElement& colour : kinds.items("classEnum", "enumValue")) {
    run.colours.push_back(grml_text(colour).name());
  }
  const auto interval = kinds.find("classIntInterval");
  if (interval.has_value() != run.colours.empty()) {
    throw Error(type.span(), "a class needs either a list of colours or an interval");
  }
  if (interval) {
    const GrmlFields bounds(*interval, {"lowerBound", "higherBound"});
    run.prefix = result.name.text + "_IC_";
    run.low = grml_value(bounds.get("lowerBound"));
    run.high = grml_value(bounds.get("higherBound"));
  }
  return result;
}

DomainSyntax grml_product(const XmlElement& declaration) {
  const GrmlFields fields(declaration, {"name", "domainType"});
  DomainSyntax result{.name = fields.text("name").name()};
  const GrmlFields type(fields.get("domainType"), {"cartesianProduct"});
  for (const XmlElement& factor : type.items("cartesianProduct", "type")) {
    result.factors.push_back(grml_text(factor).name());
  }
  if (result.factors.empty()) throw Error(declaration.span(), "this domain names no class");
  return result;
}

/// Moves the spans of an expression, parsed from a copy of `text`, into the file.
void relocate(Expression& expression, const XmlText& text) {
  // Finding a part takes time in the length of the text.
  constexpr std::size_t longest = 4096;
  expression.span = text.value.size() > longest
                        ? text.span
                        : text.part(expression.span.begin, expression.span.end);
  if (expression.kind == Expression::Kind::call && expression.text == "fabs") {
    expression.text = "abs";
  }
  for (Expression& operand : expression.operands) relocate(operand, text);
}

/// COSMOS pastes this text into a C++ function. We take the expressions that both languages share.
Expression grml_cdf(const XmlText& text, const Limits& limits) {
  const auto refusal = [&] {
    return Error(text.span,
                 "the attribute 'cdf' must be an arithmetic expression; embedded C++ is not "
                 "supported");
  };
  // In our language, '%' would begin a comment.
  if (text.value.find('%') != std::string_view::npos) throw refusal();
  std::string copy(text.value);
  constexpr std::string_view qualifier = "std::";
  for (std::size_t at = 0; (at = copy.find(qualifier, at)) != std::string::npos;) {
    copy.replace(at, qualifier.size(), qualifier.size(), ' ');
  }
  try {
    Expression cdf = parse_expression(make_source("cdf", std::move(copy)), limits);
    relocate(cdf, text);
    return cdf;
  } catch (const Error&) {
    throw refusal();
  }
}

UserLawSyntax grml_user_law(const XmlElement& declaration, const Limits& limits) {
  const GrmlFields fields(declaration, {"name", "var", "cdf", "pdf", "lowerBound", "upperBound"});
  return {.name = fields.text("name").name(),
          .variable = fields.text("var").name(),
          .cdf = grml_cdf(fields.text("cdf"), limits),
          .low = grml_value(fields.get("lowerBound")),
          .high = grml_value(fields.get("upperBound"))};
}

/// It is written as text, as a `name`, or as the name of an empty attribute.
Name grml_law_name(const XmlElement& holder) {
  const std::vector<XmlElement> inner = holder.children();
  if (inner.size() == 1) return grml_law_name(inner[0]);
  const XmlText text = holder.text();
  return (text.value.empty() ? holder.required("name") : text).name();
}

Law grml_law(const XmlText& type) {
  if (type.value == "IMDT") return Law::immediate;
  if (type.value == "TRIANGULAR") return Law::triangle;
  if (const auto law = law_named(type.value)) return *law;
  throw Error(type.span, fmt::format("the law '{}' is not supported{}", type.value,
                                     did_you_mean(type.value, law_words())));
}

void read_distribution(const XmlElement& distribution, ColouredTransitionSyntax& transition) {
  const GrmlFields fields(distribution, {"type", "param"});
  const XmlText type = fields.text("type");
  transition.law = grml_law(type);
  transition.mass_action = type.value == mass_action_word;
  transition.parameters.clear();
  // Editors give an immediate transition a parameter that means nothing.
  if (transition.law == Law::immediate) return;

  std::vector<XmlElement> given;
  for (const XmlElement& parameter : fields.all("param")) {
    given.push_back(GrmlFields(parameter, {"number", "expr"}).get("expr"));
  }
  const bool is_symmetric = type.value == "TRIANGULAR" && given.size() == 2;
  const std::size_t wanted =
      transition.law == Law::user_defined ? 1 : parameter_names(transition.law).size();
  if (given.size() != wanted && !is_symmetric) {
    throw Error(type.span, fmt::format("{} takes {} parameter{}, not {}", type.value, wanted,
                                       wanted == 1 ? "" : "s", given.size()));
  }
  if (transition.law == Law::user_defined) {
    transition.user_law = grml_law_name(given[0]);
    return;
  }
  for (const XmlElement& value : given) transition.parameters.push_back(grml_value(value));
  if (is_symmetric) add_middle_mode(transition.parameters);
}

ColouredPlaceSyntax grml_place(const XmlElement& node) {
  const GrmlFields fields(node, {"name", "marking", "domain", "bound"});
  ColouredPlaceSyntax place{.name = fields.text("name").name()};
  if (const auto domain = fields.find("domain"); domain && !is_blank(*domain)) {
    place.domain = GrmlFields(*domain, {"type"}).text("type").name();
  }
  if (const auto marking = fields.find("marking"); marking && !is_blank(*marking)) {
    place.marking = grml_value(*marking);
  }
  return place;
}

/// GreatSPN does not sign its files. It alone numbers the model 1 and the drawn nodes from 2 on,
/// and ends the declaration with both lists of constants.
bool has_greatspn_layout(const XmlElement& root, const GrmlModel& model) {
  if (root.value("id") != "1" || model.attributes.size() != 1) return false;
  const std::vector<XmlElement> declared = model.attributes[0].children();
  if (declared.empty() || grml_name(declared.back()) != "constants") return false;
  if (declared.back().children().size() != 2) return false;
  std::size_t id = 2;
  return std::ranges::all_of(model.nodes, [&](const XmlElement& node) {
    return node.value("id") == std::to_string(id++) && !node.value("x").empty();
  });
}

/// GreatSPN writes ERLANG(rate, stages), and never numbers the parameters. For a general law it
/// writes no weight, priority or service.
ErlangOrder erlang_order(const XmlElement& node, bool greatspn_layout) {
  bool is_bare = true;
  for (const XmlElement& field : node.children()) {
    if (is_among(grml_name(field), {"weight", "priority", "service"})) is_bare = false;
    if (grml_name(field) != "distribution") continue;
    for (const XmlElement& parameter : field.children()) {
      if (parameter.children().size() > 1) return ErlangOrder::stages_first;
    }
  }
  return greatspn_layout && is_bare ? ErlangOrder::likely_rate_first
                                    : ErlangOrder::likely_stages_first;
}

/// GreatSPN exports a template as a constant of value 0.
void warn_of_templates(const std::vector<ConstantSyntax>& constants, Loading& loading) {
  for (const auto& [name, integer, value] : constants) {
    const bool is_zero = value.kind == Expression::Kind::number && value.value == 0;
    if (!is_zero || loading.overrides.declare(name.text)) continue;
    loading.warnings.add(
        name.span,
        fmt::format(
            "'{0}' is 0, which is how GreatSPN exports a template; --const {0}=VALUE sets it",
            name.text));
  }
}

void warn_of_denied_memory(const XmlElement& node, Warnings& warnings) {
  for (const XmlElement& field : node.children()) {
    if (grml_name(field) != "ageMemory" ||
        !is_among(field.text().value, {"false", "False", "FALSE", "0"}))
      continue;
    warnings.add(
        field.span(),
        "as in COSMOS, this gives age memory whatever its text; delete it for enabling memory");
  }
}

void read_grml_arc(const XmlElement& arc, const NodeIndex& nodes, SymmetricNetSyntax& net) {
  const XmlText type = arc.required("arcType");
  if (!is_among(type.value, {"arc", "inhibitorarc"})) {
    throw Error(type.span, fmt::format("arcs of type '{}' are not supported", type.value));
  }
  const Span span = arc.span();
  const NodeIndex::Ends ends =
      nodes.ends(arc.required("source"), arc.required("target"), type.value != "arc", span);
  const auto valuation = GrmlFields(arc, {"valuation"}).find("valuation");
  net.transitions[ends.transition].arcs.push_back(
      {ends.kind, ends.place, valuation ? grml_value(*valuation) : Expression::number(1, span),
       span});
}

}  // namespace

void read_grml_declaration(const XmlElement& declaration, SymmetricNetSyntax& net,
                           const Limits& limits) {
  const GrmlFields fields(declaration, {"constants", "classDeclaration", "domainDeclaration",
                                        "variableDeclaration", "UserDefineDistribution"});
  for (ConstantSyntax& constant : grml_constants(fields)) {
    net.constants.push_back(std::move(constant));
  }
  for (const XmlElement& item : fields.all("classDeclaration")) {
    net.domains.push_back(grml_class(item));
  }
  for (const XmlElement& item : fields.all("domainDeclaration")) {
    net.domains.push_back(grml_product(item));
  }
  for (const XmlElement& item : fields.all("variableDeclaration")) {
    const GrmlFields variable(item, {"name", "type"});
    net.variables.push_back({variable.text("name").name(), variable.text("type").name()});
  }
  for (const XmlElement& item : fields.all("UserDefineDistribution")) {
    net.laws.push_back(grml_user_law(item, limits));
  }
}

ColouredTransitionSyntax read_grml_transition(const XmlElement& node) {
  const GrmlFields fields(
      node, {"name", "distribution", "priority", "weight", "service", "guard", "ageMemory"});
  ColouredTransitionSyntax transition{.name = fields.text("name").name()};
  if (const auto law = fields.find("distribution")) read_distribution(*law, transition);
  const auto read = [&](std::string_view name, Expression& value) {
    if (const auto field = fields.find(name); field && !is_blank(*field))
      value = grml_value(*field);
  };
  read("priority", transition.priority);
  read("weight", transition.weight);
  read("guard", transition.guard);
  if (transition.law != Law::immediate) read("service", transition.servers);
  if (fields.find("ageMemory")) transition.memory = Memory::age;
  return transition;
}

SymmetricNetSyntax parse_grml_net(const SourcePtr& source, Loading& loading) {
  const XmlDocument document(source, loading.limits);
  const XmlElement root = document.root("model", "GrML");
  const GrmlModel model(root);
  if (!model.nodes.empty() && model.nodes[0].value("nodeType") == "state") {
    throw Error(model.nodes[0].span(), "this file holds an automaton, where a net is expected");
  }
  const bool greatspn_layout = has_greatspn_layout(root, model);
  SymmetricNetSyntax net{.inhibits_by_whole_multiset = !greatspn_layout};
  for (const XmlElement& declaration :
       GrmlFields(root, model.attributes, {"declaration"}).all("declaration")) {
    read_grml_declaration(declaration, net, loading.limits);
  }

  if (greatspn_layout) warn_of_templates(net.constants, loading);
  NodeIndex nodes;
  for (const XmlElement& node : model.nodes) {
    const XmlText type = node.required("nodeType");
    if (type.value == "place") {
      nodes.add(node.required("id"), {true, net.places.size()});
      net.places.push_back(grml_place(node));
    } else if (type.value == "transition") {
      nodes.add(node.required("id"), {false, net.transitions.size()});
      ColouredTransitionSyntax& added = net.transitions.emplace_back(read_grml_transition(node));
      if (added.memory == Memory::age) warn_of_denied_memory(node, loading.warnings);
      if (added.law == Law::erlang) added.erlang_order = erlang_order(node, greatspn_layout);
      // GreatSPN leaves unsaid that timed transitions yield to immediate ones.
      if (greatspn_layout && added.law != Law::immediate && !added.priority.span.source) {
        added.priority = Expression::number(0);
      }
    } else {
      throw Error(type.span, fmt::format("a net has no nodes of type '{}'", type.value));
    }
  }
  for (const XmlElement& arc : model.arcs) read_grml_arc(arc, nodes, net);
  return net;
}

}  // namespace cosmos::parsers
