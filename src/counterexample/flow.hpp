// Where the probability goes in a subsystem, one component after another. These numbers steer the
// search; nothing that is proved rests on them.
#pragma once

#include <span>
#include <vector>

#include "counterexample/region.hpp"
#include "counterexample/threshold.hpp"
#include "exact/graph/components.hpp"

namespace cosmos::counterexample {

/// What the paths to a target owe to each state.
struct Traffic {
  std::vector<double> visits;  ///< Expected, from the initial state.
  std::vector<double> chance;  ///< Of reaching a target.
  /// At least the mass of the paths through it: its visits times its chance, or the mass of those
  /// through its component in the abstract chain if that is less.
  std::vector<double> importance;
  /// The expected steps until its component is left, or infinity. No path that comes to a state
  /// can expect to be there more often.
  std::vector<double> stay;
};

class Flow {
 public:
  /// Refers to its arguments.
  Flow(const Subsystem& part, const exact::Settings& settings);

  /// From the first initial state.
  Split mass();
  /// By state: the probability of ending in one of `ends`.
  std::vector<double> chances(const StateSet& ends);
  Traffic traffic();

  [[nodiscard]] double work() const { return region_.work(); }

 private:
  template <typename Entering>
  std::vector<double> spread(const Entering& entering);

  void load(std::span<const StateId> component);

  const Subsystem& part_;
  const exact::Settings& settings_;
  exact::Components components_;
  Region region_;
  const StateId* loaded_ = nullptr;  ///< In `components_`.
};

}  // namespace cosmos::counterexample
