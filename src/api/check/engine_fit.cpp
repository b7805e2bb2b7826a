#include "api/check/engine_fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "api/run/exact_runner.hpp"
#include "exact/space/moves.hpp"
#include "report/numbers.hpp"
#include "sim/rare/splitting.hpp"

namespace cosmos::api {
namespace {

/// The message of an Error, without its place, its excerpt and its advice.
std::string reason_in(std::string_view error) {
  constexpr std::string_view severity = "error: ";
  if (const std::size_t at = error.find(severity); at != std::string_view::npos) {
    error.remove_prefix(at + severity.size());
  }
  return std::string(error.substr(0, std::min(error.find('\n'), error.find("; "))));
}

void add_refusal(const Result& result, report::Description::Engine& engine) {
  using Refusal = report::Description::Refusal;
  if (!engine.applies) return;
  const std::string reason = reason_in(result.error);
  auto refusal = std::ranges::find(engine.refusals, reason, &Refusal::reason);
  if (refusal == engine.refusals.end()) refusal = engine.refusals.insert(refusal, {reason});
  refusal->properties.push_back(result.name.empty() ? result.formula : result.name);
}

/// The exact engine, interrupted before it explores, has only the refusals that need no state.
std::vector<Result> exact_refusals(const Model& model, const PropertyGroup& group) {
  const std::atomic<bool> at_once = true;
  const Settings settings{.interrupt = &at_once};
  Watcher nobody;
  ExactRunner runner(settings, nobody);
  std::vector<Result> results = group.compute(model, runner);
  std::erase_if(results, [](const Result& result) { return result.error.empty(); });
  return results;
}

}  // namespace

EngineFit::EngineFit(const Model& model, bool is_chain, const std::vector<Range>& ranges)
    : model_(model), is_chain_(is_chain) {
  judge_simulation();
  judge_exact(ranges);
}

void EngineFit::judge_simulation() {
  simulation_.applies = !is_chain_;
  std::vector<std::string> terms;
  if (!model_.initial_choices.empty()) terms.emplace_back("with --uniform-start");
  if (model_.has_unmarked_choices()) terms.emplace_back("with --resolve uniform");
  if (!model_.dilemmas.empty())
    terms.emplace_back("with --resolve uniform if a path meets a choice");
  simulation_.remark =
      is_chain_ ? "the model is an explicit chain" : fmt::to_string(fmt::join(terms, " and "));
  splitting_.applies = simulation_.applies;
  splitting_.remark = simulation_.remark;
  if (model_.events.size() > sim::most_events_in_lanes) {
    splitting_.remark = "with --scheduler race, and slowly";
  }
}

void EngineFit::judge_exact(const std::vector<Range>& ranges) {
  exact_.applies = exact::is_markovian(model_);
  try {
    if (!exact_.applies) exact::moves_of(model_);
  } catch (const Error& error) {
    exact_.remark = reason_in(error.what());
    return;
  }
  const auto unbounded = std::ranges::count(ranges, Range{}.high, &Range::high);
  if (unbounded > 0) {
    exact_.remark = fmt::format("if the states are finite, but no bound was found for {}",
                                report::counted(static_cast<std::uint64_t>(unbounded), "place"));
  } else if (model_.nondeterministic) {
    exact_.remark = "for a minimum, a maximum or a bound";
  }
}

void EngineFit::try_on(const PropertyGroup& group, const std::vector<Plan>& plans,
                       std::vector<std::string>& errors) {
  std::map<std::size_t, const Result*> unsimulated;
  for (const Plan& plan : plans) {
    for (const Result& result : plan.settled) {
      if (!result.error.empty()) unsimulated[result.formula_index] = &result;
    }
    for (const Formula& formula : plan.query.formulas) {
      if (plan.query.regime == Regime::plain && sim::can_split(plan.query, formula)) continue;
      add_refusal({.name = formula.name,
                   .formula = formula.text,
                   .error = "it estimates probabilities only"},
                  splitting_);
    }
  }
  for (const Result& result : exact_refusals(model_, group)) {
    const bool has_no_engine = unsimulated.erase(result.formula_index) > 0 || is_chain_;
    has_no_engine ? errors.push_back(result.error) : add_refusal(result, exact_);
  }
  for (const auto& [position, result] : unsimulated) {
    exact_.applies ? add_refusal(*result, simulation_) : errors.push_back(result->error);
  }
}

std::vector<report::Description::Engine> EngineFit::verdicts() const {
  Engine counterexample{
      "counterexample", exact_.applies,
      exact_.applies ? "for a bound such as P<=0.1 [ F bad ]" : "it needs the exact engine"};
  return {simulation_, splitting_, exact_, std::move(counterexample)};
}

}  // namespace cosmos::api
