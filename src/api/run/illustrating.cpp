#include "api/run/illustrating.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "lha/generated.hpp"
#include "report/graph_point.hpp"

namespace cosmos::api {
namespace {

using report::Track;

constexpr std::size_t most_path_steps = 500;
constexpr std::size_t most_state_tracks = 8;
constexpr std::size_t most_monitor_tracks = 3;
constexpr std::size_t most_converging = 4;

/// Numbers the values that occur from 0, in their order, and lists their names.
void name_levels(Track& track, const std::function<std::string(std::int32_t)>& name_of_value) {
  std::map<double, double> levels;
  for (const Track::Point& point : track.points) levels.emplace(point.value, 0);
  for (auto& [value, level] : levels) {
    level = static_cast<double>(track.levels.size());
    const std::string name = name_of_value(static_cast<std::int32_t>(value));
    track.levels.push_back(name.empty() ? "–" : name);
  }
  for (Track::Point& point : track.points) point.value = levels[point.value];
}

class PathRecorder {
 public:
  PathRecorder(const Model& model, const Monitor* monitor, std::vector<VariableId> variables)
      : model_(model), monitor_(monitor), variables_(std::move(variables)) {}

  /// Returns whether it wants more.
  bool observe(const sim::TracePoint& point) {
    using enum sim::TracePoint::Kind;
    if (point.kind != before_event && steps_++ > most_path_steps) return path_.is_whole = false;
    if (steps_ == 1 && point.kind == start) {
      initial_.assign(point.state.begin(), point.state.end());
      state_ = initial_;
    }
    now_ = point.time;
    if (point.kind == after_event) ++path_.firings;
    if (!std::ranges::equal(point.state, state_)) note_state(point);
    if (monitor_ != nullptr) note_monitor(point);
    return true;
  }

  void cut_short() { path_.is_whole = false; }

  report::SamplePath finish() && {
    if (steps_ == 0) return {};
    add_state_tracks();
    if (monitor_ != nullptr) add_monitor_tracks();
    path_.discrete_time = model_.discrete_time;
    return std::move(path_);
  }

 private:
  void note_state(const sim::TracePoint& point) {
    for (const VariableId id : variables_) {
      if (point.state[id] == state_[id]) continue;
      changes_[id].push_back({now_, static_cast<double>(point.state[id])});
    }
    std::ranges::copy(point.state, state_.begin());
  }

  void note_monitor(const sim::TracePoint& point) {
    constexpr std::size_t most_watched = 100;
    locations_.push_back({now_, static_cast<double>(point.location)});
    flows_.resize(std::min(point.variables.size(), most_watched));
    // Before an autonomous edge there is no point, so the flow up to it is worked out.
    if (point.kind == sim::TracePoint::Kind::after_autonomous_edge) add_flow_until_now();
    for (std::size_t i = 0; i < flows_.size(); ++i) flows_[i].push_back({now_, point.variables[i]});
  }

  void add_flow_until_now() {
    const auto left = static_cast<LocationId>(locations_[locations_.size() - 2].value);
    std::vector<double> rates(flows_.size());
    for (const Flow& flow : monitor_->locations[left].flows) {
      if (flow.variable >= rates.size()) continue;
      rates[flow.variable] = value_in(flow.rate, [&](std::size_t id) { return state_[id]; });
    }
    for (std::size_t i = 0; i < flows_.size(); ++i) {
      const Track::Point last = flows_[i].back();
      flows_[i].push_back({now_, last.value + rates[i] * (now_ - last.time)});
    }
  }

  void add_state_tracks() {
    std::vector<VariableId> shown;
    shown.reserve(changes_.size());
    for (const auto& entry : changes_) shown.push_back(entry.first);
    std::ranges::sort(shown, {},
                      [&](VariableId id) { return std::pair(-std::ssize(changes_[id]), id); });
    shown.resize(std::min(shown.size(), most_state_tracks));
    std::ranges::sort(shown);
    path_.tracks_left_out = changes_.size() - shown.size();
    for (const VariableId id : shown) {
      const Variable& variable = model_.variables[id];
      Track track{.name = variable.name, .points = std::move(changes_[id])};
      track.points.insert(track.points.begin(), {0, static_cast<double>(initial_[id])});
      track.points.push_back({now_, static_cast<double>(state_[id])});
      if (variable.type == Type::boolean || !variable.value_names.empty()) {
        name_levels(track, [&](std::int32_t value) { return value_text(variable, value); });
      }
      path_.tracks.push_back(std::move(track));
    }
  }

  void add_monitor_tracks() {
    Track location{.name = "location of the automaton", .points = std::move(locations_)};
    name_levels(location, [&](std::int32_t id) { return monitor_->locations[id].name; });
    path_.tracks.push_back(std::move(location));
    for (std::size_t i = 0, added = 0; i < flows_.size() && added < most_monitor_tracks; ++i) {
      const auto is_still = [&](Track::Point point) { return point.value == flows_[i][0].value; };
      const auto is_time = [](Track::Point point) {
        return std::abs(point.value - point.time) <= 1e-9 * point.time;
      };
      if (std::ranges::all_of(flows_[i], is_still) || std::ranges::all_of(flows_[i], is_time)) {
        continue;
      }
      path_.tracks.push_back(
          {.name = monitor_->variables[i].name, .points = std::move(flows_[i]), .flows = true});
      ++added;
    }
  }

  const Model& model_;
  const Monitor* monitor_;
  std::vector<VariableId> variables_;
  std::size_t steps_ = 0;
  double now_ = 0;
  std::vector<std::int32_t> initial_, state_;
  std::map<VariableId, std::vector<Track::Point>> changes_;
  std::vector<Track::Point> locations_;
  std::vector<std::vector<Track::Point>> flows_;  ///< By variable of the monitor.
  report::SamplePath path_;
};

}  // namespace

report::SamplePath sample_path(const sim::Simulator& simulator, const Model& model,
                               std::uint64_t seed, const std::vector<std::string>& selection,
                               bool with_monitor) {
  PathRecorder recorder(model, with_monitor ? &simulator.query().monitors.front() : nullptr,
                        lha::selected_variables(model, selection));
  try {
    simulator.trace(seed, 0, [&](const sim::TracePoint& point) { return recorder.observe(point); });
  } catch (const Error&) {
    recorder.cut_short();  // The run itself meets this fault, and reports it.
  }
  return std::move(recorder).finish();
}

void record_convergence(const Query& query, sim::Hooks& hooks,
                        std::vector<report::Convergence>& records) {
  for (std::size_t i = 0; i < query.formulas.size(); ++i) {
    const Formula& formula = query.formulas[i];
    if (hooks.followed.size() < most_converging &&
        !std::holds_alternative<Histogram>(formula.question) &&
        !std::holds_alternative<Witness>(formula.question) &&
        !report::graph_point_of({.name = formula.name})) {
      hooks.followed.push_back(i);
    }
  }
  records.assign(hooks.followed.size(), {});
  hooks.follow = [&records](std::size_t position, const Result& result) {
    report::Convergence& record = records[position];
    if (!record.empty() && record.back().paths == result.paths) record.pop_back();
    record.push_back(result);
  };
}

}  // namespace cosmos::api
