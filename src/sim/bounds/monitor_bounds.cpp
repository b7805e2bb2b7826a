// Locations that reach each other form a stage, and a path passes through stages in order. A clock
// that a stage never sets bounds the stay in it; a variable then moves by at most that stay times
// its rate. Updates within a stage are iterated, with widening (Cousot and Cousot 1977).
#include "sim/bounds/monitor_bounds.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "core/linear.hpp"

namespace cosmos::sim {
namespace {

constexpr std::size_t most_analysed_cells = 200'000;
constexpr int rounds_before_widening = 3;
constexpr int most_rounds = 12;

class StageAnalysis {
 public:
  StageAnalysis(const Monitor& monitor, const MonitorRanges& ranges, bool is_stepped)
      : monitor_(monitor),
        ranges_(ranges),
        is_stepped_(is_stepped),
        time_(monitor.variables.size()),
        anywhere_(time_ + 1),
        edges_from_(monitor.locations.size()),
        entries_(monitor.locations.size()) {
    for (const Edge& edge : monitor.edges) edges_from_[edge.source].push_back(&edge);
    for (LocationId from = 0; from < entries_.size(); ++from) reach_.push_back(reached_from(from));
  }

  MonitorBounds run(bool accepted_only) && {
    Box start;
    for (const MonitorVariable& variable : monitor_.variables) {
      start.push_back({variable.initial, variable.initial});
    }
    start.push_back({0, 0});
    std::vector<LocationId> order(entries_.size());
    std::iota(order.begin(), order.end(), 0);
    for (const LocationId location : order) {
      if (monitor_.locations[location].initial) entries_[location] = start;
    }
    std::ranges::stable_sort(order, std::greater(), [&](LocationId location) {
      return std::ranges::count(reach_[location], true);
    });
    for (const LocationId location : order) {
      const bool matters = !accepted_only || reach_[location].back();
      if (matters && !entries_[location].empty()) pass(stage_of(location), accepted_only);
    }
    if (!found_.at_end.empty()) join_into(found_.along, found_.at_end);
    if (!accepted_only) found_.at_end = found_.along;
    if (found_.at_end.empty()) return {anywhere_, anywhere_, {endless}};
    return std::move(found_);
  }

 private:
  struct Stage {
    std::vector<LocationId> locations;
    std::vector<const Edge*> inner;
    std::vector<const Edge*> exits;
    Box entry;
  };

  /// By location, and last whether the path can be accepted.
  [[nodiscard]] std::vector<bool> reached_from(LocationId from) const {
    std::vector<bool> reached(entries_.size() + 1);
    reached[from] = true;
    for (std::vector<LocationId> open{from}; !open.empty();) {
      const LocationId source = open.back();
      open.pop_back();
      for (const Edge* edge : edges_from_[source]) {
        if (!accepts(*edge) && !reached[edge->target]) open.push_back(edge->target);
        reached[accepts(*edge) ? entries_.size() : edge->target] = true;
      }
    }
    return reached;
  }

  [[nodiscard]] bool accepts(const Edge& edge) const {
    return monitor_.locations[edge.target].final;
  }
  [[nodiscard]] bool is_inner(const Edge& edge) const {
    return !accepts(edge) && reach_[edge.target][edge.source];
  }

  /// Takes the entries of all its locations, so that a stage is passed once.
  Stage stage_of(LocationId member) {
    Stage stage;
    for (LocationId location = 0; location < entries_.size(); ++location) {
      if (!reach_[member][location] || !reach_[location][member]) continue;
      stage.locations.push_back(location);
      if (!entries_[location].empty())
        join_into(stage.entry, std::exchange(entries_[location], {}));
      for (const Edge* edge : edges_from_[location]) {
        (is_inner(*edge) ? stage.inner : stage.exits).push_back(edge);
      }
    }
    return stage;
  }

  void pass(const Stage& stage, bool accepted_only) {
    const Box rates = rates_in(stage);
    const double stay = longest_stay(stage, rates, accepted_only);
    const Box within = box_within(stage, rates, stay);
    join_into(found_.along, within);
    if (std::ranges::count(stage.inner, Trigger::event, &Edge::trigger) > 0) {
      found_.loop_durations.push_back(stay);
    }
    for (const Edge* edge : stage.exits) {
      const Box before = ranges_.where_guard_holds(*edge, within);
      Box after = before;
      for (const auto& [target, value] : edge->updates) {
        if (target.op() == Op::monitor_variable) after[target.index()] = ranges_.of(value, before);
      }
      join_into(accepts(*edge) ? found_.at_end : entries_[edge->target], after);
    }
  }

  [[nodiscard]] Box rates_in(const Stage& stage) const {
    Box rates;
    for (const LocationId location : stage.locations) {
      Box here(time_, {0, 0});
      here.push_back({1, 1});
      for (const Flow& flow : monitor_.locations[location].flows) {
        here[flow.variable] = ranges_.of(flow.rate, anywhere_);
      }
      join_into(rates, here);
    }
    return rates;
  }

  /// The values of a clock at which nothing can keep the edge from being taken.
  [[nodiscard]] std::optional<Limit> deadline_of(const Edge& edge) const {
    if (edge.trigger == Trigger::event || !monitor_.locations[edge.target].label.is(1)) return {};
    if (edge.guard.is(1)) return Limit{time_, {0, endless}};
    const std::optional<Limit> limit = ranges_.limit_of(edge.guard);
    return limit && limit->is_constant ? limit : std::nullopt;
  }

  /// By entry of a box, the value by which a clock has ended the stage, wherever the path is.
  [[nodiscard]] std::vector<double> deadlines_in(const Stage& stage) const {
    Box everywhere(time_ + 1);
    for (const LocationId location : stage.locations) {
      Box here(time_ + 1, {endless, endless});
      for (const Edge* edge : edges_from_[location]) {
        const std::optional<Limit> limit = is_inner(*edge) ? std::nullopt : deadline_of(*edge);
        if (limit && limit->allowed.low < here[limit->slot].low) here[limit->slot] = limit->allowed;
      }
      std::ranges::transform(everywhere, here, everywhere.begin(), [](Range a, Range b) {
        return Range{std::max(a.low, b.low), std::min(a.high, b.high)};
      });
    }
    std::vector<double> deadlines;
    for (std::size_t slot = 0; slot <= time_; ++slot) {
      const auto [from, until] = everywhere[slot];
      deadlines.push_back(std::max(from, stage.entry[slot].high) <= until ? from : endless);
    }
    return deadlines;
  }

  [[nodiscard]] double longest_stay(const Stage& stage, Box rates, bool accepted_only) const {
    for (const Edge* edge : stage.inner) {
      for (const Update& update : edge->updates) {
        if (update.target.op() == Op::monitor_variable) rates[update.target.index()] = {};
      }
    }
    const auto time_to = [&](std::size_t slot, double value) {
      const double stay = (value - stage.entry[slot].low) / rates[slot].low;
      return rates[slot].low > 0 && !std::isnan(stay) ? std::max(stay, 0.0) : endless;
    };
    double forced = endless;
    const std::vector<double> deadlines = deadlines_in(stage);
    for (std::size_t slot = 0; slot <= time_; ++slot) {
      forced = std::min(forced, time_to(slot, deadlines[slot]));
    }
    if (!accepted_only) return forced;

    double longest = 0;
    for (const Edge* edge : stage.exits) {
      if (!accepts(*edge) && !reach_[edge->target].back()) continue;
      const Box allowed = ranges_.where_guard_holds(*edge, anywhere_);
      double stay = forced;
      for (std::size_t slot = 0; slot <= time_; ++slot) {
        stay = std::min(stay, time_to(slot, allowed[slot].high));
      }
      longest = std::max(longest, stay);
    }
    return longest;
  }

  /// What an update adds to its variable, if it does so at most once in each unit of time.
  [[nodiscard]] std::optional<Range> gain_per_step(const Edge& edge, const Update& update) const {
    if (!is_stepped_ || edge.trigger != Trigger::event) return std::nullopt;
    const auto linear = split_linear(update.value, is_monitor_state);
    if (!linear || linear->terms.size() != 1) return std::nullopt;
    const auto& [leaf, coefficient] = linear->terms[0];
    if (leaf != update.target || !coefficient.is(1)) return std::nullopt;
    return ranges_.of(linear->rest, anywhere_);
  }

  [[nodiscard]] Box box_within(const Stage& stage, const Box& rates, double stay) const {
    Box gains(time_ + 1, {0, 0});
    std::vector<std::pair<const Edge*, std::vector<Update>>> jumps;
    for (const Edge* edge : stage.inner) {
      std::vector<Update> settings;
      for (const Update& update : edge->updates) {
        if (update.target.op() != Op::monitor_variable) continue;
        const std::optional<Range> gain = gain_per_step(*edge, update);
        Range& known = gains[update.target.index()];
        if (gain) known = joined(known, *gain);
        if (!gain) settings.push_back(update);
      }
      if (!settings.empty()) jumps.emplace_back(edge, std::move(settings));
    }
    const auto drifted = [&](Box box) {
      for (std::size_t slot = 0; slot <= time_; ++slot) {
        const Range flowed = combine_ranges(Op::multiply, rates[slot], {0, stay});
        const Range gained = combine_ranges(Op::multiply, gains[slot], {0, std::floor(stay) + 1});
        box[slot] = combine_ranges(Op::add, box[slot], combine_ranges(Op::add, flowed, gained));
      }
      return box;
    };
    return least_stable(drifted(stage.entry), [&](const Box& box) {
      Box set = stage.entry;
      for (const auto& [edge, settings] : jumps) {
        const Box before = ranges_.where_guard_holds(*edge, box);
        for (const auto& [target, value] : settings) {
          set[target.index()] = joined(set[target.index()], ranges_.of(value, before));
        }
      }
      return drifted(set);
    });
  }

  /// A box that `next` does not leave, narrowed by one more step.
  [[nodiscard]] Box least_stable(Box box, const std::function<Box(const Box&)>& next) const {
    for (int round = 0; round < most_rounds; ++round) {
      Box grown = next(box);
      bool is_stable = true;
      for (std::size_t slot = 0; slot <= time_; ++slot) {
        Range& range = box[slot];
        is_stable = is_stable && grown[slot].within(range.low, range.high);
        if (round >= rounds_before_widening && grown[slot].low < range.low) range.low = -endless;
        if (round >= rounds_before_widening && grown[slot].high > range.high) range.high = endless;
        range = joined(range, grown[slot]);
      }
      if (is_stable) return grown;
    }
    return next(anywhere_);
  }

  const Monitor& monitor_;
  const MonitorRanges& ranges_;
  bool is_stepped_;
  std::size_t time_;  ///< Its entry in a box.
  Box anywhere_;
  std::vector<std::vector<const Edge*>> edges_from_;
  std::vector<std::vector<bool>> reach_;
  std::vector<Box> entries_;  ///< By location; empty until a path is known to enter it.
  MonitorBounds found_;
};

}  // namespace

MonitorBounds bound_monitor(const MonitorRanges& ranges, bool accepted_only, bool is_stepped) {
  const Monitor& monitor = ranges.monitor();
  const std::size_t locations = monitor.locations.size();
  const std::size_t slots = monitor.variables.size() + 1;
  if ((locations + monitor.edges.size()) * (locations + slots) > most_analysed_cells) {
    return {Box(slots), Box(slots), {endless}};
  }
  return StageAnalysis(monitor, ranges, is_stepped).run(accepted_only);
}

}  // namespace cosmos::sim
