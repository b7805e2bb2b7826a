// The oracle is the value of the condition itself, at each value of its variable.
#include "core/guard_tests.hpp"

#include <doctest/doctest.h>

namespace cosmos {
namespace {

Expr counter() { return Expr::leaf(Op::variable, Type::integer, 0); }

bool holds_at(const Expr& condition, std::int32_t value) {
  return value_in(condition, [&](std::size_t) { return value; }) != 0;
}

TEST_CASE("a comparison with a constant allows the values at which it holds") {
  for (const Op op : {Op::equal, Op::less, Op::less_equal, Op::greater, Op::greater_equal}) {
    for (const Expr& bound :
         {Expr::integer(2), Expr::real(-1), Expr::real(1.5), Expr::real(-0.5)}) {
      for (const Expr& condition :
           {Expr::make(op, {counter(), bound}), Expr::make(op, {bound, counter()})}) {
        const Range allowed = as_variable_test(condition).value_or(VariableTest{}).allowed;
        for (std::int32_t value = -4; value <= 4; ++value)
          CHECK((allowed.low <= value && value <= allowed.high) == holds_at(condition, value));
      }
    }
  }
  CHECK_FALSE(as_variable_test(Expr::make(Op::not_equal, {counter(), Expr::integer(2)})));
  CHECK_FALSE(as_variable_test(less(counter() + Expr::integer(1), Expr::integer(2))));
}

TEST_CASE("a disjunction keeps its meaning when runs of values are merged") {
  std::vector<Expr> conditions{less(counter(), Expr::integer(-8))};
  for (const int value : {7, -3, -2, 3, -1, 0, 0, 5, 6, 8, 9, 11, 12})
    conditions.push_back(equal(counter(), Expr::integer(value)));
  const Expr merged = any_of(conditions);
  CHECK(merged.operands().size() == 6);
  for (std::int32_t value = -10; value <= 14; ++value)
    CHECK(holds_at(merged, value) == holds_at(Expr::make(Op::logical_or, conditions), value));
}

}  // namespace
}  // namespace cosmos
