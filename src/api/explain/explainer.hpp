// Checks one bound, and if it is broken finds a small part of the model that already breaks it.
#pragma once

#include <optional>

#include "api/model/model_file.hpp"
#include "api/run/exact_runner.hpp"
#include "counterexample/bound.hpp"
#include "counterexample/search.hpp"
#include "report/explanation/explanation.hpp"

namespace cosmos::api {

/// Any call may throw Error or exact::Interrupted. What they return refers to the explainer.
class Explainer {
 public:
  /// Reads the model and the property. Refers to all its arguments.
  Explainer(const Request& request, const Settings& settings, Watcher& watcher);

  /// Do all that follows within its `on_threads`.
  [[nodiscard]] const ExactRunner& runner() const { return runner_; }

  /// Returns why there is no verdict, ready to print, or nothing.
  [[nodiscard]] std::string check();
  /// Without a subsystem.
  [[nodiscard]] const report::Explanation& verdict() const { return verdict_; }

  // These require a broken bound. The origins of each subsystem are states of the model.

  /// All that counts against the bound.
  [[nodiscard]] const counterexample::Subsystem& whole() const { return whole_; }
  [[nodiscard]] counterexample::Threshold threshold() const { return bound_.threshold(); }
  [[nodiscard]] counterexample::Critical search() const;
  [[nodiscard]] report::Excerpt excerpt(const counterexample::Subsystem& part) const;
  /// "(x=1) (x=2)" if that is short, and else "#0 #1".
  [[nodiscard]] std::string brief(std::span<const exact::StateId> states) const;
  /// Lists paths if `most_paths` is given, and may then replace `critical`; see `sufficient_paths`.
  [[nodiscard]] report::Explanation explanation(counterexample::Critical& critical,
                                                std::optional<std::size_t> most_paths) const;
  /// The same with the paths of `critical` alone, and without components.
  [[nodiscard]] report::Explanation paths_within(const counterexample::Critical& critical,
                                                 std::size_t most_paths) const;
  void write_chain(const counterexample::Subsystem& part, const SpaceFiles& files) const;

 private:
  [[nodiscard]] report::Explanation with_subsystem(const counterexample::Critical& critical) const;
  Result probability_alone();

  const Settings& settings_;
  Watcher& watcher_;
  Loading loading_;
  ModelFile file_;
  const Model& model_;
  Properties properties_;  ///< With one in the list.
  counterexample::Bound bound_;
  ExactRunner runner_;

  const exact::ExploredSpace* space_ = nullptr;
  std::vector<exact::RowId> scheduler_;
  counterexample::Subsystem whole_;
  report::Explanation verdict_;
};

}  // namespace cosmos::api
