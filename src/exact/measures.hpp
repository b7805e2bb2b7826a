// Values of a DTMC or a CTMC from one start, for many rewards at once. Each interval is proved,
// and is within the precision unless rounding forbids it.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "exact/bounds.hpp"
#include "exact/chain.hpp"
#include "exact/settings.hpp"

namespace cosmos::exact {

// All of these start from one of `chain.initial`, drawn uniformly. Dates are finite and do not
// decrease; in discrete time they are whole. The state at a date is the timed one, after all the
// transitions of that date.

/// [i][r]: the expected reward earned from `dates[i]` to `dates[i + 1]`. A first window that begins
/// at 0 includes the impulses of an instant start.
std::vector<std::vector<Bounds>> earned_between(const Chain& chain, std::span<const double> dates,
                                                std::span<const Rewards> rewards,
                                                const Settings& settings);

/// Takes one reward after another, and keeps none. The chain and the settings must outlive it.
using Meter = std::function<Bounds(const Rewards&)>;
/// As `earned_between`, for one window.
Meter window_meter(const Chain& chain, double from, double to, const Settings& settings);
/// The reward earned in each unit of time, in the long run. `count` rewards are to come.
Meter long_run_meter(const Chain& chain, std::size_t count, const Settings& settings);

/// The probability of ever being in `goal`.
Bounds probability_of_reaching(const Chain& chain, const StateSet& goal, const Settings& settings);

/// By state. Its errors sum to at most the precision.
std::vector<double> distribution_at(const Chain& chain, double date, const Settings& settings);
std::vector<double> long_run_distribution(const Chain& chain, const Settings& settings);

/// An instant state from which no timed one can be reached, or `no_state`. The chain need not
/// meet the requirement on instant states yet.
StateId find_timeless_trap(const Chain& chain);

}  // namespace cosmos::exact
