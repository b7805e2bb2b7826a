// The random draws of one path on the heap. Each throws the Error of a fault that it meets.
#pragma once

#include <array>
#include <bit>
#include <boost/random/exponential_distribution.hpp>
#include <span>
#include <vector>

#include "core/checks.hpp"
#include "sim/heap/tables.hpp"
#include "sim/xoshiro.hpp"

namespace cosmos::sim {

class HeapDice {
 public:
  explicit HeapDice(const HeapTables& tables) : tables_(tables) {}

  void restart(const Xoshiro<std::uint64_t>& random) {
    random_ = random;
    foreseen_left_ = 0;
    ordered_options_ = {};
  }
  /// The next outcomes are these, and are not drawn.
  void order(std::span<const std::uint32_t> options) { ordered_options_ = options; }

  double uniform() {
    return std::bit_cast<double>(random_() >> 12 | std::bit_cast<std::uint64_t>(1.0)) -
           (1 - 0x1p-53);
  }
  double exponential() { return boost::random::exponential_distribution<>()(random_); }

  using Foreseen = std::array<double, 16>;
  /// Makes the next few uniforms and shows them, unless some of the last are left.
  const Foreseen* foresee() {
    if (foreseen_left_ > 0) return nullptr;
    for (double& value : foreseen_) value = uniform();
    foreseen_left_ = foreseen_.size();
    return &foreseen_;
  }
  double foreseen_uniform() { return foreseen_[--foreseen_left_]; }

  /// Of a general choice.
  double delay(const Agent& agent, StateView state);
  const HeapTables::Outcome& outcome(const std::vector<HeapTables::Outcome>& outcomes,
                                     StateView state);

 private:
  const HeapTables& tables_;
  Xoshiro<std::uint64_t> random_{};
  Foreseen foreseen_{};
  std::size_t foreseen_left_ = 0;
  std::span<const std::uint32_t> ordered_options_;
  std::vector<double> running_sums_;
};

}  // namespace cosmos::sim
