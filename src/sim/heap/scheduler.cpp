#include "sim/heap/scheduler.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "sim/fault_report.hpp"

namespace cosmos::sim {
namespace {

constexpr double no_date = std::numeric_limits<double>::infinity();

/// The tables of fewer agents stay in the cache.
constexpr std::size_t least_foreseen = 4000;

double latest_tie(double date) { return date * (1 + rounding_tolerance); }

}  // namespace

HeapScheduler::HeapScheduler(const HeapTables& tables)
    : tables_(tables),
      live_(tables),
      dice_(tables),
      clocks_(tables.choices.size()),
      gauges_(tables.tally_count) {
  for (VariableId id = 0; id < tables.model.variables.size(); ++id) {
    const std::int32_t value = live_.values[id] = tables.model.variables[id].initial;
    if (const VariableId flag = tables.flag_of(id, value); flag != Agent::none)
      live_.values[flag] = 1;
    for (const std::uint32_t tally : tables.variables[id].tallies.of(tables.indices))
      gauges_.move(tally, value, 0);
  }
  for (std::uint32_t id = 0; id < live_.agents.size(); ++id) examine(id);
  // Clocks are drawn anew for each path, and a fault is left for a path to meet.
  for (const std::uint32_t id : stale_) {
    Agent& agent = live_.agents[id];
    if (agent.kind == Agent::Kind::general ||
        (agent.kind == Agent::Kind::varying && std::isnan(weight_of(agent)))) {
      initially_stale_.push_back(id);
    } else {
      refresh(id);
    }
    agent.is_stale = false;
  }
  stale_.clear();
  live_.keep_as_initial();
  gauges_.keep_as_initial();
}

void HeapScheduler::restart(const Xoshiro<std::uint64_t>& random) {
  for (const std::uint32_t id : stale_) live_.agents[id].is_stale = false;
  stale_.clear();
  live_.roll_back();
  dice_.restart(random);
  now_ = 0;
  clocks_.clear();
  gauges_.restart();
  for (const std::uint32_t id : initially_stale_) mark_stale(id);
}

inline VariableId HeapScheduler::blocking_place(const Agent& agent) const {
  VariableId blocking = Agent::none;
  for (const HeapTables::Step& test :
       Slice{agent.first_test, agent.first_change}.of(tables_.steps)) {
    const bool fails = (live_.values[test.target] ^ (test.amount >> 31)) < test.amount;
    blocking = fails ? test.target : blocking;
  }
  return blocking;
}

inline void HeapScheduler::mark_stale(std::uint32_t id) {
  if (!std::exchange(live_.agents[id].is_stale, true)) stale_.push_back(id);
}

/// For an agent that is on no place's list and in no bucket.
inline void HeapScheduler::examine(std::uint32_t id) {
  Agent& agent = live_.agents[id];
  if (const VariableId place = blocking_place(agent); place != Agent::none)
    return live_.sleep(id, place);
  if (agent.kind == Agent::Kind::plain) {
    live_.take_seat(id);
    return;
  }
  live_.note_agent(id);
  agent.is_awake = true;
  agent.link = Agent::none;
  mark_stale(id);
}

inline void HeapScheduler::wake_sleepers(VariableId place) {
  for (std::uint32_t id = std::exchange(live_.first_sleepers[place], Agent::none);
       id != Agent::none;) {
    examine(std::exchange(id, live_.agents[id].link));
  }
}

inline void HeapScheduler::tell(Slice readers) {
  for (const std::uint32_t reader : readers.of(tables_.indices)) {
    if (live_.agents[reader].is_awake) mark_stale(reader);
  }
}

inline void HeapScheduler::tell_readers(VariableId variable, std::int32_t before) {
  const HeapTables::VariableRow& row = tables_.variables[variable];
  const bool may_cross = std::min(before, live_.values[variable]) < row.top_threshold;
  tell({may_cross ? row.arc_readers.first : row.readers.first, row.readers.last});
  if (!tables_.keys.empty()) follow_keys(variable, before);
}

void HeapScheduler::follow_keys(VariableId variable, std::int32_t before) {
  for (const VariableId key : tables_.variables[variable].reader_keys.of(tables_.indices)) {
    const VariableId flag = tables_.flag_of(key, live_.values[key]);
    if (flag != Agent::none) tell(tables_.variables[flag].arc_readers);
  }
  for (const auto& [value, tokens] : {std::pair(before, 0), {live_.values[variable], 1}}) {
    const VariableId flag = tables_.flag_of(variable, value);
    if (flag == Agent::none) continue;
    live_.values[flag] = tokens;
    live_.note_variable(flag);
    tell(tables_.variables[flag].arc_readers);
    if (tokens > 0) wake_sleepers(flag);
  }
}

void HeapScheduler::write(VariableId variable, std::int32_t value) {
  const std::int32_t before = std::exchange(live_.values[variable], value);
  live_.note_variable(variable);
  tell_readers(variable, before);
  for (const std::uint32_t tally : tables_.variables[variable].tallies.of(tables_.indices)) {
    gauges_.move(tally, static_cast<double>(value) - before, now_);
  }
}

void HeapScheduler::set(VariableId variable, std::int32_t value) {
  write(variable, value);
  wake_sleepers(variable);
}

inline double HeapScheduler::weight_of(const Agent& agent) const {
  return tables_.routines.evaluate(tables_.details[agent.detail].weight, live_.values.data());
}

void HeapScheduler::reweigh(std::uint32_t id, double weight) {
  Agent& agent = live_.agents[id];
  Urn& urn = live_.urns[agent.urn];
  agent.weight = weight;
  if (agent.link != Agent::none) {
    if (weight > 0 && urn.bucket(agent.bucket).bound == Urn::bound_of(weight)) return;
    const std::uint32_t moved = live_.vacate(agent, agent.link);
    live_.note_agent(moved);
    live_.agents[moved].link = agent.link;
    agent.link = Agent::none;
  }
  if (weight == 0) return;
  agent.bucket = urn.bucket_for(weight);
  agent.link = live_.take_seat(id);
}

void HeapScheduler::refresh(std::uint32_t id) {
  Agent& agent = live_.agents[id];
  const VariableId place = blocking_place(agent);
  live_.note_agent(id);
  agent.is_stale = false;
  agent.is_awake = place == Agent::none;
  if (agent.kind == Agent::Kind::gate) {
    for (const auto& [urn, bucket] : tables_.gates[id - tables_.choices.size()]) {
      live_.urns[urn].set_open(bucket, agent.is_awake);
      if (urn != 0) live_.stirred.set(urn);
    }
  } else {
    const double weight = agent.is_awake ? weight_of(agent) : 0;
    if (std::isnan(weight)) throw_fault_of_weight(tables_.choices[id], live_.values);
    if (agent.kind == Agent::Kind::general) {
      refresh_clock(id, weight);
    } else {
      reweigh(id, weight);
    }
  }
  if (!agent.is_awake) live_.sleep(id, place);
}

/// A general choice that is enabled waits in the heap, and then, if others tie with it, in an urn.
void HeapScheduler::refresh_clock(std::uint32_t id, double weight) {
  Agent& agent = live_.agents[id];
  double& remaining = live_.remaining[agent.detail];
  const bool remembers = tables_.details[agent.detail].has_age_memory;
  if (agent.link != Agent::none) {
    if (weight == 0 && remembers) remaining = 0;
    return reweigh(id, weight);
  }
  agent.weight = weight;
  if ((weight > 0) == clocks_.contains(id)) return;
  if (weight > 0) {
    clocks_.insert(
        {now_ + (remaining >= 0 ? std::exchange(remaining, -1) : dice_.delay(agent, live_.values)),
         id});
  } else {
    const double date = clocks_.erase(id);
    if (remembers) remaining = std::max(date - now_, 0.0);
  }
}

inline Urn* HeapScheduler::first_instants() {
  if (live_.urns.size() == 1) return nullptr;
  for (auto i = live_.stirred.find_first(); i != decltype(live_.stirred)::npos;
       i = live_.stirred.find_next(i)) {
    if (live_.urns[i].total() > 0) return &live_.urns[i];
    live_.stirred.reset(i);
  }
  return nullptr;
}

inline bool HeapScheduler::try_draw(const Urn& urn, double uniform) {
  if (urn.total() == no_date) throw Error(rate_overflow_message);
  const auto [bucket, seat, level] = urn.draw(uniform);
  const std::vector<std::uint32_t>& members = urn.bucket(bucket).members;
  if (seat >= members.size()) return false;
  chosen_ = members[seat];
  chosen_seat_ = seat;
  const Agent& agent = live_.agents[chosen_];
  const VariableId place = agent.kind == Agent::Kind::plain ? blocking_place(agent) : Agent::none;
  if (place == Agent::none) return level < agent.weight;
  live_.vacate(agent, seat);
  live_.sleep(chosen_, place);
  return false;
}

inline bool HeapScheduler::draw_instant() {
  for (const Urn* urn = first_instants(); urn != nullptr; urn = first_instants()) {
    if (try_draw(*urn, dice_.uniform())) return true;
  }
  return false;
}

void HeapScheduler::choose_among_due(double date) {
  const double horizon = latest_tie(date);
  if (std::min(clocks_.date_at(1), clocks_.date_at(2)) > horizon && first_instants() == nullptr) {
    chosen_ = clocks_.clocks().front().owner;
    return;
  }
  while (clocks_.date_at(0) <= horizon) {
    const std::uint32_t id = clocks_.clocks().front().owner;
    clocks_.erase(id);
    reweigh(id, live_.agents[id].weight);
  }
  draw_instant();
}

/// Each loop asks for many lines of memory at once, where a firing would wait for one after
/// another.
inline void HeapScheduler::prefetch_likely(const HeapDice::Foreseen& uniforms) const {
  const Urn& pool = live_.urns[0];
  std::array<const Agent*, std::tuple_size_v<HeapDice::Foreseen>> likely{};
  for (std::size_t i = 0; i < uniforms.size(); ++i) {
    const Urn::Draw draw = pool.draw(uniforms[i]);
    const std::vector<std::uint32_t>& members = pool.bucket(draw.bucket).members;
    likely[i] = members.empty()
                    ? live_.agents.data()
                    : &live_.agents[members[std::min<std::size_t>(draw.seat, members.size() - 1)]];
    __builtin_prefetch(likely[i]);
    __builtin_prefetch(likely[i] + 1);
  }
  for (const Agent* agent : likely) {
    __builtin_prefetch(tables_.steps.data() + agent->first_test);
    __builtin_prefetch(tables_.steps.data() + agent->last_tally);
  }
  for (const Agent* agent : likely) {
    for (const HeapTables::Step& change :
         Slice{agent->first_change, agent->first_tally}.of(tables_.steps)) {
      __builtin_prefetch(&live_.values[change.target]);
      __builtin_prefetch(&live_.first_sleepers[change.target]);
    }
  }
}

inline double HeapScheduler::pool_uniform() {
  if (live_.agents.size() < least_foreseen) return dice_.uniform();
  if (const HeapDice::Foreseen* uniforms = dice_.foresee()) prefetch_likely(*uniforms);
  return dice_.foreseen_uniform();
}

[[gnu::flatten]] double HeapScheduler::schedule() {
  for (const std::uint32_t id : stale_) refresh(id);
  stale_.clear();
  const double earliest = clocks_.date_at(0);
  if (earliest <= latest_tie(now_)) {
    choose_among_due(now_);
    return now_;
  }
  if (draw_instant()) return now_;
  // A rejected draw is an event that does nothing, so in continuous time its time passes too.
  const Urn& pool = live_.urns[0];
  for (double date = now_; pool.total() > 0;) {
    date = tables_.model.discrete_time ? now_ + 1 : date + dice_.exponential() / pool.total();
    if (date >= earliest) break;
    if (try_draw(pool, pool_uniform())) return date;
  }
  if (earliest < no_date) choose_among_due(earliest);
  return earliest;
}

double HeapScheduler::schedule(Guide& guide) {
  for (const std::uint32_t id : stale_) refresh(id);
  stale_.clear();
  for (std::uint32_t id = 0; guide.wants_clocks() && id < tables_.choices.size(); ++id) {
    const Agent& agent = live_.agents[id];
    if (agent.kind == Agent::Kind::general && agent.is_awake && agent.link != Agent::none)
      guide.note_clock(agent.event, now_);
  }
  if (guide.wants_clocks()) {
    for (const auto& [date, id] : clocks_.clocks()) guide.note_clock(live_.agents[id].event, date);
  }
  const Order* order = guide.decide();
  if (order == nullptr) return schedule();

  const auto first = std::ranges::lower_bound(tables_.choices, order->event, {}, &Choice::event);
  chosen_ = static_cast<std::uint32_t>(first - tables_.choices.begin()) + order->ordinal;
  dice_.order(order->options);
  if (const Agent& agent = live_.agents[chosen_]; agent.kind == Agent::Kind::plain) {
    const std::vector<std::uint32_t>& members = live_.urns[agent.urn].bucket(agent.bucket).members;
    chosen_seat_ =
        static_cast<std::uint32_t>(std::ranges::find(members, chosen_) - members.begin());
  }
  return order->date;
}

void HeapScheduler::assign(const HeapTables::Detail& detail) {
  for (const auto& outcomes : detail.draws) {
    const HeapTables::Outcome& outcome = dice_.outcome(outcomes, live_.values);
    for (const auto& [id, call] : outcome.writes) {
      const Variable& variable = tables_.model.variables[id];
      const double value = tables_.routines.evaluate(call, live_.values.data());
      if (std::isnan(value)) throw_fault_of_option(outcome.option, live_.values);
      if (value < variable.low || value > variable.high) {
        throw fault_error(outcome.option.command->span, out_of_range_message(variable), value);
      }
      if (value != live_.values[id]) {
        writes_.emplace_back(id, static_cast<std::int32_t>(value));
      } else {
        // The last participant's value counts, even if it is the old one.
        std::erase_if(writes_, [kept = id](const auto& earlier) { return earlier.first == kept; });
      }
    }
  }
  for (const auto& [id, value] : writes_) write(id, value);
}

[[gnu::flatten]] EventId HeapScheduler::fire(double date) {
  now_ = date;
  const Agent& agent = live_.agents[chosen_];
  writes_.clear();
  if (agent.kind == Agent::Kind::general) {
    if (clocks_.contains(chosen_)) {
      clocks_.erase(chosen_);
    } else {
      reweigh(chosen_, 0);
    }
    mark_stale(chosen_);
  }
  if (agent.detail != Agent::none && !tables_.details[agent.detail].draws.empty())
    assign(tables_.details[agent.detail]);

  const auto changes = Slice{agent.first_change, agent.first_tally}.of(tables_.steps);
  for (const HeapTables::Step& change : changes) {
    const std::int64_t tokens = std::int64_t{live_.values[change.target]} + change.amount;
    if (tokens > (change.is_read ? tables_.variables[change.target].high
                                 : std::numeric_limits<std::int32_t>::max())) {
      const Variable& place = tables_.model.variables[change.target];
      throw Error(place.span, overflow_message(place));
    }
    const std::int32_t before =
        std::exchange(live_.values[change.target], static_cast<std::int32_t>(tokens));
    live_.note_variable(change.target);
    if (change.is_read) tell_readers(change.target, before);
  }
  for (const HeapTables::Step& change :
       Slice{agent.first_tally, agent.last_tally}.of(tables_.steps)) {
    if (change.amount == 0) {
      gauges_.count(change.target);
    } else {
      gauges_.move(change.target, change.amount, now_);
    }
  }
  for (const auto& written : writes_) wake_sleepers(written.first);
  for (const HeapTables::Step& change : changes) wake_sleepers(change.target);
  // Its seat is known now, so it is cheaper to retire at once than when it is next drawn.
  if (agent.kind == Agent::Kind::plain) {
    if (const VariableId place = blocking_place(agent); place != Agent::none) {
      live_.vacate(agent, chosen_seat_);
      live_.sleep(chosen_, place);
    }
  }
  live_.give_up_long_journal();
  return agent.event;
}

bool HeapScheduler::is_absorbed() const {
  const auto can_change = [&](std::uint32_t id) {
    const Agent& agent = live_.agents[id];
    return agent.detail == Agent::none ||
           tables_.routines.evaluate(tables_.details[agent.detail].changes_state,
                                     live_.values.data()) != 0;
  };
  if (!writes_.empty() || can_change(chosen_)) return false;
  const auto can_fire_and_change = [&](std::uint32_t id) {
    return blocking_place(live_.agents[id]) == Agent::none && can_change(id);
  };
  for (const Urn& urn : live_.urns) {
    for (std::uint32_t id = 0; id < urn.bucket_count(); ++id) {
      if (urn.bucket(id).is_open &&
          std::ranges::any_of(urn.bucket(id).members, can_fire_and_change))
        return false;
    }
  }
  return std::ranges::none_of(clocks_.clocks(), can_change, &ClockHeap::Clock::owner);
}

}  // namespace cosmos::sim
