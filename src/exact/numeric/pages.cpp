#include "exact/numeric/pages.hpp"

#include <sys/mman.h>

#include <memory>

#include "exact/numeric/parallel.hpp"

namespace cosmos::exact {

namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;

}  // namespace

void prefer_huge_pages(void* start, std::size_t bytes) {
  if (std::align(huge_page, huge_page, start, bytes) == nullptr) return;
  madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

void provide_pages(void* start, std::size_t bytes) {
  if (std::align(huge_page, huge_page, start, bytes) == nullptr) return;
  prefer_huge_pages(start, bytes);
  for_each_part(bytes / huge_page * huge_page, huge_page, [&](const Part& part) {
    madvise(static_cast<std::byte*>(start) + part.begin, huge_page, MADV_POPULATE_WRITE);
  });
}

}  // namespace cosmos::exact
