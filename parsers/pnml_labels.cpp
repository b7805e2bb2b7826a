// The standard has neither time nor inhibitors, so each editor adds its own labels. We read those
// that have one meaning as a stochastic net, and refuse the rest by name.
#include "parsers/pnml_labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "parsers/greatspn.hpp"
#include "parsers/grml_net.hpp"
#include "parsers/grml_tree.hpp"
#include "parsers/net_graph.hpp"

namespace cosmos::parsers {
namespace {

std::vector<XmlText> split(const XmlText& text, char separator) {
  std::vector<XmlText> parts;
  for (XmlText rest = text;;) {
    const std::size_t length = std::min(rest.value.find(separator), rest.value.size());
    parts.push_back({rest.value.substr(0, length), rest.part(0, length)});
    if (length == rest.value.size()) return parts;
    rest = {rest.value.substr(length + 1), rest.part(length + 1, length + 1)};
  }
}

std::optional<XmlElement> tool_section(const XmlElement& owner, std::string_view tool) {
  for (const XmlElement& child : owner.children()) {
    if (child.tag() == "toolspecific" && child.value("tool") == tool) return child;
  }
  return std::nullopt;
}

/// WoPeD gives every transition a time and every arc a probability, which are mostly unset.
/// ProM names its policy even where it is ours.
bool is_unset(const XmlElement& setting) {
  const std::string_view value = setting.text().value;
  if (setting.value("key") == "executionPolicy")
    return is_among(value, {"race (enabling memory)", "RACE_ENABLING_MEMORY"});
  return (setting.tag() == "time" && value == "0") ||
         (setting.tag() == "probability" && is_among(value, {"0.0", "1.0", "1"}));
}

Expression pnml_formula(const XmlText& text, const Limits& limits) {
  if (text.value.find_first_not_of("0123456789,") == std::string_view::npos) {
    return Expression::number(text.number(), text.span);
  }
  return GreatspnTranslator().translate(parse_greatspn_scalar(text, limits), false);
}

ColouredTransitionSyntax timed_by(Law law, std::vector<Expression> parameters) {
  return {.law = law,
          .parameters = std::move(parameters),
          .priority = Expression::number(law == Law::immediate ? 1 : 0)};
}

/// PIPE: the rate of an immediate transition is its weight.
std::optional<ColouredTransitionSyntax> rate_timing(const XmlElement& node, const Limits& limits) {
  const auto timed = pnml_label(node, "timed");
  const auto rate = pnml_label(node, "rate");
  if (!timed && !rate) return std::nullopt;
  Expression value = rate ? pnml_formula(*rate, limits) : Expression::number(1);
  if (timed && !timed->truth()) {
    ColouredTransitionSyntax immediate = timed_by(Law::immediate, {});
    immediate.weight = std::move(value);
    if (const auto text = pnml_label(node, "priority")) {
      immediate.priority = pnml_formula(*text, limits);
    }
    return immediate;
  }
  ColouredTransitionSyntax exponential = timed_by(Law::exponential, moved(std::move(value)));
  if (const auto infinite = pnml_label(node, "infiniteServer"); infinite && infinite->truth()) {
    exponential.servers = Expression::number(std::numeric_limits<double>::infinity());
  }
  return exponential;
}

/// Tina: an interval leaves the date open, unless it is one point.
std::optional<ColouredTransitionSyntax> interval_timing(const XmlElement& delay) {
  const auto interval = delay.child("interval");
  const std::vector<XmlElement> ends = interval ? interval->children() : std::vector<XmlElement>();
  if (ends.size() != 2) throw Error(delay.span(), "<delay> is supported as an <interval> alone");
  const XmlText low = ends[0].text();
  const XmlText high = ends[1].text();
  if (high.value == "infty" && low.number() == 0) return std::nullopt;
  if (high.value != "infty" && low.number() == high.number()) {
    return timed_by(Law::deterministic, {Expression::number(low.number(), low.span)});
  }
  throw Error(interval->span(),
              "a firing interval gives no probabilities, so it is supported only as one point");
}

/// ProM and PM4Py, which disagree on the parameters of most laws.
ColouredTransitionSyntax mined_timing(const XmlElement& section) {
  const auto property = [&](const char* key) -> std::optional<XmlText> {
    for (const XmlElement& child : section.children()) {
      if (child.value("key") == key) return child.text();
    }
    return section.attribute(key);
  };
  const auto number = [](const XmlText& text) {
    return Expression::number(text.number(), text.span);
  };
  const XmlText type = property("distributionType").value_or(XmlText{"", section.span()});
  if (!is_among(type.value, {"IMMEDIATE", "DETERMINISTIC", "NORMAL"})) {
    throw Error(type.span, fmt::format("the distributionType '{}' is not supported, as tools "
                                       "disagree on its parameters",
                                       type.value));
  }
  ColouredTransitionSyntax transition = timed_by(Law::immediate, {});
  if (type.value != "IMMEDIATE") {
    transition = timed_by(type.value == "NORMAL" ? Law::normal : Law::deterministic, {});
    for (const XmlText& text : split(property("distributionParameters").value_or(type), ';')) {
      transition.parameters.push_back(number(text));
    }
  }
  if (const auto priority = property("priority")) transition.priority = number(*priority);
  if (const auto weight = property("weight")) transition.weight = number(*weight);
  return transition;
}

PnmlArc::Kind arc_kind(const XmlText& type) {
  using Kind = PnmlArc::Kind;
  if (is_among(type.value, {"normal", "timed"})) return Kind::normal;
  if (is_among(type.value, {"inhibitor", "inhibition", "tapnInhibitor"})) return Kind::inhibitor;
  if (is_among(type.value, {"test", "read"})) return Kind::test;
  if (type.value == "reset") return Kind::reset;
  throw Error(type.span, fmt::format("arcs of type '{}' are not supported", type.value));
}

}  // namespace

std::optional<XmlText> pnml_label(const XmlElement& owner, const char* name) {
  std::optional<XmlText> text = owner.attribute(name);
  if (const auto label = owner.child(name)) {
    std::optional<XmlElement> holder = label->child("text");
    if (!holder) holder = label->child("value");
    for (const XmlElement& part : label->children()) {
      if (holder || is_among(part.tag(), {"graphics", "toolspecific"})) continue;
      throw Error(part.span(), fmt::format("<{}> is not supported in <{}>", part.tag(), name));
    }
    text = holder ? holder->text() : label->attribute("value").value_or(label->text());
  }
  return text && !text->value.empty() ? text : std::nullopt;
}

std::optional<XmlElement> own_section(const XmlElement& owner) {
  return tool_section(owner, "cosmos");
}

void refuse_behaviour_within(const XmlElement& element, std::string_view tool) {
  if (is_unset(element)) return;
  std::vector<std::string_view> words = element.attribute_names();
  words.insert(words.end(), {element.tag(), element.value("key"), element.value("name")});
  for (const std::string_view word : words) {
    if (!suggests_behaviour(word) && !is_among(word, {"subprocess", "rateDefinition"})) continue;
    throw Error(element.span(), fmt::format("'{}' of the tool '{}' is not supported", word, tool));
  }
  for (const XmlElement& child : element.children()) refuse_behaviour_within(child, tool);
}

void refuse_other_labels(const XmlElement& owner, std::initializer_list<std::string_view> known) {
  refuse_unknown_behaviour(owner, known);
  for (const XmlElement& label : owner.children()) {
    const std::string_view tag = label.tag();
    if (tag == "toolspecific") {
      const std::string_view tool = label.value("tool");
      if (tool != "cosmos" && !is_among(tool, known)) refuse_behaviour_within(label, tool);
    } else if (!is_among(tag, known) &&
               !is_among(tag, {"name", "graphics", "orientation", "arcpath", "tagged", "label",
                               "description", "comment"})) {
      throw Error(label.span(), fmt::format("<{}> is not supported in <{}>", tag, owner.tag()));
    }
  }
}

Expression pnml_count(const XmlText& text, const Limits& limits) {
  // PIPE names each kind of token before its count: "Default,2".
  const std::vector<XmlText> parts = split(text, ',');
  if (parts.size() % 2 != 0 || text.value.find_first_of("0123456789") == 0) {
    return pnml_formula(text, limits);
  }
  Expression count = Expression::number(0, text.span);
  for (std::size_t i = 0; i < parts.size(); i += 2) {
    if (parts[i].value == "Default") {
      count = pnml_formula(parts[i + 1], limits);
    } else if (parts[i + 1].value != "0") {
      throw Error(parts[i].span, fmt::format("tokens of the kind '{}' are not supported; only "
                                             "'Default' ones are",
                                             parts[i].value));
    }
  }
  return count;
}

std::optional<ColouredTransitionSyntax> pnml_timing(const XmlElement& transition,
                                                    const Limits& limits) {
  if (transition.attribute("urgent")) {
    // TAPAAL's other settings count only in its stochastic nets, which are refused as a whole.
    const XmlText urgent = transition.required("urgent");
    if (urgent.truth()) throw Error(urgent.span, "urgent transitions are not supported");
    return std::nullopt;
  }
  refuse_other_labels(
      transition, {"rate", "timed", "infiniteServer", "priority", "delay", "StochasticPetriNet"});
  if (const auto own = own_section(transition)) return read_grml_transition(*own);
  if (const auto mined = tool_section(transition, "StochasticPetriNet"))
    return mined_timing(*mined);
  if (const auto delay = transition.attribute("delay")) {
    throw Error(delay->span, "the attribute 'delay' of <transition> is not supported");
  }
  if (const auto delay = transition.child("delay")) return interval_timing(*delay);
  auto timing = rate_timing(transition, limits);
  if (const auto priority = pnml_label(transition, "priority");
      !timing && priority && priority->number() != 0) {
    throw Error(priority->span, "a priority is supported only on a transition with timing");
  }
  return timing;
}

PnmlArc pnml_arc(const XmlElement& arc, const Limits& limits) {
  refuse_other_labels(arc, {"inscription", "type", "arctype", "weight"});
  PnmlArc read{.weight = Expression::number(1, arc.span())};
  if (arc.tag() == "inhibitorArc") read.kind = PnmlArc::Kind::inhibitor;
  for (const char* label : {"type", "arctype"}) {
    if (const auto type = pnml_label(arc, label)) read.kind = arc_kind(*type);
  }
  if (const auto text = pnml_label(arc, "inscription")) {
    // TAPAAL's inscription is the age that tokens must have.
    const bool is_age = (text->value[0] == '[' || text->value[0] == '(') &&
                        text->value.find(',') != std::string_view::npos;
    if (is_age && text->value != "[0,inf)") {
      throw Error(text->span, "conditions on the age of tokens are not supported");
    }
    if (!is_age) read.weight = pnml_count(*text, limits);
  }
  if (const auto text = pnml_label(arc, "weight")) read.weight = pnml_count(*text, limits);
  if (const auto own = own_section(arc)) {
    read.weight = grml_value(GrmlFields(*own, {"valuation"}).get("valuation"));
  }
  return read;
}

}  // namespace cosmos::parsers
