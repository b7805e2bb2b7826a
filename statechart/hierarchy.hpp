// The tree of a diagram: nodes hold regions, and a region holds nodes of which one is active.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/diagnostic.hpp"
#include "parsers/chart_syntax.hpp"

namespace cosmos::statechart {

namespace syntax = parsers::chart;
using parsers::Name;

using NodeId = std::uint32_t;
using RegionId = std::uint32_t;

/// With several regions, it is a parallel node.
struct Node {
  Name name;
  RegionId region = 0;
  std::int32_t position = 1;  ///< Among the children of its region, from 1.
  std::vector<RegionId> regions;
};

/// Each chart is the only child of a region with no owner, which is the scope of the edges that
/// leave its top node. A region comes after those above it.
struct Region {
  std::optional<NodeId> owner;
  std::vector<NodeId> children;
  std::optional<NodeId> default_child;
  std::optional<NodeId> final_child;
  NodeId chart = 0;
  std::uint32_t depth = 0;
  Span span;
};

/// For each region that leads to some nodes, its child on the way.
using Selection = std::map<RegionId, NodeId>;

class Hierarchy {
 public:
  /// Throws Error unless each node has one place and each region one default child.
  Hierarchy(const syntax::Diagram& diagram, Warnings& warnings);

  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  [[nodiscard]] const std::vector<Region>& regions() const { return regions_; }
  [[nodiscard]] const std::vector<NodeId>& charts() const { return charts_; }
  [[nodiscard]] NodeId chart_of(NodeId node) const { return regions_[nodes_[node].region].chart; }
  [[nodiscard]] NodeId chart_of(const syntax::Arrow& arrow) const;

  [[nodiscard]] syntax::Role role_of(const Name& name) const;
  /// Requires an end of `arrow` that is a state or a final node.
  [[nodiscard]] NodeId node_at(const Name& end, const syntax::Arrow& arrow) const;

  /// The region that holds the owner.
  [[nodiscard]] std::optional<RegionId> above(RegionId region) const;
  /// The lowest region that is, or is above, both. Requires that they are in one chart.
  [[nodiscard]] RegionId common_region(RegionId a, RegionId b) const;
  /// The child of `region` that is, or holds, `node`.
  [[nodiscard]] NodeId child_towards(RegionId region, NodeId node) const;
  /// Adds the way down to `node`, from `top` or else from its chart. Returns false if that excludes
  /// what was selected before.
  bool select(NodeId node, Selection& selection, std::optional<RegionId> top = {}) const;
  /// Whether two of the regions lie in different charts, or side by side under a parallel node.
  [[nodiscard]] bool any_orthogonal(const std::vector<RegionId>& regions) const;

 private:
  void find_homes(const syntax::Diagram& diagram, Warnings& warnings);
  [[nodiscard]] std::vector<std::vector<const Name*>> states_by_block(
      const syntax::Diagram& diagram) const;
  void build(const syntax::Diagram& diagram);
  void set_default(const syntax::Arrow& arrow);
  NodeId add_node(const Name& name, RegionId region);
  NodeId add_chart(const Name& name);
  void add_region(syntax::BlockId block, NodeId owner, const Span& span);

  std::vector<Node> nodes_;
  std::vector<Region> regions_;
  std::vector<NodeId> charts_;
  /// By name, the mention that says where a node lies. The diagram outlives the hierarchy.
  std::unordered_map<std::string, const syntax::Mention*> homes_;
  std::unordered_map<std::string, NodeId> ids_;
  std::vector<NodeId> block_charts_;
  std::vector<std::optional<RegionId>> block_regions_;  ///< None if it holds no node.
};

}  // namespace cosmos::statechart
