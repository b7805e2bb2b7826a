// The race between general events: a firing date for each, in each lane.
#pragma once

#include <optional>
#include <vector>

#include "jit/state.hpp"
#include "sim/choices.hpp"
#include "sim/lanes/random.hpp"

namespace cosmos::sim {

class LaneClocks {
 public:
  LaneClocks(jit::Code& code, jit::Faults& faults, const Model& model, const jit::State& state,
             const std::vector<Choice>& choices, LaneRandom& random);

  [[nodiscard]] bool empty() const { return groups_.empty(); }
  void restart(jit::Mask lanes);

  /// Adds the state of the clocks, and from now on keeps what `redraw` needs.
  void carry(std::vector<jit::AnyVar>& carried);
  /// Gives running clocks new dates, with the law that their ages leave them. Copies of a path
  /// would otherwise share their future.
  void redraw(jit::Mask lanes, jit::Real now);

  /// Call it for each general choice, and then `refresh`.
  void set_enabled(std::size_t choice, jit::Mask enabled);
  /// Stops the clocks that were disabled and starts those that became enabled. Returns the earliest
  /// date, which is infinite if no clock runs.
  jit::Real refresh(jit::Mask lanes, jit::Real now);
  jit::Mask is_due(std::size_t choice, jit::Real horizon) const;
  [[nodiscard]] jit::Real date_of(std::size_t choice) const {
    return *dates_[seats_[choice].clock];
  }
  /// A choice that fired draws anew.
  void expire(jit::Int fired);

 private:
  /// Up to 32 clocks of one law, each a bit of the words below. Lanes that start different clocks
  /// of a group share one vector draw.
  struct Group {
    std::vector<std::size_t> members;
    jit::Var<std::int32_t> running;
    jit::Int enabled;
  };
  struct Seat {
    std::size_t group = 0;
    std::int32_t bit = 0;
    std::size_t clock = 0;
    /// With age memory: what was left of the delay when it stopped, or a negative number.
    std::optional<jit::Var<double>> remaining;
    std::optional<jit::Var<double>> drawn;  ///< The whole delay, if it can be redrawn.
  };

  /// Returns the bits of `starting` that still need a draw.
  jit::Int apply_age_memory(const Group& group, jit::Int starting, jit::Real now);
  void start(const Group& group, jit::Int starting, jit::Real now);
  /// Draws for every bit that is set, and hands each round's bits and delays to `use`.
  void draw_each(const Group& group, jit::Int bits,
                 const std::function<void(jit::Int, jit::Real)>& use);
  /// The delays of the clocks named by `one_bit`, which is 0 in lanes that draw nothing.
  jit::Real draw(const Group& group, jit::Int one_bit);
  [[nodiscard]] const Event& event_of(std::size_t choice) const {
    return model_.events[choices_[choice].event];
  }

  jit::Code& code_;
  jit::Faults& faults_;
  const Model& model_;
  const jit::State& state_;
  const std::vector<Choice>& choices_;
  LaneRandom& random_;
  std::vector<Group> groups_;
  std::vector<Seat> seats_;
  jit::Bank<double> dates_;
};

/// Raises the checks that fail in `lanes`.
void raise_checks(jit::Faults& faults, jit::Evaluator& values, const std::vector<Check>& checks,
                  jit::Mask lanes);

}  // namespace cosmos::sim
