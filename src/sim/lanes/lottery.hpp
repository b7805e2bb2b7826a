// A draw by weight in each lane, with no branches.
//
// Constant weights that are multiples of one unit, as 0.2 and 1.8 are, are summed as exact 32-bit
// integers, twice as many to a register. Entries are summed in blocks, which shortens the chain of
// additions; the draw finds the block, then the entry.
#pragma once

#include <optional>
#include <vector>

#include "core/expr.hpp"
#include "jit/code.hpp"

namespace cosmos::sim {

/// Weights as whole multiples of `unit`, to rounding, with a sum below 2^31.
struct WholeWeights {
  double unit = 1;
  std::vector<std::int32_t> multiples;
};
std::optional<WholeWeights> as_whole_weights(const std::vector<Expr>& weights);

class Lottery {
 public:
  /// The weights of the entries that `add` will be given.
  Lottery(jit::Code& code, const std::vector<Expr>& weights);

  void add(jit::Mask enabled, jit::Real weight);
  /// Entries that are added later can win only where none so far can.
  void end_tier();

  // These end the last tier.
  jit::Mask is_empty();
  /// The weight of the entries that can win.
  jit::Real total();
  /// The position of the winner. Where the lottery is empty, any small number.
  jit::Int draw(jit::Real uniform);

 private:
  template <class L>
  struct Sums {
    std::vector<L> within_block;  ///< For each entry: from the start of its block up to itself.
    std::vector<L> before_block;
    std::optional<L> total;
  };
  template <class L>
  void add_to(Sums<L>& sums, jit::Mask enabled, L weight);
  template <class L>
  void end_tier_of(Sums<L>& sums);
  template <class L>
  jit::Int find(const Sums<L>& sums, L target);

  jit::Code& code_;
  std::size_t size_;
  std::size_t block_size_;
  std::optional<WholeWeights> whole_;
  Sums<jit::Int> integers_;
  Sums<jit::Real> reals_;
  bool is_tier_open_ = true;
};

}  // namespace cosmos::sim
