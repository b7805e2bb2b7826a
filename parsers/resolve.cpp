// Looks names up, checks types, and builds typed expressions.
#include "parsers/resolve.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <utility>

#include "core/expr_text.hpp"
#include "core/fold.hpp"
#include "parsers/numbering.hpp"

namespace cosmos::parsers {
namespace {

using Kind = Expression::Kind;

std::optional<Expr> as_integer(const Expr& number) {
  if (number.op() == Op::to_real && number[0].type() == Type::integer) return number[0];
  if (number.is_constant() && fits_integer(number.value())) {
    return Expr::integer(static_cast<std::int32_t>(number.value()));
  }
  return std::nullopt;
}

Expr resolve_comparison(const Expression& written, Op op, const Scope& scope) {
  require_operands(written, 2);
  const bool is_equality = op == Op::equal || op == Op::not_equal;
  const Expr left = (is_equality ? resolve : resolve_number)(written.operands[0], scope);
  if (left.type() == Type::boolean) {
    return Expr::make(op, {left, resolve_condition(written.operands[1], scope)}, written.span);
  }
  const Expr right = resolve_number(written.operands[1], scope);
  // Counts compare as integers, which is the same test without the conversions.
  const auto whole_left = as_integer(left);
  const auto whole_right = as_integer(right);
  if (whole_left && whole_right) return Expr::make(op, {*whole_left, *whole_right}, written.span);
  return Expr::make(op, {left, right}, written.span);
}

Expr resolve_conditional(const Expression& written, const Scope& scope) {
  require_operands(written, 3);
  const Expr condition = resolve_condition(written.operands[0], scope);
  const Expr then = resolve(written.operands[1], scope);
  const auto resolve_like = then.type() == Type::boolean ? resolve_condition : resolve_number;
  return Expr::make(Op::conditional, {condition, then, resolve_like(written.operands[2], scope)},
                    written.span);
}

Expr resolve_operation(const Expression& written, Op op, const Scope& scope) {
  if (is_comparison(op)) return resolve_comparison(written, op, scope);
  switch (op) {
    case Op::conditional: return resolve_conditional(written, scope);
    case Op::logical_and:
    case Op::logical_or: break;
    case Op::add:
    case Op::multiply:
    case Op::min:
    case Op::max:
      if (written.operands.size() < (written.kind == Kind::call ? 2 : 1)) {
        require_operands(written, 2);
      }
      break;
    case Op::divide:
    case Op::power:
    case Op::mod: require_operands(written, 2); break;
    default: require_operands(written, 1);
  }
  const bool is_logical = op == Op::logical_not || op == Op::logical_and || op == Op::logical_or;
  std::vector<Expr> operands;
  operands.reserve(written.operands.size());
  for (const Expression& operand : written.operands) {
    operands.push_back((is_logical ? resolve_condition : resolve_number)(operand, scope));
  }
  return Expr::make(op, std::move(operands), written.span);
}

Expr resolve_built_in_call(const Expression& call, const Scope& scope) {
  if (const auto op = function_named(call.text)) return resolve_operation(call, *op, scope);
  std::vector<std::string> known = scope.functions();
  std::ranges::move(function_names(), std::back_inserter(known));
  throw Error(call.span,
              fmt::format("unknown function '{}'{}", call.text, did_you_mean(call.text, known)));
}

Expr resolve_use(const Expression& use, const Scope& scope) {
  if (const auto meaning = scope.find(use)) {
    return meaning->type() == Type::integer ? to_real(*meaning) : *meaning;
  }
  if (use.kind == Kind::call) return resolve_built_in_call(use, scope);
  if (use.kind == Kind::name) {
    if (use.text == "TRUE" || use.text == "true") return Expr::boolean(true);
    if (use.text == "FALSE" || use.text == "false") return Expr::boolean(false);
  }
  std::vector<std::string> known = scope.names();
  if (std::ranges::find(known, use.text) != known.end()) {
    throw Error(use.span, fmt::format("'{}' {}", use.text,
                                      use.is_name() ? "needs an index" : "takes no index"));
  }
  known.insert(known.end(), {"TRUE", "FALSE"});
  throw Error(use.span,
              fmt::format("unknown name '{}'{}", use.text, did_you_mean(use.text, known)));
}

}  // namespace

void NameTable::declare(const Name& name, Expr meaning) {
  const auto [entry, is_new] =
      entries_.try_emplace(name.text, Entry{std::move(meaning), name.span});
  if (!is_new) refuse_second_declaration(name.text, name.span, entry->second.span);
}

Expr NameTable::declare(const ConstantSyntax& constant, Overrides& overrides) {
  const std::string& name = constant.name.text;
  const std::optional<double> given = overrides.declare(name);
  // A definition that is replaced must still make sense.
  if (given) resolve_number(constant.value, *this);
  const double value =
      given ? *given
            : resolve_constant(constant.value, *this, fmt::format("the constant '{}'", name));
  if (constant.integer && value != std::floor(value)) {
    throw Error(constant.name.span,
                fmt::format("'{}' is an integer constant, but {} {}", name,
                            given ? "--const sets it to" : "its value is", value));
  }
  Expr meaning = Expr::real(value);
  declare(constant.name, meaning);
  return meaning;
}

std::optional<Expr> NameTable::find(const Expression& use) const {
  if (use.is_name()) {
    if (const auto found = entries_.find(use.text); found != entries_.end()) {
      return found->second.meaning;
    }
  }
  return outer_ != nullptr ? outer_->find(use) : std::nullopt;
}

std::vector<std::string> NameTable::names() const {
  std::vector<std::string> all = outer_ != nullptr ? outer_->names() : std::vector<std::string>();
  for (const auto& entry : entries_) all.push_back(entry.first);
  std::ranges::sort(all);
  return all;
}

Expr resolve(const Expression& expression, const Scope& scope) {
  switch (expression.kind) {
    case Kind::boolean: return Expr::boolean(expression.value != 0);
    case Kind::number: return Expr::real(expression.value);
    case Kind::operation: return resolve_operation(expression, expression.op, scope);
    default: return resolve_use(expression, scope);
  }
}

Expr resolve_number(const Expression& expression, const Scope& scope) {
  Expr result = resolve(expression, scope);
  if (result.type() != Type::boolean) return result;
  throw Error(expression.span,
              "expected a number, but this is a condition; 'condition ? 1 : 0' makes it one");
}

Expr resolve_condition(const Expression& expression, const Scope& scope) {
  Expr result = resolve(expression, scope);
  if (result.type() == Type::boolean) return result;
  throw Error(expression.span, "expected a condition, but this is a number");
}

double resolve_constant(const Expression& expression, const Scope& scope, const std::string& what) {
  const Expr result = resolve_number(expression, scope);
  if (!result.is_constant()) throw Error(expression.span, what + " must be known before the run");
  if (!std::isfinite(result.value())) {
    throw Error(expression.span,
                fmt::format("{} must be a finite number, but is {}", what, result.value()));
  }
  return result.value();
}

std::int32_t resolve_integer(const Expression& expression, const Scope& scope,
                             const std::string& what, std::int32_t least) {
  const double value = resolve_constant(expression, scope, what);
  if (fits_integer(value) && value >= least) return static_cast<std::int32_t>(value);
  throw Error(expression.span,
              fmt::format("{} must be a whole number from {} to {}, but is {}", what, least,
                          std::numeric_limits<std::int32_t>::max(), value));
}

void require_operands(const Expression& expression, std::size_t count) {
  if (expression.operands.size() == count) return;
  const bool is_named = expression.kind != Kind::operation;
  throw Error(expression.span, fmt::format("{} takes {} {}{}, but has {}",
                                           is_named ? "'" + expression.text + "'" : "this operator",
                                           count, is_named ? "argument" : "operand",
                                           count == 1 ? "" : "s", expression.operands.size()));
}

void require_count(const std::optional<Expression>& stated, std::size_t count, const Scope& scope,
                   const std::string& things) {
  if (!stated) return;
  const std::int32_t value = resolve_integer(*stated, scope, "the number of " + things);
  if (std::cmp_equal(value, count)) return;
  throw Error(stated->span,
              fmt::format("the number of {} is given as {}, but is {}", things, value, count));
}

}  // namespace cosmos::parsers
