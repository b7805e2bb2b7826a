// Passes warnings and errors on to a watcher, each of them once.
#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "api/watcher.hpp"

namespace cosmos::api {

class Messenger {
 public:
  /// Refers to both arguments.
  Messenger(const Warnings& warnings, Watcher& watcher) : warnings_(warnings), watcher_(watcher) {}

  void tell_warnings() {
    while (warnings_told_ < warnings_.all().size()) {
      watcher_.message(warnings_.all()[warnings_told_++]);
    }
  }

  void tell_errors(const std::vector<Result>& results) {
    for (const Result& result : results) tell(result.error);
  }

  /// A fault that many points of a sweep share is told once, though each has its own replay.
  void tell(const std::string& text) {
    if (text.empty()) return;
    if (told_.insert(text.substr(0, text.rfind(sim::replay_note))).second) watcher_.message(text);
  }

 private:
  const Warnings& warnings_;
  Watcher& watcher_;
  std::size_t warnings_told_ = 0;
  std::unordered_set<std::string> told_;
};

}  // namespace cosmos::api
