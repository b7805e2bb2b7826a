// The formulas of an automaton, whether it was written or generated, and those of --hasl.
#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "api/model/formats.hpp"
#include "api/properties/property_group.hpp"
#include "api/run/exact_runner.hpp"
#include "exact/hasl/answers.hpp"
#include "hasl/query.hpp"
#include "lha/generated.hpp"
#include "parsers/parse.hpp"
#include "parsers/parse_xml.hpp"
#include "prism/simulation.hpp"

namespace cosmos::api {
namespace {

parsers::AutomatonSyntax parse_automaton_file(const PropertyRequest& request,
                                              const Limits& limits) {
  const Format format = format_of(request.path);
  if (format != Format::grml && format != Format::lha && format != Format::unknown) {
    throw Error(fmt::format(
        "'{}' cannot hold properties: expected .lha, .grml, .props, .pctl or .csl", request.path));
  }
  const SourcePtr source = read_source(request.path);
  parsers::AutomatonSyntax syntax = format == Format::grml
                                        ? parsers::parse_grml_automaton(source, limits)
                                        : parsers::parse_automaton(source, limits);

  std::vector<std::string> names;
  names.reserve(syntax.formulas.size());
  for (const auto& formula : syntax.formulas) names.push_back(formula.name);
  const std::vector<bool> kept = selected_among(names, request);
  auto formulas = std::exchange(syntax.formulas, {});
  for (std::size_t i = 0; i < formulas.size(); ++i) {
    if (kept[i]) syntax.formulas.push_back(std::move(formulas[i]));
  }
  return syntax;
}

lha::Automaton generate(const PropertyRequest& request, const Model& model, Loading& loading) {
  if (const auto* loop = std::get_if<TimedLoop>(&request.generated)) {
    return lha::loop_automaton(model, loop->horizon, request.transient, request.measured);
  }
  if (const auto* loop = std::get_if<FiringLoop>(&request.generated)) {
    return lha::firings_automaton(model, loop->firings, request.transient, request.measured);
  }
  if (const auto* sampling = std::get_if<Sampling>(&request.generated)) {
    return lha::sampling_automaton(model, sampling->horizon, sampling->step, request.measured,
                                   loading.limits);
  }
  if (request.is_steady()) {
    return lha::loop_automaton(model, 1, 0, request.measured);
  }
  const std::string& text = std::get<PathFormula>(request.generated).text;
  return lha::formula_automaton(make_source("--formula", text), model, loading);
}

/// Position 0 stands for all the tallies, if there are any. The formulas follow.
class HaslPlanner {
 public:
  HaslPlanner(lha::Automaton automaton, const Model& model, Loading& loading)
      : formulas_(std::exchange(automaton.formulas, {})),
        first_formula_(automaton.tally_rows.empty() ? 0 : 1),
        automaton_(std::move(automaton)),
        model_(model),
        loading_(loading) {}

  [[nodiscard]] std::size_t size() const { return first_formula_ + formulas_.size(); }

  [[nodiscard]] const Monitor& monitor() const { return automaton_.monitor; }

  [[nodiscard]] Plan plan(Positions chosen) const {
    try {
      return plan_whole(chosen);
    } catch (const Error&) {
      std::vector<Result> failures;
      std::erase_if(chosen, [&](std::size_t position) { return fails(position, failures); });
      Plan rest = chosen.empty() ? Plan{} : plan_whole(chosen);
      rest.settled = std::move(failures);
      return rest;
    }
  }

 private:
  [[nodiscard]] Plan plan_whole(const Positions& chosen) const {
    lha::Automaton automaton = automaton_;
    Plan whole;
    for (const std::size_t position : chosen) {
      const bool is_formula = position >= first_formula_;
      if (is_formula) automaton.formulas.push_back(formulas_[position - first_formula_]);
      whole.owners.insert(whole.owners.end(), is_formula ? 1 : automaton.tally_rows.size(),
                          position);
    }
    whole.query = hasl::make_query(std::move(automaton), model_, {}, loading_);
    auto& formulas = whole.query.formulas;  // Those of the tallies come first, chosen or not.
    formulas.erase(formulas.begin(), formulas.end() - std::ssize(whole.owners));
    return whole;
  }

  bool fails(std::size_t position, std::vector<Result>& failures) const {
    if (position < first_formula_) return false;
    try {
      return plan_whole({position}).owners.empty();
    } catch (const Error& error) {
      const parsers::FormulaSyntax& formula = formulas_[position - first_formula_];
      failures.push_back({.name = formula.name,
                          .formula = text_of(formula.value.span),
                          .formula_index = position,
                          .error = error.what()});
      return true;
    }
  }

  std::vector<parsers::FormulaSyntax> formulas_;
  std::size_t first_formula_;
  lha::Automaton automaton_;
  const Model& model_;
  Loading& loading_;
};

/// When the windows of the tallies begin and end.
exact::Windows windows_of(const PropertyRequest& request, const Query& query) {
  exact::Windows windows{.long_run = request.is_steady()};
  if (const auto* loop = std::get_if<TimedLoop>(&request.generated)) {
    windows.dates = {request.transient, request.transient + loop->horizon};
  } else if (const auto* sampling = std::get_if<Sampling>(&request.generated)) {
    for (std::size_t i = 0; i <= query.windows; ++i) {
      windows.dates.push_back(static_cast<double>(i) * sampling->step);
    }
  }
  return windows;
}

std::vector<Result> compute_hasl(Plan plan, const Model& model, const PropertyRequest& request,
                                 ExactRunner& runner) {
  const auto explore = [&](const Model& any) -> const auto& { return runner.space_of(any); };
  std::vector<Result> results = exact::answer_query(
      model, plan.query, windows_of(request, plan.query), explore, runner.settings());
  for (std::size_t i = 0; i < results.size(); ++i) results[i].formula_index = plan.owners[i];
  std::ranges::move(plan.settled, std::back_inserter(results));
  std::ranges::stable_sort(results, {}, &Result::formula_index);
  return results;
}

}  // namespace

GroupLoader read_hasl_group(const PropertyRequest& request, const Limits& limits) {
  std::optional<parsers::AutomatonSyntax> written;
  if (request.has_automaton_file()) written = parse_automaton_file(request, limits);
  std::vector<parsers::FormulaSyntax> more;
  for (const std::string& text : request.hasl) {
    std::ranges::move(parsers::parse_formulas(make_source("--hasl", text), limits),
                      std::back_inserter(more));
  }
  return [&request, written = std::move(written), more = std::move(more)](const Model& model,
                                                                          Loading& loading) {
    prism::require_resolved(model, {request.uniform_start, request.uniform_choice});
    lha::Automaton automaton =
        written ? lha::lower(*written, model, loading) : generate(request, model, loading);
    automaton.formulas.insert(automaton.formulas.end(), more.begin(), more.end());
    if (request.count_edges) lha::count_edges(automaton);
    const auto planner = std::make_shared<const HaslPlanner>(std::move(automaton), model, loading);
    return PropertyGroup{.size = planner->size(),
                         .plan =
                             [planner, &request](const Positions& chosen) {
                               Plan plan = planner->plan(chosen);
                               if (request.is_steady()) plan.query.regime = Regime::long_run;
                               return plan;
                             },
                         .own_automaton = written.has_value(),
                         .automaton = written ? &planner->monitor() : nullptr,
                         .compute =
                             [planner, &request](const Model& watched, ExactRunner& runner) {
                               return compute_hasl(planner->plan(all_positions(planner->size())),
                                                   watched, request, runner);
                             }};
  };
}

}  // namespace cosmos::api
