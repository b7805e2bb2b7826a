#include "sim/lanes/lottery.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace cosmos::sim {
namespace {

using jit::Int;
using jit::Mask;
using jit::Real;

constexpr double most_units = std::numeric_limits<std::int32_t>::max();

/// The least q for which q * ratio is whole up to a few ulp, by continued fractions.
std::optional<std::int64_t> denominator_of(double ratio) {
  double previous = 0;
  double denominator = 1;
  for (double rest = ratio; denominator * ratio <= most_units;) {
    const double scaled = denominator * ratio;
    if (std::abs(scaled - std::round(scaled)) <= scaled * 0x1p-50) {
      return static_cast<std::int64_t>(denominator);
    }
    rest = 1 / (rest - std::floor(rest));
    previous = std::exchange(denominator, std::floor(rest) * denominator + previous);
  }
  return std::nullopt;
}

}  // namespace

std::optional<WholeWeights> as_whole_weights(const std::vector<Expr>& weights) {
  double least = std::numeric_limits<double>::max();
  for (const Expr& weight : weights) {
    if (!weight.is_constant() || !(weight.value() >= 0)) return std::nullopt;
    if (weight.value() > 0) least = std::min(least, weight.value());
  }
  std::int64_t parts = 1;
  for (const Expr& weight : weights) {
    const auto denominator = denominator_of(weight.value() / least);
    if (!denominator) return std::nullopt;
    parts = std::lcm(parts, *denominator);
    if (static_cast<double>(parts) > most_units) return std::nullopt;
  }
  WholeWeights whole{least / static_cast<double>(parts)};
  double sum = 0;
  for (const Expr& weight : weights) {
    const double multiple = std::round(weight.value() / whole.unit);
    sum += multiple;
    if (!(sum <= most_units)) return std::nullopt;
    whole.multiples.push_back(static_cast<std::int32_t>(multiple));
  }
  return whole;
}

Lottery::Lottery(jit::Code& code, const std::vector<Expr>& weights)
    : code_(code),
      size_(weights.size()),
      block_size_(size_ <= 8 ? 8 : static_cast<std::size_t>(std::ceil(std::sqrt(2 * size_)))),
      whole_(as_whole_weights(weights)),
      integers_{.before_block = {code.integer(0)}},
      reals_{.before_block = {code.real(0)}} {}

void Lottery::add(Mask enabled, Real weight) {
  is_tier_open_ = true;
  if (!whole_) return add_to(reals_, enabled, weight);
  add_to(integers_, enabled, code_.integer(whole_->multiples[integers_.within_block.size()]));
}

template <class L>
void Lottery::add_to(Sums<L>& sums, Mask enabled, L weight) {
  std::vector<L>& running = sums.within_block;
  if (running.size() % block_size_ != 0) {
    return running.push_back(select(enabled, running.back() + weight, running.back()));
  }
  if (!running.empty()) {
    const bool is_second = sums.before_block.size() == 1;
    sums.before_block.push_back(is_second ? running.back()
                                          : sums.before_block.back() + running.back());
  }
  running.push_back(select(enabled, weight, 0));
}

void Lottery::end_tier() {
  if (!std::exchange(is_tier_open_, false)) return;
  if (whole_) return end_tier_of(integers_);
  end_tier_of(reals_);
}

template <class L>
void Lottery::end_tier_of(Sums<L>& sums) {
  L so_far = sums.within_block.empty() ? sums.before_block[0] : sums.within_block.back();
  if (sums.before_block.size() > 1) so_far = sums.before_block.back() + so_far;
  sums.total = sums.total ? select(*sums.total > 0, *sums.total, so_far) : so_far;
}

Mask Lottery::is_empty() {
  end_tier();
  return whole_ ? integers_.total.value() == 0 : !(reals_.total.value() > 0);
}

Real Lottery::total() {
  end_tier();
  return whole_ ? convert<Real>(integers_.total.value()) * whole_->unit : reals_.total.value();
}

Int Lottery::draw(Real uniform) {
  end_tier();
  if (!whole_) return find(reals_, uniform * reals_.total.value());
  return find(integers_, convert<Int>(uniform * convert<Real>(integers_.total.value())));
}

/// Counts the entries whose running sum does not pass the target. Sums are compared as they were
/// formed, never by subtracting, so rounding cannot select an entry that is disabled.
template <class L>
Int Lottery::find(const Sums<L>& sums, L target) {
  const auto sum_at = [&](std::size_t i) { return sums.within_block[std::min(i, size_ - 1)]; };
  std::vector<L> block;
  for (std::size_t i = 0; i + 1 < std::min(size_, block_size_); ++i) block.push_back(sum_at(i));
  Int position = code_.integer(0);
  L before = sums.before_block[0];
  for (std::size_t b = 1; b < sums.before_block.size(); ++b) {
    const Mask reached = sums.before_block[b] <= target;
    position = select(reached, b * block_size_, position);
    before = select(reached, sums.before_block[b], before);
    for (std::size_t i = 0; i < block.size(); ++i) {
      block[i] = select(reached, sum_at(b * block_size_ + i), block[i]);
    }
  }
  const bool has_blocks = sums.before_block.size() > 1;
  for (const L sum : block) {
    Mask passed = sum <= target;
    if constexpr (std::same_as<L, Int>) {
      passed = sum <= target - before;
    } else if (has_blocks) {
      passed = before + sum <= target;
    }
    position = position + convert<Int>(passed);
  }
  return position;
}

}  // namespace cosmos::sim
