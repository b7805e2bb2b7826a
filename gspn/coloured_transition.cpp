// Names are resolved once for a transition, so that each binding costs little more than its arcs.
#include "gspn/coloured_transition.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cosmos::gspn {
namespace {

Expr under_binding(const Expr& expr, Binding binding) {
  if (!expr.contains(Op::argument)) return expr;
  return substitute(expr, [&](const Expr& part) -> std::optional<Expr> {
    if (part.op() == Op::argument) return Expr::real(binding[part.index()]);
    return part.contains(Op::argument) ? std::nullopt : std::optional(part);
  });
}

/// The cost of `under_binding`.
double bound_operations(const Expr& expr) {
  double count = 0;
  if (!expr.contains(Op::argument)) return count;
  visit(expr, [&](const Expr& part) {
    if (part.contains(Op::argument)) count += static_cast<double>(part.operands().size());
  });
  return count;
}

/// Calls `found` with the offset in its block of each tuple that begins as `offset` says.
template <class Found>
void for_each_tuple(std::span<const ColourSet> sets, const Palette& palette, Binding binding,
                    VariableId offset, const Found& found) {
  if (sets.empty()) return found(offset);
  const ColourSet& set = sets[0];
  const auto size = static_cast<VariableId>(palette.size(set.colour_class));
  VariableId first = set.first;
  if (set.variable) first = (first + binding[*set.variable]) % size;
  for (std::int32_t i = 0; i < set.count; ++i) {
    for_each_tuple(sets.subspan(1), palette, binding, offset * size + first + i, found);
  }
}

void merge_by_place(std::vector<NetArc>& arcs) {
  std::ranges::stable_sort(arcs, {}, &NetArc::place);
  auto kept = arcs.begin();
  for (auto first = arcs.begin(); first != arcs.end(); ++kept) {
    auto next = first + 1;
    while (next != arcs.end() && next->place == first->place) ++next;
    if (next - first > 1) {
      std::vector<Expr> weights;
      for (auto arc = first; arc != next; ++arc) weights.push_back(arc->weight);
      first->weight = Expr::make(Op::add, std::move(weights));
    }
    if (kept != first) *kept = std::move(*first);
    first = next;
  }
  arcs.erase(kept, arcs.end());
}

/// Holds unless the places hold all that the arcs name, and they name something.
Expr lacks_some_of(const std::vector<NetArc>& arcs) {
  std::vector<Expr> lacks;
  std::vector<Expr> idle;
  for (const NetArc& arc : arcs) {
    lacks.push_back(less(tokens_in(arc.place), arc.weight));
    idle.push_back(less(arc.weight, Expr::real(1)));
  }
  lacks.push_back(Expr::make(Op::logical_and, std::move(idle)));
  return Expr::make(Op::logical_or, std::move(lacks));
}

}  // namespace

std::vector<NetArc> unfold_multiset(const Multiset& multiset, const PlaceBlock& block,
                                    const Palette& palette, Binding binding, const Span& span) {
  std::vector<NetArc> arcs;
  for (const MultisetTerm& term : multiset) {
    const Expr count = under_binding(term.count, binding);
    if (count.is(0) && !term.sets.empty()) continue;
    for_each_tuple(term.sets, palette, binding, 0,
                   [&](VariableId offset) { arcs.push_back({block.first + offset, count, span}); });
  }
  if (multiset.size() > 1) merge_by_place(arcs);
  return arcs;
}

ColouredTransition::ColouredTransition(const parsers::ColouredTransitionSyntax& written,
                                       Delay delay, const NetScope& scope,
                                       MultisetReader& multisets, const Palette& palette,
                                       bool inhibits_by_whole_multiset)
    : palette_(palette),
      inhibits_by_whole_multiset_(inhibits_by_whole_multiset),
      pattern_{.name = written.name.text,
               .delay = std::move(delay),
               .mass_action = written.mass_action,
               .servers = std::isinf(written.servers.value) && written.servers.value > 0
                              ? infinite_servers
                              : resolve_integer(written.servers, scope, "the number of servers", 1),
               .memory = written.memory,
               .weight = scope.number(written.weight),
               .guard = scope.condition(written.guard),
               .span = written.name.span},
      priority_(scope.number(written.priority)) {
  if (priority_.contains(Op::variable)) {
    throw Error(written.priority.span, "a priority cannot depend on the marking");
  }
  for (const parsers::ColouredArcSyntax& arc : written.arcs) {
    const PlaceBlock& block = scope.block(arc.place);
    arcs_.push_back({arc.kind, &block, multisets.read(arc.value, block.domain), arc.span});
  }
  find_variables();
}

void ColouredTransition::find_variables() {
  std::vector<std::size_t> used;
  const auto note = [&](const Expr& expr) {
    for (const std::size_t argument : indices_of(Op::argument, expr)) used.push_back(argument);
  };
  for (const Expr& expr : {pattern_.guard, pattern_.weight, priority_}) note(expr);
  for (const Expr& parameter : pattern_.delay.parameters) note(parameter);
  for (const ColouredArc& arc : arcs_) {
    for (const MultisetTerm& term : arc.multiset) {
      note(term.count);
      for (const ColourSet& set : term.sets) {
        if (set.variable) used.push_back(*set.variable);
      }
    }
  }
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (const std::size_t variable : used) {
    variables_.push_back({variable, palette_.size(palette_.class_of_variable(variable))});
  }
}

double ColouredTransition::instance_size(bool guard_holds) const {
  double size = bound_operations(pattern_.weight) + bound_operations(priority_);
  if (!guard_holds) size += bound_operations(pattern_.guard);
  for (const Expr& parameter : pattern_.delay.parameters) size += bound_operations(parameter);
  for (const ColouredArc& arc : arcs_) {
    size += tuple_count(arc.multiset);
    for (const MultisetTerm& term : arc.multiset) size += bound_operations(term.count);
  }
  return size;
}

Transition ColouredTransition::instance(Binding binding, bool guard_holds) const {
  Transition plain = pattern_;
  for (Expr& parameter : plain.delay.parameters) parameter = under_binding(parameter, binding);
  plain.weight = under_binding(plain.weight, binding);
  plain.priority = constant_value(under_binding(priority_, binding));
  plain.guard = guard_holds ? Expr() : under_binding(plain.guard, binding);
  for (const ColouredArc& arc : arcs_) {
    std::vector<NetArc> arcs =
        unfold_multiset(arc.multiset, *arc.block, palette_, binding, arc.span);
    if (!arc.block->domain.empty()) {
      // The difference of two multisets stops at none.
      std::erase_if(
          arcs, [](const NetArc& a) { return a.weight.is_constant() && a.weight.value() <= 0; });
    }
    if (arc.kind == parsers::ArcKind::inhibitor && inhibits_by_whole_multiset_ && arcs.size() > 1) {
      plain.guard = plain.guard & lacks_some_of(arcs);
      continue;
    }
    std::vector<NetArc>& list = arc.kind == parsers::ArcKind::input    ? plain.inputs
                                : arc.kind == parsers::ArcKind::output ? plain.outputs
                                                                       : plain.inhibitors;
    if (list.empty()) {
      list = std::move(arcs);
    } else {
      std::ranges::move(arcs, std::back_inserter(list));
    }
  }
  return plain;
}

}  // namespace cosmos::gspn
