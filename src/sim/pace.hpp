// Rough figures of how fast a model moves. They steer searches, and are never part of a result.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/choices.hpp"

namespace cosmos::sim {

class Pace {
 public:
  explicit Pace(const Model& model);

  /// In the initial state, but with every count at least 1. NaN if it has no value there.
  [[nodiscard]] double typical(const Expr& expr) const;
  /// How often an enabled choice is taken in a unit of time; infinite if it is immediate.
  [[nodiscard]] double rate(const Choice& choice) const;
  /// Of those that take time.
  [[nodiscard]] double total_rate(const std::vector<Choice>& choices) const;

 private:
  const Model& model_;
  std::vector<std::int32_t> state_;
};

}  // namespace cosmos::sim
