// The meaning of each operator on constants, and the identities that simplify an expression.
#pragma once

#include <optional>
#include <vector>

#include "core/expr.hpp"

namespace cosmos {

/// An arithmetic operator, a comparison or a negation on numbers. A unary one ignores `b`.
double operate(Op op, double a, double b);

/// A simpler expression for `op` over `operands`, whose result has `type`. If there is none, it may
/// still drop or merge operands.
std::optional<Expr> fold(Op op, Type type, std::vector<Expr>& operands);

/// The inequality that holds with the operands exchanged.
Op mirrored(Op op);
/// The comparison that holds where this one does not, NaN aside.
Op complement_of(Op comparison);

/// Whether it is a whole number of 32 bits.
bool fits_integer(double value);

}  // namespace cosmos
