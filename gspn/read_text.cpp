// From the syntax tree of a .gspn file to a net.
#include <fmt/core.h>

#include <set>
#include <utility>

#include "gspn/text.hpp"
#include "gspn/transition_text.hpp"
#include "parsers/numbering.hpp"
#include "parsers/parse.hpp"
#include "parsers/resolve.hpp"

namespace cosmos::gspn {
namespace {

using parsers::ArcSyntax;
using parsers::Expression;
using parsers::Name;

class GspnReader : parsers::Scope {
 public:
  GspnReader(parsers::NetSyntax& syntax, Loading& loading) : syntax_(syntax), loading_(loading) {}

  Net read() && {
    read_places();
    read_constants();
    read_marking();
    read_transitions();
    read_arcs(syntax_.inputs, &Transition::inputs);
    read_arcs(syntax_.outputs, &Transition::outputs);
    read_arcs(syntax_.inhibitors, &Transition::inhibitors);
    parsers::require_count(syntax_.place_count, places_.size(), *this, "places");
    parsers::require_count(syntax_.transition_count, transitions_.size(), *this, "transitions");
    warn_of_idle_overrides();
    warn_of_unbounded_sources();
    return std::move(net_);
  }

 private:
  std::optional<Expr> find(const Expression& use) const override {
    if (!use.is_name()) return std::nullopt;
    if (const auto constant = constants_.find(use.text); constant != constants_.end()) {
      used_constants_.insert(constant->first);
      return constant->second;
    }
    if (const auto place = places_.find(use.text)) return tokens_in(*place);
    return std::nullopt;
  }

  std::vector<std::string> names() const override {
    std::vector<std::string> all = places_.names();
    for (const Constant& constant : net_.constants) all.push_back(constant.name);
    return all;
  }

  void read_places() {
    if (syntax_.place_list) {
      places_.reserve(syntax_.place_list->size());
      for (const Name& name : *syntax_.place_list) places_.declare(name);
    } else {
      declare_places_by_use();
    }
    net_.places.reserve(places_.size());
    for (std::size_t i = 0; i < places_.size(); ++i) {
      net_.places.push_back({places_[i].text, 0, places_[i].span});
    }
  }

  void declare_places_by_use() {
    for (const auto& entry : syntax_.marking) places_.declare(entry.place);
    for (const ArcSyntax& arc : syntax_.outputs) {
      if (!places_.find(arc.target.text)) places_.declare(arc.target);
    }
    for (const auto* arcs : {&syntax_.inputs, &syntax_.inhibitors}) {
      for (const ArcSyntax& arc : *arcs) {
        if (places_.find(arc.source.text)) continue;
        places_.declare(arc.source);
        loading_.warnings.add(
            arc.source.span,
            fmt::format("the place '{}' has no marking and nothing fills it; is it misspelt?",
                        arc.source.text));
      }
    }
  }

  void read_constants() {
    for (const parsers::ConstantSyntax& constant : syntax_.constants) {
      const Expr value = parsers::NameTable(this).declare(constant, loading_.overrides);
      constants_.emplace(constant.name.text, value);
      net_.constants.push_back(
          {constant.name.text, constant.integer, value.value(), constant.name.span});
    }
  }

  void read_marking() {
    const std::string what = "an initial marking";
    std::vector<const Span*> entries(places_.size());
    for (const auto& [name, tokens] : syntax_.marking) {
      const VariableId place = places_.number_of(name);
      if (const Span* first = std::exchange(entries[place], &name.span)) {
        throw Error(name.span, fmt::format("the place '{}' is marked twice", name.text),
                    {{*first, "it is first marked here"}});
      }
      net_.places[place].tokens = parsers::resolve_integer(tokens, *this, what);
    }
  }

  void read_transitions() {
    net_.transitions.reserve(syntax_.transitions.size());
    transitions_.reserve(syntax_.transitions.size());
    for (parsers::TransitionSyntax& transition : syntax_.transitions) {
      transitions_.declare(transition.name);
      net_.transitions.push_back(read_transition(transition, *this));
      // The bulk of a large net's syntax; the net grows into the memory that it leaves.
      transition.fields = std::vector<Expression>();
    }
    if (syntax_.transition_list) {
      transitions_.require_listed(*syntax_.transition_list, "TransitionsList");
    }
  }

  void read_arcs(const std::deque<ArcSyntax>& arcs, std::vector<NetArc> Transition::* kind) {
    const bool to_place = kind == &Transition::outputs;
    const Expr one = Expr::real(1);
    std::optional<EventId> owner;
    for (const ArcSyntax& arc : arcs) {
      const Name& place = to_place ? arc.target : arc.source;
      const Name& transition = to_place ? arc.source : arc.target;
      const Span span{arc.source.span.source, arc.source.span.begin,
                      (arc.weight ? arc.weight->span : arc.target.span).end};
      // A transition's arcs usually stand together.
      if (!owner || transitions_[*owner].text != transition.text) {
        owner = transitions_.find(transition.text);
      }
      if (!owner && places_.find(transition.text) && transitions_.find(place.text)) {
        throw Error(span, to_place ? "an output arc names its transition first, then its place"
                                   : "this arc must name its place first, then its transition");
      }
      const Expr weight = arc.weight ? parsers::resolve_number(*arc.weight, *this) : one;
      (net_.transitions[owner ? *owner : transitions_.number_of(transition)].*kind)
          .push_back({places_.number_of(place), weight.is(1) ? one : weight, span});
    }
  }

  /// An exported net keeps its constants for the properties, but holds their values itself.
  void warn_of_idle_overrides() {
    for (const Constant& constant : net_.constants) {
      if (used_constants_.contains(constant.name) || !loading_.overrides.declare(constant.name)) {
        continue;
      }
      loading_.warnings.add(
          constant.span,
          fmt::format("the net does not use '{}', so --const changes it for the properties only",
                      constant.name));
    }
  }

  void warn_of_unbounded_sources() {
    for (const Transition& transition : net_.transitions) {
      if (transition.servers != infinite_servers || !transition.inputs.empty()) continue;
      loading_.warnings.add(
          transition.span,
          fmt::format("'{}' has no input arc, so INFINITE acts as SINGLE", transition.name));
    }
  }

  parsers::NetSyntax& syntax_;
  Loading& loading_;
  Net net_;
  parsers::Numbering places_{"place"};
  parsers::Numbering transitions_{"transition"};
  std::unordered_map<std::string_view, Expr> constants_;
  mutable std::set<std::string_view> used_constants_;
};

}  // namespace

Net read_gspn(const SourcePtr& source, Loading& loading) {
  parsers::NetSyntax syntax = parsers::parse_net(source, loading.limits);
  Net net = GspnReader(syntax, loading).read();
  require_nodes(net, source);
  return net;
}

}  // namespace cosmos::gspn
