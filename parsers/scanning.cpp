// Numbers, limits and syntax errors, for every scanner and parser.
#include "parsers/scanning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <initializer_list>
#include <utility>

#include "parsers/nesting.hpp"

namespace cosmos::parsers {
namespace {

/// If `sign` is expected, replaces it and its `fellows` by `summary`.
void sum_up(std::vector<std::string>& expected, std::string_view sign, const char* summary,
            std::initializer_list<std::string_view> fellows) {
  if (std::erase(expected, sign) == 0) return;
  for (const std::string_view fellow : fellows) std::erase(expected, fellow);
  expected.emplace_back(summary);
}

}  // namespace

Scanning::Scanning(SourcePtr source, const Limits& limits)
    : source_(std::move(source)),
      nesting_limit_(limits.nesting),
      part_{0, static_cast<std::uint32_t>(input().size())} {}

Extent Scanning::end() const {
  const auto offset =
      part_.begin + static_cast<std::uint32_t>(part().find_last_not_of(" \t\r\n") + 1);
  return {offset, offset};
}

std::string_view Scanning::text(Extent extent) const {
  return std::string_view(input()).substr(extent.begin, extent.end - extent.begin);
}

double Scanning::number(Extent extent) const {
  const std::string_view digits = text(extent);
  double value = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc()) {
    throw Error(span(extent), "this number is too large or too small to be represented");
  }
  return value;
}

void Scanning::require_depth(std::int64_t depth, Extent extent) const {
  if (depth > nesting_limit_) refuse_nesting(span(extent), nesting_limit_);
}

void Scanning::refuse_stray_character(std::string_view advice) const {
  Extent character = token_;
  const auto byte_at = [&](std::size_t i) { return static_cast<unsigned char>(input()[i]); };
  const unsigned char first = byte_at(character.begin);
  while (character.end < input().size() && (byte_at(character.end) & 0xC0U) == 0x80)
    ++character.end;
  const bool is_multibyte = first >= 0xC2 && character.end > token_.end;
  const bool is_printable = is_multibyte || (first > ' ' && first < 0x7F);
  throw Error(span(character), is_printable
                                   ? fmt::format("stray character '{}'{}", text(character), advice)
                                   : fmt::format("stray byte 0x{:02X}", first));
}

void Scanning::refuse_token(Extent found, std::vector<std::string> expected) const {
  sum_up(expected, "'*'", "an operator",
         {"'+'", "'-'", "'/'", "'^'", "'='", "'!='", "'<'", "'<='", "'>'", "'>='", "'&'", "'|'",
          "'?'", "'=>'", "'<=>'", "'('", "'['"});
  sum_up(expected, "a number", "an expression",
         {"a name", "a quoted name", "an integer", "'('", "'-'", "'!'", "'true'", "'false'"});
  if (std::ranges::find(expected, "a name") != expected.end())
    std::erase(expected, "a quoted name");

  std::string message = "expected ";
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (i > 0) message += i + 1 == expected.size() ? " or " : ", ";
    message += expected[i];
  }
  message += found.begin == found.end ? ", but the text ends here"
                                      : fmt::format(", but found '{}'", text(found));
  throw Error(span(found), message);
}

}  // namespace cosmos::parsers
