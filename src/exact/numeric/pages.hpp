// Touching a large array for the first time costs as much as a pass over it. Huge pages make that
// cheaper, and all threads can share it.
#pragma once

#include <cstddef>
#include <vector>

namespace cosmos::exact {

// Both are only hints to the system.

/// Random access to a large array is otherwise bound by the translation of addresses.
void prefer_huge_pages(void* start, std::size_t bytes);

/// The same, and has all threads touch them.
void provide_pages(void* start, std::size_t bytes);

template <typename T>
std::vector<T> large_vector(std::size_t size, const T& value = {}) {
  std::vector<T> items;
  items.reserve(size);
  provide_pages(items.data(), size * sizeof(T));
  items.resize(size, value);
  return items;
}

}  // namespace cosmos::exact
