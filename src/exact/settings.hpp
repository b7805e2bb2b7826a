// What the user asks of every exact computation, and how it is watched and stopped.
#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <string_view>

#include "exact/memory_budget.hpp"

namespace cosmos::exact {

/// For `Settings::watch` to throw.
struct Interrupted : std::exception {
  [[nodiscard]] const char* what() const noexcept override { return "interrupted"; }
};

/// Work is spread over the caller's TBB arena. No result depends on its size.
struct Settings {
  double precision = 1e-6;  ///< The width of an interval, relative to its value.
  bool fair = false;        ///< Minimum and maximum range over fair schedulers only.
  /// Called often, on the caller's thread, with the share of a stage that is done. What it throws
  /// ends the computation.
  std::function<void(std::string_view stage, double share)> watch;

  std::optional<MemoryBudget>
      memory;  ///< That of the state space, which solving it counts against.

  /// Throws Error if the memory is used up.
  void report(std::string_view stage, double share) const {
    if (watch) watch(stage, share);
    if (memory) memory->check_now_and_then();
  }

  /// To call before taking much. Throws Error if it is not there.
  void require_memory(double bytes) const {
    if (memory) memory->require_spare(bytes);
  }
};

}  // namespace cosmos::exact
