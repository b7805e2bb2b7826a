#include "cli/options/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "cli/options/options.hpp"
#include "report/numbers.hpp"
#include "report/text.hpp"

namespace cosmos::cli {
namespace {

using report::read_number;

std::optional<std::uint64_t> read_whole(const std::string& text) {
  std::uint64_t digits = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, failure] = std::from_chars(text.data(), end, digits);
  if (failure == std::errc() && stop == end) return digits;
  const double number = read_number(text).value_or(-1);
  if (number < 0 || number >= 0x1p64 || number != std::floor(number)) return std::nullopt;
  return static_cast<std::uint64_t>(number);
}

std::optional<api::ConstantRange> read_range(const std::string& name, const std::string& text) {
  if (text == "true" || text == "false") return api::ConstantRange{name, text == "true" ? 1.0 : 0};
  std::vector<double> numbers;
  for (const std::string& piece : report::split(text, ':')) {
    const auto number = read_number(piece);
    if (!number || numbers.size() == 3) return std::nullopt;
    numbers.push_back(*number);
  }
  return api::ConstantRange{name, numbers.front(), numbers.size() == 3 ? numbers[1] : 1,
                            numbers.back()};
}

}  // namespace

const std::string& Values::text() const {
  if (texts_.front().empty()) refuse("needs a value that is not empty");
  return texts_.front();
}

double Values::positive() const {
  const double number = read_number(text()).value_or(0);
  if (number <= 0) reject("a number above 0");
  return number;
}

double Values::not_negative() const {
  const double number = read_number(text()).value_or(-1);
  if (number < 0) reject("a number of at least 0");
  return number;
}

double Values::fraction() const {
  const double number = read_number(text()).value_or(0);
  if (number <= 0 || number >= 1) reject("a number between 0 and 1, such as 0.95");
  return number;
}

std::uint64_t Values::whole(std::uint64_t least, std::uint64_t most) const {
  const auto number = read_whole(text());
  if (!number || *number < least || *number > most) {
    reject(fmt::format("a whole number from {} to {}", least, most));
  }
  return *number;
}

void Values::reject(std::string_view wanted) const {
  const bool has_comma = text().find(',') != std::string::npos;
  refuse(fmt::format("needs {}, not '{}'{}", wanted, text(),
                     has_comma ? "; numbers take a decimal point, and no comma" : ""));
}

void Values::refuse(std::string_view why) const {
  throw UsageError(fmt::format("{} {}", option_, why));
}

void Values::reject_other_than(const std::vector<std::string_view>& words) const {
  reject(fmt::format("one of {}", fmt::join(words, ", ")));
}

void add_constants(api::Sweep& sweep, const Values& values) {
  for (const std::string& item : report::split(values.text(), ',')) {
    if (item.empty()) continue;
    const std::vector<std::string> sides = report::split(item, '=');
    const auto range =
        sides.size() == 2 && !sides[0].empty() ? read_range(sides[0], sides[1]) : std::nullopt;
    if (!range) {
      values.refuse(fmt::format(
          "needs name=value, name=low:high or name=low:step:high, not '{}'{}", item,
          read_number(item) ? "; numbers take a decimal point, and commas part constants" : ""));
    }
    if (range->step == 0 || !(range->size() >= 1)) {
      values.refuse(fmt::format("{} never gets from its first value to its last", item));
    }
    if (std::ranges::count(sweep.constants, range->name, &api::ConstantRange::name) > 0) {
      values.refuse(fmt::format("gives '{}' twice", range->name));
    }
    sweep.constants.push_back(*range);
  }
}

}  // namespace cosmos::cli
