#include "sim/heap/urn.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace cosmos::sim {
namespace {

constexpr int dropped_bits = 49;

std::size_t leading_bits(double bound) {
  return std::bit_cast<std::uint64_t>(bound) >> dropped_bits;
}

}  // namespace

double Urn::bound_of(double weight) {
  constexpr std::uint64_t dropped = (std::uint64_t{1} << dropped_bits) - 1;
  // The inverse of a smaller bound would be infinite.
  const double least = std::max(weight, std::numeric_limits<double>::min());
  return std::bit_cast<double>((std::bit_cast<std::uint64_t>(least) + dropped) & ~dropped);
}

std::uint32_t Urn::add_bucket(double bound) {
  if (used_ == buckets_.size()) buckets_.emplace_back();
  Bucket& added = buckets_[used_];
  added.members.clear();
  added.bound = bound;
  added.inverse_bound = 1 / bound;
  added.seats = 0;
  added.is_open = true;
  if (used_ == (arity - 1) * node_count_ + 1) {
    node_count_ += used_;
    nodes_.assign(node_count_, {});
    for (std::uint32_t id = 0; id < used_; ++id) weigh(id);
  }
  return used_++;
}

std::uint32_t Urn::bucket_for(double weight) {
  if (by_bound_.empty())
    by_bound_.resize(leading_bits(std::numeric_limits<double>::infinity()) + 1);
  const double bound = bound_of(weight);
  std::uint32_t& known = by_bound_[leading_bits(bound)];
  if (known == 0) known = add_bucket(bound) + 1;
  return known - 1;
}

void Urn::restore(const Urn& earlier, bool members) {
  for (; used_ > earlier.used_; --used_) by_bound_[leading_bits(buckets_[used_ - 1].bound)] = 0;
  for (std::uint32_t id = 0; id < used_; ++id) {
    const Bucket& before = earlier.buckets_[id];
    buckets_[id].is_open = before.is_open;
    buckets_[id].seats = before.seats;
    if (members) {
      buckets_[id].members = before.members;
    } else {
      buckets_[id].members.resize(before.members.size());
    }
  }
  nodes_ = earlier.nodes_;
  node_count_ = earlier.node_count_;
  total_ = earlier.total_;
}

void Urn::restore_seat(const Urn& earlier, std::uint32_t id, std::uint32_t seat) {
  if (id >= used_ || seat >= buckets_[id].members.size()) return;
  buckets_[id].members[seat] = earlier.buckets_[id].members[seat];
}

}  // namespace cosmos::sim
