#include "api/check/describe.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

#include "api/check/engine_fit.hpp"
#include "api/model/model_file.hpp"
#include "api/run/exact_runner.hpp"
#include "inspect/flaws.hpp"
#include "prism/labels.hpp"

namespace cosmos::api {
namespace {

using inspect::Notation;
using report::Description;

Notation notation_of(const ModelRequest& request) {
  const Format format = request.force_grml ? Format::grml : format_of(request.path);
  if (format == Format::statechart) return Notation::statechart;
  return format == Format::prism ? Notation::modules : Notation::net;
}

std::string process_of(const Model& model) {
  return model.nondeterministic ? "MDP" : model.discrete_time ? "DTMC" : "CTMC";
}

Description::Part model_part(const Model& model, Notation notation) {
  std::size_t arcs = 0;
  std::size_t commands = 0;
  for (const Event& event : model.events) {
    arcs += event.inputs.size() + event.outputs.size() + event.inhibitors.size();
    for (const Participant& participant : event.participants) commands += participant.size();
  }
  if (notation == Notation::net) {
    const bool is_coloured = !model.place_families.empty() || !model.event_families.empty();
    return {"model",
            is_coloured ? "unfolded net" : "net",
            {{"place", model.variables.size()},
             {"transition", model.events.size()},
             {"constant arc", arcs}}};
  }
  Description::Part part{"model", process_of(model), {{"variable", model.variables.size()}}};
  if (notation == Notation::statechart) {
    part.kind = "statechart, as " + std::string(model.nondeterministic ? "an " : "a ") + part.kind;
  } else {
    part.sizes.push_back({"command", commands});
  }
  part.sizes.push_back({"label", model.labels.size()});
  part.sizes.push_back({"reward structure", model.rewards.size()});
  return part;
}

std::vector<Description::Size> count_laws(const Model& model) {
  std::map<Law, std::uint64_t> counts;
  for (const Event& event : model.events) ++counts[event.delay.law];
  std::vector<Description::Size> laws;
  laws.reserve(counts.size());
  for (const auto& [law, count] : counts) laws.push_back({std::string(name_of(law)), count});
  return laws;
}

inspect::Liveness inspect_model(const Model& model, Notation notation, Description& description) {
  const PlaceInvariants invariants = place_invariants(model);
  inspect::Liveness liveness = inspect::liveness_of(model, invariants.found);
  description.parts.push_back(model_part(model, notation));
  if (notation == Notation::statechart) return liveness;
  for (VariableId id = 0; id < model.variables.size(); ++id) {
    description.bounds.emplace_back(model.variables[id].name, liveness.ranges[id]);
  }
  if (notation != Notation::net) return liveness;
  description.laws = count_laws(model);
  description.invariants_complete = invariants.complete;
  for (const auto& [terms, total] : invariants.found) {
    Description::Invariant& invariant = description.invariants.emplace_back();
    invariant.total = total;
    for (const auto& [place, weight] : terms) {
      invariant.weights.emplace_back(model.variables[place].name, weight);
    }
  }
  return liveness;
}

Description::Part space_part(const exact::Chain& chain) {
  return {"state space",
          "",
          {{"state", chain.states()},
           {"transition", chain.transitions.size()},
           {"initial state", chain.initial.size()}}};
}

void explore_states(const Model& model, const Settings& settings, Watcher& watcher,
                    Description& description) {
  ExactRunner runner(settings, watcher);
  try {
    runner.on_threads([&] {
      const exact::ExploredSpace& space = runner.space_of(model);
      const auto label = model.labels.find("deadlock");
      const exact::StateSet stuck = space.satisfying(
          label != model.labels.end() ? label->second : prism::deadlock_states(model));
      Description::Part& part = description.parts.emplace_back(space_part(space.chain()));
      part.sizes.push_back({"deadlock", stuck.count()});
      exact::StateId first = 0;
      while (first < stuck.size() && !stuck[first]) ++first;
      if (first < stuck.size()) description.deadlock = space.describe(first);
    });
  } catch (const Error& error) {
    description.errors.emplace_back(error.what());
  } catch (const exact::Interrupted&) {
    description.errors.emplace_back(
        Error("the states were not explored within --time-limit").what());
  }
}

std::vector<SourcePtr> written_texts(const Request& request, const ModelFile& file) {
  const PropertyRequest& properties = request.properties;
  std::vector<SourcePtr> sources{file.source()};
  std::error_code unknown;
  if (std::filesystem::is_regular_file(properties.path, unknown)) {
    sources.push_back(read_source(properties.path));
  } else if (!properties.path.empty()) {
    return {};  // A pipe cannot be read again.
  }
  for (const std::string& text : properties.hasl) sources.push_back(make_source("--hasl", text));
  for (const std::string& text : properties.pctl) sources.push_back(make_source("--prop", text));
  if (const auto* formula = std::get_if<PathFormula>(&properties.generated)) {
    sources.push_back(make_source("--formula", formula->text));
  }
  return sources;
}

}  // namespace

Description describe(Request request, const Settings& settings, Watcher& watcher) {
  // What simulation lacks is said once, of the engine.
  request.properties.uniform_start = request.properties.uniform_choice = true;
  Loading loading = first_loading(request);
  ModelFile file(request.model, loading, {.max_memory = settings.exact.max_memory});
  const Model& model = file.model(loading);
  Description description;
  inspect::Liveness liveness;
  if (file.chain()) {
    description.parts = {
        {"model", "explicit " + process_of(model), {{"label", model.labels.size()}}},
        space_part(file.chain()->chain())};
  } else {
    const Notation notation = notation_of(request.model);
    liveness = inspect_model(model, notation, description);
    inspect::warn_of_dead_events(model, liveness, notation, loading.warnings);
  }

  EngineFit engines(model, file.chain() != nullptr, liveness.ranges);
  std::size_t properties = 0;
  for (const GroupLoader& load : read_properties(request.properties, request.limits)) {
    const PropertyGroup group = load(model, loading);
    const std::vector<Plan> plans = plans_of(group);
    for (const Plan& plan : plans) properties += plan.owners.size() + plan.settled.size();
    engines.try_on(group, plans, description.errors);
    if (!group.own_automaton || plans[0].query.monitors.empty()) continue;
    const Monitor& monitor = plans[0].query.monitors.front();
    description.parts.push_back({"automaton",
                                 "",
                                 {{"location", monitor.locations.size()},
                                  {"edge", monitor.edges.size()},
                                  {"variable", monitor.variables.size()}}});
    inspect::warn_of_automaton(monitor, model, liveness, loading.warnings);
  }
  if (properties > 0) description.parts.push_back({"properties", "", {{"formula", properties}}});
  loading.overrides.require_all_used();
  inspect::warn_of_unused_constants(loading.overrides.declared(), written_texts(request, file),
                                    loading.warnings);
  description.engines = engines.verdicts();
  description.warnings = loading.warnings.all();
  for (const std::string& warning : description.warnings) watcher.message(warning);

  if (settings.use_exact && !file.chain()) explore_states(model, settings, watcher, description);
  for (const std::string& error : description.errors) watcher.message(error);
  return description;
}

}  // namespace cosmos::api
