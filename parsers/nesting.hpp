// The limit on nesting, which keeps every walk over a tree within the stack.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/limits.hpp"
#include "core/source.hpp"

namespace cosmos::parsers {

[[noreturn]] void refuse_nesting(const Span& span, std::int64_t limit, std::string_view when = "");

/// For a depth that is reached through the definitions of names.
inline void require_written_out_depth(std::int64_t depth, const Limits& limits, const Span& span) {
  if (depth > limits.nesting)
    refuse_nesting(span, limits.nesting, "with its definitions written out, ");
}

}  // namespace cosmos::parsers
