// A model as tables, for the heap scheduler.
//
// A choice whose arcs fail sleeps on one place that fails it, and is looked at again only when that
// place changes, as a SAT solver watches one literal of a clause. A place that many choices wait
// for would still wake them all, so they wait behind one gate, which opens and closes their
// buckets. A guard's key, such as `s = 17`, gets a place of its own, its flag, which is marked
// while the key holds. A change of `s` then wakes only the choices of its new value.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "core/query.hpp"
#include "sim/heap/guards.hpp"
#include "sim/heap/routines.hpp"
#include "sim/heap/urn.hpp"

namespace cosmos::sim {

/// Part of a list that many rows share.
struct Slice {
  std::uint32_t first = 0;
  std::uint32_t last = 0;

  template <class T>
  [[nodiscard]] std::span<const T> of(const std::vector<T>& list) const {
    return {list.data() + first, last - first};
  }
};

/// A choice or a gate: what it does, and where it waits.
struct Agent {
  enum class Kind : std::uint8_t {
    /// It has only places to test and a constant weight. Nothing tells it when it is disabled: it
    /// stays in its bucket until it is drawn.
    plain,
    varying,
    general,
    gate,
  };
  static constexpr std::uint32_t none = 0xFFFF'FFFF;

  double weight = 0;
  /// In `HeapTables::steps`: the tests, the changes of places, and the changes of tallies.
  std::uint32_t first_test = 0;
  std::uint32_t first_change = 0;
  std::uint32_t first_tally = 0;
  std::uint32_t last_tally = 0;
  EventId event = 0;
  std::uint32_t detail = none;
  std::uint32_t urn = 0;  ///< 0 for the pool; else 1 + its tier.
  std::uint32_t bucket = 0;
  /// While it sleeps: the next sleeper of its place. Awake and not plain: its seat, if it has one.
  std::uint32_t link = none;
  Kind kind = Kind::plain;
  bool is_awake = false;
  bool is_stale = false;
};

struct HeapTables {
  HeapTables(const Model& simulated, const std::vector<Choice>& all_choices,
             const std::vector<Tally>& tallies, jit::Module& module);

  /// A test, or a change of a place or of a tally's level. A change of 0 counts a firing.
  struct Step {
    std::uint32_t target : 31 = 0;
    bool is_read : 1 = false;  ///< The place has something in its VariableRow.
    std::int32_t amount = 0;
  };
  /// The agents, none of them plain, that must hear of a change at once.
  struct VariableRow {
    Slice arc_readers;
    Slice readers;
    /// Readers with a key are not listed. These are the variables of their keys, whose marked
    /// flags lead to the few that are awake.
    Slice reader_keys;
    Slice keys;  ///< Its own, in `HeapTables::keys`.
    Slice tallies;
    std::int32_t top_threshold = 0;  ///< Of the arc readers.
    std::int32_t high = 0;
  };
  struct Write {
    VariableId variable = 0;
    Routines::Call value;
  };
  struct Outcome {
    Option option;
    Routines::Call weight;
    std::vector<Write> writes;  ///< One for each assignment of the branch.
  };
  struct Detail {
    Routines::Call weight;  ///< 0 where the guard fails, and NaN where a check does.
    Routines::Call changes_state;
    /// One outcome is taken from each.
    std::vector<std::vector<Outcome>> draws;
    // Of a general law. The first coefficient is NaN where a check fails.
    std::uint32_t law = 0;
    Variate variate = Variate::none;
    bool has_age_memory = false;
    std::array<Routines::Call, 3> coefficients;
  };

  /// The flag that is marked while the variable has this value, or `Agent::none`.
  [[nodiscard]] VariableId flag_of(VariableId variable, std::int32_t value) const {
    const Slice own = variables[variable].keys;
    if (own.first == own.last) return Agent::none;
    // Most often every value has a key.
    std::size_t position = own.first + static_cast<std::size_t>(value) -
                           static_cast<std::size_t>(keys[own.first].value);
    if (position < own.first || position >= own.last || keys[position].value != value) {
      const std::span<const Key> sorted = own.of(keys);
      const auto found = std::ranges::lower_bound(sorted, value, {}, &Key::value);
      if (found == sorted.end() || found->value != value) return Agent::none;
      position = own.first + static_cast<std::size_t>(found - sorted.begin());
    }
    return static_cast<VariableId>(model.variables.size() + position);
  }

  const Model& model;
  const std::vector<Choice>& choices;
  std::size_t tally_count;
  Routines routines;
  bool may_idle = false;

  std::vector<Key> keys;               ///< Sorted.
  std::vector<VariableRow> variables;  ///< Those of the model, then a flag for each key.
  std::vector<Step> steps;
  std::vector<Detail> details;
  /// What the slices of `variables` refer to.
  std::vector<std::uint32_t> indices;

  /// The choices, then the gates; none is in a bucket or on a place yet.
  std::vector<Agent> agents;
  std::vector<Urn> urns;
  /// For each gate, the urns and buckets behind it.
  std::vector<std::vector<std::pair<std::uint32_t, std::uint32_t>>> gates;
};

}  // namespace cosmos::sim
