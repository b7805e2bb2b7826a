// The compiled half of the successor function. For several states side by side, it says which
// outcomes are taken, and computes the weights and the values that are not constant. Whatever is
// constant stays in tables, so the code is little more than the guards.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "exact/space/layout.hpp"
#include "exact/space/moves.hpp"

namespace cosmos::jit {
class Module;
}

namespace cosmos::exact {

/// A word becomes `(word & keep) + add + rows[row + lane]`.
struct Patch {
  std::uint64_t keep = ~std::uint64_t{0};
  std::uint64_t add = 0;
  std::uint32_t row = 0;
  std::uint32_t word = 0;
};

/// A MoveOutcome on packed states. Its weight is `weight * rows[weight_row + lane]`.
struct Effect {
  double weight = 1;
  std::uint32_t weight_row = 0;
  std::uint32_t first_patch = 0;
  std::uint32_t patches = 0;
  EventId event = 0;
  // Numbered over the whole model.
  std::uint32_t participant = 0;
  std::uint32_t command = 0;
  bool is_factor = false;  ///< Its event has other participants with a choice.
  bool instant = false;
};

class MoveKernel {
 public:
  /// In states of at most this many words, an effect has one patch for each word, in order.
  static constexpr std::size_t most_dense_words = 2;

  /// Bit i of `rows[row + lane]` is set if the effect `first_effect + i` is taken.
  struct Flags {
    std::uint32_t row = 0;
    std::uint32_t first_effect = 0;
  };
  struct Tables {
    std::vector<Effect> effects;
    std::vector<Patch> patches;
    std::vector<Flags> flags;
    std::vector<std::uint64_t> blank_rows;  ///< Each thread runs the kernel on a copy.
  };

  MoveKernel(const std::vector<Move>& moves, const Layout& layout);
  MoveKernel(const MoveKernel&) = delete;
  MoveKernel& operator=(const MoveKernel&) = delete;
  ~MoveKernel();

  [[nodiscard]] std::size_t lanes() const { return lanes_; }
  [[nodiscard]] std::size_t words() const { return words_; }
  [[nodiscard]] const Tables& tables() const { return tables_; }

  /// Returns a bit for each state that meets a fault, or has a successor that does not fit.
  std::uint32_t run(const std::uint64_t* states, std::size_t count, std::uint64_t* rows) const {
    std::uint32_t failed = 0;
    for (Part* part : parts_) failed |= part(states, static_cast<std::int32_t>(count), rows);
    return failed;
  }

 private:
  using Part = std::uint32_t(const std::uint64_t*, std::int32_t, std::uint64_t*);

  std::unique_ptr<jit::Module> module_;
  std::size_t lanes_;
  std::size_t words_;
  Tables tables_;
  std::vector<Part*> parts_;
};

}  // namespace cosmos::exact
