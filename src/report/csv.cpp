// The results as one CSV table (RFC 4180), with a column for each constant that was given.
#include <fmt/format.h>

#include <algorithm>

#include "report/numbers.hpp"
#include "report/text.hpp"
#include "report/writers.hpp"

namespace cosmos::report {
namespace {

constexpr std::string_view csv_headings =
    "name,formula,engine,value,low,high,verdict,"
    "level,method,guaranteed,stopped,paths,accepted,firings,notes,error";

/// A reader that looks a column up by its name must not get a constant in its place.
std::string heading_of_constant(const std::string& name) {
  const bool is_taken = std::ranges::count(split(csv_headings, ','), name) > 0;
  return csv_text(is_taken ? "const " + name : name);
}

void write_csv_answer(const Result& result, Sink& out) {
  const std::string number = result.value ? in_full(*result.value) : "";
  const std::string_view verdict = result.verdict ? name_of(*result.verdict) : "";
  out.print("{},{},{},{},", number, in_full(result.low), in_full(result.high), verdict);
  if (result.engine == Engine::exact) {
    out.print(",,,{},,,,", result.stopped == Stop::time_limit ? name_of(result.stopped) : "");
  } else {
    out.print("{},{},{},{},{},{},{},", result.level, result.method, result.guaranteed,
              name_of(result.stopped), result.paths, result.accepted, result.firings);
  }
  if (!result.notes.empty()) out.write(csv_text(fmt::to_string(fmt::join(result.notes, ". "))));
  out.write(",");
}

}  // namespace

void write_csv(const Report& report, Sink& out) {
  if (!report.results.empty()) {
    for (const auto& constant : report.results.front().constants) {
      out.print("{},", heading_of_constant(constant.first));
    }
  }
  out.print("{}\n", csv_headings);
  for (const Result& result : report.results) {
    for (const auto& constant : result.constants) out.print("{},", in_full(constant.second));
    out.print("{},{},{},", csv_text(result.name), csv_text(result.formula), name_of(result.engine));
    if (result.error.empty()) {
      write_csv_answer(result, out);
    } else {
      out.print(",,,,,,,,,,,,{}", csv_text(result.error));
    }
    out.write("\n");
  }
}

}  // namespace cosmos::report
