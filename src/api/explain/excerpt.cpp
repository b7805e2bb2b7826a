#include "api/explain/excerpt.hpp"

#include <algorithm>
#include <numeric>

#include "prism/labels.hpp"

namespace cosmos::api {
namespace {

using counterexample::Subsystem;

void name_actions(report::Excerpt& excerpt, report::Excerpt::State& state,
                  const exact::ExploredSpace& space, exact::RowId row) {
  const auto id_of = [&](const report::Excerpt::Step& step) { return excerpt.states[step.to].id; };
  for (const auto& [target, event] : space.firings(state.id, row)) {
    const auto step = std::ranges::lower_bound(state.steps, target, {}, id_of);
    if (step == state.steps.end() || id_of(*step) != target) continue;
    const std::string& name = space.model().events[event].name;
    if (!name.empty() && std::ranges::count(step->actions, name) == 0)
      step->actions.push_back(name);
  }
}

Expr add_flag(Model& model, std::string name) {
  while (std::ranges::count(model.variables, name, &Variable::name) > 0) name += '_';
  model.variables.push_back({.name = std::move(name), .type = Type::boolean, .high = 1});
  return model.read(static_cast<VariableId>(model.variables.size() - 1));
}

Model model_of_part(const Model& original) {
  Model model{.variables = original.variables, .discrete_time = true, .labels = original.labels};
  model.labels["deadlock"] = prism::deadlock_label(original);
  model.labels["lost"] = add_flag(model, "lost");
  model.labels["target"] = add_flag(model, "\"target\"");
  return model;
}

}  // namespace

report::Excerpt excerpt_of(const Subsystem& part, const exact::ExploredSpace& space,
                           std::span<const exact::RowId> scheduler) {
  report::Excerpt excerpt{.variables = &space.model().variables,
                          .values_of = [&space](std::uint32_t id) { return space.valuation(id); },
                          .initial = part.initial()};
  for (exact::StateId state = 0; state < part.size(); ++state) {
    excerpt.states.push_back(
        {.id = part.origin[state], .is_target = part.targets[state], .lost = part.loss(state)});
    for (const exact::Transition& step : part.steps(state)) {
      excerpt.states.back().steps.push_back({step.target, part.chain.weight(step)});
    }
  }
  const auto is_named = [](const Event& event) { return !event.name.empty(); };
  if (std::ranges::none_of(space.model().events, is_named)) return excerpt;
  for (report::Excerpt::State& state : excerpt.states) {
    name_actions(excerpt, state, space, scheduler.empty() ? state.id : scheduler[state.id]);
  }
  return excerpt;
}

std::shared_ptr<const exact::ExploredSpace> space_of_part(const Subsystem& part,
                                                          const exact::ExploredSpace& space,
                                                          const exact::MemoryBudget& budget) {
  Model model = model_of_part(space.model());
  const auto values_of = [&](exact::StateId state) {
    const bool is_lost = state == part.lost();
    std::vector<std::int32_t> values =
        space.valuation(part.origin[is_lost ? part.initial() : state]);
    values.insert(values.end(), {is_lost ? 1 : 0, part.targets[state] ? 1 : 0});
    return values;
  };
  // A variable that may start anywhere is given room for its whole range.
  InitialChoice anywhere{std::vector<VariableId>(model.variables.size())};
  std::iota(anywhere.variables.begin(), anywhere.variables.end(), 0);
  model.initial_choices = {anywhere};
  exact::PackedStates packed{exact::Layout(model)};
  packed.words.resize(part.chain.states() * packed.layout.words());
  for (exact::StateId state = 0; state <= part.lost(); ++state) {
    packed.layout.pack(values_of(state), &packed.words[state * packed.layout.words()]);
  }
  return std::make_shared<const exact::ExploredSpace>(
      std::move(model), budget, exact::Exploration{std::move(packed), part.chain});
}

}  // namespace cosmos::api
