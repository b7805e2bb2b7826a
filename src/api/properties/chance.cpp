#include "api/properties/chance.hpp"

#include <algorithm>

namespace cosmos::api {
namespace {

std::vector<Expr> state_formulas_in(const Operator& op) {
  if (const auto* path = std::get_if<Probability>(&op.what)) return {path->hold, path->goal};
  if (const auto* filter = std::get_if<Filter>(&op.what)) return {filter->of, filter->states};
  const auto& expectation = std::get<Expectation>(op.what);
  return {expectation.goal, expectation.reward.rate};
}

}  // namespace

Properties from_uniform_start(Properties properties) {
  std::vector<Operator>& operators = properties.operators;
  for (Property& property : properties.list) {
    Expr* const formula = std::get_if<Expr>(&property.formula);
    if (formula == nullptr) continue;
    *formula = substitute(*formula, [&](const Expr& part) -> std::optional<Expr> {
      if (part.op() != Op::argument) return std::nullopt;
      if (std::holds_alternative<Filter>(operators[part.index()].what)) return part;
      operators.push_back({.what = Filter{"avg", part, properties.initial_states},
                           .span = operators[part.index()].span});
      return Expr::leaf(Op::argument, Type::real, operators.size() - 1);
    });
  }
  return properties;
}

bool names_an_optimum(const Properties& properties, const Expr& formula) {
  std::vector<bool> used(properties.operators.size());
  const auto use = [&](const Expr& expr) {
    for (const std::size_t index : indices_of(Op::argument, expr)) used[index] = true;
  };
  use(formula);
  for (std::size_t i = used.size(); i-- > 0;) {
    if (!used[i]) continue;
    if (properties.operators[i].optimum != Optimum::unstated) return true;
    std::ranges::for_each(state_formulas_in(properties.operators[i]), use);
  }
  return false;
}

}  // namespace cosmos::api
