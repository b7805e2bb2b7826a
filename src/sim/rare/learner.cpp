#include "sim/rare/learner.hpp"

#include <algorithm>
#include <utility>

#include "sim/rare/tilt.hpp"

namespace cosmos::sim {
namespace {

constexpr std::uint64_t most_learning_pilots = 13;
constexpr double learning_work = 1e9;

/// A function that misses the likely way to the goal gives an estimate that is far too low, even
/// with many founders. One with few may be too high by luck, but k times so at most once in k.
bool refutes(const Pilot& one, const Pilot& other) {
  const bool is_sound =
      one.founders >= std::clamp(other.founders, Pilot::fewest_founders, Pilot::enough_founders);
  return one.found.has_won() &&
         one.found.probability() > (is_sound ? 5 : 50) * other.found.probability();
}

}  // namespace

bool beats(const Pilot& one, const Pilot& other) {
  if (!one.found.has_won() || !other.found.has_won()) return !other.found.has_won();
  if (one.is_degenerate() && other.is_degenerate())
    return one.found.probability() > other.found.probability();
  const auto merit = [](const Pilot& pilot) { return pilot.founders / pilot.found.work; };
  return refutes(one, other) || (!refutes(other, one) && merit(one) > merit(other));
}

Learner::Learner(const Model& model, const Query& query, EngineOptions options, Guess guess,
                 std::uint64_t seed, const ShouldStop& should_stop)
    : model_(model),
      query_(query),
      options_(std::move(options)),
      seed_(seed),
      should_stop_(should_stop),
      first_importance_(std::move(guess.importance)),
      features_(model, query.monitors[0], first_importance_, guess.is_given),
      weights_(features_.values.size()),
      steps_(weights_.size()) {}

bool Learner::learn(double search) {
  for (bool goes_on = true; goes_on;) goes_on = learn_from(run_pilot(search));
  return best_.found.has_won();
}

Pilot Learner::run_pilot(double search) {
  Pilot pilot{features_.added_to(first_importance_, weights_)};
  options_.importance = pilot.importance;
  pilot.simulator = std::make_unique<Simulator>(model_, query_, options_);
  StageRunner runner(*pilot.simulator, should_stop_);
  pilot.found = climb(runner, offspring(seed_, pilots_++), search);
  spent_ += runner.work();
  if (pilot.found.has_won()) pilot.founders = effective_size(pilot.found.lineage()[0]);
  return pilot;
}

bool Learner::learn_from(Pilot pilot) {
  const std::vector<double> missing = missing_weights(pilot.found, features_.positions);
  const bool is_better = beats(pilot, best_);
  const bool is_lost = !is_better && (pilot.is_degenerate() || refutes(best_, pilot));
  // Far from the right weights, Newton's step is too long.
  const double damping = pilot.is_degenerate() ? 0.5 : 1;
  if (is_better) best_ = std::move(pilot);

  const bool misses_none = std::ranges::all_of(missing, [](double weight) { return weight == 0; });
  const bool is_learnt =
      spent_ > learning_work || pilots_ >= most_learning_pilots ||
      (misses_none && (!best_.found.has_won() || best_.founders >= Pilot::enough_founders));
  // A pilot that teaches nothing, or nothing sound, has likely come of too long a step.
  const bool retreats = !is_learnt && (misses_none || is_lost);
  for (std::size_t i = 0; i < weights_.size(); ++i) {
    steps_[i] = retreats ? steps_[i] / 2 : damping * missing[i];
    weights_[i] += retreats ? -steps_[i] : steps_[i];
  }
  return !is_learnt;
}

}  // namespace cosmos::sim
