#include "gspn/constant_table.hpp"

#include <fmt/core.h>

#include <utility>

#include "parsers/nesting.hpp"

namespace cosmos::gspn {

using parsers::Expression;
namespace net_call = parsers::net_call;

std::optional<Expr> find_integer_division(const Expression& use, const parsers::Scope& scope) {
  if (use.is_name() || (use.text != net_call::quotient && use.text != net_call::remainder))
    return std::nullopt;
  const Expr dividend = resolve_number(use.operands[0], scope);
  const Expr divisor = resolve_number(use.operands[1], scope);
  const Expr exact = dividend / divisor;
  const Expr quotient = conditional(less(exact, Expr::real(0)), Expr::make(Op::ceil, {exact}),
                                    Expr::make(Op::floor, {exact}));
  return use.text == net_call::quotient ? quotient : dividend - divisor * quotient;
}

ConstantTable::ConstantTable(const parsers::SymmetricNetSyntax& net, Loading& loading)
    : written_(net.constants),
      loading_(loading),
      states_(written_.size()),
      values_(written_.size()) {
  for (const parsers::ConstantSyntax& constant : written_) numbers_.declare(constant.name);
  for (std::size_t i = 0; i < written_.size(); ++i) define(i, 0);
  for (const parsers::ColouredPlaceSyntax& place : net.places) {
    if (const auto twin = numbers_.find(place.name.text)) {
      parsers::refuse_second_declaration(place.name.text, place.name.span, numbers_[*twin].span);
    }
  }
}

std::optional<Expr> ConstantTable::find(const Expression& use) const {
  return use.is_name() ? NameTable::find(use) : find_integer_division(use, *this);
}

void ConstantTable::define(std::size_t i, std::int64_t depth) {
  const parsers::ConstantSyntax& constant = written_[i];
  if (states_[i] == State::defined) return;
  if (std::exchange(states_[i], State::in_progress) == State::in_progress) {
    throw Error(constant.name.span,
                fmt::format("'{}' is defined in terms of itself", constant.name.text));
  }
  parsers::require_written_out_depth(depth, loading_.limits, constant.name.span);
  define_named_in(constant.value, depth);
  const double value = declare(constant, loading_.overrides).value();
  values_[i] = {constant.name.text, constant.integer, value, constant.name.span};
  states_[i] = State::defined;
}

void ConstantTable::define_named_in(const Expression& expression, std::int64_t depth) {
  if (const auto named = expression.is_name() ? numbers_.find(expression.text) : std::nullopt) {
    define(*named, depth + 1);
  }
  for (const Expression& part : expression.operands) define_named_in(part, depth + 1);
}

}  // namespace cosmos::gspn
