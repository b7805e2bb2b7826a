// The ways in which a model can move, as every scheduler sees them: each has a guard, a weight and
// an effect. A lone participant gives one choice for each branch. Participants that would multiply
// stay in product form, as draws made once the choice is taken.
#pragma once

#include <vector>

#include "core/checks.hpp"

namespace cosmos::sim {

enum class Timing : std::uint8_t {
  pooled,  ///< Competes by rate, or by weight in discrete time.
  immediate,
  clocked,
};

struct Choice {
  EventId event = 0;
  Timing timing = Timing::pooled;
  /// Among immediate and general choices that are due, the lowest tier goes first.
  std::uint32_t tier = 0;
  Expr guard;   ///< Besides the event's arcs.
  Expr weight;  ///< The rate, or else a positive weight among rivals.
  std::vector<Option> certain;
  std::vector<std::vector<Option>> draws;
  std::vector<Check> checks;  ///< Apply whenever the arcs and the guard hold.
};

/// In the order of the events.
std::vector<Choice> choices_of(const Model& model);

/// Holds where the choice is enabled, with a weight above 0.
Expr can_be_taken(const Model& model, const Choice& choice);

/// Holds where taking the enabled choice may change the state. Often `true` as it stands.
Expr changes_state(const Model& model, const Choice& choice);

}  // namespace cosmos::sim
