// One step of a chain on bounds: (gain + the sum of weight * value) / the sum of the weights.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>

#include "exact/bounds.hpp"
#include "exact/chain.hpp"

namespace cosmos::exact {

/// Nothing is negative. The result stays between its values where it must, so a probability is
/// exactly 0 or 1 if and only if all its terms are.
class Average {
 public:
  void add(double weight, const Bounds& value) {
    sum_.low += weight * value.low;
    sum_.high += weight * value.high;
    weight_ += weight;
    hull_.include(value);
    greatest_low_ = std::max(greatest_low_, value.low);
    ++terms_;
  }

  [[nodiscard]] bool is_empty() const { return terms_ == 0; }

  [[nodiscard]] Bounds result(double gain) const {
    if (gain == 0 && hull_.is_point()) return hull_;
    if (greatest_low_ == infinity) return Bounds::exactly(infinity);
    // A sum that overflows is still finite.
    constexpr double largest = std::numeric_limits<double>::max();
    const double least_sum = std::min(sum_.low + gain, largest) - least_normal;
    const double error = static_cast<double>(2 * terms_ + 10) * roundoff;
    const double low = std::min(least_sum / weight_, largest) * (1 - error) - least_normal;
    const double high = (sum_.high + gain + least_normal) / weight_ * (1 + error) + least_normal;
    return {std::max(low, hull_.low), gain == 0 ? std::min(high, hull_.high) : high};
  }

 private:
  Bounds sum_;
  Bounds hull_ = Bounds::none();
  double greatest_low_ = 0;
  double weight_ = 0;
  std::size_t terms_ = 0;
};

/// The same, but slower, and a point if no operation rounds.
class CheckedAverage {
 public:
  void add(double weight, const Bounds& value) {
    plain_.add(weight, value);
    sum_ = sum_ + Bounds::exactly(weight) * value;
    weight_ = weight_ + Bounds::exactly(weight);
  }

  [[nodiscard]] bool is_empty() const { return plain_.is_empty(); }

  [[nodiscard]] Bounds result(double gain) const {
    const Bounds checked = (sum_ + Bounds::exactly(gain)) / weight_;
    return checked.is_point() ? checked : plain_.result(gain);
  }

 private:
  Average plain_;
  Bounds sum_;
  Bounds weight_;
};

/// The rows of a chain with what they earn, and which of them a scheduler prefers.
struct Choices {
  const Chain* chain = nullptr;
  /// By row, or empty: the weight of the row times what is earned by taking it. Not negative.
  std::span<const double> gains;
  bool maximise = true;

  [[nodiscard]] double gain(RowId row) const { return gains.empty() ? 0 : gains[row]; }

  /// Loses to every value.
  [[nodiscard]] Bounds worst() const { return Bounds::exactly(maximise ? -infinity : infinity); }

  [[nodiscard]] Bounds better(const Bounds& a, const Bounds& b) const {
    return maximise ? Bounds{std::max(a.low, b.low), std::max(a.high, b.high)}
                    : Bounds{std::min(a.low, b.low), std::min(a.high, b.high)};
  }

  /// Of taking the row, again and again for as long as it leads to `looping`. The worst value if
  /// it leads nowhere else.
  template <typename Mean = Average>
  [[nodiscard]] Bounds row_value(RowId row, const Bounds* values, StateId looping) const {
    Mean mean;
    for (const Transition& to : chain->row(row)) {
      if (to.target != looping) mean.add(chain->weight(to), values[to.target]);
    }
    return mean.is_empty() ? worst() : mean.result(gain(row));
  }

  [[nodiscard]] Bounds best_value(StateId state, const Bounds* values, StateId looping,
                                  bool checked) const {
    Bounds best = worst();
    for (const RowId row : chain->rows_of(state)) {
      best = better(best, checked ? row_value<CheckedAverage>(row, values, looping)
                                  : row_value(row, values, looping));
    }
    return best;
  }
};

}  // namespace cosmos::exact
