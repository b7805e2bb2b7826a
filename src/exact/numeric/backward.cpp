#include "exact/numeric/backward.hpp"

#include <algorithm>

#include "exact/numeric/parallel.hpp"

namespace cosmos::exact {
namespace {

void add_weighted(double weight, const std::vector<Bounds>& values, const StateSet& wanted,
                  std::vector<Bounds>& sums) {
  if (weight == 0) return;
  wanted.for_each([&](StateId state) {
    sums[state].low += weight * values[state].low;
    sums[state].high += weight * values[state].high;
  });
}

Bounds hull_of_all(const std::vector<Bounds>& values) {
  Bounds hull = Bounds::none();
  for (const Bounds& value : values) hull.include(value);
  return hull;
}

}  // namespace

Backward::Backward(const Chain& chain, const Horizon& horizon, Accuracy accuracy,
                   const Settings& settings)
    : chain_(chain),
      horizon_(horizon),
      accuracy_(accuracy),
      settings_(settings),
      choices_{&chain, horizon.gains, horizon.maximise},
      uniform_(chain, horizon.moving) {
  settings.require_memory(3 * sizeof(Bounds) * static_cast<double>(chain.states()));
  if (uniform_.instant.any()) instants_.emplace(Problem{choices_, uniform_.instant}, settings);
  restart();
}

void Backward::restart() {
  steps_ = 0;
  next_ = values_ = horizon_.last_values;
  census_ = {.changed = true};
  resolve_instants();
}

void Backward::resolve_instants() {
  // The errors of all the steps add up.
  const double precision = std::min(accuracy_.precision, 1e-12);
  if (instants_) instants_->solve(values_, {precision});
}

Bounds Backward::value_after_step(StateId state) const {
  if (!uniform_.is_continuous) {
    return choices_.best_value(state, values_.data(), no_state, accuracy_.is_finest());
  }
  Average average;
  average.add(uniform_.idle[state], values_[state]);
  for (const Transition& to : chain_.row(state)) {
    if (to.target != state) average.add(chain_.weight(to), values_[to.target]);
  }
  return average.result(choices_.gain(state));
}

void Backward::step() {
  constexpr std::size_t part_size = 1 << 14;
  std::vector<Census> parts(parts_of(values_.size(), part_size));
  for_each_part(values_.size(), part_size, [&](const Part& part) {
    Census census;
    for (auto state = static_cast<StateId>(part.begin); state < part.end; ++state) {
      if (!uniform_.timed[state]) continue;
      const Bounds value = next_[state] = value_after_step(state);
      census.hull.include(value);
      census.zeros += value.high == 0 ? 1 : 0;
      census.ones += value.low == 1 ? 1 : 0;
      census.changed |= value != values_[state];
    }
    parts[part.index] = census;
  });
  census_ = {};
  for (const Census& part : parts) {
    census_.hull.include(part.hull);
    census_.zeros += part.zeros;
    census_.ones += part.ones;
    census_.changed |= part.changed;
  }
  values_.swap(next_);
  resolve_instants();
  ++steps_;
}

std::vector<Bounds> Backward::poisson_mixture(const StepCount& count, const StateSet& wanted) {
  if (steps_ > 0) restart();
  const bool earns = !horizon_.gains.empty();
  Bounds stopped = Bounds::none();
  (~horizon_.moving).for_each([&](StateId state) { stopped.include(values_[state]); });
  const Bounds start = hull_of_all(values_);

  std::vector<Bounds> sums(values_.size());
  double most_in_a_step = 0;
  for (;;) {
    const std::uint64_t taken = steps_;
    add_weighted(count.probability(taken), values_, wanted, sums);
    const Census before = census_;
    step();
    if (taken == 0) most_in_a_step = std::max(0.0, census_.hull.high);
    settings_.report("uniformising", std::min(1.0, static_cast<double>(taken) / count.mean()));

    // What the later steps may bring. Without gains, no value ever leaves the hull of all.
    const Bounds tail = count.bounds(count.more_than(taken));
    Bounds later = census_.hull;
    later.include(stopped);
    if (earns) {
      const double from_here = count.bounds(count.more_than(taken) + count.probability(taken)).high;
      later = {0, start.high + most_in_a_step * count.mean() * from_here / tail.high};
    }
    const Bounds rest = tail * later;
    // Bounds that one step leaves as they are hold after all later steps.
    const bool has_settled = !census_.changed;
    // A step may idle, so states only ever cease to be 0 or 1, and none will once none has.
    const bool points_last =
        taken > 0 && before.zeros == census_.zeros && (earns || before.ones == census_.ones);
    const auto is_point = [&](StateId state) {
      return values_[state].high == 0 || (!earns && start.high == 1 && values_[state].low == 1);
    };
    const double gap = rest.high - rest.low;
    const double allowed = std::min(accuracy_.precision, 1e-3) / 4;
    const bool is_over = has_settled || accuracy_.is_qualitative() || taken >= count.last();
    if (!is_over && gap > allowed * later.high) continue;
    bool is_done = true;
    wanted.for_each([&](StateId state) {
      const bool is_narrow = is_over || gap <= allowed * (sums[state].low + rest.low);
      is_done = is_done && (is_point(state) ? points_last : is_narrow);
    });
    if (!is_done) continue;

    const double error = count.error() + 4 * static_cast<double>(taken + 1) * roundoff;
    const double greatest = earns ? infinity : start.high;
    const Bounds omitted{0, StepCount::omitted * std::max(later.high, start.high)};
    wanted.for_each([&](StateId state) {
      const Bounds own_rest = has_settled ? tail * values_[state] : rest;
      const Bounds sum =
          (sums[state].widened(error) + own_rest + omitted).clamped(start.low, greatest);
      sums[state] = is_point(state) || !horizon_.moving[state] ? values_[state] : sum;
    });
    return sums;
  }
}

std::vector<Bounds> Backward::values_at(double time, const StateSet& wanted) {
  const StepCount count = uniform_.steps_in(time);
  if (uniform_.is_continuous && time > 0) return poisson_mixture(count, wanted);
  if (steps_ > count.first()) restart();
  while (steps_ < count.first() && census_.changed) {
    settings_.report("stepping", static_cast<double>(steps_) / count.mean());
    step();
  }
  return values_;
}

}  // namespace cosmos::exact
