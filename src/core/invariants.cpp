// Farkas's elimination on sparse rows (Martinez and Silva 1982). A net may have exponentially many
// invariants, so the search counts its steps; a row that no event changes is right whenever it
// ends.
#include "core/invariants.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <queue>
#include <utility>

#include "core/guard_tests.hpp"
#include "core/linear.hpp"

namespace cosmos {
namespace {

constexpr std::int64_t base_steps = 100'000;
constexpr std::int64_t steps_per_arc = 24;
/// Two products of such weights, or one with a count of tokens, fit in 64 bits.
constexpr std::int64_t largest_weight = std::int64_t{1} << 30;
constexpr std::int64_t largest_total = std::int64_t{1} << 53;

using Entry = PlaceInvariant::Term;
using Sparse = std::vector<Entry>;

Sparse weighted_sum(const Sparse& a, std::int64_t times_a, const Sparse& b, std::int64_t times_b) {
  Sparse sum;
  sum.reserve(a.size() + b.size());
  for (auto i = a.begin(), j = b.begin(); i != a.end() || j != b.end();) {
    const bool in_a = j == b.end() || (i != a.end() && i->variable <= j->variable);
    const bool in_b = i == a.end() || (j != b.end() && j->variable <= i->variable);
    Entry entry{in_a ? i->variable : j->variable, 0};
    if (in_a) entry.weight += times_a * (i++)->weight;
    if (in_b) entry.weight += times_b * (j++)->weight;
    if (entry.weight != 0) sum.push_back(entry);
  }
  return sum;
}

/// The variables that have one initial value, stay at or above 0, and are never assigned.
std::vector<bool> plain_places(const Model& model) {
  std::vector<bool> plain;
  plain.reserve(model.variables.size());
  for (const Variable& variable : model.variables) plain.push_back(variable.low >= 0);
  for (const InitialChoice& choice : model.initial_choices) {
    for (const VariableId variable : choice.variables) plain[variable] = false;
  }
  const auto strike_assigned = [&](const Command& command) {
    for (const Branch& branch : command.branches) {
      for (const Assignment& assignment : branch.assignments) plain[assignment.variable] = false;
    }
  };
  for (const Event& event : model.events) {
    for (const Participant& commands : event.participants) {
      std::ranges::for_each(commands, strike_assigned);
    }
  }
  return plain;
}

class Elimination {
 public:
  /// With `losses`, each event may also fill a place of its own, which the results leave out: their
  /// sums are then at most their totals.
  Elimination(const Model& model, std::int64_t effort, bool losses)
      : model_(model),
        rows_of_event_(model.events.size()),
        rows_by_first_place_(model.variables.size() + model.events.size()) {
    const std::vector<bool> plain = plain_places(model);
    std::vector<Sparse> changes(plain.size());
    std::int64_t arcs = std::ssize(plain);
    for (EventId event = 0; event < model.events.size(); ++event) {
      for (const Arc& arc : net_change(model.events[event])) {
        changes[arc.variable].push_back({event, arc.weight});
        ++arcs;
      }
      if (losses) add({{{static_cast<VariableId>(plain.size() + event), 1}}, {{event, 1}}});
    }
    for (VariableId place = 0; place < plain.size(); ++place) {
      if (plain[place]) add({{{place, 1}}, std::move(changes[place])});
    }
    steps_left_ = effort * (base_steps + steps_per_arc * arcs);
  }

  PlaceInvariants run() && {
    using Turn = std::pair<std::int64_t, EventId>;
    std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
    for (EventId event = 0; event < rows_of_event_.size(); ++event) turns.emplace(0, event);
    while (!turns.empty() && steps_left_ > 0) {
      const auto [expected, event] = turns.top();
      turns.pop();
      const std::int64_t cost = sort_rows(event);
      if (cost > expected + expected / 2) {
        turns.emplace(cost, event);
      } else {
        eliminate();
      }
    }
    result_.complete = result_.complete && steps_left_ > 0;
    for (const Row& row : rows_) {
      if (!row.places.empty() && row.changes.empty()) keep(row.places);
    }
    std::ranges::stable_sort(result_.found, {},
                             [](const PlaceInvariant& found) { return found.terms[0].variable; });
    return std::move(result_);
  }

 private:
  struct Row {
    Sparse places;   ///< Empty once the row is dropped.
    Sparse changes;  ///< Of their sum, by event.
  };
  /// A row, and how much the event in turn changes it.
  using Changed = std::pair<std::size_t, std::int64_t>;

  void add(Row row) {
    for (const Entry& change : row.changes) {
      rows_of_event_[change.variable].emplace_back(rows_.size(), change.weight);
    }
    rows_by_first_place_[row.places.front().variable].push_back(rows_.size());
    rows_.push_back(std::move(row));
  }

  /// Finds the rows that `event` raises and lowers. Returns the size of all their combinations.
  std::int64_t sort_rows(EventId event) {
    std::vector<Changed>& changed = rows_of_event_[event];
    steps_left_ -= std::ssize(changed);
    std::erase_if(changed, [&](const Changed& row) { return rows_[row.first].places.empty(); });
    raised_.clear();
    lowered_.clear();
    std::int64_t raised_size = 0;
    std::int64_t lowered_size = 0;
    for (const Changed& row : changed) {
      (row.second > 0 ? raised_ : lowered_).push_back(row);
      (row.second > 0 ? raised_size : lowered_size) +=
          std::ssize(rows_[row.first].places) + std::ssize(rows_[row.first].changes);
    }
    return raised_size * std::ssize(lowered_) + lowered_size * std::ssize(raised_);
  }

  void eliminate() {
    std::vector<Row> sums;
    for (const auto& [up, gain] : raised_) {
      for (const auto& [down, loss] : lowered_) {
        if (steps_left_ <= 0) return;
        Row sum{weighted_sum(rows_[up].places, -loss, rows_[down].places, gain),
                weighted_sum(rows_[up].changes, -loss, rows_[down].changes, gain)};
        steps_left_ -= std::ssize(sum.places) + std::ssize(sum.changes);
        if (reduce(sum)) sums.push_back(std::move(sum));
      }
    }
    for (const Changed& row : raised_) rows_[row.first] = {};
    for (const Changed& row : lowered_) rows_[row.first] = {};
    std::ranges::stable_sort(sums, {}, [](const Row& row) { return row.places.size(); });
    for (Row& sum : sums) {
      if (steps_left_ > 0 && is_minimal(sum.places)) add(std::move(sum));
    }
  }

  /// Divides by the common factor. False if a weight is still too large to work with.
  bool reduce(Row& row) {
    std::int64_t factor = 0;
    for (const Entry& entry : row.places) {
      if (factor != 1) factor = std::gcd(factor, entry.weight);
    }
    bool fits = true;
    for (Sparse* part : {&row.places, &row.changes}) {
      for (Entry& entry : *part) {
        if (factor > 1) entry.weight /= factor;
        fits = fits && std::abs(entry.weight) <= largest_weight;
      }
    }
    result_.complete = result_.complete && fits;
    return fits;
  }

  bool is_minimal(const Sparse& places) {
    for (const Entry& place : places) {
      std::vector<std::size_t>& others = rows_by_first_place_[place.variable];
      steps_left_ -= std::ssize(others);
      std::erase_if(others, [&](std::size_t row) { return rows_[row].places.empty(); });
      const auto is_inside = [&](const Entry& entry) {
        --steps_left_;
        return std::ranges::binary_search(places, entry.variable, {}, &Entry::variable);
      };
      for (const std::size_t other : others) {
        if (std::ranges::all_of(rows_[other].places, is_inside)) return false;
      }
    }
    return true;
  }

  void keep(const Sparse& places) {
    PlaceInvariant invariant;
    for (const Entry& entry : places) {
      if (entry.variable >= model_.variables.size()) break;
      invariant.terms.push_back(entry);
      invariant.total += entry.weight * model_.variables[entry.variable].initial;
      if (invariant.total > largest_total) {
        result_.complete = false;
        return;
      }
    }
    if (!invariant.terms.empty()) result_.found.push_back(std::move(invariant));
  }

  const Model& model_;
  std::vector<Row> rows_;
  std::vector<std::vector<Changed>> rows_of_event_;
  std::vector<std::vector<std::size_t>> rows_by_first_place_;
  std::vector<Changed> raised_;
  std::vector<Changed> lowered_;
  std::int64_t steps_left_ = 0;
  PlaceInvariants result_;
};

/// The most tokens that `place` can hold when `event` fires, by its inhibitors and its guard.
double most_before(const Event& event, VariableId place) {
  double most = Range{}.high;
  const auto inhibitor = std::ranges::find(event.inhibitors, place, &Arc::variable);
  if (inhibitor != event.inhibitors.end()) most = inhibitor->weight - 1;
  for (const Participant& commands : event.participants) {
    if (commands.size() != 1) continue;
    for (const Expr& part : conjuncts(commands[0].guard)) {
      const std::optional<VariableTest> test = as_variable_test(part);
      if (test && test->variable == place) most = std::min(most, test->allowed.high);
    }
  }
  return most;
}

void bound_by_filling_events(const Model& model, const std::vector<bool>& plain,
                             std::vector<Range>& bounds) {
  std::vector<double> most;
  most.reserve(plain.size());
  for (const Variable& variable : model.variables) most.push_back(variable.initial);
  for (const Event& event : model.events) {
    for (const auto& [place, gain] : net_change(event)) {
      if (gain < 0 || std::isinf(most[place])) continue;
      most[place] = std::max(most[place], most_before(event, place) + gain);
    }
  }
  for (std::size_t place = 0; place < plain.size(); ++place) {
    if (plain[place]) bounds[place].high = std::min(bounds[place].high, most[place]);
  }
}

}  // namespace

PlaceInvariants place_invariants(const Model& model, std::int64_t effort) {
  return Elimination(model, effort, false).run();
}

std::vector<Range> variable_bounds(const Model& model, std::int64_t effort) {
  std::vector<Range> bounds(model.variables.size());
  for (std::size_t id = 0; id < bounds.size(); ++id) {
    const Variable& variable = model.variables[id];
    if (variable.low > std::numeric_limits<std::int32_t>::min()) bounds[id].low = variable.low;
    if (variable.high < std::numeric_limits<std::int32_t>::max()) bounds[id].high = variable.high;
    if (variable.type == Type::boolean) bounds[id] = {0, 1};
  }
  const std::vector<bool> plain = plain_places(model);
  if (std::ranges::count(plain, true) == 0) return bounds;
  bound_by_filling_events(model, plain, bounds);

  for (const bool losses : {false, true}) {
    const PlaceInvariants sums = Elimination(model, effort, losses).run();
    for (const PlaceInvariant& sum : sums.found) {
      for (const auto& [place, weight] : sum.terms) {
        const std::int64_t most = sum.total / weight;
        bounds[place].high = std::min(bounds[place].high, static_cast<double>(most));
      }
    }
    if (!sums.complete || std::ranges::all_of(bounds, &Range::is_finite)) break;
  }
  return bounds;
}

}  // namespace cosmos
