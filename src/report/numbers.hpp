// Numbers as people and programs read them, whatever the locale.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "report/report.hpp"

namespace cosmos::report {

/// Nothing unless all of `text` is a finite number, such as "-1.5e3".
std::optional<double> read_number(std::string_view text);

/// The shortest text that reads back as `value`, or "Infinity" or "-Infinity".
std::string in_full(double value);

/// "6,400,000".
std::string with_commas(std::uint64_t count);

/// "1 path", "2,000 paths".
std::string counted(std::uint64_t count, std::string_view noun);

/// "0.21 s", "3 min 20 s", "2 h 05 min".
std::string duration(double seconds);

/// "N=3, T=0.5".
std::string listed(const Constants& constants);

enum class Towards : std::int8_t { below = -1, above = 1 };
/// With at most that many significant digits, and never on the other side of `value`.
std::string rounded(double value, int digits, Towards side);

struct RoundedInterval {
  std::string value, low, high;
};
/// To two digits of the width. The ends are rounded outwards.
RoundedInterval round_to_width(double value, double low, double high);

}  // namespace cosmos::report
