// The ranges of expressions while those of the variables grow. A formula that many commands share
// is one node, which is bounded again only after something below it has changed.
#pragma once

#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "core/model.hpp"
#include "core/range.hpp"
#include "lha/overlap.hpp"

namespace cosmos::inspect {

class RangeGraph {
 public:
  /// Refers to both. `ranges` are by variable. Other leaves may have any value.
  RangeGraph(const Model& model, const std::vector<Range>& ranges)
      : model_(model), ranges_(ranges), prover_(model) {}

  /// As `sure_range_of`.
  Range range_of(const Expr& expr);
  /// False only if it is proved that the condition never holds.
  bool may_hold(const Expr& condition);

  void add_reader(const Expr& expr, EventId reader);
  /// To be called when a variable's range has grown. Wakes the readers of each range that was
  /// worked out from it.
  void outdate(VariableId variable, const std::function<void(EventId)>& wake);

 private:
  struct Node {
    std::optional<Range> range;  ///< If there is none, neither has any of its users.
    std::vector<Node*> users;
    std::vector<EventId> readers;
  };

  Node& node_of(const Expr& expr);
  [[nodiscard]] Range range_of_leaf(const Expr& leaf) const;

  const Model& model_;
  const std::vector<Range>& ranges_;
  lha::OverlapProver prover_;
  std::unordered_map<Expr, Node, ExprHash> nodes_;
  std::unordered_multimap<VariableId, Node*> leaves_;
};

}  // namespace cosmos::inspect
