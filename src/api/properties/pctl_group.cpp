// The PCTL and CSL properties of a file and of --prop.
#include <memory>
#include <utility>

#include "api/properties/chance.hpp"
#include "api/properties/expectations.hpp"
#include "api/properties/property_group.hpp"
#include "api/run/exact_runner.hpp"
#include "prism/properties.hpp"
#include "prism/simulation.hpp"

namespace cosmos::api {
namespace {

void keep_selected(std::vector<prism::Property>& properties, const SourcePtr& file,
                   const PropertyRequest& request) {
  std::vector<std::string> names;
  for (const prism::Property& property : properties) {
    if (property.span.source == file) names.push_back(property.name);
  }
  const std::vector<bool> kept = selected_among(names, request);
  auto all = std::exchange(properties, {});
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (i >= kept.size() || kept[i]) properties.push_back(std::move(all[i]));
  }
}

Result settled_result(const prism::Property& property, std::size_t position,
                      const prism::SimulationPlan::Answer& answer) {
  Result result{.name = property.name, .formula = property.text, .formula_index = position};
  if (const auto* error = std::get_if<Error>(&answer)) {
    result.error = error->what();
    return result;
  }
  const auto* holds = std::get_if<bool>(&answer);
  if (holds != nullptr) result.verdict = Verdict{.holds = *holds};
  result.engine = Engine::exact;
  result.value = holds != nullptr ? static_cast<double>(*holds) : std::get<double>(answer);
  result.low = result.high = *result.value;
  return result;
}

Plan plan_pctl(const Model& model, const prism::Properties& all, const Positions& chosen,
               const prism::Resolution& resolution) {
  prism::Properties properties{.operators = all.operators, .initial_states = all.initial_states};
  for (const std::size_t position : chosen) properties.list.push_back(all.list[position]);
  prism::SimulationPlan simulation = prism::plan_simulation(model, properties, resolution);

  Plan plan{.query = std::move(simulation.query)};
  plan.owners.resize(plan.query.formulas.size());
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const auto& answer = simulation.answers[i];
    if (const auto* simulated = std::get_if<prism::SimulationPlan::Simulated>(&answer)) {
      plan.owners[simulated->index] = chosen[i];
    } else if (std::holds_alternative<prism::SimulationPlan::Deferred>(answer)) {
      plan.deferred.push_back(chosen[i]);
    } else {
      plan.settled.push_back(settled_result(properties.list[i], chosen[i], answer));
    }
  }
  return plan;
}

std::vector<Result> compute_pctl(const Model& model, Properties properties,
                                 const prism::Resolution& resolution, ExactRunner& runner) {
  if (resolution.uniform_start && !model.initial_choices.empty()) {
    properties = from_uniform_start(std::move(properties));
  }
  std::optional<Model> resolved;
  if (resolution.uniform_choice && model.nondeterministic) {
    resolved.emplace(model).nondeterministic = false;
  }
  std::vector<Result> results;
  for (const Property& property : properties.list) {
    Result result{.name = property.name, .formula = property.text};
    try {
      if (const auto* fault = std::get_if<Error>(&property.formula)) throw Error(*fault);
      const bool by_chance =
          resolved && !names_an_optimum(properties, std::get<Expr>(property.formula));
      result = runner.checker_of(by_chance ? *resolved : model).check(properties, property);
    } catch (const Error& error) {
      result.error = error.what();
    } catch (const exact::Interrupted&) {
      result.stopped = Stop::interrupted;
    }
    result.formula_index = results.size();
    results.push_back(std::move(result));
  }
  return results;
}

/// By the start of each property of the file: the text since the one before.
std::map<std::uint32_t, Span> texts_before(const std::vector<Property>& properties,
                                           const SourcePtr& file) {
  std::map<std::uint32_t, Span> texts;
  std::uint32_t last_end = 0;
  for (const Property& property : properties) {
    if (property.span.source != file) break;
    texts[property.span.begin] = {file, std::exchange(last_end, property.span.end),
                                  property.span.begin};
  }
  return texts;
}

/// An expression over the constants of the model and of the file.
Expr constant_in(const std::string& text, const SourcePtr& file, const Model& model,
                 Loading& loading) {
  const Properties all =
      prism::load_properties({file, make_source("RESULT", text)}, model, loading);
  const auto* value = all.list.empty() ? nullptr : std::get_if<Expr>(&all.list.back().formula);
  if (text.empty() || value == nullptr || !value->is_constant()) throw Error("not a constant");
  return *value;
}

}  // namespace

GroupLoader read_pctl_group(const PropertyRequest& request) {
  std::vector<SourcePtr> sources;
  if (request.has_pctl_file()) sources.push_back(read_source(request.path));
  for (const std::string& text : request.pctl) sources.push_back(make_source("--prop", text));
  return [&request, sources](const Model& model, Loading& loading) {
    const auto properties =
        std::make_shared<Properties>(prism::load_properties(sources, model, loading));
    const SourcePtr& file = sources.front();
    auto comments = texts_before(properties->list, file);
    if (request.has_pctl_file()) keep_selected(properties->list, file, request);
    const prism::Resolution resolution{request.uniform_start, request.uniform_choice};
    PropertyGroup group{.size = properties->list.size(),
                        .plan =
                            [&model, properties, resolution](const Positions& chosen) {
                              return plan_pctl(model, *properties, chosen, resolution);
                            },
                        .prefers_exact = exact::is_markovian(model),
                        .compute =
                            [properties, resolution](const Model& checked, ExactRunner& runner) {
                              return compute_pctl(checked, *properties, resolution, runner);
                            }};
    group.properties = properties;
    if (group.size == 1) {
      group.scheduler = [properties](const Model& checked, ExactRunner& runner) {
        return runner.checker_of(checked).optimal_scheduler(*properties, properties->list[0]);
      };
    }
    if (!request.test) return group;
    group.test = [&model, &loading, properties, file,
                  comments = std::move(comments)](const Result& result) {
      const Span& span = properties->list[result.formula_index].span;
      const std::optional<Span> expected =
          span.source == file ? find_expectation(comments.at(span.begin), result.constants)
                              : std::nullopt;
      const auto evaluate = [&](const std::string& text) {
        return constant_in(text, file, model, loading);
      };
      return expected ? std::optional(judge(result, *expected, evaluate)) : std::nullopt;
    };
    return group;
  };
}

}  // namespace cosmos::api
