#include "exact/numeric/forward.hpp"

#include <algorithm>
#include <numeric>

#include "exact/graph/components.hpp"
#include "exact/numeric/equations.hpp"

namespace cosmos::exact {
namespace {

/// The first powers of a factor. Those below 1e-400, which are far below what is counted as lost,
/// are taken to be 0.
struct Powers {
  long double count = 0;
  long double last = 1;
  long double sum = 0;
  long double sum_of_sums = 0;  ///< Of `sum` as it was after each.

  /// By doubling.
  static Powers of(long double factor, std::uint64_t count) {
    const Powers one{1, factor, factor, factor};
    if (count == 1) return one;
    const Powers half = of(factor, count / 2);
    return count % 2 == 0 ? half.followed_by(half) : half.followed_by(half).followed_by(one);
  }

  [[nodiscard]] Powers followed_by(const Powers& more) const {
    return {count + more.count, last * more.last < 1e-400L ? 0 : last * more.last,
            sum + last * more.sum, sum_of_sums + more.count * sum + last * more.sum_of_sums};
  }
};

}  // namespace

Forward::Forward(const Chain& chain, const StateSet& moving, std::vector<StateId> start,
                 const Settings& settings)
    : chain_(chain),
      settings_(settings),
      uniform_(chain, moving),
      start_(std::move(start)),
      resting_(reachable(chain, StateSet::of(chain.states(), start_), moving) - uniform_.instant) {}

std::size_t Forward::add_values(std::vector<double> values) {
  Measure measure{.values = std::move(values), .hull = Bounds::none()};
  resting_.for_each(
      [&](StateId state) { measure.hull.include(Bounds::exactly(measure.values[state])); });
  measures_.push_back(std::move(measure));
  return measures_.size() - 1;
}

std::size_t Forward::add_gains(std::span<const double> gains) {
  // What is earned in instant states is booked on the step that leads to them.
  std::vector<Bounds> in_passing;
  if (uniform_.instant.any()) {
    in_passing.resize(chain_.states());
    Equations({{&chain_, gains}, uniform_.instant}, settings_).solve(in_passing, {1e-12});
  }
  std::vector<double> values(chain_.states());
  double error = 0;
  uniform_.timed.for_each([&](StateId state) {
    values[state] = gains[state];
    for (const Transition& to : chain_.row(state)) {
      if (!uniform_.instant[to.target]) continue;
      values[state] += chain_.weight(to) * in_passing[to.target].middle();
      error = std::max(error, std::min(in_passing[to.target].relative_width(), 1.0));
    }
    values[state] /= uniform_.is_continuous ? uniform_.rate : chain_.total_weight(state);
  });
  const std::size_t number = add_values(std::move(values));
  Measure& measure = measures_[number];
  measure.error = error + static_cast<double>(2 * uniform_.longest_row + 8) * roundoff;
  if (in_passing.empty()) return number;
  Average start;
  for (const StateId state : start_) start.add(1, in_passing[state]);
  measure.at_start = start.result(0);
  return number;
}

const StepCount& Forward::steps_in(double time, std::size_t slot) {
  if (counts_[slot].first != time) counts_[slot] = {time, uniform_.steps_in(time)};
  return counts_[slot].second;
}

/// That the step after this many falls between the last two times, as the difference of the two
/// smaller numbers.
Bounds Forward::chance_in_window(std::uint64_t step) const {
  const StepCount& early = counts_[1].second;
  const StepCount& late = counts_[0].second;
  const Bounds chance =
      static_cast<double>(step) < early.mean()
          ? early.bounds(early.at_most(step)) - late.bounds(late.at_most(step))
          : late.bounds(late.more_than(step)) - early.bounds(early.more_than(step));
  return chance.clamped(0, 1);
}

void Forward::record_visits() {
  if (flow_->steps() == 0) std::ranges::fill(visits_, Bounds{});
  if (flow_->steps() < counts_[1].second.first()) return;
  const Bounds share = chance_in_window(flow_->steps());
  auto visit = visits_.begin() + flow_->begin();
  for (const double mass : flow_->mass()) {
    visit->low += share.low * mass;
    visit->high += share.high * mass;
    ++visit;
  }
}

void Forward::weigh_visits(Measure& measure) const {
  measure.visited = {};
  for (StateId state = 0; state < visits_.size(); ++state) {
    measure.visited.low += visits_[state].low * measure.values[state];
    measure.visited.high += visits_[state].high * measure.values[state];
  }
  const std::span<const double> mass = flow_->mass();
  measure.moving =
      std::inner_product(mass.begin(), mass.end(), measure.values.begin() + flow_->begin(), 0.0);
}

void Forward::record() {
  lost_.push_back(flow_->lost());
  if (!visits_.empty()) return record_visits();
  const std::span<const double> mass = flow_->mass();
  const StateId begin = flow_->begin();
  for (Measure& measure : measures_) {
    double moving = 0;
    long double arrived = 0;
    for (std::size_t i = 0; i < mass.size(); ++i) {
      if (mass[i] == 0) continue;
      const double part = mass[i] * measure.values[begin + i];
      if (uniform_.timed[begin + i]) {
        moving += part;
      } else {
        arrived += part;
      }
    }
    measure.moving = moving;
    measure.arrived = arrived;
    measure.stopped += arrived;
    measure.series.push_back(moving + static_cast<double>(measure.stopped));
  }
}

/// Stops early if the trend tells the rest within a relative `tolerance`.
void Forward::advance(std::uint64_t steps, double tolerance) {
  constexpr std::uint64_t trend_period = 32;
  if (!flow_) {
    flow_.emplace(chain_, uniform_, start_, least_mass_, settings_);
    lost_.clear();
    trend_.reset();
    for (Measure& measure : measures_) {
      measure.series.clear();
      measure.stopped = 0;
    }
    record();
  }
  while (flow_->steps() < steps && !flow_->is_over()) {
    const double allowed = tolerance / static_cast<double>(steps - flow_->steps());
    if (trend_ && trend_->growth.relative_width() <= std::max(allowed, 2 * flow_->least_spread())) {
      return;
    }
    if (flow_->steps() % 16 == 0 || flow_->mass().size() > 10'000) {
      settings_.report("uniformising",
                       static_cast<double>(flow_->steps()) / static_cast<double>(steps));
    }
    if ((flow_->steps() + 1) % trend_period == 0) {
      trend_ = flow_->step_for_trend();
    } else {
      trend_.reset();
      flow_->step();
    }
    record();
  }
}

/// The sum of `weight(k)` times the expectation after k steps.
template <typename Weight>
Forward::Estimate Forward::weigh(Measure& measure, const Steps& steps, Accuracy accuracy,
                                 Weight&& weight) {
  const auto [begin, end, beyond, level_begin, level_end] = steps;
  advance(end, std::min(accuracy.precision, 1e-3) / 16);
  if (!visits_.empty()) weigh_visits(measure);
  long double low = measure.visited.low;
  long double high = measure.visited.high;
  long double missing = beyond;
  const std::uint64_t taken = flow_->steps();
  // With no trend, steps are left only if nothing moves, and the last stands for them all.
  const Bounds growth = trend_ ? trend_->growth : Bounds{};
  Powers least;
  Powers most;
  // Sums the expectations after so many more steps, which are not taken.
  const auto foresee = [&](Powers& powers, double factor, std::uint64_t count) {
    const Powers more = Powers::of(factor, count);
    const long double arrivals = more.count * powers.sum + powers.last * more.sum_of_sums;
    const long double moving = measure.moving * powers.last * more.sum;
    powers = powers.followed_by(more);
    return more.count * measure.stopped + measure.arrived * arrivals + moving;
  };
  std::uint64_t terms = 0;
  for (std::uint64_t k = std::min(begin, taken + 1), count = 1; k <= end; k += count, ++terms) {
    long double lower = k <= taken && visits_.empty() ? measure.series[k] : 0;
    long double upper = lower;
    long double lost = lost_[std::min(k, taken)];
    if (k > taken) {
      count = k < begin ? begin - k : k >= level_begin && k < level_end ? level_end - k : 1;
      lower = foresee(least, growth.low, count);
      upper = foresee(most, growth.high, count);
      if (trend_) lost += trend_->dropped * (1 + most.sum);
    }
    if (k < begin) continue;
    const Bounds share = weight(k);
    low += share.low * lower;
    high += share.high * upper;
    missing += share.high * lost * count;
  }
  // A power rounds once for each step, in extended precision.
  const std::uint64_t roundings = chain_.states() + terms + end / 256 + 8;
  const double error = flow_->error() + measure.error + static_cast<double>(roundings) * roundoff;
  const long double slack = missing * measure.hull.high;
  return {{Bounds::near(low, error).low, Bounds::near(high + slack, error).high},
          static_cast<double>(slack)};
}

/// `attempt` is given the probability of the steps that it may leave out.
template <typename Attempt>
Bounds Forward::sharpen(Accuracy accuracy, Attempt&& attempt) {
  constexpr double least_of_all = 1e-290;
  const double allowed = std::min(accuracy.precision, 1e-3) / 4;
  if (least_mass_ == 0) least_mass_ = allowed * 1e-15;
  for (;;) {
    const Estimate estimate = attempt(least_mass_);
    const double room = allowed * estimate.bounds.low;
    if (estimate.slack <= room || least_mass_ <= least_of_all) return estimate.bounds;
    // With nothing found yet, there is no telling how small the value is.
    const double factor = room > 0 ? room / estimate.slack / 1e4 : least_mass_;
    least_mass_ = std::max(least_mass_ * factor, least_of_all);
    flow_.reset();
  }
}

Bounds Forward::value_at(std::size_t measure, double time, Accuracy accuracy) {
  const Bounds hull = measures_[measure].hull;
  if (hull.is_point()) return hull;
  const StepCount& count = steps_in(time, 0);
  const auto attempt = [&](double tail) {
    const std::uint64_t end = count.enough(tail);
    return weigh(measures_[measure], {count.first(), end, count.bounds(count.more_than(end)).high},
                 accuracy, [&](std::uint64_t k) { return count.bounds(count.probability(k)); });
  };
  return sharpen(accuracy, attempt).clamped(hull.low, hull.high);
}

Bounds Forward::earned(std::size_t measure, double from, double to, Accuracy accuracy) {
  Measure& gains = measures_[measure];
  if (gains.hull.high == 0 || from == to) return {};
  const StepCount& early = steps_in(from, 1);
  const StepCount& late = steps_in(to, 0);
  const auto weight = [&](std::uint64_t k) { return chance_in_window(k); };
  const auto attempt = [&](double tail) {
    const std::uint64_t end = late.enough(tail);
    const double beyond = late.bounds(late.more_than(end)).high * (late.mean() + 1);
    return weigh(gains, {early.first(), end, 2 * beyond, early.last() + 1, late.first()}, accuracy,
                 weight);
  };
  return sharpen(accuracy, attempt);
}

Bounds Forward::earned_in_window(std::span<const double> gains, double from, double to,
                                 Accuracy accuracy) {
  visits_.resize(chain_.states());
  measures_.clear();
  const std::size_t measure = add_gains(gains);
  return (from == 0 ? earned_at_start(measure) : Bounds{}) + earned(measure, from, to, accuracy);
}

}  // namespace cosmos::exact
