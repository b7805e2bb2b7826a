// The integral and the extremes of any expression between two events, while its arguments flow.
#pragma once

#include <span>

#include "core/expr.hpp"
#include "core/tape.hpp"

namespace cosmos::sim {

/// The function s -> y(start + slope * s) on [0, duration]. Answers are right to 1e-9, and NaN
/// where y is undefined or its integral diverges, or if it has too many pieces to follow (tens of
/// thousands of jumps). Threads may share a curve.
class Curve {
 public:
  /// `y` is real, and its only leaves are `Op::argument`s, which index `start` and `slope`.
  explicit Curve(const Expr& y) : tape_(y) {}

  [[nodiscard]] double integral(std::span<const double> start, std::span<const double> slope,
                                double duration) const;
  [[nodiscard]] double maximum(std::span<const double> start, std::span<const double> slope,
                               double duration) const;
  [[nodiscard]] double minimum(std::span<const double> start, std::span<const double> slope,
                               double duration) const;

 private:
  Tape tape_;
};

}  // namespace cosmos::sim
