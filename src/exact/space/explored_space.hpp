// A model with all its states and its chain.
#pragma once

#include <functional>
#include <span>

#include "exact/space/expander.hpp"
#include "exact/space/explorer.hpp"
#include "exact/state_space.hpp"

namespace cosmos::exact {

class ExploredSpace : public StateSpace {
 public:
  /// Explores. Throws as `explore` does, and Error for a timeless trap.
  ExploredSpace(Model model, const MemoryBudget& budget, const Settings& settings);
  /// For a chain that was read: `model` has its variables, and no event.
  ExploredSpace(Model model, const MemoryBudget& budget, Exploration exploration);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const MemoryBudget& budget() const { return budget_; }

  [[nodiscard]] const Chain& chain() const override { return found_.chain; }
  [[nodiscard]] StateSet satisfying(const Expr& condition) const override;
  [[nodiscard]] StateSet deadlocks() const override;
  [[nodiscard]] std::vector<double> values(const Expr& number) const override;
  [[nodiscard]] Rewards rewards(const Reward& reward) const override;
  [[nodiscard]] std::vector<Earning> uneven_impulses(const Reward& reward) const override;
  [[nodiscard]] std::vector<std::int32_t> valuation(StateId state) const override;
  [[nodiscard]] std::string describe(StateId state) const override;

  /// Several at the cost of one compilation and one pass over the events.
  [[nodiscard]] std::vector<Rewards> rewards(std::span<const Reward> all) const;
  /// By row: the first event that fires in it, or `no_event`.
  [[nodiscard]] std::vector<EventId> row_events() const;
  /// The target and the event of each firing in one row of a state.
  [[nodiscard]] std::vector<std::pair<StateId, EventId>> firings(StateId state, RowId row) const;

 private:
  /// The chain keeps no events, so they are found again by expanding each state.
  struct RowFirings {
    StateId state = 0;
    RowId row = 0;
    std::span<const Firing> firings;
    const Transition* transitions = nullptr;  ///< What `Firing::transition` indexes.
  };
  class Amounts;

  /// On all threads. Blocks begin at multiples of 64. The Error thrown is that of the lowest block.
  void for_each_block(const std::function<void(StateId first, std::size_t count)>& visit) const;
  void for_each_row(StateId first, std::size_t count,
                    const std::function<void(const RowFirings&)>& visit) const;
  /// Throws the Error behind a NaN, if there is one.
  void explain(const Expr& expr, StateId state) const;

  Model model_;
  MemoryBudget budget_;
  Exploration found_;
};

}  // namespace cosmos::exact
