// Standard error, where a failure to write could be told to no one.
#pragma once

#include <cstdio>
#include <string_view>

namespace cosmos::cli {

inline void print_to_stderr(std::string_view text) {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

}  // namespace cosmos::cli
