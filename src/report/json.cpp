// The report as JSON. It is streamed, one result to a line: a tree of 200,000 results would take
// longer to build than many runs do.
#include "report/json_writing.hpp"
#include "report/numbers.hpp"
#include "report/writers.hpp"

namespace cosmos::report {
namespace {

void write_constants(const Constants& constants, Sink& out) {
  out.write(R"("constants": {)");
  write_separated(constants, ", ", out, [&](const auto& constant) {
    out.print("{}: {}", json_text(constant.first), json_number(constant.second));
  });
  out.write("}");
}

void write_answer(const Result& result, Sink& out) {
  if (const auto& verdict = result.verdict) {
    out.print(R"(, "value": {}, "estimate": {}, "bound": {}, "indifference": {})",
              verdict->holds ? fmt::format("{}", *verdict->holds) : "null",
              json_number(result.value), json_number(verdict->bound),
              json_number(verdict->indifference));
  } else {
    out.print(R"(, "value": {})", json_number(result.value));
  }
  out.print(R"(, "low": {}, "high": {})", json_number(result.low), json_number(result.high));
  if (result.engine == Engine::exact) {
    out.print(R"(, "states": {}, "transitions": {})", result.states, result.transitions);
    if (result.stopped == Stop::time_limit) out.write(R"(, "stopped": "time-limit")");
  } else {
    out.print(R"(, "level": {}, "method": "{}", "guaranteed": {}, "stopped": "{}")", result.level,
              result.method, result.guaranteed, name_of(result.stopped));
    out.print(R"(, "paths": {}, "accepted": {}, "firings": {})", result.paths, result.accepted,
              result.firings);
  }
  if (const auto& extremes = result.extremes) {
    out.print(R"(, "minimum": {}, "maximum": {})", json_number(extremes->minimum),
              json_number(extremes->maximum));
  }
  if (const auto& bin = result.bin) {
    out.print(R"(, "bin": {{"low": {}, "high": {}}})", json_number(bin->low),
              json_number(bin->high));
  }
  if (!result.notes.empty()) write_texts("notes", result.notes, out);
}

void write_comparisons(const Report& report, std::size_t position, Sink& out) {
  if (const auto pair = report.covered.find(position); pair != report.covered.end()) {
    out.print(R"(, "covered": {})", pair->second ? fmt::format("{}", *pair->second) : "null");
  }
  if (const auto test = report.tests.find(position); test != report.tests.end()) {
    out.print(R"(, "test": {{"expected": {}, "passed": {}}})", json_text(test->second.expected),
              test->second.passed);
  }
}

void write_result(const Result& result, const Report& report, Sink& out) {
  out.print("\n  {{\"name\": {}, \"formula\": {}, ", json_text(result.name),
            json_text(result.formula));
  write_constants(result.constants, out);
  out.print(R"(, "engine": "{}")", name_of(result.engine));
  if (result.error.empty()) {
    write_answer(result, out);
  } else {
    out.print(R"(, "error": {})", json_text(result.error));
  }
  write_comparisons(report, static_cast<std::size_t>(&result - report.results.data()), out);
  out.write("}");
}

void write_rejection(const Rejection& rejection, Sink& out) {
  out.print(R"({{"location": {}, "cause": )", json_text(rejection.location));
  switch (rejection.cause) {
    case Rejection::Cause::no_edge:
      out.print(R"("no-edge", "event": {})", json_text(rejection.event));
      break;
    case Rejection::Cause::dead_end: out.write(R"("dead-end")"); break;
    case Rejection::Cause::deadlock: out.write(R"("deadlock")"); break;
  }
  out.print(R"(, "paths": {}, "first_path": {}}})", rejection.paths, rejection.first_path);
}

void write_run(const Run& run, Sink& out) {
  out.write("\n  {");
  write_constants(run.constants, out);
  out.print(R"(, "stopped": "{}", "paths": {}, "accepted": {}, "firings": {})",
            name_of(run.stopped), run.paths, run.accepted, run.firings);
  if (run.horizon > 0) out.print(R"(, "horizon": {})", run.horizon);
  out.print(R"(, "scheduler": "{}", "lanes": {}, "threads": {}, "rejections": [)", run.scheduler,
            run.lanes, run.threads);
  write_separated(run.rejections, ", ", out,
                  [&](const Rejection& rejection) { write_rejection(rejection, out); });
  out.write("]}");
}

}  // namespace

void write_json(const Report& report, Sink& out) {
  out.print(R"({{"seed": {})", report.seed);
  write_texts("warnings", report.warnings, out);
  if (report.interrupted) out.write(R"(, "interrupted": true)");
  out.print(R"(, "seconds": {{"total": {:.6f}, "compile": {:.6f}, "simulate": {:.6f}}},)",
            report.total_seconds, report.compile_seconds, report.simulation_seconds);
  out.write("\n \"results\": [");
  write_separated(report.results, ",", out,
                  [&](const Result& result) { write_result(result, report, out); });
  out.write("],\n \"runs\": [");
  write_separated(report.runs, ",", out, [&](const Run& run) { write_run(run, out); });
  out.write("]}\n");
}

}  // namespace cosmos::report
