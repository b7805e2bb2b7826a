// Fixed-effort importance splitting under one importance function (Garvels 2000). Pilots settle the
// function, the levels and the effort. The repeats share no draw with them, so each is unbiased.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "sim/rare/learner.hpp"

namespace cosmos::sim {

/// How long to look for a way to the goal before giving up.
enum class Search : std::uint8_t { brief, thorough };

class Ascent {
 public:
  /// For the chance that `sample` holds. Refers to the model.
  Ascent(const Model& model, const Monitor& monitor, const Expr& sample, EngineOptions options,
         std::uint64_t seed);
  Ascent(const Ascent&) = delete;
  Ascent& operator=(const Ascent&) = delete;

  // The next three come in this order, and throw Abandoned.

  /// Runs the pilots, and returns whether one reached the goal.
  bool search(const Guess& guess, Search effort, const ShouldStop& should_stop);
  /// Fixes the repeats, for a `sample` that may differ a little from the pilots'. `share` is its
  /// part of the whole probability.
  void plan(const Expr& sample, double share, const ShouldStop& should_stop);
  /// Adds the firings that it took.
  double repeat(std::uint64_t seed, const ShouldStop& should_stop, std::uint64_t& firings) const;

  /// What the best pilot found, or how far it got.
  [[nodiscard]] double first_guess() const { return best_.found.probability(); }
  [[nodiscard]] std::size_t levels() const { return best_.found.stages.size(); }
  /// The winners of even the best pilot descend from very few states.
  [[nodiscard]] bool is_doubtful() const { return best_.is_degenerate(); }
  [[nodiscard]] const Simulator& simulator() const { return *best_.simulator; }

 private:
  const Model& model_;
  std::optional<Model> ticking_;  ///< With one more event, if the goal is rare because none fires.
  Query query_;
  EngineOptions options_;
  std::uint64_t seed_;
  Pilot best_;
  std::vector<Stage> stages_;
};

}  // namespace cosmos::sim
