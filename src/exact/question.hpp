// What the logic asks of a solver, and what it gets back.
#pragma once

#include <stdexcept>
#include <vector>

#include "exact/bounds.hpp"
#include "exact/numeric/accuracy.hpp"
#include "exact/numeric/pages.hpp"
#include "exact/state_set.hpp"

namespace cosmos::exact {

/// One for each wanted state, in increasing order.
using Values = std::vector<Bounds>;

struct Question {
  const StateSet& wanted;
  /// If it is qualitative, a probability is a point where it is 0 or 1, and nothing else is known.
  Accuracy accuracy;
  bool maximise = true;
};

/// `hold U goal`, or its negation.
struct Path {
  StateSet hold;
  StateSet goal;
  bool negated = false;

  /// The probability in a state where the until has held or failed.
  [[nodiscard]] double outcome(bool has_held) const { return has_held != negated ? 1 : 0; }
  /// It passes through the states that formulas do not see.
  [[nodiscard]] Path within(const StateSet& visible) && {
    return {std::move(hold) | ~visible, std::move(goal) & visible, negated};
  }

  /// By state, if the path ended there.
  [[nodiscard]] std::vector<Bounds> outcomes() const {
    std::vector<Bounds> values = large_vector(goal.size(), Bounds::exactly(outcome(false)));
    goal.for_each([&](StateId state) { values[state] = Bounds::exactly(outcome(true)); });
    return values;
  }
};

/// A question that has no answer here. Whoever asked it knows where it was written.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// From a vector by state to one by wanted state.
template <typename T>
std::vector<T> gather(std::vector<T> by_state, const StateSet& wanted) {
  std::size_t kept = 0;
  wanted.for_each([&](StateId state) { by_state[kept++] = by_state[state]; });
  by_state.resize(kept);
  by_state.shrink_to_fit();
  return by_state;
}

}  // namespace cosmos::exact
