#include "inspect/range_graph.hpp"

#include <algorithm>

namespace cosmos::inspect {

Range RangeGraph::range_of(const Expr& expr) {
  if (expr.is_constant()) return sure_range_of(expr, {});
  std::optional<Range>& range = node_of(expr).range;
  if (range) return *range;
  if (expr.operands().empty() || expr.op() == Op::monitor_cell) {
    return range.emplace(range_of_leaf(expr));
  }
  std::vector<Range> operands;
  operands.reserve(expr.operands().size());
  for (const Expr& operand : expr.operands()) operands.push_back(range_of(operand));
  return range.emplace(combine_sure_ranges(expr, operands));
}

// Intervals see each comparison alone, and the prover sees that x=1 & x=2 conflict.
bool RangeGraph::may_hold(const Expr& condition) {
  if (condition.is_constant()) return condition.is(1);
  return range_of(condition).high != 0 && prover_.may_overlap(prover_.constraint_of(condition), {});
}

void RangeGraph::add_reader(const Expr& expr, EventId reader) {
  if (!expr.is_constant()) node_of(expr).readers.push_back(reader);
}

void RangeGraph::outdate(VariableId variable, const std::function<void(EventId)>& wake) {
  std::vector<Node*> open;
  for (auto [leaf, end] = leaves_.equal_range(variable); leaf != end; ++leaf) {
    open.push_back(leaf->second);
  }
  while (!open.empty()) {
    Node& node = *open.back();
    open.pop_back();
    if (!node.range) continue;
    node.range.reset();
    std::ranges::for_each(node.readers, wake);
    open.insert(open.end(), node.users.begin(), node.users.end());
  }
}

RangeGraph::Node& RangeGraph::node_of(const Expr& expr) {
  const auto [entry, is_new] = nodes_.try_emplace(expr);
  Node& node = entry->second;
  if (!is_new) return node;
  if (expr.op() == Op::variable) leaves_.emplace(static_cast<VariableId>(expr.index()), &node);
  for (const Expr& operand : expr.operands()) {
    if (!operand.is_constant()) node_of(operand).users.push_back(&node);
  }
  return node;
}

Range RangeGraph::range_of_leaf(const Expr& leaf) const {
  if (leaf.op() != Op::variable) return leaf.type() == Type::boolean ? Range{0, 1} : Range{};
  const Range range = ranges_[leaf.index()];
  return {range.low, std::min<double>(range.high, model_.variables[leaf.index()].high)};
}

}  // namespace cosmos::inspect
