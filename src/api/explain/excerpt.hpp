// A subsystem in the terms of its model, for the reports and for checking it again.
#pragma once

#include <span>

#include "counterexample/subsystem.hpp"
#include "exact/space/explored_space.hpp"
#include "report/explanation/explanation.hpp"

namespace cosmos::api {

// The origins of each subsystem are states of the model.

/// Without components. It refers to `space`. `scheduler` has a row for each state of an MDP.
report::Excerpt excerpt_of(const counterexample::Subsystem& part, const exact::ExploredSpace& space,
                           std::span<const exact::RowId> scheduler);

/// The components of `whole` that `part` enters, outermost first, as far as they are cheap to
/// weigh. If none is, those of `part` itself.
std::vector<report::Excerpt::Component> components_entered(const counterexample::Subsystem& whole,
                                                           const counterexample::Subsystem& part,
                                                           const exact::Settings& settings);

/// A DTMC with the model's variables and labels, and the labels "target" and "lost". The lost state
/// has the values and the labels of the initial one, so that it is no goal, and one more variable
/// tells them apart.
std::shared_ptr<const exact::ExploredSpace> space_of_part(const counterexample::Subsystem& part,
                                                          const exact::ExploredSpace& space,
                                                          const exact::MemoryBudget& budget);

}  // namespace cosmos::api
