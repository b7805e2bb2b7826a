// Chains that are large enough for sweeps to be reordered and shared out, against closed forms.
#include <doctest/doctest.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <array>
#include <cmath>

#include "exact/measures.hpp"
#include "exact/solver.hpp"

namespace cosmos::exact {
namespace {

/// Independent machines, each of which goes round its phases with these rates.
struct Plant {
  std::vector<double> rates;
  std::size_t machines = 0;
  /// Otherwise there is one weight for each transition, which is more than 16 bits can number.
  bool shares_weights = true;

  /// A state has one digit for each machine. The reward counts the machines in phase 0.
  [[nodiscard]] std::pair<Chain, Rewards> build() const {
    const std::size_t phases = rates.size();
    const auto size = static_cast<std::size_t>(std::pow(phases, machines));
    Chain chain{.continuous_time = true, .weights = rates, .initial = {0}};
    Rewards working;
    std::vector<StateId> numbers(size, no_state);
    std::vector<std::size_t> found{0};
    numbers[0] = 0;
    for (std::size_t state = 0; state < found.size(); ++state) {
      working.rate.push_back(0);
      for (std::size_t unit = 1; unit < size; unit *= phases) {
        const std::size_t phase = found[state] / unit % phases;
        const std::size_t next = found[state] - phase * unit + (phase + 1) % phases * unit;
        if (numbers[next] == no_state) {
          numbers[next] = static_cast<StateId>(found.size());
          found.push_back(next);
        }
        const std::size_t weight = shares_weights ? phase : chain.weights.size();
        if (!shares_weights) chain.weights.push_back(rates[phase]);
        chain.transitions.push_back({numbers[next], static_cast<std::uint32_t>(weight)});
        working.rate.back() += phase == 0 ? 1 : 0;
      }
      chain.first_transition.push_back(chain.transitions.size());
    }
    return {chain, working};
  }

  [[nodiscard]] double mean_working() const {
    double cycle = 0;
    for (const double rate : rates) cycle += 1 / rate;
    return static_cast<double>(machines) / rates[0] / cycle;
  }
};

/// By drift, by occupancies, and what is earned on the way back to the start.
std::array<Bounds, 3> values_on(int threads, const Chain& chain, const Rewards& working) {
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, threads);
  return tbb::task_arena(threads).execute([&]() -> std::array<Bounds, 3> {
    StateSet after_start(chain.states());
    for (const Transition& to : chain.row(0)) after_start.insert(to.target);
    const Settings settings;
    const StateSet start = StateSet::of(chain.states(), chain.initial);
    return {
        long_run_meter(chain, 1, {})(working), long_run_meter(chain, 3, {})(working),
        mean_of(Solver(chain, settings).reward_to_reach(working, start, {after_start, {1e-8}}))};
  });
}

}  // namespace

TEST_CASE("large chains give their closed forms, and the same bits on any number of threads") {
  for (const Plant& plant : {Plant{{1, 9, 7}, 10}, Plant{{1, 50, 3, 40}, 8, false}}) {
    const auto [chain, working] = plant.build();
    const auto machines = static_cast<double>(plant.machines);
    const double mean = plant.mean_working();
    // A cycle earns the long-run rate times its length (Kac 1947), and a part of it in the start.
    const double at_start = std::pow(mean / machines, machines);
    const double on_return = (mean / at_start - machines) / (machines * plant.rates[0]);
    const std::array wanted{mean, mean, on_return};
    const std::array found = values_on(1, chain, working);
    for (std::size_t i = 0; i < found.size(); ++i) {
      INFO(plant.machines, " machines, value ", i);
      CHECK(found[i].low <= wanted[i]);
      CHECK(found[i].high >= wanted[i]);
      CHECK(found[i].relative_width() <= 1e-6);
    }
    CHECK(values_on(3, chain, working) == found);
  }
}

TEST_CASE("a long and thin chain, in which each repair waits to begin, gives its closed form") {
  // Of the states 2 n and 2 n + 1, with n faults, the first waits and the second repairs.
  constexpr StateId size = 60'000;
  constexpr double failure = 1;
  constexpr double beginning = 50;
  constexpr double repair = 10;
  Chain chain{.continuous_time = true, .weights = {failure, beginning, repair}, .initial = {0}};
  Rewards repairing;
  for (StateId state = 0; state < size; ++state) {
    if (state + 2 < size) chain.transitions.push_back({state + 2, 0});
    if (state >= 2) {
      chain.transitions.push_back(state % 2 == 0 ? Transition{state + 1, 1}
                                                 : Transition{state - 3, 2});
    }
    chain.first_transition.push_back(chain.transitions.size());
    repairing.rate.push_back(state % 2);
  }
  // Each fault is repaired once.
  const std::array found = values_on(1, chain, repairing);
  for (const Bounds& share : std::span(found).first(2)) {
    CHECK(share.low <= failure / repair);
    CHECK(share.high >= failure / repair);
    CHECK(share.relative_width() <= 1e-6);
  }
  CHECK(values_on(3, chain, repairing) == found);
}

}  // namespace cosmos::exact
