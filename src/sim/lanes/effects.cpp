#include "sim/lanes/effects.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "sim/lanes/guidance.hpp"
#include "sim/lanes/lottery.hpp"

namespace cosmos::sim {
namespace {

using jit::Int;
using jit::Mask;
using jit::Real;

/// The new values of the variables, merged over all branches before any is stored.
class Assignments {
 public:
  Assignments(jit::Code& code, jit::Faults& faults, const Model& model, const jit::State& state)
      : code_(code),
        faults_(faults),
        model_(model),
        state_(state),
        values_(code, faults, state.scope()) {}

  void add(Option option, Mask lanes) {
    for (const auto& [id, expr] : option.branch->assignments) {
      const Variable& variable = model_.variables[id];
      Merged& merged = merged_.try_emplace(id, Merged{*state_[id], code_.integer(0)}).first->second;
      merged.value = select(lanes, values_.integer(expr, lanes), merged.value);
      if (values_.evaluate(expr).range.within(variable.low, variable.high)) continue;
      const jit::FaultSite site{option.command->span, out_of_range_message(variable)};
      merged.site = select(lanes, faults_.at(site, lanes, code_.real(0)).site, merged.site);
      merged.needs_check = true;
    }
  }

  Int draw_among(const std::vector<Option>& options, Real uniform, Mask lanes) {
    std::vector<Expr> weights;
    weights.reserve(options.size());
    for (const Option option : options) weights.push_back(option.branch->weight);
    Lottery lottery(code_, weights);
    for (const auto& [command, branch] : options) {
      const Mask enabled = values_.truth(command->guard, lanes);
      lottery.add(enabled, values_.real(branch->weight, lanes & enabled));
    }
    return lottery.draw(uniform);
  }

  Mask store(Mask firing) {
    for (const auto& [id, merged] : merged_) {
      if (!merged.needs_check) continue;
      const Mask inside =
          is_within(merged.value, model_.variables[id].low, model_.variables[id].high);
      faults_.raise({!inside, merged.site, convert<Real>(merged.value)}, firing);
    }
    Int differences = code_.integer(0);
    for (const auto& [id, merged] : merged_) {
      differences = differences | (merged.value ^ *state_[id]);
      state_[id].set(merged.value);
    }
    return differences != 0;
  }

 private:
  struct Merged {
    Int value;
    Int site;
    bool needs_check = false;
  };

  jit::Code& code_;
  jit::Faults& faults_;
  const Model& model_;
  const jit::State& state_;
  jit::Evaluator values_;
  std::map<VariableId, Merged> merged_;
};

/// For each place that some arc changes, its change under each choice, and under none.
using Changes = std::map<VariableId, std::vector<std::int32_t>>;

Changes changes_by_place(const Model& model, const std::vector<Choice>& choices) {
  Changes changes;
  for (std::size_t choice = 0; choice < choices.size(); ++choice) {
    for (const Arc& arc : net_change(model.events[choices[choice].event])) {
      changes.try_emplace(arc.variable, choices.size() + 1).first->second[choice] = arc.weight;
    }
  }
  return changes;
}

int signed_bits(const std::vector<std::int32_t>& values) {
  const auto [least, most] = std::ranges::minmax(values);
  return 1 + static_cast<int>(std::bit_width(static_cast<std::uint32_t>(std::max(most, ~least))));
}

/// Where a lookup is dear, the changes of several places share a word of one table.
std::vector<Int> look_up_changes(const Changes& changes, Int chosen) {
  std::vector<Int> found;
  for (auto first = changes.begin(); first != changes.end();) {
    const std::size_t size = first->second.size();
    if (is_lookup_cheap(*chosen.code, size)) {
      found.push_back(lookup((first++)->second, chosen));
      continue;
    }
    std::vector<std::int32_t> words(size);
    std::vector<std::pair<int, int>> fields;
    for (int used = 0; first != changes.end() && used + signed_bits(first->second) <= 32; ++first) {
      const int bits = signed_bits(first->second);
      for (std::size_t i = 0; i < size; ++i) {
        words[i] |= static_cast<std::int32_t>(
            static_cast<std::uint32_t>(first->second[i]) << (32 - bits) >> used);
      }
      fields.emplace_back(used, bits);
      used += bits;
    }
    const Int word = lookup(words, chosen);
    for (const auto& [offset, bits] : fields) found.push_back(word << offset >> (32 - bits));
  }
  return found;
}

}  // namespace

Mask emit_assignments(jit::Faults& faults, const Model& model, const jit::State& state,
                      const std::vector<Choice>& choices, LaneRandom& random, Int chosen,
                      std::optional<jit::Pointer> guided_job) {
  jit::Code& code = *chosen.code;
  Assignments assignments(code, faults, model, state);
  // Only one choice fires, so all can share their first draw, their second, and so on.
  std::vector<Real> uniforms;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    const Choice& choice = choices[i];
    if (choice.certain.empty() && choice.draws.empty()) continue;
    const Mask lanes = chosen == i;
    for (const Option option : choice.certain) assignments.add(option, lanes);
    for (std::size_t draw = 0; draw < choice.draws.size(); ++draw) {
      if (draw == uniforms.size()) uniforms.push_back(random.uniform(code.mask(true)));
      const std::vector<Option>& options = choice.draws[draw];
      Int drawn = assignments.draw_among(options, uniforms[draw], lanes);
      if (guided_job) drawn = ordered_option(*guided_job, draw, drawn);
      for (std::size_t k = 0; k < options.size(); ++k)
        assignments.add(options[k], lanes & (drawn == k));
    }
  }
  return assignments.store(chosen != choices.size());
}

void emit_arcs(jit::Faults& faults, const Model& model, const jit::State& state,
               const std::vector<Choice>& choices, Int chosen) {
  jit::Code& code = *chosen.code;
  const Changes changes = changes_by_place(model, choices);
  const std::vector<Int> deltas = look_up_changes(changes, chosen);
  // A count that passes the top of its range wraps, or is shifted, into the sign bit.
  Int signs = code.integer(0);
  Int site = code.integer(0);
  std::size_t next = 0;
  for (const auto& [id, by_choice] : changes) {
    const Variable& place = model.variables[id];
    const Int tokens = *state[id] + deltas[next++];
    if (std::ranges::max(by_choice) > 0) {
      const bool is_unbounded = place.high == std::numeric_limits<std::int32_t>::max();
      const Int sign = is_unbounded ? tokens : tokens | (place.high - tokens);
      signs = signs | sign;
      site = select(sign < 0,
                    faults.at({place.span, overflow_message(place)}, sign < 0, code.real(0)).site,
                    site);
      state[id].set(faults.is_replay() ? select(sign < 0, *state[id], tokens) : tokens);
    } else {
      state[id].set(tokens);
    }
  }
  faults.raise({signs < 0, site, code.real(0)}, code.mask(true));
}

}  // namespace cosmos::sim
