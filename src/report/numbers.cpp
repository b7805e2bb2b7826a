#include "report/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace cosmos::report {
namespace {

int exponent_of(double x) { return static_cast<int>(std::floor(std::log10(std::abs(x)))); }

/// `text_at(n)` is the text that lies n units from the one nearest to `value`. Each is read back,
/// since arithmetic on the units would itself be rounded.
template <typename Text>
std::string on_side(double value, Towards side, const Text& text_at) {
  for (const int units : {0, static_cast<int>(side)}) {
    std::string text = text_at(units);
    const std::optional<double> read = read_number(text);
    if (read && (side == Towards::below ? *read <= value : *read >= value)) return text;
  }
  return in_full(value);
}

}  // namespace

std::optional<double> read_number(std::string_view text) {
  double value = 0;
  const auto [stop, failure] = std::from_chars(text.begin(), text.end(), value);
  if (failure != std::errc() || stop != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string in_full(double value) {
  if (std::isinf(value)) return value > 0 ? "Infinity" : "-Infinity";
  return fmt::to_string(value);
}

std::string with_commas(std::uint64_t count) { return fmt::to_string(fmt::group_digits(count)); }

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string duration(double seconds) {
  if (seconds < 10) return fmt::format("{:.2f} s", seconds);
  const double whole = std::round(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  const double minutes = std::floor(whole / 60);
  if (minutes < 60) return fmt::format("{} min {:02} s", minutes, std::fmod(whole, 60));
  const double hours = std::floor(minutes / 60);
  if (hours < 48) return fmt::format("{} h {:02} min", hours, std::fmod(minutes, 60));
  return fmt::format("{:.3g} days", hours / 24);
}

std::string listed(const Constants& constants) {
  std::string text;
  for (const auto& [name, value] : constants) {
    text += fmt::format("{}{}={}", text.empty() ? "" : ", ", name, value);
  }
  return text;
}

std::string rounded(double value, int digits, Towards side) {
  const auto text_of = [digits](double x) { return fmt::format("{:.{}g}", x, digits); };
  if (!std::isfinite(value) || value == 0) return text_of(value);
  const double unit = std::pow(10.0, exponent_of(value) + 1 - digits);
  const double nearest = read_number(text_of(value)).value_or(value);
  return on_side(value, side, [&](int units) { return text_of(nearest + units * unit); });
}

RoundedInterval round_to_width(double value, double low, double high) {
  const double width = high - low;
  const double size = std::max(std::abs(low), std::abs(high));
  if (!std::isfinite(width) || width <= std::max(1e-11 * size, 1e-300)) {
    const int digits = std::isfinite(width) ? 12 : 6;
    const auto end = [&](double x, Towards side) {
      return std::isinf(x) ? in_full(x) : rounded(x, digits, side);
    };
    return {std::isinf(value) ? in_full(value) : fmt::format("{:.{}g}", value, digits),
            end(low, Towards::below), end(high, Towards::above)};
  }
  const int last = exponent_of(width) - 1;
  const double unit = std::pow(10.0, last);
  const bool scientific = size < 1e-4 || size >= 1e12;
  const auto of_units = [&](double units) {
    const double x = units * unit + 0.0;  // No negative zero.
    if (!scientific) return fmt::format("{:.{}f}", x, std::max(0, -last));
    if (x == 0) return std::string("0");
    return fmt::format("{:.{}e}", x, std::max(0, exponent_of(units)));
  };
  const auto end = [&](double x, Towards side) {
    return on_side(x, side, [&](int units) { return of_units(std::round(x / unit) + units); });
  };
  return {of_units(std::round(value / unit)), end(low, Towards::below), end(high, Towards::above)};
}

}  // namespace cosmos::report
