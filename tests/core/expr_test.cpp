#include "core/expr.hpp"

#include <doctest/doctest.h>

#include <limits>

#include "core/diagnostic.hpp"
#include "core/linear.hpp"
#include "core/range.hpp"

namespace cosmos {
namespace {

Expr unknown(std::size_t index) { return Expr::leaf(Op::argument, Type::real, index); }

double value_at(const Expr& expr, const std::vector<double>& arguments) {
  return constant_value(substitute(expr, [&](const Expr& part) -> std::optional<Expr> {
    if (part.op() != Op::argument) return std::nullopt;
    return Expr::real(arguments[part.index()]);
  }));
}

TEST_CASE("constants fold, and division is real") {
  CHECK((Expr::integer(1) / Expr::integer(2)).is(0.5));
  CHECK((Expr::integer(2) * Expr::integer(3)).type() == Type::integer);
  CHECK(Expr::make(Op::mod, {Expr::integer(-1), Expr::integer(3)}).is(2));
  CHECK(Expr::make(Op::add, {}).is(0));
}

TEST_CASE("an integer overflow is a fault only where the value is needed") {
  const Expr overflow = Expr::integer(std::numeric_limits<std::int32_t>::max()) + Expr::integer(1);
  CHECK_THROWS_AS(constant_value(overflow), Error);
  CHECK(constant_value(conditional(Expr::boolean(false), overflow, Expr::integer(7))) == 7);
  CHECK_THROWS_AS(constant_value(Expr::make(Op::power, {Expr::integer(1), Expr::integer(-1)})),
                  Error);
}

TEST_CASE("shared subexpressions are walked once") {
  Expr doubled = unknown(0);
  for (int i = 0; i < 60; ++i) doubled = doubled + doubled;
  CHECK(value_at(doubled, {1}) == 0x1p60);
  CHECK(indices_of(Op::argument, doubled) == std::vector<std::size_t>{0});
}

TEST_CASE("a linear form keeps what stands still in its coefficients") {
  const IsFlowing first_flows = [](const Expr& leaf) { return leaf.index() == 0; };
  const Expr x = unknown(0);
  const Expr k = unknown(1);
  const Linear form =
      split_linear((x + Expr::real(1)) * k - x / Expr::real(4), first_flows).value_or(Linear{});
  REQUIRE(form.terms.size() == 1);
  CHECK(value_at(form.terms[0].coefficient, {0, 3}) == 2.75);
  CHECK(value_at(form.rest, {0, 3}) == 3);
  CHECK_FALSE(split_linear(x * x, first_flows));
  CHECK(polynomial_degree(x * x * k, first_flows) == 2);
  CHECK_FALSE(polynomial_degree(k / x, first_flows));
}

TEST_CASE("a sure range proves nothing about a value that may be NaN") {
  const auto unit = [](const Expr&) { return Range{0, 1}; };
  const Expr ratio = Expr::make(Op::abs, {unknown(0) / unknown(1)});
  CHECK(sure_range_of(less_equal(Expr::real(0), ratio), unit).low == 0);
  CHECK(sure_range_of(less_equal(Expr::real(0), unknown(0) * unknown(1)), unit).low == 1);
}

TEST_CASE("chains that double at each level are compared and taken apart in linear time") {
  const auto doubled = [](Op op, Expr expr) {
    for (int i = 0; i < 60; ++i) expr = Expr::make(op, {expr, expr});
    return expr;
  };
  const Expr sum = doubled(Op::add, unknown(0));
  CHECK(sum == doubled(Op::add, unknown(0)));
  CHECK(sum != doubled(Op::add, unknown(1)));
  const Linear form = split_linear(sum, [](const Expr&) { return true; }).value_or(Linear{});
  CHECK(form.terms.at(0).coefficient.is(0x1p60));
  CHECK(conjuncts(doubled(Op::logical_and, less(unknown(0), unknown(1)))).size() == 2);
}

}  // namespace
}  // namespace cosmos
