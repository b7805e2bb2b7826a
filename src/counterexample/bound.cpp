#include "counterexample/bound.hpp"

#include <algorithm>
#include <cmath>

#include "counterexample/flow.hpp"
#include "exact/question.hpp"

namespace cosmos::counterexample {
namespace {

[[noreturn]] void refuse(const Span& span, const std::string& what) {
  throw Error(span, "there is no counterexample for " + what +
                        "; expected a bound on an unbounded until, such as P<=0.3 [ F bad ]");
}

const Probability& until_of(const Operator& op) {
  if (std::holds_alternative<Filter>(op.what)) refuse(op.span, "a filter");
  const auto* const path = std::get_if<Probability>(&op.what);
  if (path == nullptr) refuse(op.span, "a reward, an expected time or a long-run share (R, T, S)");
  if (path->next) refuse(op.span, "the next-step operator X");
  if (path->reward_bound) refuse(op.span, "a reward-bounded formula");
  if (path->window.low > 0 || path->window.low_strict || !std::isinf(path->window.high)) {
    refuse(op.span, "a time-bounded formula");
  }
  if (path->hold.contains(Op::argument) || path->goal.contains(Op::argument)) {
    refuse(op.span, "nested operators");
  }
  return *path;
}

exact::Chain induced(const exact::Chain& mdp, std::span<const exact::RowId> scheduler) {
  exact::Chain chain{.weights = mdp.weights, .initial = mdp.initial};
  for (const exact::RowId row : scheduler) {
    chain.transitions.insert(chain.transitions.end(), mdp.row(row).begin(), mdp.row(row).end());
    chain.first_transition.push_back(chain.transitions.size());
  }
  return chain;
}

Subsystem from_worst_start(Subsystem all, const Threshold& threshold,
                           const exact::Settings& settings) {
  std::vector<StateId>& initial = all.chain.initial;
  if (initial.size() == 1) return all;
  const bool counts_loss = threshold.counts_loss();
  const std::vector<double> chance =
      Flow(all, settings).chances(counts_loss ? ~(all.passing() | all.targets) : all.targets);
  initial = {*std::ranges::max_element(
      initial, {}, [&](StateId state) { return counts_loss ? -chance[state] : chance[state]; })};
  return trimmed(all);
}

}  // namespace

Threshold Bound::threshold() const {
  return {is_upper ? Split{limit, 1 - limit} : Split{1 - limit, limit}, is_strict};
}

Bound bound_of(const Properties& properties, const Property& property, bool nondeterministic) {
  if (const auto* const fault = std::get_if<Error>(&property.formula)) throw Error(*fault);
  const Expr& formula = std::get<Expr>(property.formula);
  if (formula.op() == Op::argument) {
    until_of(properties.operators[formula.index()]);
    refuse(property.span, "a query (=?), which has no bound to break");
  }
  const bool is_upper = formula.op() == Op::less || formula.op() == Op::less_equal;
  const bool is_lower = formula.op() == Op::greater || formula.op() == Op::greater_equal;
  if (!(is_upper || is_lower) || formula[0].op() != Op::argument || !formula[1].is_constant()) {
    refuse(property.span,
           formula.contains(Op::argument) ? "an expression over operators" : "a formula without P");
  }
  const Operator& op = properties.operators[formula[0].index()];
  const Probability& path = until_of(op);
  if (nondeterministic && op.optimum == (is_upper ? Optimum::minimum : Optimum::maximum)) {
    refuse(op.span, "a bound that only some scheduler must meet, since no single one breaks it");
  }
  return {.operator_index = formula[0].index(),
          .path = path,
          .limit = formula[1].value(),
          .is_upper = is_upper,
          .is_strict = formula.op() == Op::less || formula.op() == Op::greater};
}

Subsystem paths_against(const Bound& bound, const exact::StateSpace& space,
                        std::span<const exact::RowId> scheduler, const exact::Settings& settings) {
  const exact::Chain& full = space.chain();
  exact::Path path =
      exact::Path{space.satisfying(bound.path.hold), space.satisfying(bound.path.goal)}.within(
          full.visible());
  const StateSet hold = path.hold - path.goal;
  StateSet targets = std::move(path.goal);
  const exact::Chain chosen = induced(full, scheduler);
  const exact::Chain& chain = full.is_nondeterministic() ? chosen : full;
  if (bound.is_upper == bound.path.negated) {
    // A fair scheduler cannot keep away from a goal that stays within reach.
    targets = ~reaching(settings.fair ? full : chain, hold, targets);
  }
  return from_worst_start(relevant_part(chain, hold, targets), bound.threshold(), settings);
}

}  // namespace cosmos::counterexample
