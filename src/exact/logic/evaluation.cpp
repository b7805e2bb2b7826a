#include "exact/logic/evaluation.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/checks.hpp"
#include "exact/logic/intervals.hpp"
#include "exact/solver.hpp"

namespace cosmos::exact {
namespace {

/// In so few states, an expression is not worth compiling, and its faults elsewhere do not matter.
constexpr std::size_t most_folded = 256;

double value_in(const StateSpace& space, const Expr& formula, StateId state) {
  try {
    return folded(formula, space.valuation(state));
  } catch (const Error& fault) {
    throw Error(fault, "in the state " + space.describe(state));
  }
}

/// The lower bounds of one and the upper bounds of the other.
Values spanning(Values lower, const Values& upper) {
  for (std::size_t i = 0; i < lower.size(); ++i) lower[i].high = upper[i].high;
  return lower;
}

}  // namespace

Values Evaluation::plain_values(const Expr& formula, const StateSet& wanted) const {
  Values values;
  values.reserve(wanted.count());
  const auto add = [&](double value) {
    values.push_back(std::isnan(value) ? unknown_value(Type::real) : Bounds::exactly(value));
  };
  if (formula.is_constant()) {
    wanted.for_each([&](StateId) { add(formula.value()); });
  } else if (wanted.count() <= most_folded) {
    wanted.for_each([&](StateId state) { add(value_in(space_, formula, state)); });
  } else if (formula.type() == Type::boolean) {
    const StateSet holding = space_.satisfying(formula);
    wanted.for_each([&](StateId state) { add(holding[state] ? 1 : 0); });
  } else {
    const std::vector<double> numbers = space_.values(formula);
    wanted.for_each([&](StateId state) { add(numbers[state]); });
  }
  return values;
}

bool Evaluation::is_qualitative(const Expr& formula) const {
  return is_comparison(formula.op()) && formula[0].op() == Op::argument &&
         (formula[1].is(0) || formula[1].is(1)) &&
         std::holds_alternative<Probability>(properties_.operators[formula[0].index()].what);
}

Values Evaluation::values(const Expr& formula, const StateSet& wanted) {
  if (!formula.contains(Op::argument)) return plain_values(formula, wanted);
  if (formula.op() == Op::argument) {
    return operator_values({formula.index(), false}, formula.type(), wanted);
  }
  std::vector<Values> columns;
  const auto column = [&](Values values, Type type) {
    columns.push_back(std::move(values));
    return Expr::leaf(Op::argument, type, columns.size() - 1);
  };
  const Tape tape(substitute(formula, [&](const Expr& part) -> std::optional<Expr> {
    if (part.is_constant()) return part;
    if (is_qualitative(part)) {
      const Use use{part[0].index(), true};
      return Expr::make(part.op(),
                        {column(operator_values(use, Type::real, wanted), Type::real), part[1]});
    }
    if (part.op() != Op::argument && part.contains(Op::argument)) return std::nullopt;
    return column(values(part, wanted), part.type());
  }));
  Values result(wanted.count());
  std::vector<Bounds> arguments(columns.size());
  std::vector<Bounds> room;
  for (std::size_t i = 0; i < result.size(); ++i) {
    for (std::size_t k = 0; k < columns.size(); ++k) arguments[k] = columns[k][i];
    result[i] = evaluate_on_bounds(tape, arguments, room);
  }
  return result;
}

Truth Evaluation::truth(const Expr& formula) {
  const std::size_t size = space_.chain().states();
  if (!formula.contains(Op::argument)) {
    const StateSet holding =
        formula.is_constant() ? StateSet(size, formula.is(1)) : space_.satisfying(formula);
    return {holding, holding};
  }
  const StateSet visible = space_.chain().visible();
  const Values truths = values(formula, visible);
  Truth found{StateSet(size), StateSet(size)};
  auto next = truths.begin();
  visible.for_each([&](StateId state) {
    if (next->low == 1) found.surely.insert(state);
    if (next->high == 1) found.maybe.insert(state);
    ++next;
  });
  return found;
}

bool Evaluation::maximises(const Operator& op) const {
  const Optimum optimum = op.optimum == Optimum::unstated ? op.deciding : op.optimum;
  if (optimum != Optimum::unstated || !solver_.has_choices()) return optimum != Optimum::minimum;
  const auto* const reward = std::get_if<Expectation>(&op.what);
  // The solver refuses that for a better reason.
  if (reward != nullptr && reward->kind == Expectation::Kind::long_run) return true;
  throw Refusal(
      "the model has nondeterministic choice, so ask for a minimum or a maximum, as in Pmin=? or "
      "Rmax=?");
}

Values Evaluation::operator_values(Use use, Type type, const StateSet& wanted) {
  if (const auto found = known_.find(use); found != known_.end() && found->second.first == wanted) {
    return found->second.second;
  }
  const Operator& op = properties_.operators[use.first];
  Values result;
  try {
    if (const auto* const filter = std::get_if<Filter>(&op.what)) {
      result = filtered(*filter, type, wanted);
    } else if (const auto* const path = std::get_if<Probability>(&op.what)) {
      result =
          probability(*path, {wanted, use.second ? Accuracy{infinity} : accuracy_, maximises(op)});
    } else {
      result = expectation(std::get<Expectation>(op.what), {wanted, accuracy_, maximises(op)});
    }
  } catch (const Refusal& refusal) {
    throw Error(op.span, refusal.what());
  }
  known_[use] = {wanted, result};
  return result;
}

Values Evaluation::next_within(const Path& path, const TimeBound& window,
                               const Question& question) {
  if (!space_.chain().continuous_time) {
    if (window.low <= 1 && window.high >= 1) return solver_.next(path, question);
    Values missed(question.wanted.count(), Bounds::exactly(path.outcome(false)));
    return missed;
  }
  if (window.low == 0 && !window.low_strict && window.high == infinity)
    return solver_.next(path, question);
  return solver_.next(path, window, space_.deadlocks(), question);
}

Values Evaluation::probability(const Probability& formula, const Question& question) {
  const Truth hold = truth(formula.hold);
  const Truth goal = truth(formula.goal);
  std::optional<Budget> budget;
  if (const auto& bound = formula.reward_bound) {
    budget = {space_.rewards(bound->reward), space_.uneven_impulses(bound->reward),
              bound->strict ? std::ceil(bound->limit) - 1 : std::floor(bound->limit)};
  }
  const auto solve = [&](StateSet Truth::* states) {
    const Path path{hold.*states, goal.*states, formula.negated};
    Values found = formula.next ? next_within(path, formula.window, question)
                   : budget     ? solver_.until(path, *budget, question)
                                : solver_.until(path, formula.window, question);
    for (Bounds& value : found) {
      // Any number in between compares with 0 and 1 as the true one does.
      if (question.accuracy.is_qualitative() && !value.is_point()) value = Bounds::exactly(0.5);
      value = value.clamped(0, 1);
    }
    return found;
  };
  if (hold.is_decided() && goal.is_decided()) return solve(&Truth::surely);
  return spanning(solve(formula.negated ? &Truth::maybe : &Truth::surely),
                  solve(formula.negated ? &Truth::surely : &Truth::maybe));
}

Values Evaluation::expectation(const Expectation& formula, const Question& question) {
  using Kind = Expectation::Kind;
  const std::size_t size = space_.chain().states();
  if (formula.reward.rate.contains(Op::argument)) {
    // Only S has a formula in its reward.
    const Truth where = truth(formula.reward.rate);
    const auto share = [&](const StateSet& states) {
      Rewards rewards{.rate = std::vector<double>(size)};
      states.for_each([&](StateId state) { rewards.rate[state] = 1; });
      return solver_.long_run_reward(std::move(rewards), question);
    };
    return where.is_decided() ? share(where.surely)
                              : spanning(share(where.surely), share(where.maybe));
  }
  const Truth goal = truth(formula.goal);
  Rewards rewards = space_.rewards(formula.reward);
  switch (formula.kind) {
    case Kind::cumulative:
      return solver_.cumulative_reward(std::move(rewards), formula.time, question);
    case Kind::instantaneous:
      return solver_.instantaneous_reward(std::move(rewards), formula.time, question);
    case Kind::total: return solver_.total_reward(std::move(rewards), StateSet(size), question);
    case Kind::long_run: return solver_.long_run_reward(std::move(rewards), question);
    case Kind::reachability: break;
  }
  if (goal.is_decided()) return solver_.reward_to_reach(std::move(rewards), goal.surely, question);
  if (has_part(rewards, Sign::negative)) {
    Values unknown(question.wanted.count(), unknown_value(Type::real));
    return unknown;
  }
  return spanning(solver_.reward_to_reach(rewards, goal.maybe, question),
                  solver_.reward_to_reach(rewards, goal.surely, question));
}

std::vector<RowId> Evaluation::scheduler(const Operator& op) {
  const auto* const path = std::get_if<Probability>(&op.what);
  const auto* const reward = std::get_if<Expectation>(&op.what);
  const bool is_memoryless = path != nullptr
                                 ? !path->next && !path->reward_bound && path->window.low == 0 &&
                                       path->window.high == infinity
                                 : reward->kind == Expectation::Kind::reachability;
  try {
    if (!is_memoryless) {
      throw Refusal(
          "a scheduler is written only for an until with no bound, or a reward until a goal");
    }
    const Truth hold = truth(path != nullptr ? path->hold : Expr());
    const Truth goal = truth(path != nullptr ? path->goal : reward->goal);
    if (!hold.is_decided() || !goal.is_decided()) widest_ = infinity;
    const StateSet all(space_.chain().states(), true);
    const Question question{all, accuracy_, maximises(op)};
    const Solver::Strategy best =
        path != nullptr ? solver_.strategy({hold.surely, goal.surely, path->negated}, question)
                        : solver_.strategy(space_.rewards(reward->reward), goal.surely, question);
    for (const StateId state : space_.chain().initial) {
      widest_ = std::max(widest_, best.values[state].relative_width());
    }
    return best.rows;
  } catch (const Refusal& refusal) {
    throw Error(op.span, refusal.what());
  }
}

}  // namespace cosmos::exact
