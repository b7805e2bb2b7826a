// Runs the work on a thread with a large stack, while the main thread waits for Ctrl-C.
#pragma once

#include <atomic>
#include <functional>

#include "core/limits.hpp"

namespace cosmos::cli {

/// Shared by the two threads.
struct Interruption {
  std::atomic<bool> requested = false;
  /// Set by the work once it has begun on something that it should be allowed to wind up.
  std::atomic<bool> worth_waiting = false;
  /// In a dialogue, SIGINT only sets `requested`, which the work sets back.
  std::atomic<bool> ends_a_command_only = false;
};

struct Reactions {
  /// The work is not worth waiting for, or the user insists. The process ends after this call.
  std::function<void()> abandon = [] {};
  /// The work is slow to wind up.
  std::function<void()> linger = [] {};
};

/// Returns the exit status of `work`, which must not throw, or 128 plus the signal if SIGINT or
/// SIGTERM came.
int supervise(const Limits& limits, const std::function<int(Interruption&)>& work,
              const Reactions& reactions);

}  // namespace cosmos::cli
