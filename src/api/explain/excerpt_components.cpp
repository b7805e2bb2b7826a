// The part of the hierarchy that a subsystem runs through.
#include <algorithm>
#include <map>
#include <set>

#include "api/explain/excerpt.hpp"
#include "counterexample/hierarchy.hpp"

namespace cosmos::api {
namespace {

using counterexample::ComponentId;
using counterexample::Hierarchy;

class Outline {
 public:
  using Component = report::Excerpt::Component;
  using States = std::vector<exact::StateId>;  ///< Of the part, rising.

  Outline(const counterexample::Subsystem& whole, const counterexample::Subsystem& part,
          const exact::Settings& settings)
      : part_(part), hierarchy_(whole, settings, counterexample::Effort::bounded) {
    for (const exact::StateId origin : part.origin) in_whole_.push_back(whole.state_from(origin));
  }

  std::vector<Component> components() && {
    descend(Hierarchy::top, part_.passing().members(), 0);
    return std::move(list_);
  }

 private:
  static constexpr std::size_t deepest = 12;
  static constexpr std::size_t largest = 20'000;
  static constexpr double most_work = 2e7;

  /// What the part has of one component.
  struct Visit {
    States states;
    std::set<exact::StateId> inputs, outputs;
  };

  std::map<ComponentId, Visit> visits_within(ComponentId id, const States& states) {
    std::map<ComponentId, Visit> visits;
    const auto home_of = [&](exact::StateId state) {
      return hierarchy_.child_holding(id, in_whole_[state]);
    };
    for (const exact::StateId state : states) {
      const std::optional<ComponentId> home = home_of(state);
      if (home) visits[*home].states.push_back(state);
      if (home && state == part_.initial()) visits[*home].inputs.insert(state);
      for (const exact::Transition& step : part_.steps(state)) {
        const std::optional<ComponentId> next = home_of(step.target);
        if (next == home) continue;
        if (home) visits[*home].outputs.insert(step.target);
        if (next) visits[*next].inputs.insert(step.target);
      }
    }
    return visits;
  }

  std::optional<report::Excerpt::Input> weighed(ComponentId id, exact::StateId state,
                                                const Visit& visit) {
    if (hierarchy_.states(id).size() > largest || hierarchy_.work() > most_work) return {};
    const counterexample::Passage& passage = hierarchy_.passage(id, in_whole_[state]);
    const std::optional<double> returning = hierarchy_.returning(id, in_whole_[state]);
    if (!passage.is_settled || !returning) return {};
    report::Excerpt::Input input{.state = state, .returning = *returning};
    for (const auto& [output, probability] : passage.exits) {
      const auto kept = std::ranges::lower_bound(in_whole_, output);
      const auto position = static_cast<exact::StateId>(kept - in_whole_.begin());
      if (kept != in_whole_.end() && *kept == output && visit.outputs.contains(position)) {
        input.exits.push_back({position, probability});
      } else {
        input.lost += probability;
      }
    }
    return input;
  }

  /// Lists the components inside `id`, and returns those of its `states` that are in none.
  States descend(ComponentId id, States states, std::size_t depth) {
    if (depth == deepest) return states;
    std::set<exact::StateId> listed;
    for (const auto& [child, visit] : visits_within(id, states)) {
      Component component{.depth = depth, .size = hierarchy_.states(child).size()};
      for (const exact::StateId state : visit.inputs) {
        const std::optional<report::Excerpt::Input> input = weighed(child, state, visit);
        if (!input) break;
        component.inputs.push_back(*input);
      }
      if (component.inputs.size() < visit.inputs.size()) continue;
      const std::size_t index = list_.size();
      list_.push_back(std::move(component));
      States own = descend(child, visit.states, depth + 1);
      list_[index].states = std::move(own);
      listed.insert(visit.states.begin(), visit.states.end());
    }
    std::erase_if(states, [&](exact::StateId state) { return listed.contains(state); });
    return states;
  }

  const counterexample::Subsystem& part_;
  Hierarchy hierarchy_;
  std::vector<exact::StateId> in_whole_;  ///< By state of the part, rising.
  std::vector<Component> list_;
};

}  // namespace

std::vector<report::Excerpt::Component> components_entered(const counterexample::Subsystem& whole,
                                                           const counterexample::Subsystem& part,
                                                           const exact::Settings& settings) {
  auto components = Outline(whole, part, settings).components();
  return components.empty() ? Outline(part, part, settings).components() : components;
}

}  // namespace cosmos::api
