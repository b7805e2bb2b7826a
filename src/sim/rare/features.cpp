#include "sim/rare/features.hpp"

#include <algorithm>
#include <utility>

namespace cosmos::sim {

Features::Features(const Model& model, const Monitor& monitor, const Expr& importance,
                   bool is_given) {
  constexpr std::size_t most = 24;
  const auto add = [&](const Expr& value, std::size_t position) {
    if (values.size() > most) return;
    values.push_back(value);
    positions.push_back(position);
  };
  for (std::size_t i = 0; i < std::min(monitor.variables.size(), most / 2); ++i)
    add(monitor_variable(i), 1 + i);
  if (is_given) return;
  // Those that the importance reads go last: to change their weight may undo it.
  const std::vector<std::size_t> read = indices_of(Op::variable, importance);
  const auto add_variable = [&](std::size_t id) {
    add(to_real(model.read(static_cast<VariableId>(id))), 2 + monitor.variables.size() + id);
  };
  for (std::size_t id = 0; id < model.variables.size() && model.variables.size() <= most; ++id) {
    if (!std::ranges::binary_search(read, id)) add_variable(id);
  }
  std::ranges::for_each(read, add_variable);
}

Expr Features::added_to(const Expr& importance, const std::vector<double>& weights) const {
  std::vector<Expr> terms{importance};
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] != 0) terms.push_back(Expr::real(weights[i]) * values[i]);
  }
  return Expr::make(Op::add, std::move(terms));
}

}  // namespace cosmos::sim
