// The declarations that PRISM's models share with the legends of statecharts.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "prism/scope.hpp"

namespace cosmos::prism {

/// Sets the bounds and the initial value of a variable that has its name and its type.
void read_range(const syntax::Variable& declared, Scope& scope, Variable& variable);

struct Weight {
  Expr value;
  Span span;
};

/// Throws Error for a constant that is negative or not finite, and at `whole` for constant
/// probabilities that do not sum to 1.
void check_weights(const std::vector<Weight>& weights, bool are_probabilities, const Span& whole);

/// What earns the reward of `[action]`: one of `events`, in a state `where` this holds.
struct Action {
  std::vector<EventId> events;
  Expr where;
};

void add_rewards(const std::vector<syntax::Rewards>& written,
                 const std::map<std::string, Action>& actions, Scope& scope, Model& model);

}  // namespace cosmos::prism
