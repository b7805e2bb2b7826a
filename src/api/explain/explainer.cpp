#include "api/explain/explainer.hpp"

#include <fmt/format.h>

#include "api/explain/excerpt.hpp"
#include "api/run/space_files.hpp"
#include "counterexample/paths.hpp"

namespace cosmos::api {
namespace {

/// A file may declare what --prop uses, so its own properties then count only if one is picked.
Properties sole_property(const PropertyRequest& request, const Model& model, Loading& loading) {
  Properties properties = *read_pctl_group(request)(model, loading).properties;
  std::vector<Property>& list = properties.list;
  if (request.selected.empty() && request.pctl.size() == 1) {
    std::erase_if(list, [&](const Property& one) { return one.span.source->name == request.path; });
  }
  if (list.size() != 1) {
    throw Error(fmt::format("a counterexample explains one property, and {} are given{}",
                            list.size(), list.empty() ? "" : "; --property picks from a file"));
  }
  return properties;
}

report::PathList path_list_of(counterexample::Paths paths) {
  report::PathList list{.mass = paths.mass, .suffice = paths.suffice};
  for (counterexample::Path& path : paths.list) {
    list.list.push_back({std::move(path.states), path.probability});
  }
  return list;
}

}  // namespace

Explainer::Explainer(const Request& request, const Settings& settings, Watcher& watcher)
    : settings_(settings),
      watcher_(watcher),
      loading_(first_loading(request)),
      file_(request.model, loading_, {.max_memory = settings.exact.max_memory}),
      model_(file_.model(loading_)),
      properties_(sole_property(request.properties, model_, loading_)),
      bound_(counterexample::bound_of(properties_, properties_.list[0], model_.nondeterministic)),
      runner_(settings, watcher),
      verdict_{.formula = properties_.list[0].text,
               .limit = bound_.limit,
               .is_upper = bound_.is_upper,
               .is_strict = bound_.is_strict,
               .warnings = loading_.warnings.all()} {
  for (const std::string& warning : verdict_.warnings) watcher.message(warning);
  loading_.overrides.require_all_used();
  runner_.adopt(file_.chain());
}

Result Explainer::probability_alone() {
  Properties query = properties_;
  query.list[0].formula = Expr::leaf(Op::argument, Type::real, bound_.operator_index);
  if (model_.nondeterministic) {
    query.operators[bound_.operator_index].optimum =
        bound_.is_upper ? Optimum::maximum : Optimum::minimum;
  }
  return runner_.checker_of(model_).check(query, query.list[0]);
}

std::string Explainer::check() {
  space_ = &runner_.space_of(model_);
  const bool has_one_start = space_->chain().initial.size() == 1;
  const Result decided = runner_.checker_of(model_).check(properties_, properties_.list[0]);
  if (!decided.error.empty()) return decided.error;
  // A verdict may need less than the whole precision.
  const bool is_precise =
      decided.value &&
      exact::Bounds{decided.low, decided.high}.relative_width() <= runner_.settings().precision;
  const Result measured = is_precise ? decided : probability_alone();
  if (!measured.error.empty()) return measured.error;

  verdict_.holds = decided.verdict.value().holds;
  verdict_.probability = has_one_start     ? measured.value.value_or(measured.low)
                         : bound_.is_upper ? measured.high
                                           : measured.low;
  verdict_.model_states = space_->chain().states();
  verdict_.notes = decided.notes;
  if (!has_one_start) verdict_.notes.emplace_back("this is for the worst initial state");
  if (model_.nondeterministic) verdict_.notes.emplace_back("this is under the worst scheduler");
  if (!verdict_.is_broken()) return "";

  if (space_->chain().continuous_time) {
    verdict_.notes.emplace_back("each transition has its share of the rates that leave its state");
  }
  if (space_->chain().is_nondeterministic()) {
    scheduler_ = runner_.checker_of(model_).optimal_scheduler(properties_, properties_.list[0]);
  }
  whole_ = counterexample::paths_against(bound_, *space_, scheduler_, runner_.settings());
  return "";
}

counterexample::Critical Explainer::search() const {
  return counterexample::critical_part(whole_, threshold(), runner_.settings());
}

report::Excerpt Explainer::excerpt(const counterexample::Subsystem& part) const {
  return excerpt_of(part, *space_, scheduler_);
}

std::string Explainer::brief(std::span<const exact::StateId> states) const {
  constexpr std::size_t few_variables = 2;
  std::vector<std::string> texts;
  for (const exact::StateId state : states) {
    texts.push_back(model_.variables.size() <= few_variables ? space_->describe(state)
                                                             : fmt::format("#{}", state));
  }
  return fmt::to_string(fmt::join(texts, " "));
}

report::Explanation Explainer::with_subsystem(const counterexample::Critical& critical) const {
  report::Explanation explanation = verdict_;
  explanation.subsystem = excerpt(critical.part);
  explanation.subsystem->probability = critical.proof.mass.middle();
  if (!critical.proof.breaks) {
    explanation.notes.emplace_back(
        "the probability is at the bound or very near it, so nothing is left out");
  }
  return explanation;
}

report::Explanation Explainer::explanation(counterexample::Critical& critical,
                                           std::optional<std::size_t> most_paths) const {
  std::optional<report::PathList> paths;
  if (most_paths) {
    paths = path_list_of(counterexample::sufficient_paths(whole_, critical, threshold(),
                                                          *most_paths, runner_.settings()));
  }
  report::Explanation explanation = with_subsystem(critical);
  explanation.subsystem->components = components_entered(whole_, critical.part, runner_.settings());
  explanation.paths = std::move(paths);
  return explanation;
}

report::Explanation Explainer::paths_within(const counterexample::Critical& critical,
                                            std::size_t most_paths) const {
  report::Explanation explanation = with_subsystem(critical);
  explanation.paths = path_list_of(counterexample::most_probable_paths(
      critical.part, threshold(), most_paths, runner_.settings()));
  return explanation;
}

void Explainer::write_chain(const counterexample::Subsystem& part, const SpaceFiles& files) const {
  const auto space = space_of_part(part, *space_, exact::MemoryBudget(settings_.exact.max_memory));
  ExactRunner writer(settings_, watcher_);
  writer.adopt(space);
  write_space_files(files, space->model(), {}, writer);
}

}  // namespace cosmos::api
