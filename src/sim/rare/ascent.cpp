#include "sim/rare/ascent.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "sim/pace.hpp"
#include "sim/rare/favour.hpp"

namespace cosmos::sim {
namespace {

/// What one level may take to find: little while the importance is being learnt, then more.
constexpr double brief_search = 3e7;
constexpr double long_search = 3e9;
/// A level that takes so many legs is hardly split at all.
constexpr std::uint64_t steep_legs = 1'000'000;

/// Levels are passed only when an event fires. Ticks, which no monitor follows, let a path pass
/// them while nothing else happens. They are counted, so that a deadlock still ends a path.
Model with_ticks(Model model) {
  constexpr std::int32_t most_ticks = 4096;
  const double rate = 32 * Pace(model).total_rate(choices_of(model));
  const auto ticks = static_cast<VariableId>(model.variables.size());
  model.variables.push_back({.name = "ticks of the splitting"});
  model.events.push_back({.delay = {Law::exponential, {Expr::real(rate)}},
                          .outputs = {{ticks}},
                          .inhibitors = {{ticks, most_ticks}},
                          .hidden = true});
  return model;
}

/// Enough legs that a repeat is seldom far from the mean, which the interval relies on. A minor
/// share of the probability needs fewer.
std::vector<Stage> planned_stages(const Pilot& pilot, double share) {
  const double cheap = 1e6 / pilot.found.work;
  const double factor =
      std::min(2 * std::sqrt(share), 1.0) *
      std::clamp(std::max(Pilot::enough_founders / pilot.founders, std::min(cheap, 1.0)), 0.05,
                 8.0);
  std::vector<Stage> stages = pilot.found.stages;
  for (std::size_t i = 0; i < stages.size(); ++i) {
    const double passes =
        std::max(factor * static_cast<double>(pilot.found.passed[i].size()), 20.0);
    stages[i].legs = static_cast<std::uint64_t>(std::ceil(passes / pilot.found.chance(i)));
  }
  return stages;
}

/// Of plain paths, and of those that won in the pilot.
PathLength length_of_paths(const Pilot& pilot, EngineOptions options, std::uint64_t seed,
                           const ShouldStop& should_stop) {
  constexpr std::size_t paths = 256;
  const Query timed{.monitors = pilot.simulator->query().monitors,
                    .samples = {{.value = Expr::leaf(Op::time, Type::real)}}};
  options.importance.reset();
  PathBatch batch;
  if (!Simulator(pilot.simulator->model(), timed, options).run(seed, 0, paths, batch, should_stop))
    throw Abandoned();
  const std::span<const double> times = batch.column(0);
  PathLength length{.time = std::accumulate(times.begin(), times.end(), 0.0) / paths,
                    .firings = static_cast<double>(batch.firings) / paths};
  length.firings += 2 * static_cast<double>(pilot.found.stages.size());
  for (const Population& states : pilot.found.passed) {
    double sum = 0;
    for (std::size_t i = 0; i < states.size(); ++i)
      sum += states.importance[i] == Legs::won ? 0 : states.snapshot(i)[0];
    length.time = std::max(length.time, sum / static_cast<double>(states.size()));
  }
  return length;
}

}  // namespace

Ascent::Ascent(const Model& model, const Monitor& monitor, const Expr& sample,
               EngineOptions options, std::uint64_t seed)
    : model_(model),
      query_{.monitors = {monitor}, .samples = {{.value = sample}}},
      options_(std::move(options)),
      seed_(seed) {
  query_.monitors[0].statistics.clear();
}

bool Ascent::search(const Guess& guess, Search effort, const ShouldStop& should_stop) {
  Learner learner(model_, query_, options_, guess, seed_, should_stop);
  const auto is_steep = [](Stage stage) { return stage.legs > steep_legs; };
  const bool is_stuck =
      !learner.learn(brief_search) || std::ranges::any_of(learner.best().found.stages, is_steep);
  if (is_stuck && !model_.discrete_time) {
    for (std::vector<double>& table : query_.monitors[0].event_values) table.push_back(0);
    Learner ticking(ticking_.emplace(with_ticks(model_)), query_, options_, guess, seed_,
                    should_stop);
    if (ticking.learn(brief_search) && beats(ticking.best(), learner.best())) {
      best_ = std::move(ticking.best());
      return true;
    }
  }
  if (!learner.best().found.has_won() && effort == Search::thorough) learner.learn(long_search);
  best_ = std::move(learner.best());
  return best_.found.has_won();
}

void Ascent::plan(const Expr& sample, double share, const ShouldStop& should_stop) {
  stages_ = planned_stages(best_, share);
  const Model& model = best_.simulator->model();
  options_.favour = favour_for(model, length_of_paths(best_, options_, ~seed_, should_stop));
  if (options_.favour.share == 0 && sample == query_.samples[0].value) return;
  options_.importance = best_.importance;
  query_.samples[0].value = sample;
  best_.simulator = std::make_unique<Simulator>(model, query_, options_);
}

double Ascent::repeat(std::uint64_t seed, const ShouldStop& should_stop,
                      std::uint64_t& firings) const {
  StageRunner runner(simulator(), should_stop);
  Population population;
  double probability = 0;
  for (std::size_t i = 0; i < stages_.size() && population.size() > 0; ++i) {
    population = runner.run(population, stages_[i], offspring(seed, i));
    probability += population.remove_winners();
  }
  firings += runner.firings();
  return probability;
}

}  // namespace cosmos::sim
