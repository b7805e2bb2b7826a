#include "report/classic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "report/numbers.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"

namespace cosmos::report {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();
constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

constexpr int classic_digits = 15;

/// The end of an interval is rounded towards its `side`, where the digits are significant.
std::string classic_number(double value, Digits digits, std::optional<Towards> side = {}) {
  if (std::isnan(value)) return "NaN";  // Java reads no other spelling.
  // Fifteen decimals would leave little or nothing of a rare event's probability.
  if (digits == Digits::decimals && (value == 0 || std::abs(value) >= 1e-9)) {
    return fmt::format("{:.{}f}", value, classic_digits);
  }
  return side ? rounded(value, classic_digits, *side)
              : fmt::format("{:.{}g}", value, classic_digits);
}

/// A sweep, which COSMOS does not have, repeats its names.
std::string classic_name(const Result& result, const Report& report,
                         const ClassicContext& context) {
  std::string name = context.names_by_formula ? on_one_line(label_of(result)) : result.name;
  return report.swept.empty() ? name : fmt::format("{}({})", name, listed(result.constants));
}

Extremes extremes_of(const Result& result) {
  return result.extremes.value_or(Extremes{-unbounded, unbounded});
}

double width_of(const Result& result) {
  return result.high == result.low ? 0 : result.high - result.low;
}

double level_of(const Result& result) { return result.engine == Engine::exact ? 1 : result.level; }

void write_block_entry(const Result& result, const Report& report, Digits digits, Sink& out) {
  if (!result.error.empty()) {
    out.print("Error:\t{}\n", result.error.substr(0, result.error.find('\n')));
    return;
  }
  const bool is_exact = result.engine == Engine::exact;
  const auto number = [&](double value, std::optional<Towards> side = {}) {
    return classic_number(value, is_exact ? Digits::significant : digits, side);
  };
  const Extremes extremes = extremes_of(result);
  out.print("Estimated value:\t{}\n", number(result.value.value_or(undefined)));
  out.print("Confidence interval:\t[{} , {}]\n", number(result.low, Towards::below),
            number(result.high, Towards::above));
  out.print("Minimal and maximal value:\t[{} , {}]\n", number(extremes.minimum),
            number(extremes.maximum));
  out.print("Width:\t{}\n", number(width_of(result)));
  if (is_exact) {
    out.write("Engine:\texact\n");
  } else if (!report.fixed_size) {
    out.print("Level:\t{}\n", number(result.level));
  }
  if (result.verdict) out.print("Verdict:\t{}\n", name_of(*result.verdict));
}

std::string method_sentence(const Report& report, Stop stopped) {
  std::set<std::string_view> methods;
  for (const Result& result : report.results) {
    if (!result.method.empty()) methods.insert(result.method);
  }
  std::vector<std::string> parts;
  if (has_used(Engine::exact, report)) parts.emplace_back("Exact values with proved bounds");
  if (!methods.empty()) {
    parts.push_back(fmt::format("{} intervals by {}", parts.empty() ? "Confidence" : "confidence",
                                fmt::join(methods, ", ")));
  }
  if (!report.runs.empty() || is_cut_short(stopped, report)) {
    parts.push_back(fmt::format("stopped: {}", name_of(stopped)));
  }
  return parts.empty() ? "None" : fmt::to_string(fmt::join(parts, "; "));
}

}  // namespace

void write_result_block(const Report& report, const ClassicContext& context, Digits digits,
                        Sink& out) {
  out.print("{}Seed:\t{}\n", context.inputs, report.seed);
  for (const Result& result : report.results) {
    out.print("{}:\n", classic_name(result, report, context));
    write_block_entry(result, report, digits, out);
  }
  const Run total = total_of(report);
  out.print("Method:\t{}.\n", method_sentence(report, total.stopped));
  const double level = has_used(Engine::simulation, report) ? report.level : 1;
  out.print("Confidence level:\t{}\n", classic_number(level, digits));
  out.print("Total paths:\t{}\nAccepted paths:\t{}\n", total.paths, total.accepted);
  out.print("Batch size:\t{}\n", std::min(context.batch, total.paths));
  out.print("Time for simulation:\t{:.6f}s\n", report.simulation_seconds);
  out.print("Total CPU time:\t{:.6f}\n", context.cpu_seconds);
  out.print("Total Memory used:\t{:.1f} MB\n", context.megabytes);
  out.print("Number of jobs:\t{}\n", total.threads);
}

void write_classic_summary(const Report& report, const ClassicContext& context, Sink& out) {
  std::size_t longest = 0;
  for (const Result& result : report.results) {
    longest = std::max(longest, classic_name(result, report, context).size());
  }
  for (const Result& result : report.results) {
    if (!result.error.empty()) continue;
    const Extremes extremes = extremes_of(result);
    const RoundedInterval shown =
        round_to_width(result.value.value_or(undefined), result.low, result.high);
    out.print("{:<{}} |< {:<7g} -[ {} < {} > {} ]- {:<7g} >| width={:.3g} level={:g}\n",
              classic_name(result, report, context) + ':', longest + 1, extremes.minimum, shown.low,
              shown.value, shown.high, extremes.maximum, width_of(result), level_of(result));
  }
}

void write_greatspn_lines(const Report& report, const ClassicContext& context, Sink& out) {
  constexpr std::string_view mark = "#{GUI}# RESULT";
  for (const Result& result : report.results) {
    if (!result.error.empty() || !result.value) continue;
    for (const auto& [prefix, measure] :
         {std::pair<std::string_view, std::string_view>{"Throughput_", "THROUGHPUT"},
          {"MeanToken_", "MEAN"}}) {
      if (!result.name.starts_with(prefix)) continue;
      out.print("{} ALL {} {} = {:.12f}\n", mark, measure, result.name.substr(prefix.size()),
                *result.value);
    }
  }
  out.print("{} STAT simulation_time {:.6f}\n", mark, report.simulation_seconds);
  out.print("{} STAT total_time {:.6f}\n", mark, report.total_seconds);
  out.print("{} STAT memory {:.1f}MB\n", mark, context.megabytes);
}

}  // namespace cosmos::report
