// A condition that a user tests at each step of a path.
#pragma once

#include <string>
#include <vector>

#include "core/limits.hpp"
#include "core/tape.hpp"
#include "sim/simulator.hpp"

namespace cosmos::api {

/// It is written as in an automaton. A name is looked up among the model's variables, definitions
/// and labels, then the automaton's variables and locations, then the events, each of which holds
/// just after it fired. `time` comes last.
class StepCondition {
 public:
  /// `automaton` may be null. Throws Error.
  StepCondition(const SourcePtr& text, const Model& model, const Monitor* automaton,
                const Limits& limits);

  /// False where it is undefined.
  bool holds(const sim::TracePoint& point);

 private:
  Expr with_arguments(const Expr& condition);

  std::vector<Expr> leaves_;  ///< What each argument of the tape stands for.
  Tape tape_;
  std::vector<double> arguments_, room_;
};

}  // namespace cosmos::api
