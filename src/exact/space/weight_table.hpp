// Gives each weight of a chain its index.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "exact/memory_budget.hpp"

namespace cosmos::exact {

/// It remembers a fixed number of weights. One that it has forgotten is merely stored again.
class WeightTable {
 public:
  WeightTable(std::vector<double>& weights, const MemoryBudget& budget)
      : weights_(weights), budget_(budget) {}

  std::uint32_t index_of(double weight) {
    const std::size_t at =
        std::bit_cast<std::uint64_t>(weight) * 0x9E37'79B9'7F4A'7C15 >> (64 - bits);
    return known_[at].weight == weight ? known_[at].index : index_after_miss(weight, at);
  }

 private:
  static constexpr int bits = 14;
  static constexpr std::size_t most_probes = 8;
  struct Known {
    double weight = -1;
    std::uint32_t index = 0;
  };

  /// Throws Error for a weight that overflowed.
  std::uint32_t index_after_miss(double weight, std::size_t at);

  std::vector<double>& weights_;
  const MemoryBudget& budget_;
  std::vector<Known> known_{(std::size_t{1} << bits) + most_probes};
};

}  // namespace cosmos::exact
