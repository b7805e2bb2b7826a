#include "prism/writing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <stdexcept>
#include <string_view>

#include "core/diagnostic.hpp"
#include "core/expr_text.hpp"

namespace cosmos::prism {
namespace {

bool is_reserved(const std::string& name) {
  constexpr std::string_view words =
      " A bool C clock const ctmc ctmdp double dtmc E endinit endinvariant endmodule "
      "endobservables endrewards endsystem F false filter formula func G global I init int "
      "invariant label lts max mdp min module nondeterministic observable observables of P Pmax "
      "Pmaxmax Pmaxmin Pmin Pminmax Pminmin pomdp popta prob probabilistic pta R rate rewards Rmax "
      "Rmaxmax Rmaxmin Rmin Rminmax Rminmin S stochastic system true U W X ";
  return words.find(' ' + name + ' ') != std::string_view::npos;
}

std::string legal_form(const std::string& name) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  std::string legal = name;
  std::ranges::replace_if(legal, [&](char c) { return !is_letter(c) && !is_digit(c); }, '_');
  if (legal.empty() || is_digit(legal.front())) return '_' + legal;
  return is_reserved(legal) ? legal + '_' : legal;
}

std::string spell_constant(const Expr& constant) {
  const double value = constant.value();
  if (constant.type() == Type::boolean) return value != 0 ? "true" : "false";
  if (std::isnan(value)) return "(0/0)";
  if (std::isinf(value)) return value > 0 ? "(1/0)" : "(-1/0)";
  std::string text = fmt::format("{}", value);
  if (constant.type() == Type::real && text.find_first_of(".e") == std::string::npos) text += ".0";
  return std::signbit(value) ? '(' + text + ')' : text;
}

/// These are spelt as in a net.
bool is_shared_infix(Op op) {
  return is_comparison(op) || op == Op::add || op == Op::multiply || op == Op::divide ||
         op == Op::logical_and || op == Op::logical_or;
}

class Speller {
 public:
  explicit Speller(const std::vector<std::string>& variables) : variables_(variables) {}

  std::string whole(const Expr& expr) {
    constexpr std::size_t longest = 100'000'000;
    std::string text = root(expr);
    if (text.size() <= longest) return text;
    throw Error(expr.span(), "written out in PRISM's language, this expression passes 100 MB");
  }

 private:
  std::string operand(const Expr& expr) {
    const bool is_infix =
        is_shared_infix(expr.op()) || expr.op() == Op::conditional || expr.op() == Op::logical_not;
    return is_infix ? '(' + whole(expr) + ')' : whole(expr);
  }

  std::string infix(const Expr& expr) {
    const bool is_junction = expr.op() == Op::logical_and || expr.op() == Op::logical_or;
    std::string text;
    for (const Expr& part : expr.operands()) {
      if (!text.empty()) text += symbol_of(expr.op());
      text += is_junction && is_comparison(part.op()) ? whole(part) : operand(part);
    }
    return text;
  }

  std::string call(std::string_view function, const std::vector<Expr>& arguments) {
    std::vector<std::string> texts;
    texts.reserve(arguments.size());
    for (const Expr& argument : arguments) texts.push_back(whole(argument));
    return fmt::format("{}({})", function, fmt::join(texts, ", "));
  }

  std::string root(const Expr& expr) {
    if (is_shared_infix(expr.op())) return infix(expr);
    const Expr e = Expr::real(std::numbers::e);
    switch (expr.op()) {
      case Op::constant: return spell_constant(expr);
      case Op::variable: return variables_[expr.index()];
      case Op::to_real:
        return fmt::format(
            fmt::runtime(expr[0].type() == Type::boolean ? "({} ? 1.0 : 0.0)" : "(1.0 * {})"),
            operand(expr[0]));
      case Op::to_integer: return whole_number(expr[0]);
      case Op::finite: return operand(expr[0]);
      case Op::negate: return "(-" + operand(expr[0]) + ')';
      case Op::min: return call("min", expr.operands());
      case Op::max: return call("max", expr.operands());
      case Op::power: return call("pow", expr.operands());
      case Op::mod:
        if (expr.type() == Type::integer) return call("mod", expr.operands());
        return operand(expr[0] - expr[1] * Expr::make(Op::floor, {expr[0] / expr[1]}));
      case Op::floor: return "(1.0 * " + call("floor", expr.operands()) + ')';
      case Op::ceil: return "(1.0 * " + call("ceil", expr.operands()) + ')';
      case Op::abs: return call("max", {expr[0], -expr[0]});
      case Op::sqrt: return call("pow", {expr[0], Expr::real(0.5)});
      case Op::exp: return call("pow", {e, expr[0]});
      case Op::log: return call("log", {expr[0], e});
      case Op::logical_not: return '!' + operand(expr[0]);
      case Op::conditional:
        return fmt::format("{} ? {} : {}", operand(expr[0]), operand(expr[1]), operand(expr[2]));
      default: throw std::logic_error("the operation does not belong in a model");
    }
  }

  /// A fraction stays a fault, by way of a modulus of 0.
  std::string whole_number(const Expr& real) {
    if (real.op() == Op::floor) return call("floor", real.operands());
    if (real.op() == Op::ceil) return call("ceil", real.operands());
    return fmt::format("(floor({0}) = {0} ? floor({0}) : mod(floor({0}), 0))", operand(real));
  }

  const std::vector<std::string>& variables_;
};

}  // namespace

Identifiers::Identifiers(const std::vector<std::string>& names)
    : promised_(names.begin(), names.end()) {}

std::string Identifiers::take(const std::string& name) {
  const std::string stem = legal_form(name);
  std::string identifier = stem;
  while (taken_.contains(identifier) || (identifier != name && promised_.contains(identifier))) {
    // Starting from the count so far keeps many equal stems from trying each other's numbers.
    identifier = fmt::format("{}_{}", identifier, taken_.size());
  }
  taken_.insert(identifier);
  return identifier;
}

std::string Identifiers::take(const std::string& name, std::string& comments) {
  std::string legal = take(name);
  if (legal != name) comments += fmt::format("// {:?} is called {} here.\n", name, legal);
  return legal;
}

std::string spell_range(const Variable& variable) {
  if (variable.type == Type::boolean) return fmt::format("bool init {}", variable.initial != 0);
  if (variable.high == std::numeric_limits<std::int32_t>::max()) {
    return fmt::format("int init {}", variable.initial);
  }
  // PRISM refuses a range of one value.
  return fmt::format("[{}..{}] init {}", variable.low, std::max(variable.high, variable.low + 1),
                     variable.initial);
}

std::string spell(const Expr& expr, const std::vector<std::string>& variables) {
  require_writable(expr);
  return Speller(variables).whole(expr);
}

}  // namespace cosmos::prism
