// Which events may ever fire, by abstract interpretation over intervals (Cousot & Cousot 1977).
// Each variable starts with its initial value, and its range grows with what the events that may
// fire do to it. What is found dead is dead; the rest may be too.
#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "core/invariants.hpp"

namespace cosmos::inspect {

struct Liveness {
  std::vector<Range> ranges;  ///< By variable. `high` is infinite if no bound was found.
  /// By event: empty if it may fire, or else why not, as in "'p' never holds a token".
  std::vector<std::string> obstacles;
  /// Those that may be taken. They point into the model.
  std::unordered_set<const Command*> commands;

  [[nodiscard]] bool may_fire(EventId event) const { return obstacles[event].empty(); }
};

Liveness liveness_of(const Model& model, const std::vector<PlaceInvariant>& invariants);

}  // namespace cosmos::inspect
