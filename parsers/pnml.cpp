// Place/transition nets in PNML (ISO/IEC 15909-2): pages are flattened and references followed.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "parsers/grml_net.hpp"
#include "parsers/grml_tree.hpp"
#include "parsers/net_graph.hpp"
#include "parsers/parse_xml.hpp"
#include "parsers/pnml_labels.hpp"

namespace cosmos::parsers {
namespace {

/// A node is called by its name, unless it has none or shares it; then by its identifier.
std::vector<Name> node_names(const std::vector<XmlElement>& nodes) {
  std::vector<XmlText> labels;
  std::unordered_map<std::string_view, std::size_t> uses;
  for (const XmlElement& node : nodes) {
    labels.push_back(pnml_label(node, "name").value_or(node.required("id")));
    ++uses[labels.back().value];
  }
  std::vector<Name> names;
  std::unordered_set<std::string_view> taken;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const XmlText name = uses[labels[i].value] == 1 ? labels[i] : nodes[i].required("id");
    names.push_back(name.name());
    taken.insert(name.value);
  }
  for (std::size_t i = 0; taken.size() < nodes.size() && i < nodes.size(); ++i) {
    names[i] = nodes[i].required("id").name();
  }
  return names;
}

void add_condition(Expression& guard, Expression condition) {
  if (guard.op != Op::logical_and) {
    guard = Expression::operation(Op::logical_and, moved(std::move(guard)), condition.span);
  }
  guard.operands.push_back(std::move(condition));
}

class PnmlReader {
 public:
  explicit PnmlReader(Loading& loading) : loading_(loading) {}

  SymmetricNetSyntax read(const XmlElement& net) && {
    if (const auto type = net.attribute("type")) {
      for (const char* kind : {"symmetricnet", "highlevelnet", "hlpn"}) {
        if (type->value.find(kind) == std::string_view::npos) continue;
        throw Error(type->span, fmt::format("PNML nets of type '{}' are not supported, only "
                                            "place/transition nets; GreatSPN can convert them",
                                            kind));
      }
    }
    collect(net);
    read_places();
    read_transitions();
    for (const XmlElement& reference : references_) follow(reference);
    for (const XmlElement& arc : arcs_) read_arc(arc);
    for (ColouredTransitionSyntax& transition : net_.transitions) respect_capacities(transition);
    return std::move(net_);
  }

 private:
  void collect(const XmlElement& page) {
    for (const XmlElement& item : page.children()) {
      const std::string_view tag = item.tag();
      if (tag == "page") {
        collect(item);
      } else if (tag == "place") {
        places_.push_back(item);
      } else if (tag == "transition") {
        transitions_.push_back(item);
      } else if (is_among(tag, {"arc", "inputArc", "outputArc", "inhibitorArc"})) {
        arcs_.push_back(item);
      } else if (is_among(tag, {"referencePlace", "referenceTransition"})) {
        refuse_other_labels(item, {});
        references_.push_back(item);
        references_by_id_.emplace(item.required("id").value, item);
      } else if (tag == "definition") {
        const Expression rate = pnml_count(item.required("expression"), loading_.limits);
        net_.constants.push_back({item.required("name").name(), false, rate});
      } else if (tag == "toolspecific" && item.value("tool") == "cosmos") {
        read_grml_declaration(GrmlFields(item, {"declaration"}).get("declaration"), net_,
                              loading_.limits);
      } else if (tag == "toolspecific") {
        refuse_behaviour_within(item, item.value("tool"));
      } else if (!is_among(tag, {"name", "graphics", "labels", "token", "tokenclass", "stategroup",
                                 "finalmarkings", "queries", "k-bound"})) {
        throw Error(item.span(), fmt::format("<{}> is not supported in a PNML net", tag));
      }
    }
  }

  void read_places() {
    std::vector<Name> names = node_names(places_);
    for (std::size_t i = 0; i < places_.size(); ++i) {
      const XmlElement& node = places_[i];
      refuse_other_labels(node, {"initialMarking", "capacity", "invariant"});
      nodes_.add(node.required("id"), {true, i});
      ColouredPlaceSyntax& place = net_.places.emplace_back(std::move(names[i]));
      if (const auto marking = pnml_label(node, "initialMarking")) {
        place.marking = pnml_count(*marking, loading_.limits);
      }
      if (const auto age = pnml_label(node, "invariant"); age && !age->value.ends_with("inf")) {
        throw Error(age->span, "an invariant on the age of tokens is not supported");
      }
      if (const auto capacity = pnml_label(node, "capacity"); capacity && capacity->number() != 0) {
        capacities_.emplace(i, Expression::number(capacity->number(), capacity->span));
      }
    }
  }

  void read_transitions() {
    std::vector<Name> names = node_names(transitions_);
    std::vector<std::size_t> untimed;
    for (std::size_t i = 0; i < transitions_.size(); ++i) {
      nodes_.add(transitions_[i].required("id"), {false, i});
      std::optional<ColouredTransitionSyntax> timed = pnml_timing(transitions_[i], loading_.limits);
      if (!timed) untimed.push_back(i);
      net_.transitions.push_back(std::move(timed).value_or(ColouredTransitionSyntax()));
      net_.transitions.back().name = std::move(names[i]);
    }
    if (untimed.empty()) return;
    const Name& first = net_.transitions[untimed[0]].name;
    loading_.warnings.add(
        first.span,
        untimed.size() == 1
            ? fmt::format("'{}' has no timing, so it is EXPONENTIAL(1) with one server", first.text)
            : fmt::format("{} transitions have no timing, so they are EXPONENTIAL(1) with one "
                          "server; this is the first",
                          untimed.size()));
  }

  /// Makes a reference, and those that it leads through, stand for the node at their end.
  void follow(const XmlElement& reference) {
    if (!followed_.insert(reference.required("id").value).second) return;
    std::vector<XmlElement> chain{reference};
    XmlText goal = reference.required("ref");
    while (!nodes_.contains(goal.value)) {
      const auto next = references_by_id_.find(goal.value);
      if (next == references_by_id_.end() || !followed_.insert(goal.value).second) {
        throw Error(goal.span, fmt::format("the reference to '{}' leads to no node", goal.value));
      }
      chain.push_back(next->second);
      goal = next->second.required("ref");
    }
    const NodeIndex::Node node = nodes_.find(goal);
    for (const XmlElement& link : chain) {
      if (node.is_place != (link.tag() == "referencePlace")) {
        throw Error(link.span(),
                    fmt::format("this <{}> leads to the other kind of node", link.tag()));
      }
      nodes_.add(link.required("id"), node);
    }
  }

  [[nodiscard]] Expression count_in(std::size_t place) const {
    return Expression::name(net_.places[place].name);
  }

  void read_arc(const XmlElement& element) {
    const Span span = element.span();
    PnmlArc arc = pnml_arc(element, loading_.limits);
    NodeIndex::Ends ends = nodes_.ends(element.required("source"), element.required("target"),
                                       arc.kind == PnmlArc::Kind::inhibitor, span);
    ColouredTransitionSyntax& transition = net_.transitions[ends.transition];
    if (arc.kind == PnmlArc::Kind::test) {
      return add_condition(
          transition.guard,
          Expression::operation(Op::greater_equal, {count_in(ends.place), arc.weight}, span));
    }
    if (arc.kind == PnmlArc::Kind::reset) {
      ends.kind = ArcKind::input;
      arc.weight = count_in(ends.place);
    }
    transition.arcs.push_back({ends.kind, ends.place, std::move(arc.weight), span});
  }

  /// A transition waits while its firing would take a place past its capacity.
  void respect_capacities(ColouredTransitionSyntax& transition) const {
    if (capacities_.empty()) return;
    std::unordered_map<std::size_t, const Expression*> taken;
    for (const ColouredArcSyntax& arc : transition.arcs) {
      if (arc.kind == ArcKind::input) taken[arc.place] = &arc.value;
    }
    for (const ColouredArcSyntax& arc : transition.arcs) {
      const auto capacity = capacities_.find(arc.place);
      if (arc.kind != ArcKind::output || capacity == capacities_.end()) continue;
      std::vector<Expression> room{capacity->second,
                                   Expression::operation(Op::negate, {arc.value}, arc.span)};
      if (taken.contains(arc.place)) room.push_back(*taken[arc.place]);
      add_condition(
          transition.guard,
          Expression::operation(
              Op::less_equal, {count_in(arc.place), Expression::operation(Op::add, room, arc.span)},
              arc.span));
    }
  }

  Loading& loading_;
  std::vector<XmlElement> places_;
  std::vector<XmlElement> transitions_;
  std::vector<XmlElement> arcs_;
  std::vector<XmlElement> references_;
  std::unordered_map<std::string_view, XmlElement> references_by_id_;
  std::unordered_set<std::string_view> followed_;
  std::unordered_map<std::size_t, Expression> capacities_;
  NodeIndex nodes_;
  SymmetricNetSyntax net_;
};

/// TAPAAL says beside the nets how they are to be read.
void refuse_features(const XmlElement& item) {
  if (is_among(item.tag(), {"shared-place", "shared-transition", "module"})) {
    throw Error(item.span(),
                fmt::format("nets that are composed, by <{}>, are not supported", item.tag()));
  }
  for (const char* feature : {"isStochastic", "isColored", "isGame"}) {
    if (item.value(feature) != "true") continue;
    throw Error(item.span(), fmt::format("nets with the feature '{}' are not supported", feature));
  }
}

}  // namespace

SymmetricNetSyntax parse_pnml(const SourcePtr& source, Loading& loading,
                              const std::string& choice) {
  const XmlDocument document(source, loading.limits);
  const XmlElement root = document.root("pnml", "PNML");
  std::vector<XmlElement> nets;
  for (const XmlElement& item : root.children()) {
    refuse_features(item);
    if (item.tag() == "net") nets.push_back(item);
  }
  std::vector<Name> names;
  for (const XmlElement& net : nets) {
    const auto label = pnml_label(net, "name");
    const std::string_view id = net.value("id");
    names.push_back({std::string(label && id != choice ? label->value : id), net.span()});
  }
  return PnmlReader(loading).read(nets[choose_net(names, choice, root.span(), loading.warnings)]);
}

}  // namespace cosmos::parsers
