#include "exact/numeric/elimination.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <queue>
#include <ranges>

#include "exact/bounds.hpp"

namespace cosmos::exact {
namespace {

/// Up to here, choosing an order costs more than it saves.
constexpr std::size_t eliminated_in_order = 48;

/// The product of two numbers above this does not underflow.
const Elimination::Real least_safe_factor =
    std::sqrt(std::numeric_limits<Elimination::Real>::min());

}  // namespace

void Elimination::reset(std::size_t inner, std::size_t exits) {
  inner_ = inner;
  if (out_.size() < inner) {
    out_.resize(inner);
    in_.resize(inner);
  }
  for (std::size_t node = 0; node < inner; ++node) {
    out_[node].clear();
    in_[node].clear();
  }
  in_degree_.assign(inner, 0);
  is_gone_.assign(inner, 0);
  slot_.assign(inner + exits, 0);
  pivots_.clear();
  factors_.clear();
  edges_ = 0;
  work_ = roundings_ = 0;
  may_underflow_ = false;
}

void Elimination::add_edge(Node from, Node to, double weight) {
  if (from != to) out_[from].push_back({weight, to});
}

void Elimination::merge_parallel_edges() {
  for (Node node = 0; node < inner_; ++node) {
    std::vector<Edge>& row = out_[node];
    roundings_ += static_cast<double>(row.size());
    std::uint32_t kept = 0;
    for (const Edge& edge : row) {
      if (slot_[edge.node] != 0) {
        row[slot_[edge.node] - 1].weight += edge.weight;
        continue;
      }
      slot_[edge.node] = ++kept;
      if (&edge != &row[kept - 1]) row[kept - 1] = edge;
    }
    row.resize(kept);
    edges_ += kept;
    for (const Edge& edge : row) {
      slot_[edge.node] = 0;
      if (edge.node >= inner_) continue;
      in_[edge.node].push_back(node);
      ++in_degree_[edge.node];
    }
  }
}

std::span<const Elimination::Edge> Elimination::successors(const Pivot& pivot) const {
  return std::span(factors_).subspan(pivot.begin, pivot.successors);
}

std::span<const Elimination::Edge> Elimination::predecessors(const Pivot& pivot) const {
  return std::span(factors_).subspan(pivot.begin + pivot.successors, pivot.predecessors);
}

void Elimination::bypass(Node from, const Pivot& pivot) {
  std::vector<Edge>& row = out_[from];
  const auto into =
      std::ranges::find_if(row, [&](const Edge& edge) { return edge.node == pivot.node; });
  const Real weight = into->weight;
  may_underflow_ = may_underflow_ || weight < least_safe_factor;
  *into = row.back();
  row.pop_back();
  for (std::uint32_t i = 0; i < row.size(); ++i) slot_[row[i].node] = i + 1;
  for (const Edge& edge : successors(pivot)) {
    if (slot_[edge.node] != 0) {
      row[slot_[edge.node] - 1].weight += weight * edge.weight;
    } else if (edge.node != from) {
      row.push_back({weight * edge.weight, edge.node});
      ++edges_;
      if (edge.node >= inner_) continue;
      in_[edge.node].push_back(from);
      ++in_degree_[edge.node];
    }
  }
  for (const Edge& edge : row) slot_[edge.node] = 0;
  work_ += static_cast<double>(row.size() + 1);
  factors_.push_back({weight, from});
}

void Elimination::eliminate(Node node) {
  const std::vector<Edge>& row = out_[node];
  Pivot pivot{0, factors_.size(), node, static_cast<std::uint32_t>(row.size()), in_degree_[node]};
  for (const Edge& edge : row) pivot.leaving += edge.weight;
  if (pivot.leaving < least_safe_factor) {
    // It goes on for the sake of `busiest`, and will not be left in time.
    pivot.leaving = least_safe_factor / 2;
    may_underflow_ = true;
  }
  for (const Edge& edge : row) {
    factors_.push_back({edge.weight / pivot.leaving, edge.node});
    may_underflow_ = may_underflow_ || factors_.back().weight < least_safe_factor;
    if (edge.node < inner_) --in_degree_[edge.node];
  }
  is_gone_[node] = 1;
  for (const Node from : in_[node]) {
    if (is_gone_[from] == 0) bypass(from, pivot);
  }
  pivots_.push_back(pivot);
  // Each row that changes is off by this many roundings, and moves a result by twice as many.
  roundings_ += (pivot.predecessors + 1.0) * (pivot.successors + 4.0);
}

/// Markowitz's order: the node that can add the fewest edges goes first.
Elimination::Outcome Elimination::run_cheapest_first(const Budget& budget,
                                                     const Settings& settings) {
  using Entry = std::pair<std::uint64_t, Node>;
  const auto entry_of = [&](Node node) {
    return Entry{std::uint64_t{in_degree_[node]} * out_[node].size(), node};
  };
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  std::vector<std::uint64_t> queued(inner_);
  const auto enqueue = [&](Node node) {
    queue.push(entry_of(node));
    queued[node] = entry_of(node).first;
  };
  for (Node node = 0; node < inner_; ++node) enqueue(node);
  for (double next_report = 1e6; pivots_.size() < inner_;) {
    const auto [cost, node] = queue.top();
    queue.pop();
    if (is_gone_[node] != 0 || cost != queued[node]) continue;
    if (entry_of(node).first > cost) {
      enqueue(node);
      continue;
    }
    if (work_ + static_cast<double>(cost) > budget.work || edges_ > budget.edges) {
      return Outcome::over_budget;
    }
    eliminate(node);
    out_[node] = std::vector<Edge>();
    in_[node] = std::vector<Node>();
    for (const Edge& edge : std::span(factors_).subspan(pivots_.back().begin)) {
      if (edge.node < inner_ && entry_of(edge.node).first < queued[edge.node]) enqueue(edge.node);
    }
    if (work_ < next_report) continue;
    next_report = work_ + 1e6;
    settings.report("eliminating",
                    static_cast<double>(pivots_.size()) / static_cast<double>(inner_));
  }
  return Outcome::done;
}

Elimination::Outcome Elimination::run(const Budget& budget, const Settings& settings) {
  merge_parallel_edges();
  if (inner_ > eliminated_in_order) {
    const Outcome outcome = run_cheapest_first(budget, settings);
    if (outcome != Outcome::done) return outcome;
  } else {
    for (Node node = 0; node < inner_; ++node) eliminate(node);
  }
  return !may_underflow_ || is_left_in_time() ? Outcome::done : Outcome::out_of_range;
}

bool Elimination::is_left_in_time() const {
  std::vector<Real> time(slot_.size());
  std::fill_n(time.begin(), inner_, 1);
  substitute(time);
  return std::ranges::all_of(time, [](Real length) { return length * least_safe_factor < 1; });
}

bool Elimination::solve(std::span<Real> values) const {
  return substitute(values) || is_left_in_time();
}

/// False if a gain became so small or so large that its products may be out of range.
bool Elimination::substitute(std::span<Real> values) const {
  bool is_in_range = true;
  for (const Pivot& pivot : pivots_) {
    const Real gain = values[pivot.node] /= pivot.leaving;
    if (gain == 0) continue;
    is_in_range = is_in_range && gain > least_safe_factor && gain * least_safe_factor < 1;
    for (const Edge& edge : predecessors(pivot)) values[edge.node] += edge.weight * gain;
  }
  for (const Pivot& pivot : std::views::reverse(pivots_)) {
    Real value = values[pivot.node];
    for (const Edge& edge : successors(pivot)) value += edge.weight * values[edge.node];
    values[pivot.node] = value;
  }
  return is_in_range;
}

void Elimination::spread(std::span<Real> mass) const {
  for (const Pivot& pivot : pivots_) {
    for (const Edge& edge : successors(pivot)) mass[edge.node] += edge.weight * mass[pivot.node];
  }
  for (const Pivot& pivot : std::views::reverse(pivots_)) {
    Real arriving = mass[pivot.node];
    for (const Edge& edge : predecessors(pivot)) arriving += edge.weight * mass[edge.node];
    mass[pivot.node] = arriving / pivot.leaving;
  }
}

void Elimination::for_each_shortcut(const std::function<void(Node, Node, double)>& visit) const {
  for (const Pivot& pivot : pivots_) {
    for (const Edge& edge : successors(pivot)) {
      visit(pivot.node, edge.node, static_cast<double>(edge.weight));
    }
  }
}

/// The second half of `spread`, in logarithms, with a unit of mass in each node.
Elimination::Node Elimination::busiest() const {
  std::vector<Real> logs(inner_);
  for (const Pivot& pivot : std::views::reverse(pivots_)) {
    Real arriving = 0;
    for (const Edge& edge : predecessors(pivot)) {
      const Real more = std::log(Real{edge.weight}) + logs[edge.node];
      arriving = std::max(arriving, more) + std::log1p(std::exp(-std::abs(arriving - more)));
    }
    logs[pivot.node] = arriving - std::log(pivot.leaving);
  }
  return static_cast<Node>(std::ranges::max_element(logs) - logs.begin());
}

double Elimination::error() const {
  constexpr auto rounding = static_cast<double>(std::numeric_limits<Real>::epsilon());
  return 2 * roundings_ * rounding + 4 * static_cast<double>(inner_) * roundoff;
}

}  // namespace cosmos::exact
