#include "parsers/nesting.hpp"

#include <fmt/core.h>

#include "core/diagnostic.hpp"

namespace cosmos::parsers {

void refuse_nesting(const Span& span, std::int64_t limit, std::string_view when) {
  throw Error(
      span, fmt::format("{}this is nested more than {} deep; --max-nesting raises the limit", when,
                        limit));
}

}  // namespace cosmos::parsers
