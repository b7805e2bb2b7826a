#include "inspect/liveness.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>

#include "inspect/range_graph.hpp"

namespace cosmos::inspect {
namespace {

std::string tokens_text(std::int32_t count) {
  return count == 1 ? "a token" : fmt::format("{} tokens", count);
}

class LivenessSearch {
 public:
  LivenessSearch(const Model& model, const std::vector<PlaceInvariant>& invariants)
      : model_(model),
        invariants_(invariants),
        bounds_(variable_bounds(model)),
        readers_(model.variables.size()),
        shares_(model.variables.size()),
        growths_(model.variables.size()),
        is_queued_(model.events.size(), true),
        found_{.obstacles = std::vector<std::string>(model.events.size(), "not yet seen")} {
    for (const Variable& variable : model.variables) {
      const auto value = static_cast<double>(variable.initial);
      found_.ranges.push_back({value, value});
    }
    for (const InitialChoice& choice : model.initial_choices) {
      for (const VariableId id : choice.variables) found_.ranges[id] = bounds_[id];
    }
    for (std::size_t i = 0; i < invariants.size(); ++i) {
      for (const auto& [id, weight] : invariants[i].terms) shares_[id].emplace_back(i, weight);
    }
    for (EventId id = 0; id < model.events.size(); ++id) {
      index_reads(id);
      queue_.push_back(id);
    }
  }

  Liveness run() && {
    for (; !queue_.empty(); queue_.pop_front()) {
      is_queued_[queue_.front()] = false;
      examine(queue_.front());
    }
    return std::move(found_);
  }

 private:
  void index_reads(EventId id) {
    const Event& event = model_.events[id];
    const auto reads = [&](const Expr& expr) { graph_.add_reader(expr, id); };
    for (const Arc& arc : event.inputs) readers_[arc.variable].push_back(id);
    for (const Arc& arc : event.inhibitors) readers_[arc.variable].push_back(id);
    std::ranges::for_each(event.delay.parameters, reads);
    for (const Participant& participant : event.participants) {
      for (const Command& command : participant) {
        reads(command.guard);
        for (const Branch& branch : command.branches) {
          for (const Assignment& assignment : branch.assignments) reads(assignment.value);
        }
      }
    }
  }

  void examine(EventId id) {
    const Event& event = model_.events[id];
    if (!found_.may_fire(id)) {
      found_.obstacles[id] = obstacle_to(event);
      if (!found_.may_fire(id)) return;
      for (const auto& [place, change] : net_change(event)) {
        Range range = found_.ranges[place];
        (change > 0 ? range.high : range.low) = change > 0 ? Range{}.high : Range{}.low;
        admit(place, range);
      }
    }
    for (const Participant& participant : event.participants) {
      for (const Command& command : participant) {
        if (found_.commands.contains(&command) || is_possible(command)) take(command);
      }
    }
  }

  void take(const Command& command) {
    found_.commands.insert(&command);
    for (const Branch& branch : command.branches) {
      for (const auto& [variable, value] : branch.assignments) {
        admit(variable, graph_.range_of(value));
      }
    }
  }

  /// A counter would grow one value at a time, so an end that keeps moving goes to its bound.
  void admit(VariableId id, Range values) {
    constexpr int patience = 32;
    Range& range = found_.ranges[id];
    const Range bound = bounds_[id];
    const bool falls = values.low < range.low && bound.low < range.low;
    const bool rises = values.high > range.high && bound.high > range.high;
    if (!falls && !rises) return;
    if (++growths_[id] > patience) values = bound;
    if (falls) range.low = std::max(values.low, bound.low);
    if (rises) {
      const bool meets_limit = values.high >= model_.variables[id].high;
      range.high = meets_limit ? bound.high : std::min(values.high, bound.high);
    }
    const auto wake = [this](EventId reader) {
      if (!is_queued_[reader]) queue_.push_back(reader);
      is_queued_[reader] = true;
    };
    std::ranges::for_each(readers_[id], wake);
    graph_.outdate(id, wake);
  }

  bool is_possible(const Command& command) { return graph_.may_hold(command.guard); }

  std::string obstacle_to(const Event& event) {
    if (std::string obstacle = obstacle_in_arcs(event); !obstacle.empty()) return obstacle;
    if (event.delay.law == Law::exponential &&
        graph_.range_of(event.delay.parameters[0]).within(0, 0)) {
      return "its rate is always 0";
    }
    for (const Participant& participant : event.participants) {
      const auto is_open = [&](const Command& command) { return is_possible(command); };
      if (std::ranges::none_of(participant, is_open)) return "its condition never holds";
    }
    return "";
  }

  [[nodiscard]] std::string obstacle_in_arcs(const Event& event) const {
    const auto name = [&](VariableId place) { return model_.variables[place].name; };
    std::map<VariableId, std::int32_t> taken;
    for (const auto& [place, weight] : event.inputs) {
      if (found_.ranges[place].high < weight) {
        return fmt::format("'{}' never holds {}", name(place), tokens_text(weight));
      }
      if (!event.inhibitors.empty()) taken[place] = weight;
    }
    for (const auto& [place, weight] : event.inhibitors) {
      if (found_.ranges[place].low >= weight || taken[place] >= weight) {
        return fmt::format("'{}' always inhibits it", name(place));
      }
    }
    std::map<std::size_t, double> needed;
    for (const auto& [place, weight] : event.inputs) {
      for (const auto& [invariant, share] : shares_[place]) {
        const double sum = needed[invariant] += static_cast<double>(share) * weight;
        if (sum > static_cast<double>(invariants_[invariant].total)) {
          return fmt::format("by an invariant, '{}' is never marked along with its other inputs",
                             name(place));
        }
      }
    }
    return "";
  }

  const Model& model_;
  const std::vector<PlaceInvariant>& invariants_;
  std::vector<Range> bounds_;
  // By variable.
  std::vector<std::vector<EventId>> readers_;                              ///< Through arcs.
  std::vector<std::vector<std::pair<std::size_t, std::int64_t>>> shares_;  ///< In invariants.
  std::vector<int> growths_;

  std::deque<EventId> queue_;
  std::vector<bool> is_queued_;
  Liveness found_;
  RangeGraph graph_{model_, found_.ranges};
};

}  // namespace

Liveness liveness_of(const Model& model, const std::vector<PlaceInvariant>& invariants) {
  return LivenessSearch(model, invariants).run();
}

}  // namespace cosmos::inspect
