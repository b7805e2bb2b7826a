// A transition of a symmetric net with its names resolved, and the plain transitions it stands for.
#pragma once

#include <span>
#include <vector>

#include "gspn/bindings.hpp"
#include "gspn/multisets.hpp"

namespace cosmos::gspn {

/// The position of the colour of every variable of the net; only the transition's own are read.
using Binding = std::span<const std::int32_t>;

/// One arc for each plain place that the multiset has tokens of, with no check on their number.
std::vector<NetArc> unfold_multiset(const Multiset& multiset, const PlaceBlock& block,
                                    const Palette& palette, Binding binding, const Span& span);

class ColouredTransition {
 public:
  /// The scope and the palette must outlive it.
  ColouredTransition(const parsers::ColouredTransitionSyntax& written, Delay delay,
                     const NetScope& scope, MultisetReader& multisets, const Palette& palette,
                     bool inhibits_by_whole_multiset);

  /// Those that occur anywhere in it, in the order of their declaration.
  [[nodiscard]] const std::vector<BoundVariable>& variables() const { return variables_; }
  [[nodiscard]] const Expr& guard() const { return pattern_.guard; }
  /// The arcs of an instance, and the operations that are worked out again for it, at most.
  [[nodiscard]] double instance_size(bool guard_holds) const;

  /// It has the name of the coloured transition. `guard_holds` spares evaluating the guard.
  [[nodiscard]] Transition instance(Binding binding, bool guard_holds) const;

 private:
  struct ColouredArc {
    parsers::ArcKind kind;
    const PlaceBlock* block;
    Multiset multiset;
    Span span;
  };

  void find_variables();

  const Palette& palette_;
  bool inhibits_by_whole_multiset_;
  Transition pattern_;  ///< Without its arcs and its priority.
  Expr priority_;
  std::vector<ColouredArc> arcs_;
  std::vector<BoundVariable> variables_;
};

}  // namespace cosmos::gspn
