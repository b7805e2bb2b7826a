// A thread whose stack lets input reach the limit on nesting. std::thread cannot be given one.
#pragma once

#include <pthread.h>

#include <functional>

#include "core/limits.hpp"

namespace cosmos::api {

class DeepThread {
 public:
  /// `work` must not throw. Throws Error if there is no memory for the stack.
  DeepThread(const Limits& limits, std::function<void()> work);
  DeepThread(const DeepThread&) = delete;
  DeepThread& operator=(const DeepThread&) = delete;
  ~DeepThread() = default;

  /// Must be called, once.
  void join() const { pthread_join(thread_, nullptr); }

 private:
  std::function<void()> work_;
  pthread_t thread_{};
};

}  // namespace cosmos::api
