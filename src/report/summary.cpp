// The report for people: a table, its footnotes, how the run ended and why paths were rejected.
#include "report/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "report/numbers.hpp"
#include "report/table.hpp"
#include "report/text.hpp"
#include "report/writers.hpp"

namespace cosmos::report {
namespace {

/// Remarks that many rows may share, numbered in order of first use.
class Footnotes {
 public:
  std::string mark(const std::string& remark) {
    const auto [entry, is_new] = numbers_.try_emplace(remark, numbers_.size() + 1);
    if (is_new) text_ += fmt::format("({}) {}\n", entry->second, remark);
    return fmt::format("({})", entry->second);
  }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::unordered_map<std::string, std::size_t> numbers_;
  std::string text_;
};

std::vector<std::string> remarks_on(const Result& result, const Report& report,
                                    bool some_finished) {
  std::vector<std::string> remarks = result.notes;
  if (result.verdict && result.verdict->holds && result.verdict->indifference > 0) {
    remarks.push_back(fmt::format("within {:g} of the bound, either verdict may be given",
                                  result.verdict->indifference));
  }
  if (some_finished && is_cut_short(result.stopped, report)) {
    remarks.emplace_back("stopped before it was finished");
  }
  return remarks;
}

void add_answer(const Result& result, Row& row) {
  if (!result.error.empty()) {
    row.emplace_back("error");
    return;
  }
  const bool was_stopped =
      result.stopped == Stop::time_limit || result.stopped == Stop::interrupted;
  std::string answer = was_stopped ? "unknown" : "undefined";
  std::string interval;
  if (result.value) {
    const auto [value, low, high] = round_to_width(*result.value, result.low, result.high);
    answer = value;
    interval = fmt::format("[{}, {}]", low, high);
  }
  if (const auto& verdict = result.verdict) {
    if (result.value && result.engine == Engine::simulation) interval += ", estimate " + answer;
    answer = name_of(*verdict);
  }
  row.push_back(std::move(answer));
  row.push_back(std::move(interval));
}

Row leading_cells(const Result& result, const Report& report) {
  Row row;
  for (const auto& [name, value] : result.constants) {
    if (std::ranges::count(report.swept, name) > 0) row.push_back(in_full(value));
  }
  row.push_back(on_one_line(label_of(result)));
  return row;
}

Row headings(const Report& report) {
  const std::string interval = fmt::format("{:.10g}% interval", 100 * report.level);
  if (!report.covered.empty()) return {"Property", "Exact", "Estimate", interval, "Covered"};
  if (!has_used(Engine::exact, report)) return {"Property", "Value", interval};
  return {"Property", "Value",
          has_used(Engine::simulation, report) ? "Bounds or " + interval : "Bounds"};
}

}  // namespace

ResultTable result_table(const Report& report, const std::function<bool(const Result&)>& wanted,
                         std::size_t most) {
  const bool some_finished = std::ranges::any_of(report.results, [&](const Result& result) {
    return result.error.empty() && !is_cut_short(result.stopped, report);
  });
  std::vector<Row> rows{report.swept};
  std::ranges::copy(headings(report), std::back_inserter(rows[0]));
  Footnotes footnotes;
  std::size_t left_out = 0;
  for (std::size_t i = 0; i < report.results.size(); ++i) {
    if (!wanted(report.results[i])) continue;
    if (rows.size() > most) {
      left_out += static_cast<std::size_t>(!report.covered.contains(i));
      continue;
    }
    std::string marks;
    const auto add = [&](std::size_t position, Row& row) {
      add_answer(report.results[position], row);
      if (!report.results[position].error.empty()) return;
      for (const std::string& remark :
           remarks_on(report.results[position], report, some_finished)) {
        marks += footnotes.mark(remark);
      }
    };
    Row& row = rows.emplace_back(leading_cells(report.results[i], report));
    const std::size_t first_answer = row.size();
    if (!report.covered.empty() && report.results[i].engine == Engine::simulation)
      row.emplace_back();
    add(i, row);
    if (const auto pair = report.covered.find(i + 1); pair != report.covered.end()) {
      row.resize(first_answer + 1);
      add(++i, row);
      if (pair->second) row.emplace_back(*pair->second ? "yes" : "NO");
    }
    if (!marks.empty()) row.push_back(std::move(marks));
    while (row.back().empty() && row.size() > 1) row.pop_back();
  }
  return {{std::move(rows), left_out}, footnotes.text()};
}

namespace {

std::string ending_of(Stop stop, const Report& report) {
  const std::string width =
      fmt::format("the {}width {:g}", report.relative ? "relative " : "", report.width);
  if (stop == Stop::interrupted) return "Interrupted; these are the results so far.";
  if (stop == Stop::time_limit) return "Stopped by --time-limit before the results were finished.";
  if (stop == Stop::decided) {
    const auto has_verdict = [](const Result& result) { return result.verdict.has_value(); };
    return std::ranges::any_of(report.results, has_verdict) ? "Every verdict was reached."
                                                            : "More paths would change nothing.";
  }
  if (report.fixed_size) return "Ran the number of paths that was fixed in advance.";
  if (stop == Stop::max_run) {
    return fmt::format("Stopped by the cap on paths before reaching {}; --max-run raises it.",
                       width);
  }
  return fmt::format("Reached {}.", width);
}

/// Of the largest state space.
std::string exact_ending(const Report& report) {
  const Result& largest = *std::ranges::max_element(report.results, {}, &Result::states);
  if (largest.states == 0) return "";
  const bool varies = std::ranges::any_of(report.results, [&](const Result& result) {
    return result.states != 0 && result.states != largest.states;
  });
  return fmt::format("\nComputed exactly on {}{} and {}{}.\n", varies ? "up to " : "",
                     counted(largest.states, "state"), counted(largest.transitions, "transition"),
                     report.runs.empty() ? " in " + duration(report.total_seconds) : "");
}

std::string test_counts(const Report& report) {
  const auto passed = static_cast<std::size_t>(
      std::ranges::count_if(report.tests, [](const auto& test) { return test.second.passed; }));
  return fmt::format("\nTests: {} passed, {} failed, {} with no expected result.\n", passed,
                     report.tests.size() - passed, report.results.size() - report.tests.size());
}

std::string simulation_ending(const Report& report) {
  const Run total = total_of(report);
  if (report.runs.empty()) {
    return (is_cut_short(total.stopped, report) ? '\n' + ending_of(total.stopped, report) + '\n'
                                                : "") +
           (has_used(Engine::simulation, report) ? fmt::format("\nSeed {}.\n", report.seed) : "");
  }
  const bool accepts = std::ranges::all_of(
      report.runs, [](const Run& run) { return run.own_automaton && !run.is_split; });
  std::string text =
      fmt::format("\n{}\n{}{} and {} in {} on {}; seed {}.\n", ending_of(total.stopped, report),
                  counted(total.paths, total.is_split ? "splitting run" : "path"),
                  accepts ? fmt::format(" ({} accepted)", with_commas(total.accepted)) : "",
                  counted(total.firings, "firing"), duration(report.total_seconds),
                  counted(static_cast<std::uint64_t>(total.threads), "thread"), report.seed);
  if (total.horizon > 0) {
    text += fmt::format(
        "For the long run, paths last {}{:.3g} units of time, the first quarter as a warm-up.\n",
        report.runs.size() > 1 ? "up to " : "", total.horizon);
  }
  return text;
}

void write_rejections(const Run& run, const Report& report, Sink& out) {
  auto [rows, left_out] = rejection_table(run, 5);
  rows.erase(rows.begin());
  for (Row& row : rows) row.insert(row.begin(), "");
  out.print("\nRejected paths{}:\n", at_point(run, report));
  write_table(rows, out);
  if (left_out > 0) out.print("  and {}, which --json lists\n", counted(left_out, "other cause"));
  out.print("To replay one: {}\n", replay_of(run));
}

}  // namespace

std::string ending_text(const Report& report) {
  return exact_ending(report) + (report.tested ? test_counts(report) : "") +
         simulation_ending(report);
}

const Run* rejecting_run(const Report& report) {
  const auto found =
      std::ranges::find_if(report.runs, [](const Run& run) { return !run.rejections.empty(); });
  return found == report.runs.end() ? nullptr : &*found;
}

Table rejection_table(const Run& run, std::size_t most) {
  std::vector<Row> rows{{"Paths", "Share", "Cause"}};
  for (const Rejection& rejection : run.rejections) {
    if (rows.size() > most) break;
    const double share = static_cast<double>(rejection.paths) / static_cast<double>(run.paths);
    rows.push_back({with_commas(rejection.paths), fmt::format("{:.3g}%", 100 * share),
                    on_one_line(fmt::format("in '{}', {} (path {})", rejection.location,
                                            cause_of(rejection), rejection.first_path))});
  }
  return {std::move(rows), run.rejections.size() - std::min(run.rejections.size(), most)};
}

std::string replay_of(const Run& run) {
  return run.replay_command + std::to_string(run.rejections.front().first_path);
}

std::string at_point(const Run& run, const Report& report) {
  return report.swept.empty() ? "" : " with " + listed(run.constants);
}

void write_summary(const Report& report, Sink& out) {
  if (report.results.empty()) {
    return out.write(report.interrupted ? "Interrupted.\n"
                                        : "The input is valid; no path was run.\n");
  }
  const auto [table, footnotes] =
      result_table(report, [](const Result&) { return true; }, report.results.size());
  write_table(table.rows, out);
  if (!footnotes.empty()) out.print("\n{}", footnotes);
  out.write(ending_text(report));
  if (const Run* run = rejecting_run(report)) write_rejections(*run, report, out);
}

}  // namespace cosmos::report
