#include "statechart/routes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace cosmos::statechart {
namespace {

class Router {
 public:
  Router(const syntax::Diagram& diagram, const Hierarchy& hierarchy, const Limits& limits)
      : diagram_(diagram), hierarchy_(hierarchy), limits_(limits) {
    for (const Arrow& arrow : diagram.arrows) {
      arrows_out_[arrow.from.text].push_back(&arrow);
      arrows_in_[arrow.to.text].push_back(&arrow);
    }
  }

  std::vector<Route> routes() && {
    for (const syntax::Mention& mention : diagram_.mentions) {
      if (mention.role != Role::state) check_connections(mention);
    }
    std::vector<Route> routes;
    for (const Arrow& arrow : diagram_.arrows) {
      if (arrow.from.text == syntax::dot) continue;
      const Role from = hierarchy_.role_of(arrow.from);
      check_label(arrow, from);
      if (hierarchy_.role_of(arrow.to) == Role::join) {
        if (from != Role::state) throw Error(arrow.span, "only a state can lead to a join");
      } else if (from == Role::state || from == Role::join) {
        routes.push_back(route_of(arrow, from));
      }
    }
    return routes;
  }

 private:
  using Arrow = syntax::Arrow;
  using Role = syntax::Role;

  void check_connections(const syntax::Mention& node) {
    const auto& [name, span] = node.name;
    const Arrows& out = arrows_out_[name];
    if (arrows_in_[name].empty()) throw Error(span, fmt::format("no edge leads to '{}'", name));
    if (out.empty()) throw Error(span, fmt::format("no edge leaves '{}'", name));
    if (node.role == Role::join && out.size() > 1) {
      throw Error(out[1]->span, "a join has one edge out; let that lead to a fork or a choice");
    }
  }

  static void check_label(const Arrow& arrow, Role from) {
    const syntax::Label& label = arrow.label;
    if (from == Role::choice && (label.guard.is_present() || !label.probability.is_present())) {
      throw Error(label.guard.is_present() ? label.guard.span : arrow.span,
                  "an edge out of a choice has the label 'probability / actions', and no guard");
    }
    if (from == Role::fork && (label.guard.is_present() || !label.event.text.empty())) {
      throw Error(arrow.span, "the event and the guard of a fork go on the edge into it");
    }
  }

  Route route_of(const Arrow& own, Role from) {
    Route route{.arrows = from == Role::join ? arrows_in_[own.from.text] : Arrows{&own}};
    Selection selection;
    for (const Arrow* arrow : route.arrows) {
      add_end(arrow->from, *arrow, own, "source", route.sources, selection);
    }
    if (from == Role::join) route.arrows.push_back(&own);
    Arrows path;
    branch(own, path, route);
    return route;
  }

  /// Adds the endings that begin with `path`, whose last arrow is `last`.
  void branch(const Arrow& last, Arrows& path, Route& route) {
    if (hierarchy_.role_of(last.to) == Role::choice) {
      return for_each_out(last.to, [&](const Arrow& next) {
        path.push_back(&next);
        branch(next, path, route);
        path.pop_back();
      });
    }
    Ending ending{.arrows = path, .scope = hierarchy_.nodes()[route.sources.front()].region};
    Selection selection;
    spread(last, *route.arrows.back(), ending, selection);
    for (const std::vector<NodeId>* ends : {&route.sources, &ending.targets}) {
      for (const NodeId node : *ends) {
        ending.scope = hierarchy_.common_region(ending.scope, hierarchy_.nodes()[node].region);
      }
    }
    count_arrows(std::ssize(path), last.to);
    route.endings.push_back(std::move(ending));
  }

  void spread(const Arrow& last, const Arrow& own, Ending& ending, Selection& selection) {
    const Role role = hierarchy_.role_of(last.to);
    if (role == Role::state)
      return add_end(last.to, last, own, "target", ending.targets, selection);
    if (role != Role::fork) {
      throw Error(last.span, "a choice after a fork is not supported; choose first, then fork");
    }
    for_each_out(last.to, [&](const Arrow& next) {
      ending.arrows.push_back(&next);
      spread(next, own, ending, selection);
    });
  }

  template <typename Action>
  void for_each_out(const Name& node, const Action& act) {
    if (!on_path_.insert(node.text).second) {
      throw Error(node.span, fmt::format("'{}' leads back to itself without a state", node.text));
    }
    if (std::ssize(on_path_) > limits_.nesting) {
      throw Error(node.span, fmt::format("more than {} choices and forks follow each other; "
                                         "--max-nesting raises the limit",
                                         limits_.nesting));
    }
    const Arrows& out = arrows_out_[node.text];
    count_arrows(std::ssize(out), node);
    for (const Arrow* next : out) act(*next);
    on_path_.erase(node.text);
  }

  void count_arrows(std::int64_t more, const Name& node) {
    followed_ += more;
    if (followed_ <= limits_.unfolded_transitions) return;
    throw Error(node.span, fmt::format("the ways through the choices and forks have more than {} "
                                       "arrows; --max-unfolded raises the limit",
                                       limits_.unfolded_transitions));
  }

  void add_end(const Name& end, const Arrow& arrow, const Arrow& own, std::string_view noun,
               std::vector<NodeId>& ends, Selection& selection) const {
    const NodeId node = hierarchy_.node_at(end, arrow);
    const auto name_of = [&](NodeId id) { return hierarchy_.nodes()[id].name.text; };
    if (hierarchy_.chart_of(node) != hierarchy_.chart_of(own)) {
      throw Error(end.span,
                  fmt::format("an edge of the chart '{}' cannot reach '{}', which lies in the "
                              "chart '{}'; names are global in a diagram",
                              name_of(hierarchy_.chart_of(own)), end.text,
                              name_of(hierarchy_.chart_of(node))),
                  {{hierarchy_.nodes()[node].name.span, "it lies here"}});
    }
    // Most edges have one source and one target, and need no walk up the hierarchy.
    if (ends.size() == 1) hierarchy_.select(ends.front(), selection);
    if (ends.empty() || hierarchy_.select(node, selection)) return ends.push_back(node);
    const NodeId rival = *std::ranges::find_if(ends, [&](NodeId other) {
      Selection pair;
      return !(hierarchy_.select(other, pair) && hierarchy_.select(node, pair));
    });
    throw Error(end.span, fmt::format("the {}s '{}' and '{}' cannot be active together", noun,
                                      name_of(rival), end.text));
  }

  const syntax::Diagram& diagram_;
  const Hierarchy& hierarchy_;
  const Limits& limits_;
  std::unordered_map<std::string, Arrows> arrows_out_;
  std::unordered_map<std::string, Arrows> arrows_in_;
  std::set<std::string> on_path_;
  std::int64_t followed_ = 0;
};

}  // namespace

std::vector<Route> routes_of(const syntax::Diagram& diagram, const Hierarchy& hierarchy,
                             const Limits& limits) {
  return Router(diagram, hierarchy, limits).routes();
}

}  // namespace cosmos::statechart
