#include "exact/space/seeds.hpp"

#include <algorithm>

namespace cosmos::exact {
namespace {

/// The independent digits that number the initial states. A free variable is one.
struct StartDigit {
  std::span<const VariableId> variables;
  std::span<const std::int32_t> valuations;  ///< Empty for the whole range.
  std::size_t size = 0;
};

std::vector<StartDigit> start_digits(const Model& model) {
  std::vector<StartDigit> digits;
  for (const auto& [variables, valuations] : model.initial_choices) {
    if (!valuations.empty()) {
      digits.push_back({variables, valuations, valuations.size() / variables.size()});
      continue;
    }
    for (const VariableId& id : variables) {
      const Variable& variable = model.variables[id];
      digits.push_back(
          {{&id, 1}, {}, static_cast<std::size_t>(std::int64_t{variable.high} - variable.low + 1)});
    }
  }
  return digits;
}

}  // namespace

std::vector<std::uint64_t> pack_initial_states(const Model& model, const Layout& layout,
                                               const MemoryBudget& budget) {
  const std::vector<StartDigit> digits = start_digits(model);
  double count = 1;
  for (const StartDigit& digit : digits) count *= static_cast<double>(digit.size);
  budget.require(count, layout.words(), count);

  std::vector<std::int32_t> values(model.variables.size());
  std::ranges::transform(model.variables, values.begin(), &Variable::initial);
  std::vector<std::uint64_t> states(static_cast<std::size_t>(count) * layout.words());
  for (std::size_t state = 0; state < static_cast<std::size_t>(count); ++state) {
    std::size_t rest = state;
    for (const auto& [variables, valuations, size] : digits) {
      const std::size_t row = rest % size;
      rest /= size;
      for (std::size_t i = 0; i < variables.size(); ++i) {
        values[variables[i]] =
            valuations.empty() ? static_cast<std::int32_t>(model.variables[variables[i]].low + row)
                               : valuations[row * variables.size() + i];
      }
    }
    layout.pack(values, &states[state * layout.words()]);
  }
  return states;
}

}  // namespace cosmos::exact
