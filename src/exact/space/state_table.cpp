#include "exact/space/state_table.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>

#include "exact/numeric/pages.hpp"
#include "exact/numeric/parallel.hpp"

namespace cosmos::exact {
namespace {

std::uint32_t hash_in_slot(std::uint64_t slot) { return static_cast<std::uint32_t>(slot >> 32); }
/// `no_state` if it is empty.
StateId number_in_slot(std::uint64_t slot) { return static_cast<StateId>(slot) - 1; }

}  // namespace

void StateTable::find(Lookups& lookups) const {
  with_fixed_words(words_, [&]<std::size_t Words>() { find_with<Words>(lookups); });
}

// Each pass asks early for the memory that it, or the next, will read.
template <std::size_t Words>
void StateTable::find_with(Lookups& lookups) const {
  constexpr std::size_t ahead = 32;
  const std::size_t words = Words != 0 ? Words : words_;
  const std::size_t count = lookups.size;
  const std::uint32_t* const hashes = lookups.hashes.data();
  StateId* const numbers = lookups.numbers.data();
  const std::uint64_t* const slots = slots_.data();
  const std::uint64_t* const known = first_state_;
  const std::size_t last_slot = slots_.size() - 1;
  const int shift = shift_;
  for (std::size_t i = 0; i < std::min(ahead, count); ++i)
    __builtin_prefetch(slots + home(hashes[i]));
  for (std::size_t i = 0; i < count; ++i) {
    __builtin_prefetch(slots + (hashes[std::min(i + ahead, count - 1)] >> shift));
    std::uint64_t slot = 0;
    for (std::size_t at = hashes[i] >> shift;; at = (at + 1) & last_slot) {
      slot = __atomic_load_n(slots + at, __ATOMIC_ACQUIRE);
      if (std::min(static_cast<std::uint32_t>(slot), hash_in_slot(slot) ^ hashes[i]) == 0) break;
    }
    numbers[i] = number_in_slot(slot);
    __builtin_prefetch(known + static_cast<StateId>(slot) * words);
  }
  std::size_t missing = 0;
  std::uint32_t* const positions = lookups.missing.data();
  const std::uint64_t* state = lookups.states.data();
  for (std::size_t i = 0; i < count; ++i, state += words) {
    // Without a candidate it is compared with the first state, which spares a branch.
    const std::size_t is_unknown = numbers[i] == no_state ? 1 : 0;
    const bool is_same = is_same_state<Words>(
        known + (numbers[i] + is_unknown) % (std::size_t{1} << 32) * words, state, words);
    positions[missing] = static_cast<std::uint32_t>(i);
    missing += is_unknown | (is_same ? 0 : 1);
  }
  lookups.missing_count = missing;
}

template <std::size_t Words>
StateId StateTable::insert(const std::uint64_t* state, std::uint32_t hash) {
  const std::size_t words = Words != 0 ? Words : words_;
  std::size_t at = home(hash);
  for (; slots_[at] != 0; at = (at + 1) & (slots_.size() - 1)) {
    const StateId number = number_in_slot(slots_[at]);
    if (hash_in_slot(slots_[at]) != hash) continue;
    if (is_same_state<Words>(first_state_ + number * words, state, words)) return number;
  }
  for (std::size_t i = 0; i < words; ++i) states_.push_back(state[i]);
  __atomic_store_n(&slots_[at], std::uint64_t{hash} << 32 | ++size_, __ATOMIC_RELEASE);
  return static_cast<StateId>(size_ - 1);
}

void StateTable::insert_missing(Lookups& lookups) {
  with_fixed_words(words_, [&]<std::size_t Words>() {
    constexpr std::size_t ahead = 16;
    const std::size_t count = lookups.missing_count;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t later = lookups.missing[std::min(i + ahead, count - 1)];
      __builtin_prefetch(&slots_[home(lookups.hashes[later])], 1);
      const std::size_t at = lookups.missing[i];
      lookups.numbers[at] = insert<Words>(&lookups.states[at * words_], lookups.hashes[at]);
    }
  });
}

void StateTable::insert_all(std::span<const std::uint64_t> states) {
  make_room(states.size() / words_);
  for (std::size_t i = 0; i < states.size(); i += words_) {
    insert<0>(&states[i], hash_of_state<0>(&states[i], words_));
  }
}

void StateTable::make_room(std::size_t more, double share) {
  budget_.make_room(states_, more * words_, share);
  first_state_ = states_.data();
  const std::size_t needed = std::bit_ceil(std::max<std::size_t>(2 * (size_ + more), 1024));
  if (needed > slots_.size()) grow_slots(needed);
  capacity_ = std::min(slots_.size() / 2, states_.capacity() / words_);
}

// The slots between two empty ones go to the same stretch of the larger table and to no other. So
// parts that begin and end at empty slots never meet.
void StateTable::grow_slots(std::size_t count) {
  constexpr std::size_t part_size = std::size_t{1} << 16;
  const std::vector<std::uint64_t> old = std::exchange(slots_, large_vector<std::uint64_t>(count));
  shift_ = std::max(0, 32 - std::countr_zero(count));
  const auto old_slot = [&](std::size_t at) { return old[at & (old.size() - 1)]; };
  for_each_part(old.size(), part_size, [&](const Part& part) {
    std::size_t from = part.begin;
    while (from < part.end && old_slot(from) != 0) ++from;
    if (from == part.end) return;
    for (; from < part.end || old_slot(from) != 0; ++from) {
      if (old_slot(from) == 0) continue;
      std::size_t at = home(hash_in_slot(old_slot(from)));
      while (slots_[at] != 0) at = (at + 1) & (count - 1);
      slots_[at] = old_slot(from);
    }
  });
}

}  // namespace cosmos::exact
