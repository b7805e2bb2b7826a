// What enables a choice, taken apart so that the heap scheduler need not look at it until it may
// have changed. The simple parts of a guard become tests like those of arcs.
#pragma once

#include <optional>
#include <vector>

#include "sim/choices.hpp"

namespace cosmos::sim {

/// An arc's condition. It fails if `(tokens ^ (threshold >> 31)) < threshold`, so an inhibitor's
/// threshold is its weight negated.
struct ArcTest {
  VariableId variable = 0;
  std::int32_t threshold = 0;
  auto operator<=>(const ArcTest&) const = default;
};

/// One value of a variable that has many, such as a program counter.
struct Key {
  VariableId variable = 0;
  std::int32_t value = 0;
  auto operator<=>(const Key&) const = default;
};

/// The choice is enabled where all three hold.
struct SplitGuard {
  std::vector<ArcTest> tests;
  std::vector<Key> keys;
  Expr rest;
};

SplitGuard split_guard(const Model& model, const Choice& choice);

}  // namespace cosmos::sim
