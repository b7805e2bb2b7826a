#include "core/linear.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace cosmos {
namespace {

/// Stands for "no polynomial", and bounds the degree of nested powers.
constexpr int unbounded_degree = 1000;

class Degrees {
 public:
  explicit Degrees(const IsFlowing& flows) : flows_(flows) {}

  int of(const Expr& expr) {
    if (expr.operands().empty()) return !expr.is_constant() && flows_(expr) ? 1 : 0;
    if (const auto found = known_.find(expr); found != known_.end()) return found->second;
    const int degree = std::min(of_operator(expr), unbounded_degree);
    return known_[expr] = degree;
  }

 private:
  int of_operator(const Expr& expr) {
    int highest = 0;
    int sum = 0;
    for (const Expr& operand : expr.operands()) {
      highest = std::max(highest, of(operand));
      sum = std::min(sum + of(operand), unbounded_degree);
    }
    if (highest == 0) return 0;
    switch (expr.op()) {
      case Op::negate:
      case Op::add: return highest;
      case Op::multiply: return sum;
      case Op::divide: return of(expr[1]) == 0 ? highest : unbounded_degree;
      case Op::conditional: return of(expr[0]) == 0 ? highest : unbounded_degree;
      case Op::power:
        for (int n = 2; n < 10; ++n) {
          if (expr[1].is(n)) return n * highest;
        }
        return unbounded_degree;
      default: return unbounded_degree;
    }
  }

  const IsFlowing& flows_;
  std::unordered_map<Expr, int, ExprHash> known_;
};

/// Splits each distinct subexpression once. They all have degree 1 at most.
class Splitter {
 public:
  explicit Splitter(Degrees& degrees) : degrees_(degrees) {}

  const Linear& of(const Expr& expr) {
    if (const auto found = known_.find(expr); found != known_.end()) return found->second;
    Linear form;
    if (degrees_.of(expr) == 0) {
      form.rest = to_real(expr);
    } else if (expr.operands().empty()) {
      form.terms.push_back({expr, Expr::real(1)});
    } else {
      form = of_operator(expr);
    }
    return known_[expr] = std::move(form);
  }

 private:
  /// What `expr` makes of one part of its operand `i`.
  static Expr scaled(const Expr& expr, std::size_t i, const Expr& part) {
    if (expr.op() == Op::add) return part;
    std::vector<Expr> operands = expr.operands();
    if (expr.op() == Op::conditional) operands[3 - i] = Expr::real(0);
    operands[i] = part;
    return Expr::make(expr.op(), std::move(operands), expr.span());
  }

  Linear of_operator(const Expr& expr) {
    const bool is_sum = expr.op() == Op::add || expr.op() == Op::conditional;
    Linear sum;
    std::unordered_map<Expr, std::vector<Expr>, ExprHash> coefficients;
    std::vector<Expr> rest;
    for (std::size_t i = expr.op() == Op::conditional ? 1 : 0; i < expr.operands().size(); ++i) {
      if (!is_sum && degrees_.of(expr[i]) == 0) continue;
      const Linear& form = of(expr[i]);
      for (const auto& [leaf, coefficient] : form.terms) {
        std::vector<Expr>& parts = coefficients[leaf];
        if (parts.empty()) sum.terms.push_back({leaf});
        parts.push_back(scaled(expr, i, coefficient));
      }
      if (!form.rest.is(0)) rest.push_back(scaled(expr, i, form.rest));
    }
    for (auto& [leaf, coefficient] : sum.terms) {
      coefficient = to_real(Expr::make(Op::add, std::move(coefficients[leaf])));
    }
    sum.rest = to_real(Expr::make(Op::add, std::move(rest)));
    return sum;
  }

  Degrees& degrees_;
  std::unordered_map<Expr, Linear, ExprHash> known_;
};

void gather_conjuncts(const Expr& conjunction, std::unordered_set<Expr, ExprHash>& opened,
                      std::vector<Expr>& parts) {
  for (const Expr& operand : conjunction.operands()) {
    if (operand.op() != Op::logical_and) {
      parts.push_back(operand);
    } else if (opened.insert(operand).second) {
      gather_conjuncts(operand, opened, parts);
    }
  }
}

}  // namespace

std::optional<Linear> split_linear(const Expr& expr, const IsFlowing& flows) {
  Degrees degrees(flows);
  if (degrees.of(expr) > 1) return std::nullopt;
  return Splitter(degrees).of(expr);
}

std::optional<int> polynomial_degree(const Expr& expr, const IsFlowing& flows) {
  const int degree = Degrees(flows).of(expr);
  if (degree == unbounded_degree) return std::nullopt;
  return degree;
}

std::vector<Expr> conjuncts(const Expr& condition) {
  if (condition.is(1)) return {};
  if (condition.op() != Op::logical_and) return {condition};
  std::vector<Expr> parts;
  std::unordered_set<Expr, ExprHash> opened;
  gather_conjuncts(condition, opened, parts);
  return parts;
}

}  // namespace cosmos
