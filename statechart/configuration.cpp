#include "statechart/configuration.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "prism/labels.hpp"

namespace cosmos::statechart {
namespace {

/// The dot keeps it apart from all that a legend or a property file can declare.
std::string variable_name(const Node& owner, RegionId region) {
  if (owner.regions.size() == 1) return owner.name.text + ".state";
  const auto position = std::ranges::lower_bound(owner.regions, region) - owner.regions.begin();
  return fmt::format("{}.region{}", owner.name.text, position + 1);
}

}  // namespace

Configuration::Configuration(const Hierarchy& hierarchy, Model& model)
    : hierarchy_(hierarchy),
      variables_(hierarchy.regions().size()),
      composites_(variables_.size()) {
  for (std::int32_t i = 0; i <= std::ssize(hierarchy.nodes()); ++i)
    positions_.push_back(Expr::integer(i));
  for (RegionId id = 0; id < variables_.size(); ++id) {
    const Region& region = hierarchy.regions()[id];
    if (!region.owner) continue;
    const bool is_always_active = region.owner == region.chart;
    Variable variable{.name = variable_name(hierarchy.nodes()[*region.owner], id),
                      .low = is_always_active ? 1 : 0,
                      .high = static_cast<std::int32_t>(region.children.size()),
                      .span = region.span};
    if (!is_always_active) variable.value_names.emplace_back();
    for (const NodeId child : region.children) {
      variable.value_names.push_back(hierarchy.nodes()[child].name.text);
      if (!hierarchy.nodes()[child].regions.empty()) composites_[id].push_back(child);
    }
    variables_[id] = static_cast<VariableId>(model.variables.size());
    model.variables.push_back(std::move(variable));
  }
  Positions start;
  for (const NodeId chart : hierarchy.charts()) enter(hierarchy.nodes()[chart].region, {}, start);
  for (const auto& [variable, position] : start) model.variables[variable].initial = position;
}

Expr Configuration::is_active(NodeId node) const {
  const Node& own = hierarchy_.nodes()[node];
  const std::optional<VariableId> variable = variables_[own.region];
  if (!variable) return Expr::boolean(true);
  return equal(Expr::leaf(Op::variable, Type::integer, *variable), Expr::integer(own.position));
}

std::map<std::string, Expr> Configuration::labels() const {
  std::map<std::string, Expr> labels;
  for (NodeId id = 0; id < hierarchy_.nodes().size(); ++id) {
    const Node& node = hierarchy_.nodes()[id];
    const bool is_named = node.name.span.source != nullptr;
    if (node.name.text == "init") prism::require_free_label(node.name, false);
    if (is_named && node.name.text != syntax::dot) labels[node.name.text] = is_active(id);
    std::vector<Expr> finished;
    for (const RegionId region : node.regions) {
      const std::optional<NodeId> final_child = hierarchy_.regions()[region].final_child;
      if (final_child) finished.push_back(is_active(*final_child));
    }
    if (finished.empty() || finished.size() < node.regions.size()) continue;
    labels.try_emplace(is_named ? node.name.text + ".final" : "final",
                       Expr::make(Op::logical_and, std::move(finished)));
  }
  return labels;
}

std::vector<Assignment> Configuration::move(NodeId source, const Ending& ending) const {
  Selection targets;
  for (const NodeId target : ending.targets) hierarchy_.select(target, targets, ending.scope);
  const NodeId left = hierarchy_.child_towards(ending.scope, source);
  Positions positions;
  leave(left, positions);
  enter(ending.scope, targets, positions);
  if (variables_[ending.scope] && targets.at(ending.scope) == left) {
    positions.erase(*variables_[ending.scope]);
  }
  std::vector<Assignment> assignments;
  assignments.reserve(positions.size());
  for (const auto& [variable, position] : positions) {
    assignments.push_back({variable, positions_[position]});
  }
  return assignments;
}

void Configuration::leave(NodeId node, Positions& positions) const {
  for (const RegionId region : hierarchy_.nodes()[node].regions) {
    positions[*variables_[region]] = 0;
    for (const NodeId child : composites_[region]) leave(child, positions);
  }
}

void Configuration::enter(RegionId region, const Selection& targets, Positions& positions) const {
  const auto target = targets.find(region);
  const Node& child =
      hierarchy_.nodes()[target != targets.end() ? target->second
                                                 : *hierarchy_.regions()[region].default_child];
  if (variables_[region]) positions[*variables_[region]] = child.position;
  for (const RegionId inner : child.regions) enter(inner, targets, positions);
}

void warn_of_unentered_nodes(const Hierarchy& hierarchy, const std::vector<Route>& routes,
                             Warnings& warnings) {
  const std::vector<Node>& nodes = hierarchy.nodes();
  std::vector<bool> entered(nodes.size());
  for (const Route& route : routes) {
    for (const Ending& ending : route.endings) {
      for (std::optional<NodeId> node : ending.targets) {
        for (; node && !entered[*node]; node = hierarchy.regions()[nodes[*node].region].owner) {
          entered[*node] = true;
        }
      }
    }
  }
  for (const Region& region : hierarchy.regions()) entered[*region.default_child] = true;
  for (const Route& route : routes) {
    for (const NodeId source : route.sources) {
      if (entered[source]) continue;
      const auto& [name, span] = nodes[source].name;
      warnings.add(span, fmt::format("no edge enters '{}', so it is never active", name));
    }
  }
}

}  // namespace cosmos::statechart
