#include "report/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cosmos::report {

namespace {

Stop less_complete(Stop one, Stop other) {
  constexpr std::array falling{Stop::decided, Stop::width, Stop::max_run, Stop::time_limit,
                               Stop::interrupted};
  return std::ranges::max(one, other, {},
                          [&](Stop stop) { return std::ranges::find(falling, stop); });
}

}  // namespace

Run total_of(const Report& report) {
  Run total{.stopped = Stop::decided, .is_split = std::ranges::all_of(report.runs, &Run::is_split)};
  for (const Run& run : report.runs) {
    total.paths += run.paths;
    total.accepted += run.accepted;
    total.firings += run.firings;
    total.threads = std::max(total.threads, run.threads);
    total.horizon = std::max(total.horizon, run.horizon);
    total.stopped = less_complete(total.stopped, run.stopped);
  }
  // The exact engine has no runs.
  if (std::ranges::count(report.results, Stop::time_limit, &Result::stopped) > 0) {
    total.stopped = less_complete(total.stopped, Stop::time_limit);
  }
  if (report.interrupted) total.stopped = Stop::interrupted;
  return total;
}

bool has_used(Engine engine, const Report& report) {
  return std::ranges::any_of(report.results, [engine](const Result& result) {
    // Where the model itself failed, one nameless result stands for all properties.
    const bool is_of_model = !result.error.empty() && result.name.empty() && result.formula.empty();
    return result.engine == engine && !is_of_model;
  });
}

bool has_failed(const Report& report) {
  for (std::size_t i = 0; i < report.results.size(); ++i) {
    const auto test = report.tests.find(i);
    if (test != report.tests.end() ? !test->second.passed : !report.results[i].error.empty())
      return true;
  }
  return !report.failure.empty();
}

std::string_view name_of(Stop stop) {
  switch (stop) {
    case Stop::running: return "running";
    case Stop::width: return "width";
    case Stop::max_run: return "max-run";
    case Stop::time_limit: return "time-limit";
    case Stop::decided: return "decided";
    case Stop::interrupted: break;
  }
  return "interrupted";
}

std::string_view name_of(Engine engine) { return engine == Engine::exact ? "exact" : "simulation"; }

std::string_view name_of(const Verdict& verdict) {
  if (!verdict.holds) return "undecided";
  return *verdict.holds ? "true" : "false";
}

bool is_cut_short(Stop stop, const Report& report) {
  return stop == Stop::time_limit || stop == Stop::interrupted ||
         (stop == Stop::max_run && !report.fixed_size);
}

std::string cause_of(const Rejection& rejection) {
  switch (rejection.cause) {
    case Rejection::Cause::no_edge:
      return rejection.event.empty()
                 ? "no edge matches an unlabelled command"
                 : fmt::format("no edge matches the firing of '{}'", rejection.event);
    case Rejection::Cause::dead_end: return "no final location can be reached";
    case Rejection::Cause::deadlock: break;
  }
  return "nothing can change any more";
}

}  // namespace cosmos::report
