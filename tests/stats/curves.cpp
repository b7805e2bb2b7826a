// Integrals and extremes between two events, against closed forms.
#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <numbers>

#include "sim/bounds/curve.hpp"

namespace cosmos::sim {
namespace {

using std::numbers::pi;

Expr flowing(std::size_t index = 0) { return Expr::leaf(Op::argument, Type::real, index); }
Expr number(double value) { return Expr::real(value); }
Expr call(Op op, const Expr& a) { return Expr::make(op, {a}); }
Expr call(Op op, const Expr& a, const Expr& b) { return Expr::make(op, {a, b}); }
Expr squared(const Expr& a) { return call(Op::power, a, number(2)); }

/// With both arguments going from `from` to `to`, at a speed of 1.
struct Along {
  Along(const Expr& y, double from, double to)
      : curve(y),
        start{from, from},
        slope{to < from ? -1.0 : 1, to < from ? -1.0 : 1},
        duration(std::abs(to - from)) {}

  [[nodiscard]] double integral() const { return curve.integral(start, slope, duration); }
  [[nodiscard]] double minimum() const { return curve.minimum(start, slope, duration); }
  [[nodiscard]] double maximum() const { return curve.maximum(start, slope, duration); }

  Curve curve;
  std::array<double, 2> start;
  std::array<double, 2> slope;
  double duration;
};

doctest::Approx closely(double value) { return doctest::Approx(value).epsilon(5e-10); }

void check_curve(const char* name, const Expr& y, double from, double to, double integral,
                 double minimum, double maximum) {
  INFO(doctest::String(name));
  for (const Along& along : {Along(y, from, to), Along(y, to, from)}) {
    CHECK(along.integral() == closely(integral));
    CHECK(along.minimum() == closely(minimum));
    CHECK(along.maximum() == closely(maximum));
  }
}

TEST_CASE("smooth curves") {
  const Expr x = flowing();
  const Expr one = number(1);
  check_curve("hyperbola", one / (one + x), 0, 3, std::log(4), 0.25, 1);
  check_curve("long hyperbola", one / (one + x), 0, 1e6, std::log1p(1e6), 1 / (1 + 1e6), 1);
  check_curve("hump", x * call(Op::exp, -x), 0, 1000, 1, 0, std::exp(-1));
  check_curve("two wells", squared(x * x - one) + x - x, -1.25, 1.125,
              (std::pow(1.125, 5) + std::pow(1.25, 5)) / 5 -
                  2 * (std::pow(1.125, 3) + std::pow(1.25, 3)) / 3 + 2.375,
              0, 1);
  check_curve("x to the x", call(Op::power, x, x), 0, 1, 0.7834305107121344,
              std::exp(-std::exp(-1)), 1);
  check_curve("high power", call(Op::power, x, number(1000)), -1, 1, 2.0 / 1001, 0, 1);
  check_curve("no time", call(Op::exp, x), 1, 1, 0, std::numbers::e, std::numbers::e);
}

TEST_CASE("narrow spikes") {
  const Expr x = flowing();
  const Expr offset = squared(x - number(0.3));
  const Expr bell = number(1000) * call(Op::exp, number(-1e12) * offset);
  check_curve("bell", bell, 0, 1, 1e-3 * std::sqrt(pi), 0, 1000);
  check_curve("bell on a slope", bell + x, 0, 1, 0.5 + 1e-3 * std::sqrt(pi), 0, 1000.3);
  check_curve("resonance", number(1) / (number(1) + number(1e12) * offset), 0, 1,
              (std::atan(0.7e6) + std::atan(0.3e6)) / 1e6, 1 / 0.49e12, 1);
  const Expr window = less(number(0.3), x) & less(x, number(0.3 + 1e-6));
  check_curve("window", conditional(window, number(100), x), 0, 1, 0.5 + 1e-4 - 0.3e-6, 0, 100);
}

TEST_CASE("kinks and jumps") {
  const Expr x = flowing();
  const Expr one = number(1);
  check_curve("abs", call(Op::abs, x - one), 0, 3, 2.5, 0, 2);
  check_curve("tent", call(Op::min, x * x, number(2) - x), 0, 1.7, 1.0 / 3 + 0.455, 0, 1);
  check_curve("stairs", call(Op::floor, x), 0, 100.5, 5000, 0, 100);
  check_curve("saw", call(Op::mod, x, number(0.75)), 0.25, 30.25, 40 * 0.28125, 0, 0.75);
  check_curve("twins", conditional(equal(x, flowing(1)), call(Op::exp, x), one), 0, 1,
              std::numbers::e - 1, 1, std::numbers::e);
  check_curve("curved twins", call(Op::max, call(Op::exp, x), call(Op::exp, flowing(1))), 0, 1,
              std::numbers::e - 1, 1, std::numbers::e);
  check_curve("mirror images",
              call(Op::max, squared(x) * call(Op::exp, x), squared(x) * call(Op::exp, -x)), -1, 1,
              2 * (std::numbers::e - 2), 0, std::numbers::e);
  for (int i = 1; i < 50; ++i) {
    CHECK(Along(conditional(less_equal(x, one), number(9), x), 1, 1 + i * 0.011).minimum() ==
          closely(1));
  }
  check_curve("guarded root", conditional(less(one, x), call(Op::sqrt, x - one), number(0)), 0, 5,
              16.0 / 3, 0, 2);
}

TEST_CASE("the edge of the domain") {
  const Expr x = flowing();
  const Expr one = number(1);
  check_curve("circle", call(Op::sqrt, one - x * x), -1, 1, pi / 2, 0, 1);
  check_curve("entropy", -(x * call(Op::log, x)), 0, 1, 0.25, 0, std::exp(-1));
  CHECK(Along(call(Op::log, x), 0, 1).integral() == closely(-1));
  CHECK(Along(one / call(Op::sqrt, x) + one, 0, 4).integral() == closely(8));
  CHECK(Along(one / call(Op::sqrt, one - x * x), -1, 1).integral() == closely(pi));
  CHECK(Along(one / call(Op::sqrt, call(Op::abs, x)), -1, 9).integral() == closely(8));
  CHECK(Along(one / x, 0, 2).minimum() == closely(0.5));
  const std::array start{0.0};
  const std::array slope{0.1};
  const Curve root(call(Op::sqrt, number(0.3) - x));
  CHECK(root.integral(start, slope, 3) == closely(std::pow(0.3, 1.5) / 0.15));
}

TEST_CASE("undefined and divergent curves give NaN") {
  const Expr x = flowing();
  const Expr one = number(1);
  const Expr hole = call(Op::sqrt, squared(x - number(0.3)) - number(1e-12));
  for (const Expr& y : {one / (x - number(0.3)), call(Op::log, x - number(0.5)), hole}) {
    CHECK(std::isnan(Along(y, 0, 1).integral()));
    CHECK(std::isnan(Along(y, 0, 1).maximum()));
  }
  CHECK(std::isnan(Along(one / x, 0, 1).integral()));
  CHECK(std::isnan(Along(one / squared(x), -1, 1).integral()));
}

}  // namespace
}  // namespace cosmos::sim
