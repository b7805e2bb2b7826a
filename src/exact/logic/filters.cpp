// Filters: from the values in a set of states to one value.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "exact/logic/evaluation.hpp"
#include "exact/logic/intervals.hpp"
#include "exact/solver.hpp"

namespace cosmos::exact {
namespace {

/// Requires at least one value.
Bounds extreme_of(const Values& values, bool is_maximum) {
  const auto extreme = [&](double Bounds::* end) {
    const auto [least, greatest] = std::ranges::minmax(values, {}, end);
    return is_maximum ? greatest.*end : least.*end;
  };
  return {extreme(&Bounds::low), extreme(&Bounds::high)};
}

/// The only state, or the first in the order of the valuations.
StateSet chosen_state(const StateSpace& space, const Filter& filter, const StateSet& states) {
  if (filter.name == "state" && states.count() > 1) {
    throw Refusal(fmt::format("the filter 'state' needs one state, but {} satisfy its condition",
                              states.count()));
  }
  const StateId first =
      std::ranges::min(states.members(), {}, [&](StateId state) { return space.valuation(state); });
  return StateSet::of(states.size(), {&first, 1});
}

}  // namespace

std::string text_of(const Bounds& value, Type type) {
  if (type != Type::boolean) {
    return value == unknown_value(type) ? "undefined" : fmt::format("{:.10g}", value.estimate());
  }
  if (!value.is_point()) return "undecided";
  return value.low == 1 ? "true" : "false";
}

Truth Evaluation::domain(const Filter& filter) {
  const Truth states = truth(filter.states);
  const StateSet visible = space_.chain().visible();
  const bool may_be_empty = filter.name == "forall" || filter.name == "exists" ||
                            filter.name == "count" || filter.name == "sum" ||
                            filter.name.starts_with("print");
  if (!may_be_empty && !(states.maybe & visible).any()) {
    throw Refusal(fmt::format("no state satisfies the condition of the filter '{}'", filter.name));
  }
  return {states.surely & visible, states.maybe & visible};
}

Values Evaluation::precise_values(const Expr& formula, const StateSet& wanted) {
  Values found = values(formula, wanted);
  for (const Bounds& value : found) {
    if (!value.is_negligible()) widest_ = std::max(widest_, value.relative_width());
  }
  return found;
}

/// States that are alike by symmetry never come apart, so all count that may be the best.
Values Evaluation::extreme_states(const Filter& filter, const StateSet& states,
                                  const StateSet& wanted) {
  const Values found = precise_values(filter.of, states);
  const Bounds best = extreme_of(found, filter.name == "argmax");
  std::vector<Bounds> truths(states.size());
  auto next = found.begin();
  states.for_each([&](StateId state) {
    if (next->low <= best.high && best.low <= next->high) truths[state] = Bounds::exactly(1);
    ++next;
  });
  return gather(std::move(truths), wanted);
}

void Evaluation::print(const Filter& filter, const StateSet& states) {
  const Values found = precise_values(filter.of, states);
  std::vector<std::pair<std::vector<std::int32_t>, std::string>> lines;
  auto next = found.begin();
  states.for_each([&](StateId state) {
    const Bounds value = *next++;
    if (filter.name == "print" && value == Bounds{}) return;
    lines.emplace_back(space_.valuation(state), fmt::format("{}: {}", space_.describe(state),
                                                            text_of(value, filter.of.type())));
  });
  std::ranges::sort(lines);
  for (auto& line : lines) notes_.push_back(std::move(line.second));
}

Values Evaluation::filtered(const Filter& filter, Type type, const StateSet& wanted) {
  const std::string& name = filter.name;
  if (name == "range") throw Refusal("the filter 'range' must be the whole property");
  const Truth states = domain(filter);
  const auto everywhere = [&](const Bounds& value) { return Values(wanted.count(), value); };
  if (name.starts_with("print")) {
    if (!states.is_decided()) widest_ = infinity;
    print(filter, states.maybe);
    return values(filter.of, wanted);
  }
  if (!states.maybe.any()) return everywhere(Bounds::exactly(name == "forall" ? 1 : 0));
  if (filter.of.type() == Type::boolean && name != "first" && name != "state") {
    Values truths = values(filter.of, states.maybe);
    auto next = truths.begin();
    states.maybe.for_each([&](StateId state) {
      // A state in doubt may be one that changes nothing.
      if (!states.surely[state]) next->include(Bounds::exactly(name == "forall" ? 1 : 0));
      ++next;
    });
    return everywhere(name == "count" ? sum_of(truths) : extreme_of(truths, name == "exists"));
  }
  if (!states.is_decided()) return everywhere(unknown_value(type));
  if (name.starts_with("arg")) return extreme_states(filter, states.surely, wanted);
  if (name == "first" || name == "state") {
    return everywhere(values(filter.of, chosen_state(space_, filter, states.surely)).front());
  }
  const Values found = values(filter.of, states.surely);
  if (name == "sum") return everywhere(sum_of(found));
  return everywhere(name == "avg" ? mean_of(found) : extreme_of(found, name == "max"));
}

}  // namespace cosmos::exact
