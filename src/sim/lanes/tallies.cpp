#include "sim/lanes/tallies.hpp"

#include <algorithm>

namespace cosmos::sim {

using jit::Int;
using jit::Mask;
using jit::Real;

LaneTallies::LaneTallies(jit::Code& code, jit::Faults& faults, const Model& model,
                         const jit::State& state, const std::vector<Tally>& tallies)
    : code_(code),
      faults_(faults),
      model_(model),
      state_(state),
      tallies_(tallies),
      totals_(code, tallies.size() + 1),
      since_(code.variable(code.real(0), "tallied_until")),
      is_clear_(code.variable(code.mask(false), "tallies_are_clear")) {}

void LaneTallies::restart(Mask lanes) {
  since_.set(lanes, 0);
  if (tallies_.empty()) return;
  code_.if_any(lanes & !*is_clear_, [&] {
    code_.repeat(tallies_.size(), [&](Int tally) { totals_[tally].set(lanes, 0); });
  });
}

void LaneTallies::advance(Mask lanes, Real date) {
  const Real duration = select(lanes, date - *since_, 0);
  since_.set(lanes, date);
  is_clear_.set(*is_clear_ & !lanes);
  jit::Evaluator values(code_, faults_, state_.scope());
  for (std::size_t i = 0; i < tallies_.size(); ++i) {
    std::vector<Expr> parts;
    for (const VariableId id : tallies_[i].variables) {
      parts.push_back(Expr::make(Op::to_integer, {model_.read(id)}));
    }
    if (parts.empty()) continue;
    const Expr level =
        Expr::make(Op::add, std::move(parts), model_.variables[tallies_[i].variables[0]].span);
    totals_[i].set(fma(values.real(level, lanes), duration, *totals_[i]));
  }
}

const jit::Rows<double>& LaneTallies::hand_over(Mask lanes, Real date) {
  advance(lanes, date);
  is_clear_.set(*is_clear_ | lanes);
  return totals_;
}

void LaneTallies::count(Mask lanes, Int event) {
  constexpr std::ptrdiff_t most_compared = 10;
  const auto counts_events = [](const Tally& tally) { return !tally.events.empty(); };
  const std::size_t events = model_.events.size();
  if (code_.lanes() > 1 && std::ranges::count_if(tallies_, counts_events) <= most_compared) {
    for (std::size_t i = 0; i < tallies_.size(); ++i) {
      std::vector<EventId> counted = tallies_[i].events;
      std::ranges::sort(counted);
      totals_[i].set(lanes & is_among(event, counted, events), *totals_[i] + 1);
    }
    return;
  }
  // Layer k names the k-th tally of each event; one layer is the rule.
  std::vector<std::vector<std::int32_t>> layers;
  std::vector<std::size_t> depth(events);
  for (std::size_t i = 0; i < tallies_.size(); ++i) {
    for (const EventId id : tallies_[i].events) {
      if (depth[id] == layers.size()) layers.emplace_back(events + 1, tallies_.size());
      layers[depth[id]++][id] = static_cast<std::int32_t>(i);
    }
  }
  for (const std::vector<std::int32_t>& layer : layers) {
    const Int cells = lookup(layer, event) * code_.lanes() + code_.lane_numbers();
    const auto spilled = jit::spill<std::int32_t>(code_, {cells});
    for (int lane = 0; lane < code_.lanes(); ++lane) {
      const auto total = jit::element<double>(totals_.base(), *spilled.at(0, code_.integer(lane)));
      total.set(*total + 1);
    }
  }
}

}  // namespace cosmos::sim
