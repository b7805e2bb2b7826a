// An indexed binary heap of firing dates.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

namespace cosmos::sim {

class ClockHeap {
 public:
  struct Clock {
    double date = 0;
    std::uint32_t owner = 0;
  };

  explicit ClockHeap(std::size_t owners) : positions_(owners, absent) {}

  [[nodiscard]] const std::vector<Clock>& clocks() const { return clocks_; }
  [[nodiscard]] bool contains(std::uint32_t owner) const { return positions_[owner] != absent; }
  /// The date at a position, counted from the top; infinite past the end.
  [[nodiscard]] double date_at(std::size_t position) const {
    return position < clocks_.size() ? clocks_[position].date
                                     : std::numeric_limits<double>::infinity();
  }

  void insert(Clock clock) {
    clocks_.emplace_back();
    rise(clocks_.size() - 1, clock);
  }

  /// Returns the owner's date.
  double erase(std::uint32_t owner) {
    std::size_t hole = positions_[owner];
    const double date = clocks_[hole].date;
    positions_[owner] = absent;
    const Clock last = clocks_.back();
    clocks_.pop_back();
    if (hole == clocks_.size()) return date;
    // The last clock nearly always belongs near the bottom, so sink the hole without comparing it.
    for (std::size_t child = 2 * hole + 1; child + 1 < clocks_.size(); child = 2 * hole + 1) {
      child += static_cast<std::size_t>(clocks_[child + 1].date < clocks_[child].date);
      place(hole, clocks_[child]);
      hole = child;
    }
    if (2 * hole + 2 == clocks_.size()) {
      place(hole, clocks_.back());
      hole = clocks_.size() - 1;
    }
    rise(hole, last);
    return date;
  }

  void clear() {
    for (const Clock& clock : clocks_) positions_[clock.owner] = absent;
    clocks_.clear();
  }

 private:
  static constexpr std::uint32_t absent = std::numeric_limits<std::uint32_t>::max();

  void place(std::size_t position, Clock clock) {
    clocks_[position] = clock;
    positions_[clock.owner] = static_cast<std::uint32_t>(position);
  }

  void rise(std::size_t hole, Clock clock) {
    for (; hole > 0 && clock.date < clocks_[(hole - 1) / 2].date; hole = (hole - 1) / 2) {
      place(hole, clocks_[(hole - 1) / 2]);
    }
    place(hole, clock);
  }

  std::vector<Clock> clocks_;
  std::vector<std::uint32_t> positions_;
};

}  // namespace cosmos::sim
