#include "jit/monitor_step.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "jit/edge_date.hpp"

namespace cosmos::jit {
namespace {

/// The lanes in which `edge` was taken, if it is among the matches.
std::optional<Mask> lanes_of(const std::vector<std::pair<std::uint32_t, Mask>>& matches,
                             std::uint32_t edge) {
  const auto found =
      std::ranges::lower_bound(matches, edge, {}, &std::pair<std::uint32_t, Mask>::first);
  if (found == matches.end() || found->first != edge) return std::nullopt;
  return found->second;
}

}  // namespace

MonitorStep::MonitorStep(Code& code, Faults& faults, const State& model_state,
                         const Monitor& monitor, std::size_t event_count,
                         std::int32_t timeless_limit, MonitorHooks hooks)
    : code_(code),
      monitor_(monitor),
      model_state_(model_state),
      plan_(monitor),
      hooks_(std::move(hooks)),
      state_(code, faults, model_state, plan_),
      statistics_(state_, hooks_.solve),
      event_count_(event_count),
      timeless_limit_(timeless_limit),
      running_(code.variable(code.mask(false), "running")),
      ending_(code.variable(code.integer(0), "ending")),
      tally_action_(code.variable(code.integer(0), "tally_action")) {}

void MonitorStep::start(Mask lanes) {
  state_.restart(lanes);
  resume(lanes);
  Evaluator values = state_.evaluator();
  Mask unplaced = lanes;
  Span first_initial = monitor_.span;
  for (LocationId id = 0; id < monitor_.locations.size(); ++id) {
    const Location& location = monitor_.locations[id];
    if (!location.initial) continue;
    if (location.span.source) first_initial = location.span;
    const Mask placed = unplaced & values.truth(location.label, unplaced);
    unplaced = unplaced & !placed;
    state_.location.set(placed, id);
    if (!plan_.is_hopeful(id)) end(placed, code_.integer(Ending::dead_end));
  }
  const FaultSite site{first_initial, "no initial location has a label that holds at the start"};
  state_.faults.raise(state_.faults.at(site, unplaced, code_.real(0)), lanes);
  abandon(unplaced);
  statistics_.restart(lanes);
}

void MonitorStep::wait_until(Real due, Mask stalled) {
  if (plan_.has_autonomous_edges) {
    const Pending pending{code_.variable(code_.integer(0), "edge"),
                          code_.variable(due, "edge_date"),
                          code_.variable(code_.mask(false), "edge_is_late")};
    const Var<std::int32_t> timeless = code_.variable(code_.integer(0), "timeless_edges");
    const auto take_one = [&](Mask lanes) {
      const Real before = *state_.clock;
      take_autonomous_edge(pending, lanes, due);
      if (plan_.has_autonomous_cycle) {
        timeless.set(lanes, select(*state_.clock > before, 0, *timeless + 1));
        const Mask looping = *timeless > timeless_limit_;
        const FaultSite site{
            monitor_.span,
            fmt::format("the automaton took {} autonomous edges with no time passing, the limit "
                        "(--max-timeless-steps); they form a loop",
                        timeless_limit_)};
        state_.faults.raise(state_.faults.at(site, looping, code_.real(0)), lanes);
        abandon(looping);
      }
      abandon(hooks_.after_autonomous_edge(lanes));
    };
    code_.while_any([&] { return find_autonomous_edge(pending, due); }, take_one, Likelihood::rare);
  }
  end(*running_ & stalled, code_.integer(Ending::deadlock));
  advance(*running_, due);
}

Mask MonitorStep::find_autonomous_edge(const Pending& pending, Real due) {
  const Var<bool> found = code_.variable(code_.mask(false), "edge_is_due");
  // Fresh values keep the last round's from staying alive around the loop.
  pending.edge.set(0);
  pending.date.set(0);
  pending.late.set(false);
  state_.for_each_location(*running_, [&](LocationId location, Mask there) {
    Mask found_here = code_.mask(false);
    for (const std::uint32_t edge : plan_.autonomous_edges[location]) {
      const auto [ready, date, late] = date_of_edge(state_, edge, there, due);
      const Mask sooner = (stretched(date) < *pending.date) |
                          ((date <= stretched(*pending.date)) & *pending.late & !late);
      const Mask better = ready & ((!found_here) | sooner);
      pending.edge.set(better, edge);
      pending.date.set(better, date);
      pending.late.set(better, late);
      found_here = found_here | ready;
    }
    found.set(*found | found_here);
  });
  return *found;
}

void MonitorStep::note_autonomous_overlaps(const Pending& pending, Mask lanes, Real due) {
  const auto has_rivals = [](const Edge& edge) {
    return edge.trigger != Trigger::event && !edge.rivals.empty();
  };
  if (std::ranges::none_of(monitor_.edges, has_rivals)) return;
  state_.for_each_location(lanes, [&](LocationId location, Mask there) {
    for (const std::uint32_t edge : plan_.autonomous_edges[location]) {
      if (!has_rivals(monitor_.edges[edge])) continue;
      const auto [ready, date, late] = date_of_edge(state_, edge, there, due);
      const Mask tied = ready & (date <= stretched(*pending.date)) & (late == *pending.late);
      for (const std::uint32_t rival : monitor_.edges[edge].rivals) {
        hooks_.overlap(tied & (*pending.edge == rival), rival, edge);
      }
    }
  });
}

void MonitorStep::take_autonomous_edge(const Pending& pending, Mask lanes, Real due) {
  note_autonomous_overlaps(pending, lanes, due);
  advance(lanes, min(*pending.date, due));
  tally_action_.set(0);
  state_.for_each_location(lanes, [&](LocationId location, Mask there) {
    const auto& edges = plan_.autonomous_edges[location];
    Matches matches;
    for (const std::uint32_t edge : edges) {
      matches.emplace_back(edge, edges.size() == 1 ? there : there & (*pending.edge == edge));
    }
    take(matches, {});
  });
  after_edges(lanes);
}

void MonitorStep::look_before_event() {
  Evaluator values(code_, state_.faults, model_state_.scope());
  const auto look = [&](const Expr& expr) {
    if (!expr.contains(Op::before)) return;
    visit(expr, [&](const Expr& part) {
      if (part.op() == Op::before) before_event_.emplace(part, values.evaluate(part[0]));
    });
  };
  for (const Edge& edge : monitor_.edges) {
    look(edge.guard);
    for (const Update& update : edge.updates) {
      look(update.target);
      look(update.value);
    }
  }
}

void MonitorStep::follow(Int event, Mask seen) {
  const auto of_event = [&](const Expr& leaf) -> Evaluated {
    if (leaf.op() == Op::before) return before_event_.at(leaf);
    std::vector<double> values = monitor_.event_values[leaf.index()];
    values.push_back(0);
    return {lookup(values, event)};
  };
  const Mask lanes = *running_ & seen;
  const Var<bool> unmatched = code_.variable(lanes, "unmatched");
  tally_action_.set(0);
  state_.for_each_location(lanes, [&](LocationId location, Mask there) {
    Evaluator values = state_.evaluator(of_event);
    Matches matches;
    Mask matched = code_.mask(false);
    for (const std::uint32_t edge : plan_.event_edges[location]) {
      const Mask named = there & is_in(monitor_.edges[edge].events, event);
      const Mask holds = named & values.truth(plan_.edges[edge].condition, named & !matched);
      for (const std::uint32_t rival : monitor_.edges[edge].rivals) {
        if (const auto taken = lanes_of(matches, rival))
          hooks_.overlap(holds & *taken, rival, edge);
      }
      matches.emplace_back(edge, holds & !matched);
      matched = matched | holds;
    }
    take(matches, of_event);
    unmatched.set(*unmatched & !matched);
  });
  end(*unmatched, event);
  after_edges(lanes & !*unmatched);
}

Mask MonitorStep::is_in(const EventSet& set, Int event) const {
  const Mask is_listed = is_among(event, set.listed, event_count_);
  return set.complement ? !is_listed : is_listed;
}

void MonitorStep::take(const Matches& matches, const MonitorState::OtherLeaf& other) {
  struct Write {
    const Expr* target;
    std::optional<Int> index;
    Real value;
    Mask lanes;
  };
  std::vector<Write> writes;
  Evaluator values = state_.evaluator(other);
  for (const auto& [id, lanes] : matches) {
    const Edge& edge = monitor_.edges[id];
    for (const auto& [target, value] : edge.updates) {
      std::optional<Int> index;
      if (target.op() == Op::monitor_cell) index = values.integer(target[0], lanes);
      writes.push_back({&target, index, values.real(value, lanes), lanes});
    }
    if (edge.target != edge.source || monitor_.locations[edge.target].final) enter(id, lanes);
    if (edge.tallies != TallyAction::none) tally_action_.set(lanes, static_cast<int>(edge.tallies));
  }
  for (const Write& write : writes)
    state_.assign(*write.target, write.index, write.value, write.lanes);
}

void MonitorStep::after_edges(Mask lanes) {
  statistics_.observe(lanes);
  const bool is_any_action = std::ranges::any_of(
      monitor_.edges, [](const Edge& edge) { return edge.tallies != TallyAction::none; });
  if (is_any_action && hooks_.tally)
    hooks_.tally(*tally_action_ != 0, *tally_action_, *state_.clock);
}

void MonitorStep::enter(std::uint32_t edge, Mask lanes) {
  const LocationId location = monitor_.edges[edge].target;
  state_.follow(edge, lanes);
  if (monitor_.locations[location].final) {
    end(lanes, code_.integer(Ending::accepted));
  } else if (!plan_.is_hopeful(location)) {
    end(lanes, code_.integer(Ending::dead_end));
  }
}

void MonitorStep::end(Mask lanes, Int ending) {
  ending_.set(lanes, ending);
  abandon(lanes);
}

void MonitorStep::advance(Mask lanes, Real date) {
  const Real until = select(lanes, date, *state_.clock);
  statistics_.cover(lanes, until - *state_.clock);
  state_.flow_until(lanes, until);
}

bool MonitorStep::can_get_stuck() const {
  return std::ranges::any_of(plan_.occupied,
                             [&](LocationId id) { return !plan_.can_leave(id).is(1); });
}

void MonitorStep::give_up_if_stuck(Mask absorbed) {
  state_.for_each_location(absorbed & *running_, [&](LocationId location, Mask there) {
    const Mask can_leave = state_.evaluator().truth(plan_.can_leave(location), code_.mask(false));
    end(there & !can_leave, code_.integer(Ending::deadlock));
  });
}

Evaluator MonitorStep::sample_values() {
  return state_.evaluator([&](const Expr& leaf) -> Evaluated {
    if (leaf.op() == Op::statistic) return {statistics_.value(leaf.index())};
    if (leaf.op() == Op::location) return {*state_.location};
    return {*ending_ == Ending::accepted};
  });
}

Real MonitorStep::sample(const Sample& sample, Mask lanes) {
  Evaluator values = sample_values();
  const Mask counted = values.truth(sample.condition, lanes);
  return select(counted, values.real(sample.value, lanes & counted),
                std::bit_cast<double>(uncounted_bits));
}

}  // namespace cosmos::jit
