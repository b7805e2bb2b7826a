// What the checker asks of a model whose states are known: its chain, and its expressions in them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/model.hpp"
#include "exact/chain.hpp"

namespace cosmos::exact {

/// A transition before it was merged with those of other events.
struct Earning {
  RowId row = 0;
  StateId target = 0;
  double weight = 0;
  double impulse = 0;
};

/// The expressions read model variables only. Each function throws Error for a fault in a state.
class StateSpace {
 public:
  StateSpace() = default;
  StateSpace(const StateSpace&) = delete;
  StateSpace& operator=(const StateSpace&) = delete;
  virtual ~StateSpace() = default;

  [[nodiscard]] virtual const Chain& chain() const = 0;
  [[nodiscard]] virtual StateSet satisfying(const Expr& condition) const = 0;
  [[nodiscard]] virtual std::vector<double> values(const Expr& number) const = 0;
  /// Where nothing fires. The chain gives each a loop, and cannot tell it from one that does.
  [[nodiscard]] virtual StateSet deadlocks() const = 0;

  /// A reward that is infinite or NaN is a fault.
  [[nodiscard]] virtual Rewards rewards(const Reward& reward) const = 0;
  /// All transitions of the rows whose events earn different impulses, by increasing row. Only
  /// bounds on the reward along a path need them.
  [[nodiscard]] virtual std::vector<Earning> uneven_impulses(const Reward& reward) const = 0;

  /// The values of the variables. Filters list states in the order of these.
  [[nodiscard]] virtual std::vector<std::int32_t> valuation(StateId state) const = 0;
  /// Such as "(x=1, up=true)".
  [[nodiscard]] virtual std::string describe(StateId state) const = 0;
};

}  // namespace cosmos::exact
