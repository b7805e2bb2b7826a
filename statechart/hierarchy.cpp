#include "statechart/hierarchy.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cosmos::statechart {

using syntax::Arrow;
using syntax::Mention;
using syntax::Role;

Hierarchy::Hierarchy(const syntax::Diagram& diagram, Warnings& warnings)
    : block_charts_(diagram.blocks.size()), block_regions_(diagram.blocks.size()) {
  find_homes(diagram, warnings);
  build(diagram);
  if (charts_.empty()) throw Error(diagram.blocks.front().span, "the diagram has no state");
  for (const Arrow& arrow : diagram.arrows) {
    if (arrow.from.text == syntax::dot) set_default(arrow);
  }
  for (const Region& region : regions_) {
    if (region.default_child) continue;
    const Node& owner = nodes_[*region.owner];
    const Name& child = nodes_[region.children.front()].name;
    const std::string whole = owner.name.span.source
                                  ? fmt::format("'{}'", owner.name.text)
                                  : "the top level, which has edges and so is a single chart,";
    throw Error(region.span.end > 0 ? region.span : child.span,
                fmt::format("{}{} has no default child; add a line such as '[*] --> {}'",
                            owner.regions.size() > 1 ? "this region of " : "", whole, child.text));
  }
}

/// PlantUML puts a node where it is first named. A later declaration shows what was meant.
void Hierarchy::find_homes(const syntax::Diagram& diagram, Warnings& warnings) {
  for (const Mention& mention : diagram.mentions) {
    const Mention*& home = homes_.try_emplace(mention.name.text, &mention).first->second;
    const std::string& name = mention.name.text;
    const bool is_elsewhere = mention.block != home->block;
    if (mention.kind == Mention::Kind::declaration && home->kind == mention.kind) {
      if (!is_elsewhere && (mention.role == home->role || mention.role == Role::state)) continue;
      throw Error(mention.name.span,
                  fmt::format("'{}' is declared twice; names are global in a diagram", name),
                  {{home->name.span, "it is also declared here"}});
    }
    if (mention.kind <= home->kind) continue;
    if (mention.kind == Mention::Kind::default_child && mention.block < home->block) continue;
    if (is_elsewhere && mention.role == Role::state) {
      warnings.add(mention.name.span,
                   fmt::format("'{}' lies here, but PlantUML may draw it where it is first named; "
                               "declare it before its edges",
                               name),
                   {{home->name.span, "it is first named here"}});
    }
    home = &mention;
  }
}

std::vector<std::vector<const Name*>> Hierarchy::states_by_block(
    const syntax::Diagram& diagram) const {
  std::vector<std::vector<const Name*>> members(diagram.blocks.size());
  for (const Mention& mention : diagram.mentions) {
    if (homes_.at(mention.name.text) != &mention || mention.role != Role::state) continue;
    members[mention.block].push_back(&mention.name);
  }
  return members;
}

void Hierarchy::build(const syntax::Diagram& diagram) {
  const std::vector<std::vector<const Name*>> members = states_by_block(diagram);
  const bool is_one_chart = std::ranges::any_of(diagram.arrows, [&](const Arrow& arrow) {
    return diagram.blocks[arrow.block].owner.text.empty();
  });
  std::vector<bool> has_default(diagram.blocks.size());
  std::vector<const Name*> final_nodes(diagram.blocks.size());
  for (const Arrow& arrow : diagram.arrows) {
    if (arrow.from.text == syntax::dot) has_default[arrow.block] = true;
    if (arrow.to.text == syntax::dot) final_nodes[arrow.block] = &arrow.to;
  }
  if (is_one_chart) add_chart({"chart"});

  for (syntax::BlockId id = 0; id < diagram.blocks.size(); ++id) {
    const auto& [owner_name, span] = diagram.blocks[id];
    if (owner_name.text.empty() && !is_one_chart) {
      for (const Name* name : members[id]) ids_[name->text] = add_chart(*name);
      continue;
    }
    if (!owner_name.text.empty() && role_of(owner_name) != Role::state) {
      throw Error(owner_name.span, "a choice, a fork or a join cannot have a body");
    }
    const NodeId owner = owner_name.text.empty() ? charts_.front() : ids_.at(owner_name.text);
    block_charts_[id] = chart_of(owner);
    if (members[id].empty() && !has_default[id] && final_nodes[id] == nullptr) continue;
    add_region(id, owner, span);
    const RegionId region = *block_regions_[id];
    for (const Name* name : members[id]) ids_[name->text] = add_node(*name, region);
    if (final_nodes[id] == nullptr) continue;
    regions_[region].final_child = add_node(*final_nodes[id], region);
  }
}

void Hierarchy::set_default(const Arrow& arrow) {
  const syntax::Label& label = arrow.label;
  if (!label.event.text.empty() || label.guard.is_present() || !label.sends.empty() ||
      !label.assignments.empty()) {
    throw Error(arrow.span, "a label on the arrow to a default child is not supported");
  }
  if (role_of(arrow.to) != Role::state) {
    throw Error(arrow.to.span, "a default child must be a state, not a choice, a fork or a join");
  }
  const NodeId child = node_at(arrow.to, arrow);
  if (nodes_[child].region != block_regions_[arrow.block]) {
    throw Error(arrow.to.span,
                fmt::format("'{}' cannot be the default here, as it lies in another region; names "
                            "are global in a diagram",
                            arrow.to.text),
                {{nodes_[child].name.span, "it lies here"}});
  }
  std::optional<NodeId>& default_child = regions_[nodes_[child].region].default_child;
  if (default_child && default_child != child) {
    throw Error(arrow.to.span, fmt::format("a second default child; the first is '{}'",
                                           nodes_[*default_child].name.text));
  }
  default_child = child;
}

NodeId Hierarchy::add_node(const Name& name, RegionId region) {
  std::vector<NodeId>& children = regions_[region].children;
  children.push_back(static_cast<NodeId>(nodes_.size()));
  nodes_.push_back({name, region, static_cast<std::int32_t>(children.size())});
  return children.back();
}

NodeId Hierarchy::add_chart(const Name& name) {
  const auto chart = static_cast<NodeId>(nodes_.size());
  regions_.push_back({.default_child = chart, .chart = chart, .span = name.span});
  charts_.push_back(chart);
  return add_node(name, static_cast<RegionId>(regions_.size() - 1));
}

void Hierarchy::add_region(syntax::BlockId block, NodeId owner, const Span& span) {
  block_regions_[block] = static_cast<RegionId>(regions_.size());
  nodes_[owner].regions.push_back(*block_regions_[block]);
  regions_.push_back({.owner = owner,
                      .chart = chart_of(owner),
                      .depth = regions_[nodes_[owner].region].depth + 1,
                      .span = span});
}

NodeId Hierarchy::chart_of(const Arrow& arrow) const { return block_charts_[arrow.block]; }

Role Hierarchy::role_of(const Name& name) const {
  return name.text == syntax::dot ? Role::state : homes_.at(name.text)->role;
}

NodeId Hierarchy::node_at(const Name& end, const Arrow& arrow) const {
  if (end.text == syntax::dot) return *regions_[*block_regions_[arrow.block]].final_child;
  return ids_.at(end.text);
}

std::optional<RegionId> Hierarchy::above(RegionId region) const {
  const std::optional<NodeId> owner = regions_[region].owner;
  return owner ? std::optional(nodes_[*owner].region) : std::nullopt;
}

RegionId Hierarchy::common_region(RegionId a, RegionId b) const {
  while (a != b) {
    RegionId& deeper = regions_[a].depth > regions_[b].depth ? a : b;
    deeper = *above(deeper);
  }
  return a;
}

NodeId Hierarchy::child_towards(RegionId region, NodeId node) const {
  while (nodes_[node].region != region) node = *regions_[nodes_[node].region].owner;
  return node;
}

bool Hierarchy::select(NodeId node, Selection& selection, std::optional<RegionId> top) const {
  for (std::optional way = node; way; way = regions_[nodes_[*way].region].owner) {
    const auto [entry, is_new] = selection.try_emplace(nodes_[*way].region, *way);
    if (!is_new) return entry->second == *way;
    if (entry->first == top) break;
  }
  return true;
}

bool Hierarchy::any_orthogonal(const std::vector<RegionId>& regions) const {
  std::unordered_map<NodeId, RegionId> reached_from;
  for (RegionId region : regions) {
    if (regions_[region].chart != regions_[regions.front()].chart) return true;
    for (; regions_[region].owner; region = *above(region)) {
      const auto [entry, is_new] = reached_from.try_emplace(*regions_[region].owner, region);
      if (entry->second != region) return true;
      if (!is_new) break;
    }
  }
  return false;
}

}  // namespace cosmos::statechart
