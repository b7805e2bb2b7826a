// Keeps a configuration in variables: one for each region, which holds the position of its active
// child, or 0 while the region is not active.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/model.hpp"
#include "statechart/routes.hpp"

namespace cosmos::statechart {

class Configuration {
 public:
  /// Adds the variables to `model`.
  Configuration(const Hierarchy& hierarchy, Model& model);

  [[nodiscard]] Expr is_active(NodeId node) const;
  /// Each node by its name, and "node.final" where all the regions of a node are in their final
  /// nodes. A diagram that is one chart also has "final".
  [[nodiscard]] std::map<std::string, Expr> labels() const;
  /// Leaves all below the scope, then enters the targets, their ancestors and the defaults.
  [[nodiscard]] std::vector<Assignment> move(NodeId source, const Ending& ending) const;

 private:
  using Positions = std::map<VariableId, std::int32_t>;

  void leave(NodeId node, Positions& positions) const;
  void enter(RegionId region, const Selection& targets, Positions& positions) const;

  const Hierarchy& hierarchy_;
  std::vector<std::optional<VariableId>> variables_;  ///< By region; none above a chart.
  std::vector<std::vector<NodeId>> composites_;  ///< By region: the children that have regions.
  std::vector<Expr> positions_;                  ///< Each number once, for all the moves to share.
};

/// Warns of the nodes that have edges out, but that neither an edge nor a default enters.
void warn_of_unentered_nodes(const Hierarchy& hierarchy, const std::vector<Route>& routes,
                             Warnings& warnings);

}  // namespace cosmos::statechart
