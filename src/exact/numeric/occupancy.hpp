// The long run in a closed class. It repeats itself between the visits to any one state, the
// anchor, so what it spends in each state between two of them tells all, periodic or not.
#pragma once

#include <span>
#include <vector>

#include "exact/numeric/accuracy.hpp"
#include "exact/numeric/block.hpp"
#include "exact/numeric/elimination.hpp"
#include "exact/settings.hpp"

namespace cosmos::exact {

/// A closed class of two states or more, in a chain without choices.
struct ClosedClass {
  const Chain& chain;
  std::span<const StateId> states;    ///< In increasing order.
  std::span<const StateId> position;  ///< By state of the class: its place in `states`.

  [[nodiscard]] std::size_t transitions() const {
    std::size_t count = 0;
    for (const StateId state : states) count += chain.row(state).size();
    return count;
  }
};

/// For each state in turn, up to one common factor: its visits, divided by the weight that leaves
/// it. Multiplied by a gain or a duration, this gives what is earned or the time spent there.
std::vector<Bounds> occupancies(const ClosedClass& closed, Accuracy accuracy,
                                const Settings& settings);

/// The same by elimination alone, into `found` if it is done. `anchor` is a place in the class,
/// and is given up for a better one if the chain hardly ever comes there.
Elimination::Outcome eliminate_class(const ClosedClass& closed, std::size_t anchor,
                                     const Elimination::Budget& budget, const Settings& settings,
                                     std::vector<Bounds>& found);

}  // namespace cosmos::exact
