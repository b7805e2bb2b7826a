#include "sim/pace.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace cosmos::sim {

Pace::Pace(const Model& model) : model_(model) {
  for (const Variable& variable : model.variables) {
    const bool is_empty = variable.type == Type::integer && variable.initial == 0;
    state_.push_back(is_empty ? std::min(1, variable.high) : variable.initial);
  }
}

double Pace::typical(const Expr& expr) const {
  try {
    return folded(expr, state_);
  } catch (const Error&) {
    return std::numeric_limits<double>::quiet_NaN();
  }
}

double Pace::rate(const Choice& choice) const {
  if (choice.timing == Timing::pooled) return typical(choice.weight);
  if (choice.timing == Timing::immediate) return std::numeric_limits<double>::infinity();
  const Delay& delay = model_.events[choice.event].delay;
  const Recipe recipe = recipe_of(delay);
  if (delay.law == Law::user_defined) return 2 / typical(delay.parameters[0] + delay.parameters[1]);
  const Expr variate = recipe.variate == Variate::gamma
                           ? recipe.coefficients[0]
                           : Expr::real(recipe.variate == Variate::uniform ? 0.5 : 1);
  return 1 / typical(substitute(recipe.delay, [&](const Expr& leaf) -> std::optional<Expr> {
           if (leaf.op() != Op::argument) return std::nullopt;
           return leaf.index() == 0 ? variate : recipe.coefficients[leaf.index() - 1];
         }));
}

double Pace::total_rate(const std::vector<Choice>& choices) const {
  double total = 0;
  for (const Choice& choice : choices) {
    if (const double own = rate(choice); std::isnormal(own) && own > 0) total += own;
  }
  return total;
}

}  // namespace cosmos::sim
