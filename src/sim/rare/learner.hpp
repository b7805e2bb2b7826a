// Pilots of a splitting. Each corrects the importance function by what the last one overlooked.
#pragma once

#include <memory>
#include <vector>

#include "sim/rare/climb.hpp"
#include "sim/rare/features.hpp"

namespace cosmos::sim {

struct Pilot {
  /// With fewer, a run is often far from the mean, and a pilot cannot tell what it overlooks.
  static constexpr double enough_founders = 8;
  static constexpr double fewest_founders = 3;

  Expr importance;
  std::unique_ptr<Simulator> simulator;
  Climb found;
  /// How many of the first states the winners descend from. One over it is about the relative
  /// variance of the estimate (Chan & Lai 2013).
  double founders = 0;

  [[nodiscard]] bool is_degenerate() const { return founders < fewest_founders; }
};

/// Whether `one` is the sounder pilot, or else the more efficient.
bool beats(const Pilot& one, const Pilot& other);

/// The importance that learning starts from.
struct Guess {
  Expr importance;
  bool is_given = false;  ///< By the user.
};

class Learner {
 public:
  /// `query` is one of legs. Refers to the model, the query and `should_stop`.
  Learner(const Model& model, const Query& query, EngineOptions options, Guess guess,
          std::uint64_t seed, const ShouldStop& should_stop);

  /// Runs pilots until more would teach nothing, each with so much work to find a level. Returns
  /// whether one has reached the goal.
  bool learn(double search);
  [[nodiscard]] Pilot& best() { return best_; }

 private:
  Pilot run_pilot(double search);
  /// Keeps the pilot if it is the best, and moves the weights. Returns whether to go on.
  bool learn_from(Pilot pilot);

  const Model& model_;
  const Query& query_;
  EngineOptions options_;
  std::uint64_t seed_;
  const ShouldStop& should_stop_;
  Expr first_importance_;
  Features features_;
  std::vector<double> weights_;
  std::vector<double> steps_;  ///< The last change of each weight.
  Pilot best_;
  std::uint64_t pilots_ = 0;
  double spent_ = 0;
};

}  // namespace cosmos::sim
