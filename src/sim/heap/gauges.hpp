// The tallies of one path. An integral is brought up to date only when its level changes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace cosmos::sim {

class Gauges {
 public:
  explicit Gauges(std::size_t count) : levels_(count), tallies_(count) {}

  /// It stays at one address.
  [[nodiscard]] std::vector<double>& tallies() { return tallies_; }

  void keep_as_initial() { initial_ = levels_; }
  void restart() {
    levels_ = initial_;
    std::ranges::fill(tallies_, 0);
  }

  void count(std::uint32_t tally) { ++tallies_[tally]; }
  void move(std::size_t tally, double change, double now) {
    Level& level = levels_[tally];
    tallies_[tally] += level.height * (now - level.since);
    level = {level.height + change, now};
  }
  void settle(double now) {
    for (std::size_t tally = 0; tally < levels_.size(); ++tally) move(tally, 0, now);
  }

 private:
  struct Level {
    double height = 0;
    double since = 0;
  };

  std::vector<Level> levels_;
  std::vector<Level> initial_;
  std::vector<double> tallies_;
};

}  // namespace cosmos::sim
