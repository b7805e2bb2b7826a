// Let a path lead from s to s + d. If the model does the same in each state u on it as in all of
// u + d, ..., u + k d, which interval arithmetic can show, then s + k d is reached as well.
#include "exact/space/endless_growth.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/range.hpp"

namespace cosmos::exact {
namespace {

using Valuation = std::vector<std::int32_t>;

/// A place that the event can fill without end, whatever else fires.
const Variable* filled_for_ever(const Model& model, const Event& event) {
  if (event.delay.law != Law::exponential || !event.participants.empty()) return nullptr;
  const Expr& rate = event.delay.parameters[0];
  const std::vector<Arc> change = net_change(event);
  const auto grows_freely = [&](const Arc& arc) {
    return arc.weight > 0 &&
           std::ranges::count(event.inhibitors, arc.variable, &Arc::variable) == 0;
  };
  const bool fills = rate.is_constant() && rate.value() > 0 && !change.empty() &&
                     std::ranges::all_of(change, grows_freely) &&
                     initial_value(model, enabling_condition(event)) != 0;
  return fills ? &model.variables[change[0].variable] : nullptr;
}

/// A state, and those that come of adding `shift` to it up to `turns` times.
class Ray {
 public:
  /// The path goes from `start` to `next`.
  Ray(const Valuation& start, const Valuation& next, const std::vector<double>& shift, double turns)
      : start_(start), next_(next), shift_(shift), turns_(turns) {}

  [[nodiscard]] bool fits(const Model& model) const {
    for (std::size_t id = 0; id < shift_.size(); ++id) {
      if (!values_of(id).within(model.variables[id].low, model.variables[id].high)) return false;
    }
    return true;
  }

  /// Whether the move takes the same outcomes all along, and the path can follow the ray.
  [[nodiscard]] bool keeps(const Move& move) const {
    const Range enabled = range(move.enabled);
    if (enabled.low == 0) return enabled.high == 0;
    return std::ranges::all_of(move.participants | std::views::join,
                               [&](const MoveOutcome& outcome) { return keeps(outcome); });
  }

 private:
  [[nodiscard]] Range values_of(std::size_t id) const {
    const double first = start_[id];
    const double last = first + turns_ * shift_[id];
    return {std::min(first, last), std::max(first, last)};
  }

  [[nodiscard]] Range range(const Expr& expr) const {
    return sure_range_of(expr, [&](const Expr& leaf) { return values_of(leaf.index()); });
  }

  [[nodiscard]] bool keeps(const MoveOutcome& outcome) const {
    const Range guard = range(outcome.guard);
    const Range weight = range(outcome.weight);
    if (guard.high == 0 || weight.high <= 0) return true;
    return guard.low == 1 && weight.low > 0 &&
           std::ranges::all_of(outcome.assignments,
                               [&](const Assignment& one) { return keeps(one); });
  }

  /// A variable that is shifted may be added to, or reset by an outcome that the path avoids.
  [[nodiscard]] bool keeps(const Assignment& assignment) const {
    const auto is_fixed = [&](const Expr& expr) {
      const Range values = range(expr);
      return values.low == values.high;
    };
    const Expr& value = assignment.value;
    if (shift_[assignment.variable] == 0) return is_fixed(value);
    if (is_fixed(value)) return range(value).low != next_[assignment.variable];
    const Expr old = Expr::leaf(Op::variable, Type::integer, assignment.variable);
    return value == old ||
           (value.op() == Op::add && std::ranges::count(value.operands(), old) == 1 &&
            std::ranges::all_of(value.operands(),
                                [&](const Expr& term) { return term == old || is_fixed(term); }));
  }

  const Valuation& start_;
  const Valuation& next_;
  const std::vector<double>& shift_;
  double turns_;
};

/// The newest state that has a row, its parent in the search, and so on.
std::vector<StateId> newest_ancestry(const Chain& chain) {
  constexpr std::size_t most = 32;
  std::vector<StateId> parent(chain.states(), no_state);
  for (StateId state = 0; state < parent.size(); ++state) {
    for (const Transition& to : chain.transitions_of(state)) {
      if (to.target <= state || to.target >= parent.size()) continue;
      parent[to.target] = std::min(parent[to.target], state);
    }
  }
  std::vector line{static_cast<StateId>(parent.size() - 1)};
  while (line.size() < most && parent[line.back()] != no_state) line.push_back(parent[line.back()]);
  return line;
}

}  // namespace

void refuse_plainly_infinite(const Model& model) {
  // An immediate transition might take the tokens away before they pile up.
  const auto is_immediate = [](const Event& event) { return event.delay.law == Law::immediate; };
  if (std::ranges::any_of(model.events, is_immediate)) return;
  for (const Event& event : model.events) {
    if (const Variable* place = filled_for_ever(model, event)) {
      throw Error(event.span,
                  fmt::format("the state space is infinite: '{}' can add tokens to '{}' for ever; "
                              "bound that place, or use --simulate, which needs no state space",
                              event.name, place->name));
    }
  }
}

void refuse_endless_growth(const Model& model, const std::vector<Move>& moves, const Chain& chain,
                           const MemoryBudget& budget,
                           const std::function<Valuation(StateId)>& valuation) {
  const double turns = std::ceil(1 / budget.share_for(1, 1, 1));
  const auto is_wide = [&](const Variable& variable) {
    return static_cast<double>(variable.high) - variable.low > turns;
  };
  if (std::ranges::none_of(model.variables, is_wide)) return;

  std::vector<Valuation> line;
  for (const StateId state : newest_ancestry(chain)) line.push_back(valuation(state));
  for (std::size_t length = 1; length < line.size(); ++length) {
    std::vector<double> shift(model.variables.size());
    std::ranges::transform(line[0], line[length], shift.begin(),
                           [](double now, double before) { return now - before; });
    const auto repeats = [&](std::size_t i) {
      const Ray ray(line[i + 1], line[i], shift, turns);
      return ray.fits(model) &&
             std::ranges::all_of(moves, [&](const Move& move) { return ray.keeps(move); });
    };
    if (!std::ranges::all_of(std::views::iota(std::size_t{0}, length), repeats)) continue;
    const auto grows = std::ranges::find_if(shift, [](double change) { return change != 0; });
    throw budget.exceeded(fmt::format("over {:.0f} values of '{}'", turns,
                                      model.variables[grows - shift.begin()].name));
  }
}

}  // namespace cosmos::exact
