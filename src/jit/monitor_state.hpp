// A monitor's location, clock and variables in each lane, and what its expressions mean there.
#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include "jit/evaluator.hpp"
#include "jit/location_twins.hpp"
#include "jit/state.hpp"

namespace cosmos::jit {

class MonitorState {
 public:
  MonitorState(Code& function, Faults& checks, const State& model_state,
               const MonitorPlan& monitor_plan);

  Code& code;
  Faults& faults;
  const MonitorPlan& plan;
  Var<std::int32_t> location;
  /// The date up to which the variables have flowed.
  Var<double> clock;

  /// Reads the leaves that only some moments have, such as the event that fires.
  using OtherLeaf = std::function<Evaluated(const Expr&)>;
  /// Reads the variables as they are now, or as they will be after flowing for `delay`.
  Evaluator evaluator(OtherLeaf other = {}, std::optional<Real> delay = {});
  /// How fast a leaf changes in each lane's location. Raises no fault.
  Real rate_of(const Expr& leaf);

  /// Requires the variables to be in memory, as they are in a replay.
  void copy_variables_to(const Rows<double>& copy);

  /// Adds the clock, the variables and the location.
  void carry(std::vector<AnyVar>& carried) const;
  void restart(Mask lanes);
  /// Requires the date to be the clock's in the other lanes.
  void flow_until(Mask lanes, Real date);
  void assign(const Expr& target, std::optional<Int> index, Real value, Mask lanes);

  /// Runs `body(location, lanes that are in it or in a twin)` for the occupied locations. In a
  /// large monitor the bodies are branches, so they must pass their results on through variables.
  void for_each_location(Mask lanes, const std::function<void(LocationId, Mask)>& body);

  /// Moves lanes along an edge out of the location that `body` was given, or along its twin.
  void follow(std::uint32_t edge, Mask lanes);

 private:
  Evaluated read_variable(const Expr& leaf, std::optional<Real> delay);
  /// The row of a cell, kept inside its array, and the fault of an index that is not.
  std::pair<Int, Fault> locate(const Expr& cell, Int index);
  Real rate_of_variable(std::size_t variable, Mask needed);

  const State& model_state_;
  Bank<double> variables_;
  LocationTwins twins_;
  bool branches_;
};

}  // namespace cosmos::jit
