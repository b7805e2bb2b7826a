// Iteration is fast where a chain mixes well, and elimination where it is narrow. Nothing tells
// beforehand which holds, so they take turns, each time with twice the allowance.
#pragma once

#include <cstddef>
#include <functional>

#include "exact/chain.hpp"
#include "exact/numeric/elimination.hpp"

namespace cosmos::exact {

struct Contest {
  const Chain& chain;
  // As for `block_of`.
  std::span<const StateId> states;
  std::span<const StateId> position;
  std::size_t transitions = 0;

  /// Goes on for so many sweeps. True when it is done.
  std::function<bool(std::size_t sweeps)> iterate;
  /// Starts afresh.
  std::function<Elimination::Outcome(const Elimination::Budget&)> eliminate;
};

/// The memory that either kind of iteration takes.
double bytes_to_iterate(std::size_t states, std::size_t transitions);

/// Throws Error if the chain is too stiff for both, or the memory too small.
void race(const Contest& contest, const Settings& settings);

}  // namespace cosmos::exact
