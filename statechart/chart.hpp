// A diagram with its names resolved: variables, and edges that read and assign them.
#pragma once

#include <string>
#include <vector>

#include "core/guard_tests.hpp"
#include "core/loading.hpp"
#include "core/model.hpp"
#include "statechart/hierarchy.hpp"

namespace cosmos::statechart {

struct Outcome {
  Expr probability;
  RegionId scope = 0;
  std::string name;  ///< Of its first target.
  /// Sets the variables of regions and of events, on which the edges of a step never disagree.
  std::vector<Assignment> moves;
  /// To the legend's variables. One may occur twice.
  std::vector<Assignment> writes;
};

struct Edge {
  Expr enabled;
  NodeId source = 0;  ///< One of them.
  std::vector<Outcome> outcomes;
  // The scopes of the outcomes lie on the way up from the source, between these two.
  RegionId lowest = 0;
  RegionId highest = 0;
  std::string name;  ///< Of the node that its arrow leads to.
  Span span;

  [[nodiscard]] bool draws() const {
    return outcomes.size() > 1 || !outcomes.front().probability.is_constant();
  }
};

struct Chart {
  Hierarchy hierarchy;
  /// All but the events. The impulses of its rewards are earned by each step.
  Model model;
  std::vector<Expr> is_active;  ///< By node.
  std::vector<VariableId> pending_events;
  std::vector<Edge> edges;
};

/// Throws Error.
Chart read_chart(const syntax::Diagram& diagram, Loading& loading);

}  // namespace cosmos::statechart
