// One stage of a fixed-effort splitting: legs from the states that passed the last level.
#pragma once

#include <cstdint>
#include <exception>
#include <span>
#include <vector>

#include "sim/simulator.hpp"

namespace cosmos::sim {

/// The states in which legs passed a level. One that has won stands for itself at every level.
struct Population {
  std::vector<double> importance{Legs::failed};
  std::vector<double> masses{1};  ///< They sum to an unbiased estimate of the chance of passing.
  std::vector<double> snapshots;  ///< Empty for the initial state.
  std::vector<std::uint32_t> parents;  ///< In the population before.

  [[nodiscard]] std::size_t size() const { return importance.size(); }
  [[nodiscard]] std::span<const double> snapshot(std::size_t member) const {
    const std::size_t length = snapshots.size() / size();
    return std::span(snapshots).subspan(member * length, length);
  }
  void add(double reached, double mass, std::span<const double> snapshot, std::uint32_t parent);
  /// Returns their mass.
  double remove_winners();
};

struct Stage {
  double level = Legs::won;
  std::uint64_t legs = 0;
};

/// Thrown when `ShouldStop` says so.
struct Abandoned : std::exception {};

/// The draws of a stage depend on its seed alone, and not on its level.
class StageRunner {
 public:
  StageRunner(const Simulator& simulator, const ShouldStop& should_stop)
      : simulator_(simulator), should_stop_(should_stop) {}

  /// Members of equal mass get the same number of legs in expectation, and within one in fact.
  Population run(const Population& starts, Stage stage, std::uint64_t seed);
  /// The importances above `floor` that the same legs reach if no level ends them.
  std::vector<double> scout(const Population& starts, std::uint64_t legs, double floor,
                            std::uint64_t seed);

  [[nodiscard]] std::uint64_t firings() const { return firings_; }
  /// In firings, with the starts of the legs.
  [[nodiscard]] double work() const {
    return static_cast<double>(firings_ + firings_per_start * legs_);
  }

 private:
  static constexpr std::uint64_t firings_per_start = 4;

  template <class Outcome>
  void for_each_leg(const Population& starts, Stage stage, std::uint64_t seed,
                    const Outcome& outcome);

  const Simulator& simulator_;
  const ShouldStop& should_stop_;
  PathBatch batch_;
  std::vector<std::int32_t> start_of_row_;
  std::vector<double> ends_;
  std::vector<double> odds_;
  std::uint64_t firings_ = 0;
  std::uint64_t legs_ = 0;
};

/// A seed that has nothing in common with `seed`, nor with its other offspring.
std::uint64_t offspring(std::uint64_t seed, std::uint64_t number);

}  // namespace cosmos::sim
