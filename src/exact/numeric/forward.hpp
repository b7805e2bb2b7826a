// Expected values within a time bound, from one start. The expectation after each step is kept, so
// one uniformisation serves all time bounds. Once the distribution keeps its shape, the remaining
// steps are bounded without being taken.
#pragma once

#include <array>
#include <deque>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "exact/numeric/accuracy.hpp"
#include "exact/numeric/flow.hpp"

namespace cosmos::exact {

class Forward {
 public:
  /// The chain and the settings must outlive this. Outside `moving` the chain stops for good.
  Forward(const Chain& chain, const StateSet& moving, std::vector<StateId> start,
          const Settings& settings);
  Forward(const Forward&) = delete;
  Forward& operator=(const Forward&) = delete;
  ~Forward() = default;

  // Each of these gives the number of a new measure. They come before all questions.
  /// By state, and not negative.
  std::size_t add_values(std::vector<double> values);
  /// As in Choices.
  std::size_t add_gains(std::span<const double> gains);

  /// Of values.
  Bounds value_at(std::size_t measure, double time, Accuracy accuracy);
  /// Of gains: before any time passes, and after that.
  [[nodiscard]] Bounds earned_at_start(std::size_t measure) const {
    return measures_[measure].at_start;
  }
  Bounds earned(std::size_t measure, double from, double to, Accuracy accuracy);

  /// For any number of gains, in place of all the above: it keeps the expected steps from each
  /// state rather than the measures. All states must move, and the window is always the same.
  Bounds earned_in_window(std::span<const double> gains, double from, double to, Accuracy accuracy);

 private:
  struct Measure {
    std::vector<double> values;  ///< Of gains: what the next step earns.
    double error = 0;            ///< Relative.
    Bounds hull;                 ///< Over the states in which the chain may rest.
    Bounds at_start;             ///< Earned before any time passes.
    std::deque<double> series;   ///< The expectation after each step.
    long double stopped = 0;     ///< The part of it that can no longer change.
    double moving = 0;           ///< The rest of the last one.
    long double arrived = 0;     ///< What the last step added to `stopped`.
    Bounds visited;              ///< In place of the series: its weighted sum.
  };
  /// An interval, and how much of its width the dropped states and the steps not taken make up.
  struct Estimate {
    Bounds bounds;
    double slack = 0;
  };

  /// Those from `begin` to `end` are weighed.
  struct Steps {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    double beyond = 0;  ///< At least the weight of all others.
    // Those from the first to before the second weigh alike.
    std::uint64_t level_begin = 0;
    std::uint64_t level_end = 0;
  };

  const StepCount& steps_in(double time, std::size_t slot);
  [[nodiscard]] Bounds chance_in_window(std::uint64_t step) const;
  void record();
  void record_visits();
  /// Sums up the steps that were taken, where no series is kept.
  void weigh_visits(Measure& measure) const;
  void advance(std::uint64_t steps, double tolerance);
  template <typename Weight>
  Estimate weigh(Measure& measure, const Steps& steps, Accuracy accuracy, Weight&& weight);
  template <typename Attempt>
  Bounds sharpen(Accuracy accuracy, Attempt&& attempt);

  const Chain& chain_;
  const Settings& settings_;
  Uniformisation uniform_;
  std::vector<StateId> start_;
  StateSet resting_;
  std::vector<Measure> measures_;
  double least_mass_ = 0;
  std::optional<Flow> flow_;
  std::optional<Flow::Trend> trend_;  ///< Of the last step.
  std::deque<double> lost_;           ///< After each step.
  std::vector<Bounds> visits_;        ///< By state, within the window. Empty if series are kept.
  /// The counts for the last two times, which all the measures ask for.
  std::array<std::pair<double, StepCount>, 2> counts_{{{-1, {}}, {-1, {}}}};
};

}  // namespace cosmos::exact
