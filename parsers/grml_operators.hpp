// How GrML spells the operators, for its reader and its writer.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "core/expr_text.hpp"

namespace cosmos::parsers {

struct GrmlOperator {
  std::string_view name;
  Op op;
};

/// Those that are not functions of the text formats. The first name of an operator is the one that
/// is written. With several operands, a negation subtracts the others from the first.
inline constexpr std::array<GrmlOperator, 16> grml_operators{{
    {"+", Op::add},
    {"-", Op::negate},
    {"minus", Op::negate},
    {"*", Op::multiply},
    {"/", Op::divide},
    {"power", Op::power},

    {"equal", Op::equal},
    {"notEqual", Op::not_equal},
    {"less", Op::less},
    {"lessEqual", Op::less_equal},
    {"greater", Op::greater},
    {"greaterEqual", Op::greater_equal},
    {"not", Op::logical_not},
    {"and", Op::logical_and},
    {"or", Op::logical_or},
    {"if", Op::conditional},
}};

inline std::optional<Op> grml_operator_named(std::string_view name) {
  const auto* found = std::ranges::find(grml_operators, name, &GrmlOperator::name);
  return found != grml_operators.end() ? found->op : function_named(name);
}

inline std::string_view grml_spelling_of(Op op) {
  const auto* found = std::ranges::find(grml_operators, op, &GrmlOperator::op);
  return found != grml_operators.end() ? found->name : symbol_of(op);
}

}  // namespace cosmos::parsers
