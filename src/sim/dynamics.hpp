// What a scheduler emits into the kernel: the model's half of a step.
#pragma once

#include <optional>

#include "jit/state.hpp"
#include "sim/xoshiro.hpp"

namespace cosmos::sim {

class Dynamics {
 public:
  Dynamics() = default;
  Dynamics(const Dynamics&) = delete;
  Dynamics& operator=(const Dynamics&) = delete;
  virtual ~Dynamics() = default;

  [[nodiscard]] virtual const jit::State& state() const = 0;

  /// Puts the lanes in the initial state, with nothing scheduled. A value chosen for a variable
  /// replaces its initial one.
  using Chosen = std::vector<std::pair<VariableId, jit::Int>>;
  virtual void restart(jit::Mask lanes, const Xoshiro<jit::Word>& random, const Chosen& chosen) = 0;

  struct Next {
    jit::Real date;
    jit::Mask stalled;  ///< No event will ever come, and the date is infinite.
  };
  virtual Next schedule(jit::Mask lanes, jit::Real now) = 0;
  /// The same in a replay, where the guide of the job, if any, has the last word.
  virtual Next schedule_guided(jit::Mask lanes, jit::Real now, jit::Pointer job) = 0;

  /// Fires what was scheduled. Returns the event; the other lanes hold one past the last.
  virtual jit::Int fire(jit::Mask lanes, jit::Real date) = 0;

  /// After `fire`: runs `body` on the lanes that changed nothing, and never will again.
  virtual void if_absorbed(jit::Mask lanes, const std::function<void(jit::Mask)>& body) = 0;

  /// The tallies, unscaled and brought up to `date`. The caller sets them back to 0.
  virtual jit::Rows<double> settle_tallies(jit::Mask lanes, jit::Real date) = 0;
};

class ResumableDynamics : public Dynamics {
 public:
  /// Adds all that a path needs to go on, the model's variables first. Call it before any step.
  virtual void carry(std::vector<jit::AnyVar>& carried) = 0;
  /// For lanes in which those have been restored.
  virtual void resume(jit::Mask lanes, const Xoshiro<jit::Word>& random, jit::Real now) = 0;

  /// What a Favour did to the step that `fire` ended.
  struct Bias {
    jit::Real odds;        ///< The weight of the choice taken, over its favoured weight.
    jit::Real added_rate;  ///< Until the firing.
  };
  /// Empty if no choice is favoured.
  [[nodiscard]] virtual std::optional<Bias> bias() const = 0;
};

}  // namespace cosmos::sim
