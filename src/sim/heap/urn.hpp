// A draw by weight whose cost does not grow with the number of entries: composition and rejection
// (Slepoy, Thompson & Plimpton 2008). Entries of nearly equal weight share a bucket, and count as
// its bound. A tree of sums picks a bucket, and the caller rejects the excess.
//
// A large bucket also counts a few empty seats. It then seldom changes its mass, so the next draws
// need not wait for this firing, and can be foreseen.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

namespace cosmos::sim {

class Urn {
 public:
  struct Bucket {
    std::vector<std::uint32_t> members;
    double bound = 0;
    double inverse_bound = 0;
    std::uint32_t seats = 0;
    bool is_open = true;
  };
  struct Draw {
    std::uint32_t bucket = 0;
    std::uint32_t seat = 0;  ///< It may be empty.
    double level = 0;        ///< Uniform below the bound: the member wins if it weighs more.
  };

  /// The weight rounded up to one of eight values in each power of two.
  static double bound_of(double weight);

  std::uint32_t add_bucket(double bound);
  /// An open bucket for `bound_of(weight)`, made when first asked for.
  std::uint32_t bucket_for(double weight);
  [[nodiscard]] const Bucket& bucket(std::uint32_t id) const { return buckets_[id]; }
  [[nodiscard]] std::uint32_t bucket_count() const { return used_; }

  /// Returns the member's seat.
  std::uint32_t add(std::uint32_t id, std::uint32_t member) {
    Bucket& into = buckets_[id];
    const auto seat = static_cast<std::uint32_t>(into.members.size());
    into.members.push_back(member);
    if (seat >= into.seats) weigh(id);
    return seat;
  }

  /// Returns the member that was last, and that now has this seat.
  std::uint32_t remove(std::uint32_t id, std::uint32_t seat) {
    Bucket& from = buckets_[id];
    const std::uint32_t moved = from.members[seat] = from.members.back();
    from.members.pop_back();
    if (from.members.size() + from.members.size() / 8 < from.seats) weigh(id);
    return moved;
  }

  /// The members of a closed bucket cannot be drawn.
  void set_open(std::uint32_t id, bool is_open) {
    buckets_[id].is_open = is_open;
    weigh(id);
  }

  [[nodiscard]] double total() const { return total_; }

  /// Requires a positive total, and a `uniform` in [0, 1).
  [[nodiscard]] Draw draw(double uniform) const {
    double target = uniform * total_;
    std::size_t index = 0;
    do {
      const Node& node = nodes_[index];
      // Counting, where a search would branch unpredictably.
      std::size_t child = 0;
#pragma GCC unroll 8
      for (std::size_t i = 1; i < arity; ++i)
        child += static_cast<std::size_t>(target >= node.before[i]);
      // Rounding may lead past the last child that has any mass.
      if (node.mass[child] == 0) return {0, std::numeric_limits<std::uint32_t>::max(), 0};
      target -= node.before[child];
      index = arity * index + 1 + child;
    } while (index < node_count_);
    const auto id = static_cast<std::uint32_t>(index - node_count_);
    const Bucket& found = buckets_[id];
    const double position = target * found.inverse_bound;
    const auto seat = static_cast<std::int64_t>(position);
    return {id, static_cast<std::uint32_t>(seat),
            (position - static_cast<double>(seat)) * found.bound};
  }

  /// Takes the buckets and sums of an earlier copy of this urn. Without `members`, each seat that
  /// was vacated since must be restored by itself.
  void restore(const Urn& earlier, bool members);
  void restore_seat(const Urn& earlier, std::uint32_t id, std::uint32_t seat);

 private:
  static constexpr std::size_t arity = 8;
  struct Node {
    std::array<double, arity> mass{};
    std::array<double, arity> before{};
  };

  /// Sums are formed anew from their parts, so no rounding builds up.
  void weigh(std::uint32_t id) {
    Bucket& changed = buckets_[id];
    const auto size = static_cast<std::uint32_t>(changed.members.size());
    changed.seats = size + size / 16;
    double sum = (changed.is_open ? changed.seats : 0) * changed.bound;
    for (std::size_t index = node_count_ + id; index > 0; index = (index - 1) / arity) {
      Node& node = nodes_[(index - 1) / arity];
      node.mass[(index - 1) % arity] = sum;
      sum = node.mass[0];
#pragma GCC unroll 8
      for (std::size_t i = 1; i < arity; ++i) {
        node.before[i] = sum;
        sum += node.mass[i];
      }
    }
    total_ = sum;
  }

  std::vector<Bucket> buckets_;  ///< Those past `used_` keep their memory for later paths.
  std::uint32_t used_ = 0;
  /// A complete tree in breadth-first order, whose leaves, after the last node, are the buckets.
  std::vector<Node> nodes_ = std::vector<Node>(1);
  std::size_t node_count_ = 1;
  double total_ = 0;
  /// By the leading bits of a bound: one more than its bucket, or 0.
  std::vector<std::uint32_t> by_bound_;
};

}  // namespace cosmos::sim
