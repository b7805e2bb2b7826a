#include "exact/hasl/phased_chain.hpp"

#include <algorithm>
#include <cmath>

#include "exact/graph/choices.hpp"
#include "exact/numeric/transient.hpp"
#include "exact/space/weight_table.hpp"

namespace cosmos::exact {
namespace {

double entry_or_zero(const std::vector<double>& values, StateId state) {
  return values.empty() ? 0 : values[state];
}

}  // namespace

class PhasedChain::Builder {
 public:
  /// With `marking` 0 there are no copies, and the amounts are gains.
  Builder(const PhasedChain& owner, const Amounts& amounts, double marking)
      : owner_(owner),
        source_(owner.space_.chain()),
        amounts_(amounts),
        marking_(marking),
        size_(static_cast<StateId>(owner.kept_.size())),
        hopeless_(marking > 0 ? 2 * size_ : size_),
        weights_(out_.chain.weights, owner.space_.budget()) {}

  Layers build() && {
    Chain& chain = out_.chain;
    owner_.space_.budget().require(static_cast<double>(source_.states() + hopeless_), 1,
                                   2 * static_cast<double>(source_.transitions.size()));
    chain.continuous_time = source_.continuous_time;
    chain.instant = StateSet(hopeless_ + 1);
    out_.at_next_date.assign(hopeless_, no_state);
    out_.values.resize(hopeless_ + 1);
    if (marking_ == 0 && !(amounts_.rate.empty() && amounts_.impulse.empty())) {
      out_.gains.resize(hopeless_ + 1);
    }
    for (StateId state = 0; state <= hopeless_; ++state) {
      if (state < hopeless_) add_transitions(state);
      if (chain.transitions.size() == chain.first_transition.back()) add(state, 1);
      chain.first_transition.push_back(chain.transitions.size());
    }
    for (const StateId start : source_.initial) chain.initial.push_back(copy_of(start, false));
    return std::move(out_);
  }

 private:
  [[nodiscard]] StateId copy_of(StateId state, bool marked) const {
    const StateId position = owner_.position_[state];
    return position == no_state ? hopeless_ : position + (marked ? size_ : 0);
  }

  void add(StateId target, double weight) {
    if (weight > 0) out_.chain.transitions.push_back({target, weights_.index_of(weight)});
  }

  /// Of the state whose row is being built.
  void earn(double gain, StateId marked_target) {
    if (out_.gains.empty()) return add(marked_target, marking_ * gain);
    out_.gains[out_.chain.rows()] += gain;
  }

  void add_transitions(StateId copy) {
    const bool marked = copy >= size_;
    const StateId state = owner_.kept_[copy % size_];
    if (owner_.accepted_[state]) return;
    const bool is_instant = source_.is_instant(state);
    if (is_instant) out_.chain.instant.insert(copy);
    if (!marked) {
      const double rate = entry_or_zero(amounts_.rate, state);
      earn(rate * source_.duration(state, state), copy + size_);
    }
    for (const Transition& to : source_.row(state)) {
      if (!is_instant && owner_.phase_[to.target] != owner_.phase_[state]) {
        out_.at_next_date[copy] = copy_of(to.target, marked);
      } else {
        add_passage(state, to.target, source_.weight(to), marked);
      }
    }
  }

  /// Only the automaton's own moves have impulses, and they have one transition each.
  void add_passage(StateId from, StateId to, double weight, bool marked) {
    double amount = entry_or_zero(amounts_.impulse, from);
    bool drops = entry_or_zero(amounts_.dropped, from) != 0;
    if (owner_.following_[to]) {
      amount = entry_or_zero(amounts_.impulse, to);
      drops = entry_or_zero(amounts_.dropped, to) != 0;
      to = source_.row(to).front().target;
    }
    add(marked && drops ? hopeless_ : copy_of(to, marked), weight);
    if (!marked) earn(amount * weight, copy_of(to, true));
  }

  const PhasedChain& owner_;
  const Chain& source_;
  const Amounts& amounts_;
  double marking_;
  StateId size_;
  StateId hopeless_;
  Layers out_;
  WeightTable weights_;
};

PhasedChain::PhasedChain(const Product& product, const ExploredSpace& space,
                         const Settings& settings)
    : space_(space),
      settings_(settings),
      dates_(product.phases().dates()),
      accepted_(space.satisfying(product.is_accepted())),
      following_(space.satisfying(product.is_following())),
      position_(space.chain().states(), no_state) {
  for (const double phase : space.values(product.phase())) {
    phase_.push_back(static_cast<std::uint32_t>(phase));
  }
  const ChoiceGraph graph(space.chain(), ~accepted_, settings);
  kept_ = (graph.attract(accepted_, graph.all_rows()) - following_).members();
  std::size_t longest_row = 0;
  for (StateId i = 0; i < kept_.size(); ++i) {
    position_[kept_[i]] = i;
    longest_row = std::max(longest_row, space.chain().row(kept_[i]).size());
  }
  building_error_ = static_cast<double>(2 * longest_row + 8) * roundoff;
}

Bounds PhasedChain::mean(std::span<const double> last_values, double otherwise,
                         Accuracy accuracy) const {
  Layers layers = Builder(*this, {}, 0).build();
  accepted_.for_each([&](StateId state) {
    layers.values[position_[state]] = Bounds::exactly(last_values[state]);
  });
  layers.values.back() = Bounds::exactly(otherwise);
  return solve(layers, accuracy);
}

Bounds PhasedChain::mean(const Amounts& amounts, std::span<const double> last_values,
                         Accuracy accuracy) const {
  constexpr int tiny_exponent = -256;
  double largest = 0;
  for (const auto* values : {&amounts.rate, &amounts.impulse}) {
    for (const double amount : *values) largest = std::max(largest, amount);
  }
  if (largest == 0) return {};
  const bool drops = std::ranges::any_of(amounts.dropped, [](double share) { return share != 0; });
  if (const std::optional<double> factor = sure_value(last_values); factor && !drops) {
    Layers layers = Builder(*this, amounts, 0).build();
    return (solve(layers, accuracy) * Bounds::exactly(*factor)).widened(building_error_);
  }
  const double marking =
      std::ldexp(1.0, tiny_exponent - std::clamp(std::ilogb(largest), -700, 700));
  Layers layers = Builder(*this, amounts, marking).build();
  accepted_.for_each([&](StateId state) {
    layers.values[kept_.size() + position_[state]] = Bounds::exactly(last_values[state]);
  });
  return (solve(layers, accuracy) / Bounds::exactly(marking)).widened(building_error_);
}

std::optional<double> PhasedChain::sure_value(std::span<const double> last_values) const {
  Bounds hull = Bounds::none();
  accepted_.for_each([&](StateId state) { hull.include(Bounds::exactly(last_values[state])); });
  const bool is_sure = kept_.size() + following_.count() == position_.size();
  return is_sure && hull.is_point() ? std::optional(hull.low) : std::nullopt;
}

Bounds PhasedChain::solve(Layers& layers, Accuracy accuracy) const {
  const Chain& chain = layers.chain;
  std::vector<Bounds>& values = layers.values;
  std::vector<std::vector<StateId>> by_phase(2 * dates_.size());
  for (StateId copy = 0; copy + 1 < chain.states(); ++copy) {
    const StateId state = kept_[copy % kept_.size()];
    if (!accepted_[state]) by_phase[phase_[state]].push_back(copy);
  }
  for (std::size_t phase = by_phase.size(); phase-- > 0;) {
    if (by_phase[phase].empty()) continue;
    StateSet moving = StateSet::of(chain.states(), by_phase[phase]);
    if (phase % 2 == 0 || phase + 1 == by_phase.size()) {
      Equations({{&chain, layers.gains}, std::move(moving)}, settings_).solve(values, accuracy);
      continue;
    }
    StateSet entries(chain.states());
    for (const StateId state : by_phase[phase - 1]) {
      for (const Transition& to : chain.row(state)) entries.insert(to.target);
    }
    pass_time(layers, moving, entries & moving, dates_[phase / 2 + 1] - dates_[phase / 2],
              accuracy);
  }
  Bounds sum;
  for (const StateId start : chain.initial) sum = sum + values[start];
  return sum / Bounds::exactly(static_cast<double>(chain.initial.size()));
}

void PhasedChain::pass_time(Layers& layers, const StateSet& moving, const StateSet& entries,
                            double length, Accuracy accuracy) const {
  const Chain& chain = layers.chain;
  std::vector<Bounds>& values = layers.values;
  const auto measure = [&](std::vector<Bounds> last_values, std::vector<double> gains) {
    return Transient(chain, settings_)
        .values_at({moving, std::move(last_values), std::move(gains)}, length, entries, accuracy);
  };
  std::vector<Bounds> last_values(values.size());
  moving.for_each([&](StateId state) {
    if (!chain.instant[state]) last_values[state] = values[layers.at_next_date[state]];
    for (const Transition& to : chain.row(state)) {
      if (!moving[to.target]) last_values[to.target] = values[to.target];
    }
  });
  const Values later = measure(std::move(last_values), {});
  const Values earned = layers.gains.empty()
                            ? Values(later.size())
                            : measure(std::vector<Bounds>(values.size()), layers.gains);
  std::size_t i = 0;
  entries.for_each([&](StateId state) {
    values[state] = later[i] + earned[i];
    ++i;
  });
}

}  // namespace cosmos::exact
