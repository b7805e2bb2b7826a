#include "sim/heap/routines.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "jit/evaluator.hpp"
#include "sim/delay.hpp"

namespace cosmos::sim {
namespace {

using jit::Kind;
using jit::Real;

std::string shape_name(std::size_t number) { return "shape" + std::to_string(number); }
std::string law_name(std::size_t number) { return "law" + std::to_string(number); }

/// A NaN that no arithmetic gives: a sum with 0/0 in it is no fault, and may still be compared.
constexpr std::uint64_t fault_bits = 0x7FFC'0000'0000'FA17;

void leave_with(jit::Code& code, jit::Faults& faults, Real value) {
  code.leave(select(faults.take_failed(), std::bit_cast<double>(fault_bits), value));
}

constexpr std::size_t longest_run = 64;

/// No expression of a model has this leaf, so in a shape it can stand for a call.
constexpr Op nested_call = Op::statistic;

Expr leaf_for(Op op, Type type, double argument, std::vector<double>& arguments) {
  arguments.push_back(argument);
  return Expr::leaf(op, type, arguments.size() - 1);
}

double evaluate_nested(const Routines* routines, std::uint64_t call,
                       const std::int32_t* state) noexcept {
  return routines->evaluate(std::bit_cast<Routines::Call>(call), state);
}

jit::Value as_type(Type type, Real number) {
  if (type == Type::boolean) return number != 0;
  return type == Type::real ? jit::Value{number} : jit::Value{convert<jit::Int>(number)};
}

}  // namespace

Routines::Call Routines::add(const Expr& expr) {
  if (expr.is_constant()) {
    arguments_.push_back(expr.value());
    return {.first_argument = static_cast<std::uint32_t>(arguments_.size() - 1)};
  }
  std::vector<double> arguments;
  const Expr shape = shape_of(expr, arguments);
  return add_shape(shape, arguments);
}

Routines::Call Routines::add_shape(const Expr& shape, const std::vector<double>& arguments) {
  const auto [entry, is_new] = shapes_.try_emplace(shape, shapes_.size());
  if (is_new) define(shape, shapes_.size() - 1);
  const Call call{entry->second, static_cast<std::uint32_t>(arguments_.size())};
  arguments_.insert(arguments_.end(), arguments.begin(), arguments.end());
  if (arguments.empty()) arguments_.emplace_back();
  return call;
}

Routines::Call Routines::add_in_runs(const Expr& expr) {
  if (const auto known = long_expressions_.find(expr); known != long_expressions_.end())
    return known->second;
  std::vector<double> calls;
  std::vector<Expr> runs;
  for (std::span<const Expr> left = expr.operands(); !left.empty();) {
    const std::span<const Expr> run = left.first(std::min(left.size(), longest_run));
    left = left.subspan(run.size());
    const Call call = add(Expr::make(expr.op(), {run.begin(), run.end()}));
    runs.push_back(leaf_for(nested_call, expr.type(), std::bit_cast<double>(call), calls));
  }
  return long_expressions_[expr] = add_shape(Expr::make(expr.op(), std::move(runs)), calls);
}

Expr Routines::shape_of(const Expr& expr, std::vector<double>& arguments) {
  return substitute(expr, [&](const Expr& part) -> std::optional<Expr> {
    if (part.operands().size() > longest_run) {
      return leaf_for(nested_call, part.type(), std::bit_cast<double>(add_in_runs(part)),
                      arguments);
    }
    // These compile to much less with a known right operand.
    if ((part.op() == Op::power || part.op() == Op::mod) && part[1].is_constant()) {
      return Expr::make(part.op(), {shape_of(part[0], arguments), part[1]});
    }
    if (part.op() == Op::variable) {
      return leaf_for(Op::variable, part.type(), std::bit_cast<double>(std::uint64_t{part.index()}),
                      arguments);
    }
    if (!part.is_constant() || part.type() == Type::boolean) return std::nullopt;
    if (part.is(0) || !std::isfinite(part.value())) return part;
    return leaf_for(Op::argument, part.type(), part.value(), arguments);
  });
}

void Routines::define(const Expr& shape, std::size_t number) {
  const auto code =
      module_.define(shape_name(number), Kind::real, {Kind::pointer, Kind::pointer}, 1);
  const jit::Pointer state{code->parameter(0)};
  const jit::Pointer arguments{code->parameter(1)};
  jit::Faults faults(*code);
  const auto read = [&](const Expr& leaf) -> jit::Evaluated {
    if (leaf.op() == Op::argument)
      return {as_type(leaf.type(), *jit::element<double>(arguments, leaf.index()))};
    const jit::Word given = *jit::element<std::uint64_t>(arguments, leaf.index());
    if (leaf.op() == nested_call) {
      const Real result = code->call(evaluate_nested, code->address_of(this), given, state);
      const jit::Mask has_failed = bits_of(result) == fault_bits;
      return {.value = as_type(leaf.type(), select(has_failed, 0, result)),
              .fault = faults.at({}, has_failed, result)};
    }
    const auto variable = convert<jit::Int>(given);
    const jit::Int value = *jit::element<std::int32_t>(state, variable);
    return {leaf.type() == Type::boolean ? jit::Value{value != 0} : jit::Value{value}};
  };
  leave_with(*code, faults, jit::Evaluator(*code, faults, {read}).real(shape, code->mask(true)));
}

std::uint32_t Routines::add_law(const Delay& delay) {
  const auto known = std::ranges::find_if(
      delays_, [&](const Delay& other) { return is_drawn_alike(other, delay); });
  const auto number = static_cast<std::uint32_t>(known - delays_.begin());
  if (known != delays_.end()) return number;
  delays_.push_back(delay);
  const auto code = module_.define(law_name(number), Kind::real, {Kind::pointer}, 1);
  const auto input = [&](std::size_t i) { return *jit::element<double>({code->parameter(0)}, i); };
  std::vector<Real> coefficients(recipe_of(delay).coefficients.size());
  for (std::size_t i = 0; i < coefficients.size(); ++i) coefficients[i] = input(i + 1);
  jit::Faults faults(*code);
  leave_with(*code, faults, emit_delay(faults, delay, input(0), coefficients, code->mask(true)));
  return number;
}

void Routines::link() {
  for (std::size_t i = 0; i < shapes_.size(); ++i) {
    functions_.push_back(
        module_.function<double(const std::int32_t*, const double*)>(shape_name(i)));
  }
  for (std::size_t i = 0; i < delays_.size(); ++i) {
    laws_.push_back(module_.function<double(const double*)>(law_name(i)));
  }
}

}  // namespace cosmos::sim
