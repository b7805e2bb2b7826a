// The types of PRISM's operators and functions, and the core operations that they become.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <string_view>

#include "core/fold.hpp"
#include "core/suggestion.hpp"
#include "prism/restore.hpp"
#include "prism/scope.hpp"

namespace cosmos::prism {
namespace {

using syntax::Node;

std::string_view described(Type type) {
  if (type == Type::boolean) return "a Boolean";
  return type == Type::integer ? "an integer" : "a real number";
}

Error mismatch(const Node& node, std::string_view wanted, Type found) {
  return {node.span, fmt::format("expected {}, but this is {}", wanted, described(found))};
}

Expr integer_literal(double value, const Span& span) {
  if (!fits_integer(value)) {
    throw Error(span, "the integer does not fit in 32 bits; write it with '.0' for a real number");
  }
  return Expr::integer(static_cast<std::int32_t>(value));
}

struct Function {
  std::string_view name;
  Op op;
  std::size_t fewest;
  std::size_t most;
  std::string_view takes;
};

constexpr std::size_t any_number = std::numeric_limits<std::size_t>::max();
constexpr std::array functions{
    Function{"min", Op::min, 1, any_number, "one argument or more"},
    Function{"max", Op::max, 1, any_number, "one argument or more"},
    Function{"floor", Op::floor, 1, 1, "one argument"},
    Function{"ceil", Op::ceil, 1, 1, "one argument"},
    Function{"round", Op::floor, 1, 1, "one argument"},
    Function{"pow", Op::power, 2, 2, "two arguments"},
    Function{"mod", Op::mod, 2, 2, "two arguments"},
    Function{"log", Op::log, 1, 2, "a number and a base"},
    Function{"abs", Op::abs, 1, 1, "one argument"},
    Function{"exp", Op::exp, 1, 1, "one argument"},
    Function{"sqrt", Op::sqrt, 1, 1, "one argument"},
};

}  // namespace

Expr Scope::any(const Node& node) {
  const Restore deeper(depth_, depth_ + 1);
  reach_depth(depth_, node.span);
  return meaning(node);
}

Expr Scope::typed(const Node& node, Type type) {
  if (type == Type::real) return to_real(number(node));
  Expr value = any(node);
  if (value.type() != type) throw mismatch(node, described(type), value.type());
  return value;
}

Expr Scope::number(const Node& node) {
  Expr value = any(node);
  if (value.type() == Type::boolean) throw mismatch(node, "a number", value.type());
  return value;
}

Expr Scope::constant(const Node& node, Type type, const std::string& what) {
  Expr value = typed(node, type);
  if (value.contains(Op::variable) || value.contains(Op::argument)) {
    throw Error(node.span, what + " must not depend on the state");
  }
  constant_value(value);
  return value;
}

std::vector<Expr> Scope::all_typed(const Node& node, Type type) {
  std::vector<Expr> values;
  values.reserve(node.operands.size());
  for (const Node& operand : node.operands) values.push_back(typed(operand, type));
  return values;
}

std::vector<Expr> Scope::all_numbers(const Node& node) {
  std::vector<Expr> values;
  values.reserve(node.operands.size());
  for (const Node& operand : node.operands) values.push_back(number(operand));
  return values;
}

std::vector<Expr> Scope::alike(const Node& first, const Node& second) {
  const Expr value = any(first);
  return {value, value.type() == Type::boolean ? typed(second, Type::boolean) : number(second)};
}

Expr Scope::meaning(const Node& node) {
  switch (node.kind) {
    case Node::Kind::integer: return integer_literal(node.number, node.span);
    case Node::Kind::real: return Expr::real(node.number);
    case Node::Kind::boolean: return Expr::boolean(node.number != 0);
    case Node::Kind::name: return value_of({node.text, node.span});
    case Node::Kind::call: return call(node);
    case Node::Kind::operation: return operation(node);
    case Node::Kind::iff: return Expr::make(Op::equal, all_typed(node, Type::boolean), node.span);
    default:
      if (!extension_) throw Error(node.span, "a label can only be used in a property");
      return extension_(node);
  }
}

Expr Scope::operation(const Node& node) {
  switch (node.op) {
    case Op::logical_not:
    case Op::logical_and:
    case Op::logical_or: return Expr::make(node.op, all_typed(node, Type::boolean), node.span);
    case Op::equal:
    case Op::not_equal: return Expr::make(node.op, alike(node[0], node[1]), node.span);
    case Op::conditional: {
      const Expr condition = typed(node[0], Type::boolean);
      const std::vector<Expr> branches = alike(node[1], node[2]);
      return Expr::make(node.op, {condition, branches[0], branches[1]}, node.span);
    }
    case Op::negate:
      // The lowest integer has no positive counterpart.
      if (node[0].kind == Node::Kind::integer) return integer_literal(-node[0].number, node.span);
      [[fallthrough]];
    default: return Expr::make(node.op, all_numbers(node), node.span);
  }
}

Expr Scope::call(const Node& node) {
  const std::string name = renamed(node.text);
  if (name == "multi") throw Error(node.span, "multi-objective queries are not supported");
  if (name == "in") {
    throw Error(node.span, "'in' belongs to statecharts; a property names a node in quotes");
  }
  const auto* const function = std::ranges::find(functions, name, &Function::name);
  if (function == functions.end()) {
    throw Error(node.span, fmt::format("unknown function '{}'{}", name,
                                       suggestion_for(name, functions, &Function::name)));
  }
  if (node.operands.size() < function->fewest || node.operands.size() > function->most) {
    throw Error(node.span, fmt::format("'{}' takes {}", name, function->takes));
  }

  const Op op = function->op;
  std::vector<Expr> values = op == Op::mod ? all_typed(node, Type::integer) : all_numbers(node);
  if (op == Op::log && values.size() == 2) {
    return Expr::make(op, {values[0]}) / Expr::make(op, {values[1]});
  }
  if (name == "round" && values[0].type() == Type::real) values[0] = values[0] + Expr::real(0.5);
  const Expr result = Expr::make(op, std::move(values), node.span);
  const bool rounds = op == Op::floor || op == Op::ceil;
  return rounds ? Expr::make(Op::to_integer, {result}, node.span) : result;
}

}  // namespace cosmos::prism
