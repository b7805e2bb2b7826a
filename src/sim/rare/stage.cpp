#include "sim/rare/stage.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "sim/xoshiro.hpp"

namespace cosmos::sim {
namespace {

constexpr std::size_t most_rows = 4096;

bool passes(double importance, double level) {
  return importance > level || importance == Legs::won;
}

/// The share of the legs that each member gets. Most go by mass. The rest are split evenly between
/// the orders of magnitude of the masses, since a light member may be much nearer to the goal.
std::vector<double> shares_of_legs(std::vector<double> masses) {
  constexpr double by_mass = 0.7;
  const double total = std::accumulate(masses.begin(), masses.end(), 0.0);
  const double heaviest = std::ranges::max(masses);
  const auto order_of = [&](double mass) { return (std::ilogb(heaviest) - std::ilogb(mass)) / 4; };
  std::map<int, double> mass_of_order;
  for (const double mass : masses) mass_of_order[order_of(mass)] += mass;
  const double by_order = (1 - by_mass) / static_cast<double>(mass_of_order.size());
  for (double& mass : masses)
    mass = by_mass * (mass / total) + by_order * (mass / mass_of_order[order_of(mass)]);
  return masses;
}

}  // namespace

void Population::add(double reached, double mass, std::span<const double> snapshot,
                     std::uint32_t parent) {
  importance.push_back(reached);
  masses.push_back(mass);
  snapshots.insert(snapshots.end(), snapshot.begin(), snapshot.end());
  parents.push_back(parent);
}

double Population::remove_winners() {
  if (std::ranges::count(importance, Legs::won) == 0) return 0;
  Population rest{.importance = {}, .masses = {}};
  double won = 0;
  for (std::size_t i = 0; i < size(); ++i) {
    if (importance[i] == Legs::won) {
      won += masses[i];
    } else {
      rest.add(importance[i], masses[i], snapshot(i), parents[i]);
    }
  }
  *this = std::move(rest);
  return won;
}

std::uint64_t offspring(std::uint64_t seed, std::uint64_t number) {
  return scrambled(scrambled(~seed) + number);
}

/// `outcome(parent, importance, mass, snapshot)`, where the last two mean something only if the
/// leg passed.
template <class Outcome>
void StageRunner::for_each_leg(const Population& starts, Stage stage, std::uint64_t seed,
                               const Outcome& outcome) {
  const std::size_t length = simulator_.snapshot_size();
  legs_ += stage.legs;
  const std::vector<double> shares = shares_of_legs(starts.masses);
  const auto legs_of = [&](std::size_t i) { return shares[i] * static_cast<double>(stage.legs); };
  const auto mass_of_leg = [&](std::size_t i) { return starts.masses[i] / legs_of(i); };
  // Systematic sampling: the legs lie a unit apart, from a random shift on.
  const double shift = static_cast<double>(offspring(seed, 0) >> 11U) * 0x1p-53;
  std::uint32_t member = 0;
  double member_end = legs_of(0) - shift;
  for (std::uint64_t leg = 0; leg < stage.legs;) {
    const std::uint64_t first = leg;
    start_of_row_.clear();
    for (; leg < stage.legs && start_of_row_.size() < most_rows; ++leg) {
      while (member_end <= static_cast<double>(leg) && member + 1 < starts.size())
        member_end += legs_of(++member);
      if (passes(starts.importance[member], stage.level)) {
        outcome(member, starts.importance[member], mass_of_leg(member), starts.snapshot(member));
      } else {
        start_of_row_.push_back(static_cast<std::int32_t>(member));
      }
    }
    odds_.resize(most_rows, 1);
    ends_.resize(std::max(ends_.size(), start_of_row_.size() * length));
    const Legs legs{stage.level, starts.snapshots.empty() ? nullptr : starts.snapshots.data(),
                    start_of_row_.data(), ends_.data(), odds_.data()};
    if ((should_stop_ && should_stop_()) ||
        !simulator_.run(seed, first, start_of_row_.size(), batch_, should_stop_, legs))
      throw Abandoned();
    firings_ += batch_.firings;
    for (std::size_t row = 0; row < batch_.size; ++row) {
      const auto parent = static_cast<std::uint32_t>(start_of_row_[row]);
      outcome(parent, std::max(batch_.values[row], starts.importance[parent]),
              mass_of_leg(parent) * odds_[row],
              std::span<const double>(ends_).subspan(row * length, length));
    }
  }
}

Population StageRunner::run(const Population& starts, Stage stage, std::uint64_t seed) {
  Population passed{.importance = {}, .masses = {}};
  const auto keep = [&](std::uint32_t parent, double importance, double mass,
                        std::span<const double> snapshot) {
    if (passes(importance, stage.level) && std::isnormal(mass))
      passed.add(importance, mass, snapshot, parent);
  };
  for_each_leg(starts, stage, seed, keep);
  return passed;
}

std::vector<double> StageRunner::scout(const Population& starts, std::uint64_t legs, double floor,
                                       std::uint64_t seed) {
  std::vector<double> reached;
  for_each_leg(starts, {Legs::won, legs}, seed,
               [&](std::uint32_t, double importance, double, std::span<const double>) {
                 if (importance > floor) reached.push_back(importance);
               });
  return reached;
}

}  // namespace cosmos::sim
