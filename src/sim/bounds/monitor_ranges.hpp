// The ranges of a monitor's expressions, and what its guards allow, given those of its variables.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/monitor.hpp"
#include "core/range.hpp"

namespace cosmos::sim {

inline constexpr double endless = Range{}.high;

/// A range for each variable of a monitor, and then one for the time.
using Box = std::vector<Range>;

/// What one comparison allows of one entry of a box.
struct Limit {
  std::size_t slot = 0;
  Range allowed;
  bool is_constant = true;
};

Range joined(Range a, Range b);
/// An empty `box` holds nothing yet.
void join_into(Box& box, const Box& other);
/// Whether a box has an entry for the leaf.
bool is_monitor_state(const Expr& leaf);

class MonitorRanges {
 public:
  /// Refers to both arguments.
  MonitorRanges(const Monitor& monitor, std::span<const Range> model_variables);

  [[nodiscard]] const Monitor& monitor() const { return monitor_; }
  [[nodiscard]] Range of_leaf(const Expr& leaf, const Box& box) const;
  [[nodiscard]] Range of(const Expr& expr, const Box& box) const;
  /// Nothing unless `test` is a comparison that is linear in one entry.
  [[nodiscard]] std::optional<Limit> limit_of(const Expr& test) const;
  [[nodiscard]] Box where_guard_holds(const Edge& edge, Box box) const;

 private:
  const Monitor& monitor_;
  std::span<const Range> model_variables_;
  std::vector<bool> in_array_;  ///< Cells are not followed.
  Box anywhere_;
  std::vector<Range> event_values_;
};

}  // namespace cosmos::sim
