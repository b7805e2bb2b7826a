#include "prism/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/fold.hpp"
#include "core/linear.hpp"
#include "core/range.hpp"
#include "prism/initial_states.hpp"
#include "prism/measures.hpp"

namespace cosmos::prism {
namespace {

Error out_of_reach(const Span& span, const std::string& what) {
  return {span, fmt::format("simulation cannot answer {}", what)};
}

/// The interval of a function of estimates needs its derivative.
void require_smooth(const Expr& value, const Span& span) {
  const std::set smooth{Op::argument, Op::negate, Op::add, Op::multiply, Op::divide,
                        Op::power,    Op::sqrt,   Op::exp, Op::log};
  visit(value, [&](const Expr& part) {
    if (!part.contains(Op::argument)) {
      constant_value(part);
    } else if (!smooth.contains(part.op())) {
      throw out_of_reach(part.span().source ? part.span() : span,
                         "a rounding, a comparison, a minimum or a maximum of estimates inside "
                         "arithmetic");
    }
  });
}

class Planner {
 public:
  Planner(const Model& model, const Properties& properties, const Resolution& resolution)
      : model_(model),
        properties_(properties),
        resolution_(resolution),
        measures_(model, plan_.query) {}

  SimulationPlan plan() && {
    for (const Property& property : properties_.list) {
      try {
        if (const auto* error = std::get_if<Error>(&property.formula)) throw Error(*error);
        plan_.answers.push_back(answer(property));
      } catch (const Error& error) {
        plan_.answers.emplace_back(error);
      }
    }
    return std::move(plan_);
  }

 private:
  /// Nothing is added to the query until the whole property is known to be within reach.
  SimulationPlan::Answer answer(const Property& property) {
    const Expr value = at_start(std::get<Expr>(property.formula), resolution_, property.span);
    const bool is_verdict = value.type() == Type::boolean;
    if (!value.contains(Op::argument)) {
      const double number = constant_value(value);
      if (std::isnan(number)) throw Error(property.span, "the value is not a number");
      return is_verdict ? SimulationPlan::Answer(number != 0) : SimulationPlan::Answer(number);
    }
    const Regime regime = regime_of(value, property.span);
    if (plan_.query.samples.empty()) plan_.query.regime = regime;
    if (plan_.query.regime != regime) return SimulationPlan::Deferred{};
    Formula formula{.name = property.name, .text = property.text, .span = property.span};
    if (is_verdict) {
      const Range truth = range_of(value, [&](const Expr& leaf) {
        const auto& what = properties_.operators[leaf.index()].what;
        return std::holds_alternative<Probability>(what) ? Range{0, 1} : Range{};
      });
      if (truth.low == truth.high) return truth.low != 0;
      formula.question = threshold(value, property.span);
    } else {
      require_smooth(value, property.span);
      formula.question = Estimate{substitute(value, [&](const Expr& part) -> std::optional<Expr> {
        if (part.op() != Op::argument) return std::nullopt;
        return Expr::leaf(Op::mean, Type::real, column_of(part));
      })};
    }
    plan_.query.formulas.push_back(std::move(formula));
    return SimulationPlan::Simulated{plan_.query.formulas.size() - 1};
  }

  [[nodiscard]] Regime regime_of(const Expr& value, const Span& span) const {
    std::set<Regime> regimes;
    for (const std::size_t index : indices_of(Op::argument, value)) {
      const auto* expectation = std::get_if<Expectation>(&properties_.operators[index].what);
      const bool is_long_run =
          expectation != nullptr && expectation->kind == Expectation::Kind::long_run;
      regimes.insert(is_long_run ? Regime::long_run : Regime::plain);
    }
    if (regimes.size() > 1)
      throw out_of_reach(span,
                         "a long-run value (S) and another in one formula; ask for each apart");
    return *regimes.begin();
  }

  std::size_t column_of(const Expr& leaf) {
    return measures_.column_of(properties_.operators[leaf.index()]);
  }

  Threshold threshold(const Expr& verdict, const Span& span) {
    const bool is_negated = verdict.op() == Op::logical_not;
    const Expr& test = is_negated ? verdict[0] : verdict;
    if (test.op() >= Op::less && test.op() <= Op::greater_equal) {
      const Op comparison = is_negated ? complement_of(test.op()) : test.op();
      if (test[0].op() == Op::argument && test[1].is_constant()) {
        return {column_of(test[0]), comparison, test[1].value()};
      }
      if (test[1].op() == Op::argument && test[0].is_constant()) {
        return {column_of(test[1]), mirrored(comparison), test[0].value()};
      }
    }
    throw out_of_reach(span,
                       "a verdict other than one P or R against one bound; ask for each apart");
  }

  /// The state formula in the initial state, where only P, R and T are left as leaves.
  Expr at_start(const Expr& formula, const Resolution& resolution, const Span& span) {
    return substitute(formula, [&](const Expr& part) -> std::optional<Expr> {
      if (part.op() == Op::variable) return initial_constant(part, span);
      if (part.op() != Op::argument) return std::nullopt;
      const Operator& op = properties_.operators[part.index()];
      if (const auto* filter = std::get_if<Filter>(&op.what)) {
        if (!filtered_.contains(part.index())) filtered_[part.index()] = filtered(*filter, op.span);
        return filtered_[part.index()];
      }
      if (const auto obstacle = measures_.obstacle(op)) throw out_of_reach(op.span, *obstacle);
      require_resolved(model_, resolution);
      return part;
    });
  }

  [[nodiscard]] Expr initial_constant(const Expr& leaf, const Span& span) const {
    const Variable& variable = model_.variables[leaf.index()];
    for (const InitialChoice& choice : model_.initial_choices) {
      if (std::ranges::find(choice.variables, leaf.index()) == choice.variables.end()) continue;
      throw out_of_reach(span,
                         fmt::format("a property of '{}' outside P and R, since it has several "
                                     "initial values",
                                     variable.name));
    }
    return leaf.type() == Type::boolean ? Expr::boolean(variable.initial != 0)
                                        : Expr::integer(variable.initial);
  }

  Expr filtered(const Filter& filter, const Span& span) {
    const std::string& name = filter.name;
    if (name.starts_with("arg") || name.starts_with("print")) {
      throw out_of_reach(span, fmt::format("the filter '{}'", name));
    }
    if (filter.states != properties_.initial_states && !is_the_initial_state(filter.states)) {
      throw out_of_reach(span, "a filter over other states than \"init\"");
    }
    Resolution resolution = resolution_;
    if (!model_.initial_choices.empty()) {
      // The mean over the initial states is the value from a uniform start, if it is linear.
      const auto is_measure = [](const Expr& leaf) { return leaf.op() == Op::argument; };
      if (name != "avg" || polynomial_degree(filter.of, is_measure).value_or(2) > 1) {
        throw out_of_reach(span, fmt::format("this filter '{}' over several initial states; it can "
                                             "answer 'avg' of one P or R",
                                             name));
      }
      resolution.uniform_start = true;
    }
    const Expr value = at_start(filter.of, resolution, span);
    if (name == "count") return conditional(value, Expr::integer(1), Expr::integer(0));
    return name == "avg" ? to_real(value) : value;
  }

  /// Whether the initial state is the only valuation that satisfies `states`.
  [[nodiscard]] bool is_the_initial_state(const Expr& states) const {
    if (!model_.initial_choices.empty() || states.contains(Op::argument)) return false;
    if (initial_value(model_, states) == 0) return false;
    constexpr Limits quick{.unfolded_transitions = 100'000};
    std::vector<Variable> variables = model_.variables;
    try {
      return solve_initial_states(variables, states, {}, quick).empty();
    } catch (const Error&) {
      return false;  // Too many valuations to list.
    }
  }

  const Model& model_;
  const Properties& properties_;
  Resolution resolution_;
  SimulationPlan plan_;
  Measures measures_;
  std::map<std::size_t, Expr> filtered_;  ///< By operator.
};

}  // namespace

void require_resolved(const Model& model, const Resolution& resolution) {
  if (model.has_unmarked_choices() && !resolution.uniform_choice) {
    throw Error(
        "the model is an mdp, whose nondeterministic choices have no probabilities to simulate; "
        "--resolve uniform makes them all equally likely");
  }
  if (!model.initial_choices.empty() && !resolution.uniform_start) {
    throw Error(
        "the model has several initial states; --uniform-start draws one uniformly for each path");
  }
}

SimulationPlan plan_simulation(const Model& model, const Properties& properties,
                               const Resolution& resolution) {
  return Planner(model, properties, resolution).plan();
}

}  // namespace cosmos::prism
