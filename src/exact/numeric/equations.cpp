#include "exact/numeric/equations.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "exact/numeric/parallel.hpp"

namespace cosmos::exact {
namespace {

constexpr std::size_t states_in_batch = 1 << 14;

}  // namespace

Equations::Equations(Problem problem, const Settings& settings)
    : problem_(std::move(problem)),
      settings_(settings),
      staying_(problem_.unknown.size()),
      infinite_(problem_.unknown.size()) {
  settings_.report("analysing", 0);
  if (problem_.choices.chain->is_nondeterministic()) {
    remove_end_components();
  } else {
    problem_.choices.maximise = true;
  }
  solved_ = problem_.choices;
  if (!leader_.empty()) build_quotient();
  unknowns_ = problem_.unknown.count();
  search_.emplace(*solved_.chain, problem_.unknown - staying_ - infinite_);
  batches_.push_back(search_->next(states_in_batch));
  solver_.emplace(solved_, problem_.forever, settings_);
}

void Equations::settle_or_merge(std::span<const StateId> states, const RowSet& inner) {
  const Choices& choices = problem_.choices;
  bool earns = false;
  bool has_other_rows = false;
  for (const StateId state : states) {
    for (const RowId row : choices.chain->rows_of(state)) {
      earns = earns || (inner[row] && choices.gain(row) > 0);
      has_other_rows = has_other_rows || !inner[row];
    }
  }
  const bool wants_to_stay = choices.maximise == (problem_.forever > 0);
  if (earns || !has_other_rows || (wants_to_stay && !settings_.fair)) {
    for (const StateId state : states) (earns ? infinite_ : staying_).insert(state);
    return;
  }
  // The solver passes over mere loops.
  if (states.size() == 1) return;
  if (leader_.empty()) {
    leader_.resize(choices.chain->states());
    std::iota(leader_.begin(), leader_.end(), 0);
    merged_.ends = StateSet(choices.chain->states());
  }
  for (const StateId state : states) leader_[state] = states.back();
  merged_.states.insert(merged_.states.end(), states.begin(), states.end());
  merged_.ends.insert(merged_.states.size() - 1);
}

void Equations::remove_end_components() {
  const Choices& choices = problem_.choices;
  settings_.require_memory(choices.chain->bytes());
  const ChoiceGraph graph(*choices.chain, problem_.unknown, settings_);
  // A minimum stays of its own accord only where that is free.
  RowSet allowed = graph.all_rows();
  for (RowId row = 0; !choices.maximise && row < choices.gains.size(); ++row) {
    if (choices.gains[row] > 0) allowed.erase(row);
  }
  EndComponents found = graph.end_components(std::move(allowed));
  found.components.for_each(
      [&](std::span<const StateId> states) { settle_or_merge(states, found.inner); });
  inner_ = std::move(found.inner);

  if (choices.maximise || (problem_.forever < infinity && choices.gains.empty())) return;
  const StateSet known = ~problem_.unknown;
  infinite_ = ~graph.surely_reaching(problem_.forever < infinity ? known | staying_ : known);
}

void Equations::build_quotient() {
  const Chain& chain = *problem_.choices.chain;
  settings_.require_memory(2 * chain.bytes());
  std::vector<std::span<const StateId>> classes;
  merged_.for_each([&](std::span<const StateId> states) { classes.push_back(states); });
  std::ranges::sort(classes, {}, [](std::span<const StateId> states) { return states.back(); });

  quotient_.weights = chain.weights;
  quotient_.transitions.reserve(chain.transitions.size() + chain.states());
  const auto end_row = [&](RowId origin) {
    quotient_.first_transition.push_back(quotient_.transitions.size());
    origin_.push_back(origin);
    if (problem_.choices.gains.empty()) return;
    quotient_gains_.push_back(origin == no_state ? 0 : problem_.choices.gain(origin));
  };
  const auto copy_rows = [&](StateId state) {
    for (const RowId row : chain.rows_of(state)) {
      if (inner_[row]) continue;
      for (const Transition& to : chain.row(row)) {
        quotient_.transitions.push_back({leader_[to.target], to.weight});
      }
      end_row(row);
    }
  };
  auto next_class = classes.begin();
  quotient_.first_row.push_back(0);
  for (StateId state = 0; state < chain.states(); ++state) {
    if (leader_[state] != state) {
      quotient_.transitions.push_back({leader_[state], 0});
      end_row(no_state);
    } else if (next_class != classes.end() && next_class->back() == state) {
      std::ranges::for_each(*next_class++, copy_rows);
    } else if (problem_.unknown[state]) {
      copy_rows(state);
    }
    quotient_.first_row.push_back(static_cast<RowId>(quotient_.rows()));
  }
  solved_.chain = &quotient_;
  solved_.gains = quotient_gains_;
}

void Equations::solve(std::span<Bounds> values, Accuracy accuracy) {
  staying_.for_each([&](StateId state) { values[state] = Bounds::exactly(problem_.forever); });
  infinite_.for_each([&](StateId state) { values[state] = Bounds::exactly(infinity); });
  std::size_t done = 0;
  for (std::size_t i = 0; i < batches_.size(); ++i) {
    if (i > 0) {
      settings_.report("solving", static_cast<double>(done) / static_cast<double>(unknowns_));
    }
    const auto solve_batch = [&] {
      batches_[i].for_each(
          [&](std::span<const StateId> states) { solver_->solve(states, values, accuracy); });
    };
    if (search_->is_done()) {
      solve_batch();
    } else {
      // If solving is cut short, the batch that was found meanwhile must not be lost.
      Components& next = batches_.emplace_back();
      side_by_side(solve_batch, [&] { next = search_->next(states_in_batch); });
    }
    done += batches_[i].states.size();
  }
}

std::vector<RowId> Equations::scheduler(std::span<const Bounds> values) const {
  const Chain& chain = *problem_.choices.chain;
  std::vector<RowId> rows(chain.first_row.begin(), chain.first_row.end() - 1);
  StateSet leaving(chain.states());
  // The bound that a scheduler can attain is no better than one step from it, and in the quotient
  // no scheduler gains by staying. So the row that looks best by that bound attains it.
  const auto merit = [&](RowId row, StateId state) {
    const Bounds value = solved_.row_value(row, values.data(), state);
    return solved_.maximise ? value.low : -value.high;
  };
  (problem_.unknown - staying_ - infinite_).for_each([&](StateId state) {
    if (!leader_.empty() && leader_[state] != state) return;
    const RowId best = std::ranges::max(solved_.chain->rows_of(state), {},
                                        [&](RowId row) { return merit(row, state); });
    const RowId row = origin_.empty() ? best : origin_[best];
    const auto owner = static_cast<StateId>(std::ranges::upper_bound(chain.first_row, row) -
                                            chain.first_row.begin() - 1);
    rows[owner] = row;
    leaving.insert(owner);
  });
  const ChoiceGraph graph(chain, problem_.unknown, settings_);
  graph.attract(leaving, inner_, &rows);

  const StateSet settled = staying_ | infinite_;
  settled.for_each([&](StateId state) {
    for (const RowId row : chain.rows_of(state)) {
      if (inner_[row]) rows[state] = row;
    }
  });
  if (solved_.maximise && problem_.forever == infinity) {
    graph.attract(settled, graph.all_rows(), &rows);
  }
  return rows;
}

}  // namespace cosmos::exact
