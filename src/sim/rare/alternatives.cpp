#include "sim/rare/alternatives.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace cosmos::sim {
namespace {

/// Each takes pilots of its own.
constexpr std::size_t most_alternatives = 8;

bool reads_only_the_state(const Expr& test) {
  constexpr std::array others{Op::monitor_variable, Op::monitor_cell, Op::time, Op::event_value,
                              Op::before};
  return std::ranges::none_of(others, [&](Op op) { return test.contains(op); });
}

/// The operands of the junction `op`, through negations and nesting.
void add_operands(Op op, const Expr& test, bool is_negated, std::vector<Expr>& operands) {
  if (test.op() == Op::logical_not) return add_operands(op, test[0], !is_negated, operands);
  const bool is_junction = test.op() == Op::logical_and || test.op() == Op::logical_or;
  if (!is_junction || (test.op() == op) == is_negated)
    return operands.push_back(is_negated ? !test : test);
  for (const Expr& operand : test.operands()) add_operands(op, operand, is_negated, operands);
}

/// What an edge to a final location asks.
struct Acceptance {
  std::vector<Expr> alternatives{Expr()};  ///< Of the state.
  Expr rest;

  Acceptance(const Monitor& monitor, const Edge& edge) {
    std::vector<Expr> tests;
    add_operands(Op::logical_and, edge.guard & monitor.locations[edge.target].label, false, tests);
    for (const Expr& test : tests) {
      if (!reads_only_the_state(test)) {
        rest = rest & test;
        continue;
      }
      std::vector<Expr> options;
      add_operands(Op::logical_or, test, false, options);
      if (alternatives.size() > 1) options = {test};  // One disjunction is multiplied out.
      std::vector<Expr> both;
      for (const Expr& alternative : alternatives) {
        for (const Expr& option : options) both.push_back(alternative & option);
      }
      alternatives = std::move(both);
    }
  }
};

}  // namespace

std::vector<Expr> alternatives_of(const Monitor& monitor) {
  std::vector<Expr> all;
  for (const Edge& edge : monitor.edges) {
    if (!monitor.locations[edge.target].final) continue;
    const Acceptance acceptance(monitor, edge);
    for (const Expr& alternative : acceptance.alternatives) {
      if (alternative.is(1)) return {};
      if (std::ranges::find(all, alternative) == all.end()) all.push_back(alternative);
    }
  }
  if (all.size() < 2) return {};
  std::vector<std::vector<Expr>> members(std::min(all.size(), most_alternatives));
  for (std::size_t i = 0; i < all.size(); ++i)
    members[i * members.size() / all.size()].push_back(all[i]);
  std::vector<Expr> groups;
  groups.reserve(members.size());
  for (std::vector<Expr>& group : members)
    groups.push_back(Expr::make(Op::logical_or, std::move(group)));
  return groups;
}

Monitor aimed_at(const Expr& alternative, Monitor monitor) {
  for (Edge& edge : monitor.edges) {
    if (monitor.locations[edge.target].final)
      edge.guard = Acceptance(monitor, edge).rest & alternative;
  }
  for (Location& location : monitor.locations) {
    if (location.final) location.label = Expr();
  }
  return monitor;
}

}  // namespace cosmos::sim
