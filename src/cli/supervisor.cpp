#include "cli/supervisor.hpp"

#include <pthread.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>

#include "api/deep_thread.hpp"
#include "cli/options/options.hpp"

namespace cosmos::cli {
namespace {

/// Wakes the main thread when the work is done. Its default action is to do nothing.
constexpr int wake_up = SIGURG;

}  // namespace

int supervise(const Limits& limits, const std::function<int(Interruption&)>& work,
              const Reactions& reactions) {
  // Every thread inherits this mask, so the signals arrive only where we wait for them.
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, wake_up}) sigaddset(&signals, number);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  Interruption interruption;
  int status = 0;
  std::atomic<bool> done = false;
  const api::DeepThread thread(limits, [&, supervisor = pthread_self()] {
    status = work(interruption);
    done = true;
    pthread_kill(supervisor, wake_up);
  });
  int first_signal = 0;
  bool has_lingered = false;
  std::chrono::steady_clock::time_point insistent_after;
  while (!done) {
    constexpr timespec patience{.tv_sec = 1};
    const bool is_timed = first_signal != 0 && !has_lingered;
    const int number = sigtimedwait(&signals, nullptr, is_timed ? &patience : nullptr);
    if (number < 0 && errno == EAGAIN) {
      has_lingered = true;
      reactions.linger();
    }
    if (number < 0 || number == wake_up) continue;
    if (number == SIGINT && interruption.ends_a_command_only) {
      interruption.requested = true;
      continue;
    }
    const auto now = std::chrono::steady_clock::now();
    if (first_signal == 0) {
      first_signal = number;
      // A wrapper such as timeout(1) delivers one signal twice.
      insistent_after = now + std::chrono::milliseconds(500);
      interruption.requested = true;
    }
    if (!interruption.worth_waiting || now > insistent_after) {
      reactions.abandon();
      std::_Exit(signalled + first_signal);
    }
  }
  thread.join();
  return first_signal != 0 ? signalled + first_signal : status;
}

}  // namespace cosmos::cli
