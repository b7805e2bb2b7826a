#include "counterexample/flow.hpp"

#include <algorithm>
#include <utility>

namespace cosmos::counterexample {

Flow::Flow(const Subsystem& part, const exact::Settings& settings)
    : part_(part),
      settings_(settings),
      components_(exact::components_of(part.chain, part.passing())),
      region_(part, settings, Effort::bounded) {}

/// Where one large component is all there is, this halves the work.
void Flow::load(std::span<const StateId> component) {
  if (std::exchange(loaded_, component.data()) != component.data()) region_.load(component);
}

/// The visits to each state. `entering` sees each component that is reached, once it is loaded, and
/// what enters it.
template <typename Entering>
std::vector<double> Flow::spread(const Entering& entering) {
  settings_.report("weighing states", 0);
  std::vector<double> mass(part_.chain.states());
  mass[part_.initial()] = 1;
  for (std::size_t end = components_.states.size(); end > 0;) {
    std::size_t begin = end - 1;
    while (begin > 0 && !components_.ends[begin - 1]) --begin;
    const auto states = std::span(components_.states).subspan(begin, end - begin);
    end = begin;
    if (std::ranges::none_of(states, [&](StateId state) { return mass[state] > 0; })) continue;
    load(states);
    entering(states, mass);
    const double inside = region_.spread(mass);
    mass[part_.lost()] += inside;
  }
  return mass;
}

Split Flow::mass() {
  const std::vector<double> visits = spread([](const auto&, const auto&) {});
  Split split{0, visits[part_.lost()]};
  part_.targets.for_each([&](StateId target) { split.reached += visits[target]; });
  return split;
}

std::vector<double> Flow::chances(const StateSet& ends) {
  std::vector<double> chance(part_.chain.states());
  ends.for_each([&](StateId end) { chance[end] = 1; });
  components_.for_each([&](std::span<const StateId> states) {
    load(states);
    region_.solve(chance);
  });
  return chance;
}

Traffic Flow::traffic() {
  const std::size_t size = part_.chain.states();
  Traffic traffic{.chance = chances(part_.targets),
                  .importance = std::vector<double>(size, 1),
                  .stay = std::vector<double>(size, exact::infinity)};
  traffic.visits = spread([&](std::span<const StateId> states, const std::vector<double>& mass) {
    double through = 0;
    for (const StateId state : states) through += mass[state] * traffic.chance[state];
    for (const StateId state : states) traffic.importance[state] = through;
    region_.count_steps(traffic.stay);
  });
  for (StateId state = 0; state < size; ++state) {
    traffic.importance[state] =
        std::min(traffic.importance[state], traffic.visits[state] * traffic.chance[state]);
  }
  return traffic;
}

}  // namespace cosmos::counterexample
