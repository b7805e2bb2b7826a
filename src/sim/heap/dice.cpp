#include "sim/heap/dice.hpp"

#include <algorithm>
#include <boost/random/gamma_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <cmath>
#include <utility>

#include "sim/fault_report.hpp"

namespace cosmos::sim {

double HeapDice::delay(const Agent& agent, StateView state) {
  const HeapTables::Detail& detail = tables_.details[agent.detail];
  const Event& event = tables_.model.events[agent.event];
  std::array<double, 4> inputs{};
  for (std::size_t i = 0; i < detail.coefficients.size(); ++i) {
    inputs[i + 1] = tables_.routines.evaluate(detail.coefficients[i], state.data());
  }
  if (std::isnan(inputs[1] + inputs[2] + inputs[3]))
    throw_fault_of_delay(tables_.model, event, state);
  switch (detail.variate) {
    case Variate::none: return inputs[1];
    case Variate::uniform: inputs[0] = uniform(); break;
    case Variate::exponential: inputs[0] = exponential(); break;
    case Variate::normal: inputs[0] = boost::random::normal_distribution<>()(random_); break;
    case Variate::gamma: inputs[0] = boost::random::gamma_distribution<>(inputs[1])(random_); break;
  }
  const double drawn = tables_.routines.delay(detail.law, inputs.data());
  if (std::isnan(drawn)) throw_fault_of_delay(tables_.model, event, state);
  return drawn;
}

const HeapTables::Outcome& HeapDice::outcome(const std::vector<HeapTables::Outcome>& outcomes,
                                             StateView state) {
  if (outcomes.size() == 1) return outcomes[0];
  if (!ordered_options_.empty())
    return outcomes[std::exchange(ordered_options_, ordered_options_.subspan(1)).front()];
  running_sums_.clear();
  double total = 0;
  for (const HeapTables::Outcome& outcome : outcomes) {
    total += tables_.routines.evaluate(outcome.weight, state.data());
    if (std::isnan(total)) throw_fault_of_option(outcome.option, state);
    running_sums_.push_back(total);
  }
  const auto drawn = std::ranges::upper_bound(running_sums_, uniform() * total);
  return outcomes.at(static_cast<std::size_t>(drawn - running_sums_.begin()));
}

}  // namespace cosmos::sim
