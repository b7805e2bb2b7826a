#include "api/deep_thread.hpp"

#include <fmt/core.h>

#include "core/diagnostic.hpp"

namespace cosmos::api {

DeepThread::DeepThread(const Limits& limits, std::function<void()> work) : work_(std::move(work)) {
  constexpr std::size_t base = std::size_t{16} << 20;
  constexpr std::size_t per_level = std::size_t{16} << 10;
  const std::size_t stack_size = base + per_level * static_cast<std::size_t>(limits.nesting);
  const auto start = [](void* self) -> void* {
    static_cast<DeepThread*>(self)->work_();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_size);
  const int failure = pthread_create(&thread_, &attributes, start, this);
  pthread_attr_destroy(&attributes);
  if (failure != 0) {
    throw Error(fmt::format("out of memory for a stack of {} MB; a lower --max-nesting needs less",
                            stack_size >> 20));
  }
}

}  // namespace cosmos::api
