// Loads a model and its properties as a run would, to walk one path of it.
#pragma once

#include <optional>

#include "api/explore/step_condition.hpp"
#include "api/settings.hpp"
#include "api/watcher.hpp"
#include "sim/walk.hpp"

namespace cosmos::api {

class Stepper {
 public:
  /// Given a path, it takes the request as a run does. Otherwise it starts on path 0, and leaves to
  /// chance all that the user does not choose. The request has an automaton, PCTL properties or
  /// neither. Throws Error.
  Stepper(Request request, const Settings& settings, std::optional<std::uint64_t> path,
          Watcher& watcher);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] sim::Walk& walk() { return *walk_; }
  /// The user's own automaton, or null.
  [[nodiscard]] const Monitor* automaton() const {
    return has_own_automaton_ ? query_.monitors.data() : nullptr;
  }
  /// Without properties, a path may go on for ever.
  [[nodiscard]] bool is_watched() const { return is_watched_; }
  /// Throws Error.
  [[nodiscard]] StepCondition condition(const SourcePtr& text) const {
    return {text, model_, automaton(), limits_};
  }

 private:
  void load(const Request& request, const Settings& settings, Watcher& watcher);

  Limits limits_;
  Model model_;
  Query query_;
  bool has_own_automaton_ = false;
  bool is_watched_ = false;
  std::optional<sim::Simulator> simulator_;
  std::optional<sim::Walk> walk_;
};

}  // namespace cosmos::api
