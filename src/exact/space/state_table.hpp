// Numbers packed states in the order of their insertion. One thread inserts while any number look
// up, so the numbers do not depend on the threads.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "exact/memory_budget.hpp"
#include "exact/state_set.hpp"

namespace cosmos::exact {

/// `Words` is `words` where that is known when compiling, and else 0.
template <std::size_t Words>
std::uint32_t hash_of_state(const std::uint64_t* state, std::size_t words) {
  std::uint64_t hash = 0;
  for (std::size_t i = 0; i < (Words != 0 ? Words : words); ++i) {
    hash = (hash ^ state[i]) * 0x9E37'79B9'7F4A'7C15;
    hash ^= hash >> 32;
  }
  return static_cast<std::uint32_t>(hash * 0xD6E8'FEB8'6659'FD93 >> 32);
}

template <std::size_t Words>
bool is_same_state(const std::uint64_t* a, const std::uint64_t* b, std::size_t words) {
  std::uint64_t difference = 0;
  for (std::size_t i = 0; i < (Words != 0 ? Words : words); ++i) difference |= a[i] ^ b[i];
  return difference == 0;
}

/// Calls `action.template operator()<Words>()`, so that short states get loops of their own.
template <typename Action>
auto with_fixed_words(std::size_t words, const Action& action) {
  if (words == 1) return action.template operator()<1>();
  if (words == 2) return action.template operator()<2>();
  return action.template operator()<0>();
}

/// States whose numbers are wanted.
struct Lookups {
  std::size_t size = 0;
  // These may be longer than needed.
  std::vector<std::uint64_t> states;
  std::vector<std::uint32_t> hashes;
  std::vector<StateId> numbers;
  std::vector<std::uint32_t> missing;  ///< The first `missing_count` were not found.
  std::size_t missing_count = 0;
};

class StateTable {
 public:
  StateTable(std::size_t words, const MemoryBudget& budget) : words_(words), budget_(budget) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const std::uint64_t* state(std::size_t number) const {
    return first_state_ + number * words_;
  }

  /// May run during `insert_missing`, and then may miss what that inserts.
  void find(Lookups& lookups) const;
  /// Requires room for the missing.
  void insert_missing(Lookups& lookups);
  /// Inserts one state after another. Nothing else may run meanwhile.
  void insert_all(std::span<const std::uint64_t> states);

  [[nodiscard]] bool has_room(std::size_t more) const { return size_ + more <= capacity_; }
  /// Nothing else may run meanwhile. `share` is as for the budget.
  void make_room(std::size_t more, double share = 0);

  /// For PagesAhead.
  [[nodiscard]] std::vector<std::uint64_t>& storage() { return states_; }

  [[nodiscard]] std::vector<std::uint64_t> release() && { return std::move(states_); }

 private:
  template <std::size_t Words>
  void find_with(Lookups& lookups) const;
  template <std::size_t Words>
  StateId insert(const std::uint64_t* state, std::uint32_t hash);
  void grow_slots(std::size_t count);
  [[nodiscard]] std::size_t home(std::uint32_t hash) const { return hash >> shift_; }

  std::size_t words_;
  const MemoryBudget& budget_;
  /// 0, or a hash above a number plus 1. The high bits of the hash place it, so that growing is one
  /// pass in order, which reads no state.
  std::vector<std::uint64_t> slots_;
  int shift_ = 0;
  const std::uint64_t* first_state_ = nullptr;
  // What the inserting thread writes has a cache line of its own.
  alignas(64) std::vector<std::uint64_t> states_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace cosmos::exact
