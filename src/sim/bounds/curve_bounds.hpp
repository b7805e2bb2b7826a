// What interval arithmetic can prove about an expression along a straight line: its range, the
// range of its slope, and how smooth it is.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/range.hpp"
#include "core/tape.hpp"

namespace cosmos::sim {

/// From the worst to the best. An expression is no smoother than the operands that it needs.
enum class Smoothness : std::uint8_t {
  jumps,
  continuous,  ///< It may have kinks, or spikes that sampling would miss.
  gentle,      ///< Analytic, with no feature much narrower than the stretch.
};

struct CurveBounds {
  Range value;
  Range slope;  ///< Means nothing if it jumps.
  Smoothness smoothness = Smoothness::gentle;
  bool defined = true;  ///< Everywhere, for certain.
};

/// The function s -> y(start + slope * s), with room to evaluate it.
class Line {
 public:
  Line(const Tape& y, std::span<const double> start, std::span<const double> slope)
      : y_(y), start_(start), slope_(slope), arguments_(start.size()), bounds_(y.steps().size()) {}

  double at(double s) { return evaluate(s, values_); }

  struct Stretch {
    CurveBounds bounds;
    double middle = 0;  ///< The value half way.
  };
  Stretch over(double from, double to);

 private:
  double evaluate(double s, std::vector<double>& values);
  CurveBounds of_operator(const Tape::Step& step, double from, double radius);
  bool coincide(std::uint32_t a, std::uint32_t b, double from, double radius);
  [[nodiscard]] CurveBounds of_junction(const Tape::Step& step) const;

  const Tape& y_;
  std::span<const double> start_;
  std::span<const double> slope_;
  std::vector<double> arguments_;
  std::vector<double> values_;
  std::vector<CurveBounds> bounds_;
  std::vector<Range> operand_ranges_;
};

}  // namespace cosmos::sim
