// Turns conditions into constraints on intervals, and searches for a way to meet two at once.
#include "lha/overlap.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <utility>

#include "core/fold.hpp"

namespace cosmos::lha {
namespace {

constexpr double no_bound = std::numeric_limits<double>::infinity();

bool takes_whole_values(const Expr& number) {
  if (number.type() != Type::real) return true;
  bool whole = true;
  visit(number, [&](const Expr& part) {
    const Op op = part.op();
    whole = whole && (part.type() != Type::real || op == Op::to_real || op == Op::event_value ||
                      op == Op::negate || op == Op::add || op == Op::multiply ||
                      (op == Op::constant && part.value() == std::floor(part.value())));
  });
  return whole;
}

}  // namespace

Expr without_negation(const Expr& condition) {
  if (condition.op() != Op::logical_not) return condition;
  const Expr& inner = condition[0];
  if (is_comparison(inner.op())) {
    return Expr::make(complement_of(inner.op()), inner.operands(), inner.span());
  }
  if (inner.op() != Op::logical_and && inner.op() != Op::logical_or) return condition;
  std::vector<Expr> operands;
  operands.reserve(inner.operands().size());
  for (const Expr& operand : inner.operands()) operands.push_back(!operand);
  return Expr::make(inner.op() == Op::logical_and ? Op::logical_or : Op::logical_and,
                    std::move(operands), inner.span());
}

Constraint OverlapProver::constraint_of(const Expr& condition) {
  int nodes_left = 256;
  Constraint constraint = translate(condition, nodes_left);
  if (constraint.kind == Constraint::Kind::all) return constraint;
  return {.parts = {std::move(constraint)}};
}

Constraint OverlapProver::translate(const Expr& condition, int& nodes_left) {
  if (condition.is_constant()) {
    return {condition.is(1) ? Constraint::Kind::all : Constraint::Kind::any};
  }
  const bool is_negated = condition.op() == Op::logical_not;
  const Expr& positive = is_negated ? condition[0] : condition;
  nodes_left -= static_cast<int>(std::min<std::size_t>(positive.operands().size(), 1000));
  const bool is_junction = positive.op() == Op::logical_and || positive.op() == Op::logical_or;
  if (is_junction && nodes_left >= 0) {
    const Expr plain = without_negation(condition);
    Constraint junction{plain.op() == Op::logical_and ? Constraint::Kind::all
                                                      : Constraint::Kind::any};
    for (const Expr& operand : plain.operands()) {
      Constraint part = translate(operand, nodes_left);
      if (part.kind != junction.kind) {
        junction.parts.push_back(std::move(part));
      } else {
        std::ranges::move(part.parts, std::back_inserter(junction.parts));
      }
    }
    return junction;
  }
  if (is_comparison(positive.op()) && positive[0].type() != Type::boolean) {
    return comparison(without_negation(condition));
  }
  return within(positive, is_negated ? Range{0, 0} : Range{1, 1});
}

Constraint OverlapProver::comparison(const Expr& condition) {
  // Either way round, the same two sides must give the same unknown.
  const bool swapped = condition[0].is_constant() ||
                       (!condition[1].is_constant() && condition[1].hash() < condition[0].hash());
  const Expr& left = condition[swapped ? 1 : 0];
  const Expr& right = condition[swapped ? 0 : 1];
  const Expr unknown = right.is_constant() ? left : to_real(left) - to_real(right);
  const double bound = right.is_constant() ? right.value() : 0;
  const double below = std::nextafter(bound, -no_bound);
  const double above = std::nextafter(bound, no_bound);

  const Op op = condition.op();
  if (op == Op::equal) return within(unknown, {bound, bound});
  if (op == Op::not_equal) {
    return {.kind = Constraint::Kind::any,
            .parts = {within(unknown, {-no_bound, below}), within(unknown, {above, no_bound})}};
  }
  const bool strict = op == Op::less || op == Op::greater;
  const bool is_upper_bound = (op == Op::less || op == Op::less_equal) != swapped;
  return within(unknown, is_upper_bound ? Range{-no_bound, strict ? below : bound}
                                        : Range{strict ? above : bound, no_bound});
}

Constraint OverlapProver::within(const Expr& unknown, Range range) {
  if (unknown.op() == Op::to_real) return within(unknown[0], range);
  const auto [entry, is_new] = unknowns_.try_emplace(unknown, ranges_.size());
  if (is_new) {
    ranges_.push_back(range_of(unknown, [&](const Expr& leaf) -> Range {
      if (leaf.op() != Op::variable) return {};
      if (leaf.type() == Type::boolean) return {0, 1};
      const Variable& variable = model_.variables[leaf.index()];
      return {static_cast<double>(variable.low), static_cast<double>(variable.high)};
    }));
  }
  if (takes_whole_values(unknown)) range = {std::ceil(range.low), std::floor(range.high)};
  return {Constraint::Kind::within, entry->second, range};
}

bool OverlapProver::may_overlap(const Constraint& a, const Constraint& b) {
  splits_left_ = 200;
  return may_hold({&a, &b});
}

bool OverlapProver::may_hold(std::vector<const Constraint*> pending) {
  std::vector<std::pair<std::uint32_t, Range>> undo;
  std::vector<const Constraint*> choices;
  bool possible = true;
  while (possible && !pending.empty()) {
    const Constraint& next = *pending.back();
    pending.pop_back();
    if (next.kind == Constraint::Kind::within) {
      Range& range = ranges_[next.unknown];
      undo.emplace_back(next.unknown, range);
      range = {std::max(range.low, next.range.low), std::min(range.high, next.range.high)};
      possible = range.low <= range.high;
    } else if (next.kind == Constraint::Kind::any) {
      choices.push_back(&next);
    } else {
      for (const Constraint& part : next.parts) pending.push_back(&part);
    }
  }
  if (possible && !choices.empty()) {
    const Constraint& choice = *choices.back();
    possible = std::ranges::any_of(choice.parts, [&](const Constraint& part) {
      choices.back() = &part;
      return --splits_left_ < 0 || may_hold(choices);
    });
  }
  for (; !undo.empty(); undo.pop_back()) ranges_[undo.back().first] = undo.back().second;
  return possible;
}

}  // namespace cosmos::lha
