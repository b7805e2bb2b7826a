// Estimates one rare probability. An importance function leads the paths to the part of the goal
// that it takes for the nearest, and may starve another that is likelier. So each alternative of
// the goal has an ascent of its own, and their estimates are summed.
#pragma once

#include <memory>
#include <vector>

#include "sim/rare/ascent.hpp"

namespace cosmos::sim {

/// Plain simulation does better from here on.
inline constexpr double common_chance = 0.01;

class NoPathToGoal : public Error {
 public:
  using Error::Error;
};

class Splitter {
 public:
  /// For the chance that `sample` holds, which is `accepted` or its negation. `options.importance`
  /// is the user's, if any. Throws NoPathToGoal if no pilot gets there, and Abandoned.
  Splitter(const Model& model, const Monitor& monitor, const Expr& sample,
           const EngineOptions& options, std::uint64_t seed, Search effort,
           const ShouldStop& should_stop);

  /// Adds the firings that it took. Throws Abandoned.
  double repeat(std::uint64_t seed, const ShouldStop& should_stop, std::uint64_t& firings) const;

  [[nodiscard]] double first_guess() const { return first_guess_; }
  /// Whether an ascent that matters has no good importance function.
  [[nodiscard]] bool is_doubtful() const;
  [[nodiscard]] const Simulator& simulator() const { return parts_[0].ascent->simulator(); }

 private:
  struct Part {
    Expr goal;  ///< Over the state in which a path ends.
    std::unique_ptr<Ascent> ascent;
  };
  void plan(const Expr& sample, const ShouldStop& should_stop);

  std::vector<Part> parts_;  ///< The likeliest first.
  double first_guess_ = 0;
};

}  // namespace cosmos::sim
