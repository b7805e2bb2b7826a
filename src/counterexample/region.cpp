#include "counterexample/region.hpp"

#include <algorithm>
#include <limits>

namespace cosmos::counterexample {
namespace {

// What elimination may cost.
constexpr double free_work = 5e7;
constexpr double work_per_transition = 20;
constexpr double unbounded_factor = 100;
constexpr std::size_t free_edges = 2'000'000;
constexpr std::size_t edges_per_transition = 4;

// What bounded sweeps may cost.
constexpr std::size_t free_sweeps = 100;
constexpr std::size_t free_swept_transitions = 100'000'000;

double as_double(exact::Elimination::Real count) {
  return static_cast<double>(
      std::min<exact::Elimination::Real>(count, std::numeric_limits<double>::max()));
}

}  // namespace

Region::Region(const Subsystem& part, const exact::Settings& settings, Effort effort)
    : chain_(part.chain),
      settings_(settings),
      effort_(effort),
      node_of_(part.chain.states(), exact::no_state) {}

void Region::load(std::span<const StateId> states) {
  for (const StateId state : nodes_) node_of_[state] = exact::no_state;
  nodes_.assign(states.begin(), states.end());
  inner_ = states.size();
  std::ranges::sort(nodes_);
  for (StateId node = 0; node < inner_; ++node) node_of_[nodes_[node]] = node;
  transitions_ = 0;
  for (const StateId state : states) {
    for (const Transition& step : chain_.row(state)) {
      ++transitions_;
      if (node_of_[step.target] != exact::no_state) continue;
      node_of_[step.target] = static_cast<StateId>(nodes_.size());
      nodes_.push_back(step.target);
    }
  }
  work_ += static_cast<double>(transitions_);
  is_eliminated_ = false;
  if (inner_ <= 1) return;

  elimination_.reset(inner_, nodes_.size() - inner_);
  for (StateId node = 0; node < inner_; ++node) {
    for (const Transition& step : chain_.row(nodes_[node])) {
      elimination_.add_edge(node, node_of_[step.target], chain_.weight(step));
    }
  }
  const double work = free_work + work_per_transition * static_cast<double>(transitions_);
  is_eliminated_ =
      elimination_.run({.work = effort_ == Effort::bounded ? work : work * unbounded_factor,
                        .edges = free_edges + edges_per_transition * transitions_},
                       settings_) == exact::Elimination::Outcome::done;
  work_ += elimination_.work();
}

/// Moves on all that is in a state, and returns the visits that this makes.
double Region::push(StateId state, std::span<double> mass) const {
  const double visits = mass[state] / chain_.leaving_weight(state, state);
  for (const Transition& step : chain_.row(state))
    mass[step.target] += visits * chain_.weight(step);
  mass[state] = 0;
  return visits;
}

double Region::pull(StateId state, std::span<const double> values) const {
  double sum = 0;
  for (const Transition& step : chain_.row(state)) {
    if (step.target != state) sum += chain_.weight(step) * values[step.target];
  }
  return sum / chain_.leaving_weight(state, state);
}

bool Region::may_sweep(std::size_t done) {
  work_ += static_cast<double>(transitions_);
  if (inner_ <= 1) return done == 0;
  settings_.report("weighing states", 0);
  return effort_ == Effort::unbounded || done < free_sweeps ||
         done * transitions_ < free_swept_transitions;
}

double Region::spread(std::span<double> mass) {
  scratch_.assign(nodes_.size(), 0);
  double inside = 0;
  if (is_eliminated_) {
    for (std::size_t node = 0; node < inner_; ++node) scratch_[node] = mass[nodes_[node]];
    elimination_.spread(scratch_);
    for (std::size_t node = inner_; node < nodes_.size(); ++node) {
      mass[nodes_[node]] += static_cast<double>(scratch_[node]);
    }
    work_ += static_cast<double>(transitions_);
  } else {
    const auto sum_inside = [&] {
      double sum = 0;
      for (std::size_t node = 0; node < inner_; ++node) sum += mass[nodes_[node]];
      return sum;
    };
    inside = sum_inside();
    const double negligible = inside * negligible_share;
    for (std::size_t sweeps = 0; inside > negligible && may_sweep(sweeps); ++sweeps) {
      for (std::size_t node = 0; node < inner_; ++node) scratch_[node] += push(nodes_[node], mass);
      inside = sum_inside();
    }
  }
  for (std::size_t node = 0; node < inner_; ++node) mass[nodes_[node]] = as_double(scratch_[node]);
  return inside;
}

void Region::count_steps(std::span<double> steps) {
  if (inner_ == 1) steps[nodes_[0]] = 1 / chain_.leaving_weight(nodes_[0], nodes_[0]);
  if (!is_eliminated_) return;
  scratch_.assign(inner_, 1);
  scratch_.resize(nodes_.size(), 0);
  elimination_.solve(scratch_);
  for (std::size_t node = 0; node < inner_; ++node) steps[nodes_[node]] = as_double(scratch_[node]);
}

void Region::solve(std::span<double> values) {
  if (is_eliminated_) {
    scratch_.assign(nodes_.size(), 0);
    for (std::size_t node = inner_; node < nodes_.size(); ++node) {
      scratch_[node] = values[nodes_[node]];
    }
    elimination_.solve(scratch_);
    for (std::size_t node = 0; node < inner_; ++node) {
      values[nodes_[node]] = static_cast<double>(scratch_[node]);
    }
    return;
  }
  bool is_rising = true;
  for (std::size_t sweeps = 0; is_rising && may_sweep(sweeps); ++sweeps) {
    is_rising = false;
    for (std::size_t node = inner_; node-- > 0;) {
      const double value = pull(nodes_[node], values);
      is_rising = is_rising || value > values[nodes_[node]] * (1 + settings_.precision);
      values[nodes_[node]] = value;
    }
  }
}

}  // namespace cosmos::counterexample
