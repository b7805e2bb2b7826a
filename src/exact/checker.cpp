#include "exact/checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <new>
#include <utility>

#include "exact/logic/evaluation.hpp"
#include "exact/logic/result_bounds.hpp"
#include "exact/solver.hpp"

namespace cosmos::exact {
namespace {

/// Fills in a result from one evaluation. Each function returns the relative width that is left.
class Answer {
 public:
  Answer(Evaluation& evaluation, double precision, Result& result)
      : evaluation_(evaluation), precision_(precision), result_(result) {}

  /// `states_are` names them if their values differ.
  double number(const Expr& formula, const StateSet& states, std::string_view states_are) {
    const Values values = evaluation_.values(formula, states);
    const Bounds hull = hull_of(values);
    double width = 0;
    for (const Bounds& value : values) {
      const bool is_an_end = value.low == hull.low || value.high == hull.high;
      if (is_an_end && !value.is_negligible()) width = std::max(width, value.relative_width());
    }
    const Bounds least = std::ranges::min(values, {}, &Bounds::high);
    const Bounds greatest = std::ranges::max(values, {}, &Bounds::low);
    set_bounds(hull, result_);
    if (least.high < greatest.low && hull.relative_width() > precision_) {
      result_.value.reset();
      result_.notes.push_back(fmt::format("from {} to {} over the {} {}",
                                          text_of(least, Type::real), text_of(greatest, Type::real),
                                          values.size(), states_are));
    } else if (width > precision_) {
      note_imprecision(result_);
    }
    return width;
  }

  double verdict(const Expr& formula, const StateSet& states) {
    const Values truths = evaluation_.values(formula, states);
    const double surely = std::ranges::min(truths, {}, &Bounds::low).low;
    const double maybe = std::ranges::min(truths, {}, &Bounds::high).high;
    Verdict& verdict = result_.verdict.emplace();
    if (is_comparison(formula.op()) && formula[0].type() != Type::boolean &&
        formula[1].is_constant()) {
      verdict.bound = formula[1].value();
      if (!evaluation_.is_qualitative(formula)) {
        set_bounds(hull_of(evaluation_.values(formula[0], states)), result_);
        if (states.count() > 1) result_.value.reset();
      }
    }
    if (surely == maybe) {
      verdict.holds = surely == 1;
      return 0;
    }
    result_.notes.emplace_back("undecided: a value is within rounding of its bound");
    return infinity;
  }

 private:
  Evaluation& evaluation_;
  double precision_;
  Result& result_;
};

/// The filter 'range', if it is the whole formula.
const Operator* range_of(const Properties& properties, const Expr& formula) {
  if (formula.op() != Op::argument) return nullptr;
  const Operator& op = properties.operators[formula.index()];
  const auto* const filter = std::get_if<Filter>(&op.what);
  return filter != nullptr && filter->name == "range" ? &op : nullptr;
}

/// The first P or R that is in no other one.
const Operator* first_measure(const Properties& properties, const Expr& formula) {
  for (const std::size_t index : indices_of(Op::argument, formula)) {
    const Operator* op = &properties.operators[index];
    if (const auto* const filter = std::get_if<Filter>(&op->what)) {
      op = first_measure(properties, filter->of);
    }
    if (op != nullptr) return op;
  }
  return nullptr;
}

const Expr& formula_of(const Property& property) {
  if (const auto* const error = std::get_if<Error>(&property.formula)) throw Error(*error);
  return std::get<Expr>(property.formula);
}

}  // namespace

Checker::Checker(const StateSpace& space, Settings settings)
    : space_(space),
      settings_(std::move(settings)),
      solver_(std::make_unique<Solver>(space.chain(), settings_)) {}

Checker::~Checker() = default;

Result Checker::check(const Properties& properties, const Property& property) {
  const Chain& chain = space_.chain();
  const Result blank{.name = property.name,
                     .formula = property.text,
                     .engine = Engine::exact,
                     .states = chain.states(),
                     .transitions = chain.transitions.size()};
  const StateSet initial = StateSet::of(chain.states(), chain.initial);
  Result result = blank;
  const auto attempt = [&](Accuracy accuracy) {
    const Expr& formula = formula_of(property);
    Evaluation evaluation(space_, *solver_, properties, accuracy);
    result = blank;
    Answer answer(evaluation, settings_.precision, result);
    double width = infinity;
    if (const Operator* const range = range_of(properties, formula)) {
      const auto& filter = std::get<Filter>(range->what);
      const Truth states = evaluation.domain(filter);
      if (states.is_decided()) width = answer.number(filter.of, states.surely, "states");
    } else {
      width = formula.type() == Type::boolean ? answer.verdict(formula, initial)
                                              : answer.number(formula, initial, "initial states");
    }
    result.notes.insert(result.notes.end(), evaluation.notes().begin(), evaluation.notes().end());
    return std::max(width, evaluation.widest());
  };
  try {
    refine(settings_.precision, attempt);
  } catch (const Error& error) {
    result.error = error.what();
  } catch (const Refusal& refusal) {
    result.error = Error(property.span, refusal.what()).what();
  } catch (const std::bad_alloc&) {
    if (!settings_.memory) throw;
    solver_ = std::make_unique<Solver>(chain, settings_);  // What it kept may be half made.
    result.error = settings_.memory->exhausted().what();
  }
  return result;
}

std::vector<RowId> Checker::optimal_scheduler(const Properties& properties,
                                              const Property& property) {
  const Operator* const op = first_measure(properties, formula_of(property));
  if (op == nullptr || !space_.chain().is_nondeterministic()) {
    throw Error(property.span,
                "a scheduler needs a P or an R, and a model with nondeterministic choice");
  }
  std::vector<RowId> rows;
  refine(settings_.precision, [&](Accuracy accuracy) {
    Evaluation evaluation(space_, *solver_, properties, accuracy);
    rows = evaluation.scheduler(*op);
    return evaluation.widest();
  });
  return rows;
}

}  // namespace cosmos::exact
