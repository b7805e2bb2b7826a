#include "sim/rare/splitter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "sim/rare/alternatives.hpp"
#include "sim/rare/distance.hpp"

namespace cosmos::sim {
namespace {

Guess guess_for(const Model& model, const Monitor& monitor, const Expr& sample) {
  const Expr distance =
      sample.op() == Op::accepted ? distance_to_acceptance(model, monitor) : Expr::real(0);
  // With nothing to get closer to, the feat is to last.
  return {distance.is_constant() ? Expr::leaf(Op::time, Type::real) : -distance};
}

[[noreturn]] void refuse_as_unreached(const Monitor& monitor, const Ascent& ascent) {
  throw NoPathToGoal(monitor.span,
                     fmt::format("splitting found no path to the goal: it got no further after {} "
                                 "levels, at a probability of about {:.1g}. The goal may be out of "
                                 "reach; if not, tell how near a state is to it with --importance",
                                 ascent.levels(), ascent.first_guess()));
}

}  // namespace

Splitter::Splitter(const Model& model, const Monitor& monitor, const Expr& sample,
                   const EngineOptions& options, std::uint64_t seed, Search effort,
                   const ShouldStop& should_stop) {
  const bool may_divide = !options.importance && sample.op() == Op::accepted;
  for (const Expr& goal : may_divide ? alternatives_of(monitor) : std::vector<Expr>()) {
    auto ascent = std::make_unique<Ascent>(model, monitor, sample & goal, options,
                                           offspring(~seed, parts_.size()));
    const Guess guess = guess_for(model, aimed_at(goal, monitor), sample);
    if (!ascent->search(guess, Search::brief, should_stop)) continue;
    if (ascent->first_guess() > common_chance) {
      parts_.clear();
      break;
    }
    parts_.push_back({goal, std::move(ascent)});
  }
  if (parts_.empty()) {
    auto whole = std::make_unique<Ascent>(model, monitor, sample, options, seed);
    const Guess guess =
        options.importance ? Guess{*options.importance, true} : guess_for(model, monitor, sample);
    if (!whole->search(guess, effort, should_stop)) refuse_as_unreached(monitor, *whole);
    parts_.push_back({Expr(), std::move(whole)});
  }
  plan(sample, should_stop);
}

// Each path counts in one part: the first whose goal it meets, or else the very first.
void Splitter::plan(const Expr& sample, const ShouldStop& should_stop) {
  std::ranges::stable_sort(parts_, std::greater(),
                           [](const Part& part) { return part.ascent->first_guess(); });
  Expr any = Expr::boolean(false);
  for (const Part& part : parts_) {
    first_guess_ += part.ascent->first_guess();
    any = any | part.goal;
  }
  Expr unclaimed = sample;
  for (const Part& part : parts_) {
    const Expr own = &part == parts_.data() ? part.goal | !any : part.goal;
    part.ascent->plan(unclaimed & own, part.ascent->first_guess() / first_guess_, should_stop);
    unclaimed = unclaimed & !part.goal;
  }
}

bool Splitter::is_doubtful() const {
  constexpr double negligible_share = 1e-6;
  return std::ranges::any_of(parts_, [&](const Part& part) {
    return part.ascent->is_doubtful() &&
           part.ascent->first_guess() > negligible_share * first_guess_;
  });
}

double Splitter::repeat(std::uint64_t seed, const ShouldStop& should_stop,
                        std::uint64_t& firings) const {
  double probability = 0;
  for (std::size_t i = 0; i < parts_.size(); ++i)
    probability += parts_[i].ascent->repeat(offspring(seed, i), should_stop, firings);
  return probability;
}

}  // namespace cosmos::sim
