#include "core/expr.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <set>
#include <span>
#include <stdexcept>
#include <unordered_map>
#include <unordered_set>

#include "core/diagnostic.hpp"
#include "core/fold.hpp"

namespace cosmos {

struct Expr::Node {
  Op op = Op::constant;
  Type type = Type::boolean;
  double value = 0;
  std::size_t index = 0;
  std::vector<Expr> operands;
  Span span;
  std::size_t hash = 0;
  std::uint64_t ops_within = 0;
};

namespace {

std::uint64_t bit_of(Op op) { return std::uint64_t{1} << static_cast<unsigned>(op); }

bool any_real(std::span<const Expr> operands) {
  return std::ranges::any_of(operands, [](const Expr& e) { return e.type() == Type::real; });
}

/// Converts integers among reals, and returns the type that the operands then share.
Type unify(std::span<Expr> operands, bool force_real = false) {
  if (!force_real && !any_real(operands)) {
    return operands.empty() ? Type::integer : operands[0].type();
  }
  for (Expr& operand : operands) {
    if (operand.type() != Type::real) operand = to_real(operand);
  }
  return Type::real;
}

Type type_operands(Op op, std::span<Expr> operands) {
  switch (op) {
    case Op::monitor_cell:
    case Op::to_real: return Type::real;
    case Op::to_integer: return Type::integer;
    case Op::divide:
    case Op::sqrt:
    case Op::exp:
    case Op::log: return unify(operands, true);
    case Op::logical_not:
    case Op::logical_and:
    case Op::logical_or:
      assert(std::ranges::all_of(operands, [](auto& e) { return e.type() == Type::boolean; }));
      return Type::boolean;
    case Op::conditional: return unify(operands.subspan(1));
    default: {
      const Type shared = unify(operands);
      return is_comparison(op) ? Type::boolean : shared;
    }
  }
}

/// The node itself, as opposed to all that equal it.
const void* identity_of(const Expr& expr) { return &expr.operands(); }

/// Compares each pair of shared subexpressions once, or two copies of a chain that doubles at each
/// level would take exponential time.
class Comparison {
 public:
  bool same(const Expr& a, const Expr& b) {
    if (identity_of(a) == identity_of(b)) return true;
    if (a.hash() != b.hash() || a.op() != b.op() || a.type() != b.type() ||
        a.index() != b.index() ||
        std::bit_cast<std::uint64_t>(a.value()) != std::bit_cast<std::uint64_t>(b.value())) {
      return false;
    }
    const bool is_recorded = !a.operands().empty() && ++operators_ > unrecorded;
    if (is_recorded && !met_.emplace(identity_of(a), identity_of(b)).second) return true;
    return std::ranges::equal(a.operands(), b.operands(),
                              [&](const Expr& x, const Expr& y) { return same(x, y); });
  }

 private:
  static constexpr std::size_t unrecorded = 100;  ///< Small expressions allocate nothing.
  std::size_t operators_ = 0;
  std::set<std::pair<const void*, const void*>> met_;
};

void visit_once(const Expr& expr, const std::function<void(const Expr&)>& visitor,
                std::unordered_set<Expr, ExprHash>& seen) {
  if (!seen.insert(expr).second) return;
  for (const Expr& operand : expr.operands()) visit_once(operand, visitor, seen);
  visitor(expr);
}

Expr substitute_once(const Expr& expr, const Replacement& replace,
                     std::unordered_map<const void*, Expr>& done) {
  if (const auto found = done.find(identity_of(expr)); found != done.end()) return found->second;
  std::optional<Expr> result = replace(expr);
  if (expr.operands().empty()) return result.value_or(expr);
  if (!result) {
    std::vector<Expr> operands;
    operands.reserve(expr.operands().size());
    bool changed = false;
    for (const Expr& operand : expr.operands()) {
      operands.push_back(substitute_once(operand, replace, done));
      changed = changed || identity_of(operands.back()) != identity_of(operand);
    }
    result = changed ? Expr::make(expr.op(), std::move(operands), expr.span(), expr.index()) : expr;
  }
  return done[identity_of(expr)] = *result;
}

}  // namespace

Expr::Expr(Node node) {
  const auto mix = [&](std::uint64_t part) {
    node.hash = (std::rotl(node.hash, 23) ^ part ^ part >> 32) * 0x9E37'79B9'7F4A'7C15;
  };
  node.ops_within = bit_of(node.op);
  mix(node.ops_within * 3 + static_cast<unsigned>(node.type));
  mix(std::bit_cast<std::uint64_t>(node.value) + node.index);
  for (const Expr& operand : node.operands) {
    mix(operand.hash());
    node.ops_within |= operand.node().ops_within;
  }
  node_ = std::make_shared<const Node>(std::move(node));
}

const Expr::Node& Expr::node() const {
  static const Node truth{.value = 1, .ops_within = bit_of(Op::constant)};
  return node_ ? *node_ : truth;
}

Expr Expr::boolean(bool value) { return value ? Expr() : Expr(Node{}); }
Expr Expr::integer(std::int32_t value) {
  return Expr(Node{.type = Type::integer, .value = static_cast<double>(value)});
}
Expr Expr::real(double value) { return Expr(Node{.type = Type::real, .value = value}); }
Expr Expr::leaf(Op op, Type type, std::size_t index) {
  return Expr(Node{.op = op, .type = type, .index = index});
}

Expr Expr::make(Op op, std::vector<Expr> operands, Span span, std::size_t index) {
  const Type type = type_operands(op, operands);
  if (auto simpler = fold(op, type, operands)) return *std::move(simpler);
  return Expr(Node{op, type, 0, index, std::move(operands), std::move(span)});
}

Op Expr::op() const { return node().op; }
Type Expr::type() const { return node().type; }
const std::vector<Expr>& Expr::operands() const { return node().operands; }
std::size_t Expr::index() const { return node().index; }
double Expr::value() const { return node().value; }
const Span& Expr::span() const { return node().span; }
std::size_t Expr::hash() const { return node().hash; }
bool Expr::contains(Op op) const { return (node().ops_within & bit_of(op)) != 0; }

bool operator==(const Expr& a, const Expr& b) {
  return a.node_ == b.node_ || (a.hash() == b.hash() && Comparison().same(a, b));
}

Expr operator-(const Expr& a) { return Expr::make(Op::negate, {a}); }
Expr operator+(const Expr& a, const Expr& b) { return Expr::make(Op::add, {a, b}); }
Expr operator-(const Expr& a, const Expr& b) { return a + -b; }
Expr operator*(const Expr& a, const Expr& b) { return Expr::make(Op::multiply, {a, b}); }
Expr operator/(const Expr& a, const Expr& b) { return Expr::make(Op::divide, {a, b}); }
Expr operator!(const Expr& a) { return Expr::make(Op::logical_not, {a}); }
Expr operator&(const Expr& a, const Expr& b) { return Expr::make(Op::logical_and, {a, b}); }
Expr operator|(const Expr& a, const Expr& b) { return Expr::make(Op::logical_or, {a, b}); }
Expr equal(const Expr& a, const Expr& b) { return Expr::make(Op::equal, {a, b}); }
Expr less(const Expr& a, const Expr& b) { return Expr::make(Op::less, {a, b}); }
Expr less_equal(const Expr& a, const Expr& b) { return Expr::make(Op::less_equal, {a, b}); }
Expr conditional(const Expr& condition, const Expr& then, const Expr& otherwise) {
  return Expr::make(Op::conditional, {condition, then, otherwise});
}
Expr to_real(const Expr& a) { return a.type() == Type::real ? a : Expr::make(Op::to_real, {a}); }

bool is_comparison(Op op) { return op >= Op::equal && op <= Op::greater_equal; }

void visit(const Expr& expr, const std::function<void(const Expr&)>& visitor) {
  if (expr.operands().empty()) return visitor(expr);
  std::unordered_set<Expr, ExprHash> seen;
  visit_once(expr, visitor, seen);
}

std::vector<std::size_t> indices_of(Op op, const Expr& expr) {
  std::vector<std::size_t> indices;
  if (!expr.contains(op)) return indices;
  visit(expr, [&](const Expr& part) {
    if (part.op() == op) indices.push_back(part.index());
  });
  std::ranges::sort(indices);
  indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
  return indices;
}

Expr substitute(const Expr& expr, const Replacement& replace) {
  std::unordered_map<const void*, Expr> done;
  return substitute_once(expr, replace, done);
}

double constant_value(const Expr& expr) {
  if (expr.is_constant()) return expr.value();
  if (expr.operands().empty()) throw std::logic_error("the expression is not constant");
  // The first operand that did not fold is needed, whatever the operator.
  for (const Expr& operand : expr.operands()) constant_value(operand);
  throw Error(expr.span(), fault_of(expr.op()));
}

const char* fault_of(Op op) {
  switch (op) {
    case Op::to_integer: return "the value is not a whole number that fits in 32 bits";
    case Op::finite: return "the value is infinite or not a number";
    case Op::power: return "integer overflow, or a negative exponent, in a power of integers";
    case Op::mod: return "the divisor of mod must be positive";
    case Op::monitor_cell: return "the index is outside the array";
    default: return "integer overflow: the value does not fit in 32 bits";
  }
}

}  // namespace cosmos
