// The conditions that only keep one variable within constant bounds. Engines index guards by them.
#pragma once

#include <optional>
#include <vector>

#include "core/model.hpp"
#include "core/range.hpp"

namespace cosmos {

struct VariableTest {
  VariableId variable = 0;
  Range allowed;  ///< Each end is whole or infinite. It may be empty.
};

/// Sees `b`, `!b`, and a comparison other than `!=` of a variable with a constant.
std::optional<VariableTest> as_variable_test(const Expr& condition);

/// The disjunction, in which each long run of values of one variable is a single test.
Expr any_of(std::vector<Expr> conditions);

}  // namespace cosmos
