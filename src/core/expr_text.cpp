#include "core/expr_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/diagnostic.hpp"

namespace cosmos {
namespace {

struct Notation {
  Op op;
  std::string_view symbol;
  int binding = 0;  ///< Higher binds tighter.
};

constexpr int call_binding = 9;

/// An operator is written by its first row.
constexpr std::array notations{
    Notation{Op::logical_or, " | ", 1},
    Notation{Op::logical_and, " & ", 2},
    Notation{Op::logical_not, "!", 3},
    Notation{Op::equal, " = ", 4},
    Notation{Op::not_equal, " != ", 4},
    Notation{Op::less, " < ", 4},
    Notation{Op::less_equal, " <= ", 4},
    Notation{Op::greater, " > ", 4},
    Notation{Op::greater_equal, " >= ", 4},
    Notation{Op::add, " + ", 5},
    Notation{Op::multiply, " * ", 6},
    Notation{Op::divide, " / ", 6},
    Notation{Op::negate, "-", 7},
    Notation{Op::power, "^", 8},
    Notation{Op::min, "min", call_binding},
    Notation{Op::max, "max", call_binding},
    Notation{Op::mod, "mod", call_binding},
    Notation{Op::floor, "floor", call_binding},
    Notation{Op::ceil, "ceil", call_binding},
    Notation{Op::abs, "abs", call_binding},
    Notation{Op::sqrt, "sqrt", call_binding},
    Notation{Op::exp, "exp", call_binding},
    Notation{Op::log, "log", call_binding},
    Notation{Op::power, "pow", call_binding},
};

Notation notation_of(Op op) {
  const auto* found = std::ranges::find(notations, op, &Notation::op);
  return found != notations.end() ? *found : Notation{op};
}

/// What is left of `nodes` after those of `expr`, or else a negative number.
std::int64_t nodes_left(const Expr& expr, std::int64_t nodes) {
  --nodes;
  for (const Expr& operand : expr.operands()) {
    if (nodes < 0) break;
    nodes = nodes_left(operand, nodes);
  }
  return nodes;
}

std::string literal_of(const Expr& constant) {
  const double value = constant.value();
  if (constant.type() == Type::boolean) return value != 0 ? "TRUE" : "FALSE";
  if (std::isnan(value)) return "(0 / 0)";
  if (std::isinf(value)) return value > 0 ? "(1 / 0)" : "(-1 / 0)";
  return std::signbit(value) ? fmt::format("({})", value) : fmt::to_string(value);
}

/// In parentheses unless it binds tighter than `context`.
std::string print_within(int context, const Expr& expr, const LeafText& leaf_text) {
  const auto part = [&](int binding, const Expr& e) { return print_within(binding, e, leaf_text); };
  switch (expr.op()) {
    case Op::constant: return literal_of(expr);
    case Op::finite: return part(context, expr[0]);
    case Op::to_real:
    case Op::to_integer:
      if (expr[0].type() != Type::boolean) return part(context, expr[0]);
      return fmt::format("({} ? 1 : 0)", part(0, expr[0]));
    case Op::conditional:
      return fmt::format("({} ? {} : {})", part(0, expr[0]), part(0, expr[1]), part(0, expr[2]));
    default: break;
  }
  const auto [op, symbol, binding] = notation_of(expr.op());
  if (symbol.empty()) return leaf_text(expr);
  const bool is_call = binding == call_binding;
  std::string text(is_call || expr.operands().size() == 1 ? symbol : "");
  if (is_call) text += '(';
  for (std::size_t i = 0; i < expr.operands().size(); ++i) {
    if (i > 0 && op == Op::add && expr[i].op() == Op::negate) {
      text += " - " + part(binding, expr[i][0]);
      continue;
    }
    if (i > 0) text += is_call ? ", " : symbol;
    text += part(is_call ? 0 : binding, expr[i]);
  }
  if (is_call) text += ')';
  return binding > context ? text : "(" + text + ")";
}

}  // namespace

std::string_view symbol_of(Op op) { return notation_of(op).symbol; }

std::optional<Op> function_named(std::string_view name) {
  const auto* found = std::ranges::find(notations, name, &Notation::symbol);
  if (found == notations.end() || found->binding != call_binding) return std::nullopt;
  return found->op;
}

std::vector<std::string> function_names() {
  std::vector<std::string> names;
  for (const Notation& notation : notations) {
    if (notation.binding == call_binding) names.emplace_back(notation.symbol);
  }
  return names;
}

bool is_written_within(const Expr& expr, std::int64_t nodes) {
  return nodes_left(expr, nodes) >= 0;
}

void require_writable(const Expr& expr) {
  constexpr std::int64_t most = 5'000'000;
  if (is_written_within(expr, most)) return;
  throw Error(expr.span(),
              fmt::format("written out, an expression would have more than {} terms", most));
}

std::string infix_text(const Expr& expr, const LeafText& leaf_text) {
  require_writable(expr);
  return print_within(0, expr, leaf_text);
}

}  // namespace cosmos
