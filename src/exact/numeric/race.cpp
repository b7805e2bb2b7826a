#include "exact/numeric/race.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/diagnostic.hpp"
#include "exact/bounds.hpp"

namespace cosmos::exact {
namespace {

/// Whether all transitions join near neighbours, as in a queue. Elimination then takes linear time.
bool is_thin(const Contest& contest) {
  constexpr std::int64_t widest = 16;
  const std::span<const StateId> position = contest.position;
  return std::ranges::all_of(contest.states, [&](StateId state) {
    return std::ranges::all_of(contest.chain.transitions_of(state), [&](const Transition& to) {
      return position[to.target] == no_state ||
             std::abs(std::int64_t{position[to.target]} - position[state]) <= widest;
    });
  });
}

/// Its iteration has had its turn of `sweeps`.
Elimination::Outcome eliminate_after(std::size_t sweeps, const Contest& contest,
                                     const Settings& settings) {
  constexpr double sweeps_per_elimination_step = 32;
  constexpr double few_edges = 2e6;
  constexpr double most_edges = 5e7;
  constexpr std::size_t most_thin_sweeps = 1 << 12;

  const auto transitions = static_cast<double>(contest.transitions);
  const double work = static_cast<double>(sweeps) * transitions / sweeps_per_elimination_step;
  const bool thin = is_thin(contest);
  const double wanted = thin ? work : std::clamp(work / 16, few_edges, most_edges);
  const double spare = settings.memory ? settings.memory->spare() : infinity;
  const double affordable =
      (spare - Elimination::bytes_of_node * static_cast<double>(contest.states.size())) /
      Elimination::bytes_of_edge;
  const double edges = std::min(wanted, affordable);
  const Elimination::Outcome outcome =
      2 * transitions > edges ? Elimination::Outcome::over_budget
                              : contest.eliminate({work, static_cast<std::size_t>(edges)});
  // Sweeps may take the square of the length of a thin component.
  if (outcome == Elimination::Outcome::over_budget && settings.memory && thin &&
      affordable < 4 * transitions && sweeps >= most_thin_sweeps) {
    throw settings.memory->exhausted();
  }
  return outcome;
}

}  // namespace

double bytes_to_iterate(std::size_t states, std::size_t transitions) {
  return 56 * static_cast<double>(states) + 6 * static_cast<double>(transitions);
}

void race(const Contest& contest, const Settings& settings) {
  using Outcome = Elimination::Outcome;
  constexpr std::size_t hopeless_sweeps = 1 << 16;

  const bool has_choices = contest.chain.is_nondeterministic();
  const std::size_t small_component = has_choices ? 15 : 2000;
  constexpr std::size_t few_transitions = 1'000'000;
  if (contest.states.size() <= small_component && contest.transitions <= few_transitions &&
      contest.eliminate({64 * static_cast<double>(contest.transitions), 2 * few_transitions}) ==
          Outcome::done) {
    return;
  }
  for (std::size_t sweeps = 512; !contest.iterate(sweeps); sweeps *= 2) {
    const Outcome outcome = eliminate_after(sweeps, contest, settings);
    if (outcome == Outcome::done) return;
    // Where there is a choice, it may only be a bad policy that is out of range.
    if (outcome == Outcome::out_of_range && (!has_choices || sweeps >= hopeless_sweeps)) {
      throw Error(
          "the chain is too stiff to solve: some states are left with a probability that floating "
          "point cannot hold");
    }
  }
}

}  // namespace cosmos::exact
