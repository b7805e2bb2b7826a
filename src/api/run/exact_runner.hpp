// Answers groups of properties with the exact engine. It keeps the last state space, with what the
// checker has learnt of it, for as long as a sweep leaves the model's behaviour as it is.
#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "api/properties/property_group.hpp"
#include "api/settings.hpp"
#include "api/watcher.hpp"
#include "exact/checker.hpp"
#include "exact/space/explored_space.hpp"

namespace cosmos::api {

/// Throws exact::Interrupted when the user interrupts, or the time is up.
class ExactRunner {
 public:
  /// Refers to both arguments.
  ExactRunner(const Settings& settings, Watcher& watcher);

  /// A result for every property, or for those that were finished before an interruption.
  std::vector<Result> answer(const Model& model, const PropertyGroup& group, RunPosition position);

  /// For a chain that was read, and so needs no exploring.
  void adopt(std::shared_ptr<const exact::ExploredSpace> space);
  /// Runs `work` on the threads that were asked for.
  void on_threads(const std::function<void()>& work) const;

  // Valid until the next call with another model. They throw the Error of a failed exploration.
  const exact::ExploredSpace& space_of(const Model& model);
  exact::Checker& checker_of(const Model& model);

  [[nodiscard]] const exact::Settings& settings() const { return exact_; }
  [[nodiscard]] bool is_out_of_time() const;

 private:
  void watch(std::string_view stage, double share);
  void throw_if_stopped() const;

  const Settings& settings_;
  Watcher& watcher_;
  exact::Settings exact_;
  RunPosition position_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();

  std::shared_ptr<const exact::ExploredSpace> space_;
  std::unique_ptr<exact::Checker> checker_;
  /// A model that is too large is not explored a second time.
  std::optional<std::pair<Model, Error>> failure_;
};

}  // namespace cosmos::api
