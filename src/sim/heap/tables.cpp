#include "sim/heap/tables.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <map>
#include <tuple>
#include <unordered_map>

#include "core/linear.hpp"

namespace cosmos::sim {
namespace {

/// Fewer choices than this are cheaper to wake one by one than to put behind a gate.
constexpr std::size_t least_gated = 16;

using ArcTests = std::vector<ArcTest>;

template <class T>
void sort_uniquely(std::vector<T>& items) {
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
}

template <class T>
Slice append(std::vector<T>& list, const std::vector<T>& items) {
  const auto first = static_cast<std::uint32_t>(list.size());
  list.insert(list.end(), items.begin(), items.end());
  return {first, static_cast<std::uint32_t>(list.size())};
}

Expr unless_checks_fail(const std::vector<Check>& checks, const Expr& value) {
  std::vector<Expr> failures;
  failures.reserve(checks.size());
  for (const Check& check : checks) failures.push_back(check.fails);
  return conditional(Expr::make(Op::logical_or, std::move(failures)),
                     Expr::real(std::numeric_limits<double>::quiet_NaN()), value);
}

class TableBuilder {
 public:
  TableBuilder(HeapTables& tables, const std::vector<Tally>& tallies)
      : tables_(tables),
        model_(tables.model),

        variable_tallies_(model_.variables.size()),
        event_tallies_(model_.events.size()) {
    for (std::uint32_t i = 0; i < tallies.size(); ++i) {
      for (const VariableId id : tallies[i].variables) variable_tallies_[id].push_back(i);
      for (const EventId id : tallies[i].events) event_tallies_[id].push_back(i);
    }
  }

  void build() {
    add_flags();
    tables_.urns.resize(1);
    tables_.agents.reserve(tables_.choices.size());
    for (const Choice& choice : tables_.choices) add_choice(choice);
    add_steps_and_gates();
    for (VariableId id = 0; id < tables_.variables.size(); ++id) {
      HeapTables::VariableRow& row = tables_.variables[id];
      sort_uniquely(reader_keys_[id]);
      row.arc_readers = append(tables_.indices, arc_readers_[id]);
      row.readers = append(tables_.indices, readers_[id]);
      row.reader_keys = append(tables_.indices, reader_keys_[id]);
      if (id >= model_.variables.size()) continue;
      row.tallies = append(tables_.indices, variable_tallies_[id]);
      row.high = model_.variables[id].high;
    }
    for (const Agent& agent : tables_.agents) {
      for (std::uint32_t i = agent.first_change; i < agent.first_tally; ++i) {
        const HeapTables::VariableRow& row = tables_.variables[tables_.steps[i].target];
        tables_.steps[i].is_read = row.arc_readers.first < row.reader_keys.last ||
                                   row.keys.first < row.keys.last ||
                                   row.high < std::numeric_limits<std::int32_t>::max();
      }
    }
  }

 private:
  void add_flags() {
    std::vector<Key>& keys = tables_.keys;
    guards_.reserve(tables_.choices.size());
    for (const Choice& choice : tables_.choices) {
      guards_.push_back(split_guard(model_, choice));
      append(keys, guards_.back().keys);
    }
    sort_uniquely(keys);
    const std::size_t count = model_.variables.size() + keys.size();
    tables_.variables.resize(count);
    for (auto* lists : {&arc_readers_, &readers_, &reader_keys_}) lists->resize(count);
    for (std::uint32_t i = 0; i < keys.size(); ++i) {
      Slice& own = tables_.variables[keys[i].variable].keys;
      own = {own.first == own.last ? i : own.first, i + 1};
    }
    for (SplitGuard& guard : guards_) {
      for (const auto& [variable, value] : guard.keys)
        guard.tests.push_back({tables_.flag_of(variable, value), 1});
      sort_uniquely(guard.tests);
    }
  }

  void add_reader(std::size_t id, std::size_t variable,
                  std::vector<std::vector<std::uint32_t>>& lists) {
    const bool has_key = id < guards_.size() && !guards_[id].keys.empty();
    if (has_key && variable < model_.variables.size()) {
      reader_keys_[variable].push_back(guards_[id].keys.front().variable);
    } else {
      lists[variable].push_back(static_cast<std::uint32_t>(id));
    }
  }

  /// Those that its weight reads. A conjunct that many choices share is looked through once.
  std::vector<std::size_t> variables_behind(const Expr& guard, const Choice& choice) {
    std::vector<std::size_t> variables = indices_of(Op::variable, choice.weight);
    for (const Check& check : choice.checks)
      append(variables, indices_of(Op::variable, check.fails));
    for (const Expr& part : conjuncts(guard)) {
      const auto [known, is_new] = conjunct_variables_.try_emplace(part);
      if (is_new) known->second = indices_of(Op::variable, part);
      append(variables, known->second);
    }
    sort_uniquely(variables);
    return variables;
  }

  void add_choice(const Choice& choice) {
    const std::size_t id = tables_.agents.size();
    const Event& event = model_.events[choice.event];
    const Expr& guard = guards_[id].rest;
    const Expr weight =
        guard.is(1) && choice.checks.empty()
            ? choice.weight
            : conditional(guard, unless_checks_fail(choice.checks, choice.weight), Expr::real(0));
    const Expr changes = changes_state(model_, choice);
    tables_.may_idle = tables_.may_idle || !changes.is(1);

    Agent agent{.event = choice.event,
                .urn = choice.timing == Timing::pooled ? 0 : choice.tier + 1};
    tables_.urns.resize(std::max<std::size_t>(tables_.urns.size(), agent.urn + 1));
    if (choice.timing == Timing::clocked) {
      agent.kind = Agent::Kind::general;
    } else if (weight.is_constant() && weight.value() >= std::numeric_limits<double>::min()) {
      agent.weight = weight.value();
    } else {
      agent.kind = Agent::Kind::varying;
    }
    for (const std::size_t variable : variables_behind(guard, choice))
      add_reader(id, variable, readers_);
    if (agent.kind != Agent::Kind::plain || !event.participants.empty() || !changes.is(1)) {
      agent.detail = static_cast<std::uint32_t>(tables_.details.size());
      tables_.details.push_back(detail_of(choice, weight, changes));
    }
    tables_.agents.push_back(agent);
  }

  HeapTables::Detail detail_of(const Choice& choice, const Expr& weight, const Expr& changes) {
    Routines& routines = tables_.routines;
    HeapTables::Detail detail{routines.add(weight), routines.add(changes)};
    for (const Option option : choice.certain)
      detail.draws.push_back({outcome_of(option, Expr::real(1))});
    for (const std::vector<Option>& options : choice.draws) {
      auto& outcomes = detail.draws.emplace_back();
      for (const Option option : options) {
        outcomes.push_back(outcome_of(
            option, conditional(option.command->guard, option.branch->weight, Expr::real(0))));
      }
    }
    const Event& event = model_.events[choice.event];
    if (choice.timing != Timing::clocked) return detail;
    Recipe recipe = recipe_of(event.delay);
    recipe.coefficients[0] =
        unless_checks_fail(parameter_checks(model_, event), recipe.coefficients[0]);
    recipe.coefficients.resize(detail.coefficients.size(), Expr::real(0));
    detail.law = routines.add_law(event.delay);
    detail.variate = recipe.variate;
    detail.has_age_memory = event.memory == Memory::age;
    std::ranges::transform(recipe.coefficients, detail.coefficients.begin(),
                           [&](const Expr& coefficient) { return routines.add(coefficient); });
    return detail;
  }

  HeapTables::Outcome outcome_of(Option option, const Expr& weight) {
    HeapTables::Outcome outcome{option, tables_.routines.add(weight)};
    for (const auto& [variable, value] : option.branch->assignments) {
      outcome.writes.push_back({variable, tables_.routines.add(value)});
    }
    return outcome;
  }

  /// For each choice, the tests that it leaves to a gate: all its widely shared ones if enough
  /// choices have just those, else the most widely shared.
  [[nodiscard]] std::vector<ArcTests> gated_tests() const {
    const std::size_t count = tables_.choices.size();
    std::vector<ArcTests> gated(count);
    std::unordered_map<std::uint64_t, std::size_t> counts;
    const auto sharers = [&](ArcTest test) -> std::size_t& {
      return counts[std::bit_cast<std::uint64_t>(test)];
    };
    for (std::size_t id = 0; id < count; ++id) {
      if (tables_.agents[id].kind == Agent::Kind::plain) gated[id] = guards_[id].tests;
      for (const ArcTest& test : gated[id]) ++sharers(test);
    }
    for (ArcTests& tests : gated) {
      std::erase_if(tests, [&](const ArcTest& test) { return sharers(test) < least_gated; });
    }
    const auto replace_rare = [&](const auto& replacement) {
      std::map<ArcTests, std::size_t> users;
      for (const ArcTests& tests : gated) ++users[tests];
      for (ArcTests& tests : gated) {
        if (!tests.empty() && users[tests] < least_gated) tests = replacement(tests);
      }
    };
    replace_rare([&](const ArcTests& tests) {
      return ArcTests{
          std::ranges::max(tests, {}, [&](const ArcTest& test) { return sharers(test); })};
    });
    replace_rare([](const ArcTests&) { return ArcTests{}; });
    return gated;
  }

  /// Returns where the steps end.
  std::uint32_t add_step(std::uint32_t target, std::int32_t amount) {
    tables_.steps.push_back({target & 0x7FFF'FFFF, false, amount});
    return static_cast<std::uint32_t>(tables_.steps.size());
  }

  void add_tests(std::size_t id, const ArcTests& tests) {
    Agent& agent = tables_.agents[id];
    agent.first_change = agent.first_test = static_cast<std::uint32_t>(tables_.steps.size());
    for (const auto& [variable, threshold] : tests) {
      agent.first_change = add_step(variable, threshold);
      if (agent.kind == Agent::Kind::plain) continue;
      add_reader(id, variable, arc_readers_);
      std::int32_t& top = tables_.variables[variable].top_threshold;
      top = std::max(top, std::abs(threshold));
    }
    agent.last_tally = agent.first_tally = agent.first_change;
  }

  void add_effects(Agent& agent) {
    std::map<std::uint32_t, std::int64_t> levels;
    for (const Arc& arc : net_change(model_.events[agent.event])) {
      agent.last_tally = agent.first_tally = add_step(arc.variable, arc.weight);
      for (const std::uint32_t tally : variable_tallies_[arc.variable]) levels[tally] += arc.weight;
    }
    constexpr std::int64_t most = std::numeric_limits<std::int32_t>::max();
    for (auto [tally, change] : levels) {
      for (; change != 0; change -= tables_.steps.back().amount) {
        agent.last_tally =
            add_step(tally, static_cast<std::int32_t>(std::clamp(change, -most, most)));
      }
    }
    for (const std::uint32_t tally : event_tallies_[agent.event])
      agent.last_tally = add_step(tally, 0);
  }

  void add_steps_and_gates() {
    constexpr std::size_t no_gate = std::numeric_limits<std::size_t>::max();
    const std::vector<ArcTests> gated = gated_tests();
    std::map<ArcTests, std::size_t> gates{{{}, no_gate}};
    using BucketKey = std::tuple<std::uint32_t, std::size_t, double>;
    std::map<BucketKey, std::vector<std::size_t>> buckets;
    for (std::size_t id = 0; id < gated.size(); ++id) {
      ArcTests own = guards_[id].tests;
      std::erase_if(
          own, [&](const ArcTest& test) { return std::ranges::binary_search(gated[id], test); });
      add_tests(id, own);
      add_effects(tables_.agents[id]);
      const auto [gate, is_new] = gates.try_emplace(gated[id], tables_.gates.size());
      if (is_new) {
        tables_.agents.emplace_back().kind = Agent::Kind::gate;
        tables_.gates.emplace_back();
        add_tests(tables_.agents.size() - 1, gated[id]);
      }
      const Agent& agent = tables_.agents[id];
      if (agent.kind != Agent::Kind::plain) continue;
      buckets[{agent.urn, gate->second, Urn::bound_of(agent.weight)}].push_back(id);
    }
    for (const auto& [key, members] : buckets) {
      const auto [urn, gate, rounded_bound] = key;
      double bound = 0;
      for (const std::size_t id : members) bound = std::max(bound, tables_.agents[id].weight);
      const std::uint32_t bucket = tables_.urns[urn].add_bucket(bound);
      for (const std::size_t id : members) tables_.agents[id].bucket = bucket;
      if (gate == no_gate) continue;
      tables_.gates[gate].emplace_back(urn, bucket);
      tables_.urns[urn].set_open(bucket, false);
    }
  }

  HeapTables& tables_;
  const Model& model_;
  std::vector<SplitGuard> guards_;  ///< By choice. The tests include those of the flags.
  std::unordered_map<Expr, std::vector<std::size_t>, ExprHash> conjunct_variables_;
  std::vector<std::vector<std::uint32_t>> arc_readers_;
  std::vector<std::vector<std::uint32_t>> readers_;
  std::vector<std::vector<std::uint32_t>> reader_keys_;
  std::vector<std::vector<std::uint32_t>> variable_tallies_;
  std::vector<std::vector<std::uint32_t>> event_tallies_;
};

}  // namespace

HeapTables::HeapTables(const Model& simulated, const std::vector<Choice>& all_choices,
                       const std::vector<Tally>& tallies, jit::Module& module)
    : model(simulated), choices(all_choices), tally_count(tallies.size()), routines(module) {
  TableBuilder(*this, tallies).build();
}

}  // namespace cosmos::sim
