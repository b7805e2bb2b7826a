#include "prism/declarations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "core/state_ranges.hpp"

namespace cosmos::prism {
namespace {

/// An infinite total means that a goal was missed, so no single reward may be infinite.
Expr finite_amount(const syntax::Node& written, Scope& scope, const Model& model) {
  Expr amount = scope.typed(written, Type::real);
  if (range_in(model, amount).is_finite()) return amount;
  return Expr::make(Op::finite, {amount}, written.span);
}

Reward reward_of(const syntax::Rewards& written, const std::map<std::string, Action>& actions,
                 Scope& scope, const Model& model) {
  std::vector<Expr> rates;
  std::map<std::string, std::vector<Expr>> amounts;
  for (const syntax::RewardItem& item : written.items) {
    const Expr guard = scope.typed(item.guard, Type::boolean);
    const Expr amount = finite_amount(item.amount, scope, model);
    if (item.action && !item.action->text.empty() && !actions.contains(item.action->text)) {
      throw Error(item.action->span, fmt::format("unknown action '{}'", item.action->text));
    }
    (item.action ? amounts[item.action->text] : rates)
        .push_back(conditional(guard, amount, Expr::real(0)));
  }
  Reward reward{.name = written.name.text, .rate = to_real(Expr::make(Op::add, std::move(rates)))};
  for (const auto& [action, parts] : amounts) {
    const auto found = actions.find(action);
    if (found == actions.end() || found->second.events.empty()) continue;
    const Expr amount = conditional(found->second.where, Expr::make(Op::add, parts), Expr::real(0));
    if (!amount.is(0)) reward.impulses.push_back({found->second.events, amount});
  }
  return reward;
}

}  // namespace

void read_range(const syntax::Variable& declared, Scope& scope, Variable& variable) {
  const auto value = [&](const syntax::Node& node, const std::string& what) {
    return static_cast<std::int32_t>(scope.constant(node, variable.type, what).value());
  };
  if (variable.type == Type::boolean) {
    variable.high = 1;
  } else if (declared.low.is_present()) {
    variable.initial = variable.low = value(declared.low, "a range");
    variable.high = value(declared.high, "a range");
  } else {
    variable.low = std::numeric_limits<std::int32_t>::min();
  }
  if (variable.low > variable.high) {
    throw Error(declared.low.span, fmt::format("the range [{}..{}] of '{}' is empty", variable.low,
                                               variable.high, variable.name));
  }
  if (!declared.initial.is_present()) return;
  variable.initial = value(declared.initial, "an initial value");
  if (variable.initial < variable.low || variable.initial > variable.high) {
    throw Error(declared.initial.span,
                fmt::format("the initial value {} of '{}' is outside its range [{}..{}]",
                            variable.initial, variable.name, variable.low, variable.high));
  }
}

void check_weights(const std::vector<Weight>& weights, bool are_probabilities, const Span& whole) {
  double sum = 0;
  bool all_constant = true;
  for (const auto& [weight, span] : weights) {
    all_constant = all_constant && weight.is_constant();
    if (!weight.is_constant()) continue;
    sum += weight.value();
    if (std::isfinite(weight.value()) && weight.value() >= 0) continue;
    throw Error(span, fmt::format("the {} is {}, but must be finite and not negative",
                                  are_probabilities ? "probability" : "rate", weight.value()));
  }
  if (are_probabilities && all_constant && std::abs(sum - 1) > probability_tolerance) {
    throw Error(whole, fmt::format("the probabilities sum to {:.10g}, not to 1", sum));
  }
}

void add_rewards(const std::vector<syntax::Rewards>& written,
                 const std::map<std::string, Action>& actions, Scope& scope, Model& model) {
  std::set<std::string_view> names;
  for (const syntax::Rewards& rewards : written) {
    const auto& [name, span] = rewards.name;
    if (!name.empty() && !names.insert(name).second) {
      throw Error(span, fmt::format("the rewards \"{}\" are declared twice", name));
    }
    model.rewards.push_back(reward_of(rewards, actions, scope, model));
  }
}

}  // namespace cosmos::prism
