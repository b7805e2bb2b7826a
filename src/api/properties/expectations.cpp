#include "api/properties/expectations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/diagnostic.hpp"
#include "report/numbers.hpp"
#include "report/text.hpp"

namespace cosmos::api {
namespace {

constexpr double test_tolerance = 1e-5;

std::string_view without_blanks(std::string_view text) {
  constexpr std::string_view blanks = " \t\r";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// Moves past `word`, if it comes next.
bool skip_word(std::string_view& text, std::string_view word) {
  text = without_blanks(text);
  const bool found = text.starts_with(word);
  if (found) text.remove_prefix(word.size());
  return found;
}

bool is_given(const std::string& equation, const report::Constants& constants) {
  const std::vector<std::string> sides = report::split(equation, '=');
  if (sides.size() != 2) return false;
  const std::optional<double> value = sides[1] == "true"    ? 1
                                      : sides[1] == "false" ? 0
                                                            : report::read_number(sides[1]);
  return value && std::ranges::count(constants, std::pair(sides[0], *value)) > 0;
}

/// What a line expects with these constants.
std::optional<std::string_view> expected_by(std::string_view line,
                                            const report::Constants& constants) {
  if (!skip_word(line, "//") || !skip_word(line, "RESULT")) return std::nullopt;
  if (skip_word(line, "(")) {
    const std::size_t close = std::min(line.find(')'), line.size());
    for (const std::string& equation : report::split(line.substr(0, close), ',')) {
      if (!equation.empty() && !is_given(equation, constants)) return std::nullopt;
    }
    line.remove_prefix(close);
    skip_word(line, ")");
  }
  if (!skip_word(line, ":")) return std::nullopt;
  return without_blanks(line.substr(0, line.find("//")));
}

bool has_all_words(const std::string& message, std::string_view words) {
  const auto same_letter = [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
  };
  return std::ranges::all_of(report::split(words, ','), [&](const std::string& word) {
    return word.empty() || !std::ranges::search(message, word, same_letter).empty();
  });
}

bool is_value(const Result& result, const Expr& expected) {
  const double wanted = constant_value(expected);
  if (expected.type() == Type::boolean)
    return result.verdict && result.verdict->holds == (wanted != 0);
  if (result.verdict) return false;
  if (!result.value) return std::isnan(wanted);
  if (std::isinf(wanted)) return result.value == wanted;
  const double slack = test_tolerance * std::abs(wanted);
  // An estimate passes if its interval holds the value.
  return result.engine == Engine::simulation
             ? result.low - slack <= wanted && wanted <= result.high + slack
             : std::abs(*result.value - wanted) <= slack;
}

std::string answer_in_words(const Result& result) {
  if (!result.error.empty()) return "an error";
  if (result.verdict) return std::string(report::name_of(*result.verdict));
  return result.value ? report::in_full(*result.value) : "no value";
}

Expr meaning_of(const std::string& text, const std::function<Expr(const std::string&)>& evaluate) {
  using Limits = std::numeric_limits<double>;
  if (text == "NaN") return Expr::real(Limits::quiet_NaN());
  if (text == "Infinity") return Expr::real(Limits::infinity());
  if (text == "-Infinity") return Expr::real(-Limits::infinity());
  const std::optional<double> number = report::read_number(text);
  return number ? Expr::real(*number) : evaluate(text);
}

}  // namespace

std::optional<Span> find_expectation(const Span& before, const report::Constants& constants) {
  const std::string& whole = before.source->text;
  std::string_view rest = std::string_view(whole).substr(before.begin, before.end - before.begin);
  while (!rest.empty()) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    const std::optional<std::string_view> text = expected_by(line, constants);
    if (!text) continue;
    if (text == "?") break;
    const auto begin = static_cast<std::uint32_t>(text->data() - whole.data());
    return Span{before.source, begin, static_cast<std::uint32_t>(begin + text->size())};
  }
  return std::nullopt;
}

report::Test judge(const Result& result, const Span& expected,
                   const std::function<Expr(const std::string&)>& evaluate) {
  report::Test test{.expected = text_of(expected)};
  std::string why = fmt::format("expected {}, but got {}", test.expected, answer_in_words(result));
  if (std::string_view words = test.expected; skip_word(words, "Error")) {
    skip_word(words, ":");
    test.passed = !result.error.empty() && has_all_words(result.error, words);
  } else if (result.error.empty()) {
    try {
      test.passed = is_value(result, meaning_of(test.expected, evaluate));
    } catch (const Error&) {
      why = "expected a number, an expression over constants, true, false, Infinity, ? or Error";
    }
  }
  if (!test.passed) test.complaint = Error(expected, "test failed: " + why).what();
  return test;
}

}  // namespace cosmos::api
