#include "api/explore/chain_model.hpp"

#include "exact/space/explored_space.hpp"

namespace cosmos::api {
namespace {

std::vector<std::int32_t> numbered_valuation(const exact::ExploredSpace& space,
                                             exact::StateId state) {
  std::vector<std::int32_t> values = space.valuation(state);
  values.push_back(static_cast<std::int32_t>(state));
  return values;
}

Command command_of_row(const exact::ExploredSpace& space, const Model& model, exact::StateId state,
                       exact::RowId row) {
  const exact::Chain& chain = space.chain();
  const double scale = chain.continuous_time ? 1 : chain.total_weight(row);
  const std::vector<std::int32_t> before = numbered_valuation(space, state);
  // It tells the simulator that the branches change the state. With a real constant, all such
  // guards share one compiled function.
  const Expr number = model.read(static_cast<VariableId>(before.size() - 1));
  Command command{.guard = equal(to_real(number), Expr::real(state))};
  for (const exact::Transition& transition : chain.row(row)) {
    Branch& branch = command.branches.emplace_back(Expr::real(chain.weight(transition) / scale));
    const std::vector<std::int32_t> after = numbered_valuation(space, transition.target);
    for (VariableId id = 0; id < after.size(); ++id) {
      if (after[id] == before[id]) continue;
      const bool is_boolean = model.variables[id].type == Type::boolean;
      branch.assignments.push_back(
          {id, is_boolean ? Expr::boolean(after[id] != 0) : Expr::integer(after[id])});
    }
  }
  return command;
}

void set_initial_states(const exact::ExploredSpace& space, Model& model) {
  InitialChoice choice;
  for (const exact::StateId state : space.chain().initial) {
    std::ranges::copy(numbered_valuation(space, state), std::back_inserter(choice.valuations));
  }
  for (VariableId id = 0; id < model.variables.size(); ++id) {
    model.variables[id].initial = choice.valuations[id];
    choice.variables.push_back(id);
  }
  model.initial_choices.clear();
  if (space.chain().initial.size() > 1) model.initial_choices.push_back(std::move(choice));
}

}  // namespace

Model with_events(const exact::ExploredSpace& space) {
  const exact::Chain& chain = space.chain();
  Model model = space.model();
  const auto number = static_cast<VariableId>(model.variables.size());
  const auto states = static_cast<std::int32_t>(chain.states());
  model.variables.push_back({.name = "#", .high = states - 1});
  set_initial_states(space, model);

  // Arcs test the number too, as they let an event sleep.
  Event event{.inhibitors = {{number, 1}}};
  event.delay = chain.continuous_time ? Delay{Law::exponential, {Expr::real(1)}} : Delay{Law::step};
  for (std::int32_t i = 0; i < states; ++i) {
    const auto state = static_cast<exact::StateId>(i);
    if (i > 0) event.inputs = event.outputs = {{number, i}};
    event.inhibitors[0].weight = i + 1;
    for (const exact::RowId row : chain.rows_of(state)) {
      event.participants = {{command_of_row(space, model, state, row)}};
      model.events.push_back(event);
    }
  }
  return model;
}

}  // namespace cosmos::api
