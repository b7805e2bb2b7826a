// The HTML report. Its text, tables and drawings are plain markup; plots.js adds the plots.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "report/graph_point.hpp"
#include "report/html/drawing.hpp"
#include "report/html/figure.hpp"
#include "report/numbers.hpp"
#include "report/page.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"
#include "report/writers.hpp"

namespace cosmos::report {
namespace {

constexpr const char* d3_script =
    "/* D3, copyright Michael Bostock, under the BSD 3-Clause licence */"
#include "d3.min.js.inc"
    ;
constexpr std::string_view plots_script =
#include "plots.js.inc"
    ;
constexpr std::string_view results_style =
#include "results.css.inc"
    ;

// These keep the page small and quick to open.
constexpr std::size_t most_table_rows = 2000;
constexpr std::size_t most_page_dots = 30'000;
constexpr std::size_t most_series_dots = 1100;
constexpr std::size_t most_listed = 20;

void write_html_table(const Table& table, std::string_view rest, Sink& out) {
  const std::size_t columns = std::ranges::max(table.rows, {}, &Row::size).size();
  out.write(R"(<div><div class="table" tabindex="0"><table>)");
  for (const Row& row : table.rows) {
    const char* const cell = &row == table.rows.data() ? "<th>" : "<td>";
    out.write("\n<tr>");
    for (std::size_t i = 0; i < columns; ++i) {
      const bool may_wrap = i < row.size() && row[i].size() > 40;
      out.print("{}{}", may_wrap ? R"(<td class="long">)" : cell,
                i < row.size() ? html_text(row[i]) : "");
    }
  }
  out.write("</table></div>\n");
  if (table.left_out > 0) {
    out.print(R"(<p class="remark">And {} more{}.</p>)", with_commas(table.left_out), rest);
  }
  out.write("</div>\n");
}

void write_paragraphs(std::string_view lines, std::string_view attributes, Sink& out) {
  for (const std::string& line : split(lines, '\n')) {
    if (!line.empty()) out.print("<p{}>{}</p>\n", attributes, html_text(line));
  }
}

void write_result_table(const ResultTable& results, Sink& out) {
  write_html_table(results.table, ", which <code>--output FILE.csv</code> lists", out);
  write_paragraphs(results.footnotes, R"( class="remark")", out);
}

void write_messages(const Report& report, Sink& out) {
  std::set<std::string_view> seen;
  const auto write = [&](const std::string& message) {
    if (message.empty() || !seen.insert(message).second || seen.size() > most_listed) return;
    out.print("<pre class=\"alarm\">{}</pre>\n", html_text(message));
  };
  for (const Result& result : report.results) write(result.error);
  for (const auto& [position, test] : report.tests) write(test.complaint);
  write(report.failure);
  for (const std::string& warning : report.warnings) write(warning);
  if (seen.size() > most_listed) {
    out.print("<p>And {}.</p>\n", counted(seen.size() - most_listed, "other message"));
  }
}

void end_figure(std::string_view caption, Sink& out) {
  out.print("\n<figcaption><span>{}</span><button hidden>Save SVG</button></figcaption></figure>\n",
            html_text(caption));
}

void write_plot(const Figure& figure, std::size_t most_dots, Sink& out) {
  out.write(R"(<figure><div class="plot"></div><script type="application/json">)");
  write_figure(figure, most_dots, out);
  out.write("</script>");
  end_figure(figure.caption, out);
}

void write_result_plots(const Report& report, Sink& out) {
  const auto [figures, left_out] = figures_of_results(report);
  std::size_t series = 1;
  for (const Figure& figure : figures) series += figure.panels.front().series.size();
  for (const Figure& figure : figures) {
    write_plot(figure, std::min(most_series_dots, most_page_dots / series), out);
  }
  if (left_out > 0) {
    out.print("<p>And {}; <code>--property</code> and <code>--trace-pt</code> choose.</p>\n",
              counted(left_out, "other plot"));
  }
}

void write_results_section(const Report& report, Sink& out) {
  const auto is_point = [](const Result& result) { return graph_point_of(result).has_value(); };
  out.write("<h2>Results</h2>\n");
  const ResultTable numbers = result_table(report, std::not_fn(is_point), most_table_rows);
  const bool has_numbers = numbers.table.rows.size() > 1;
  // The plots of a sweep say more than its table, so they come first.
  if (!report.swept.empty()) write_result_plots(report, out);
  if (has_numbers) write_result_table(numbers, out);
  if (report.swept.empty()) write_result_plots(report, out);
  const ResultTable points = result_table(report, is_point, most_table_rows);
  if (points.table.rows.size() > 1) {
    out.print("<details><summary>The values of the histograms and time series{}</summary>\n",
              points.footnotes.empty() ? "" : ", with remarks");
    write_result_table(points, out);
    out.write("</details>\n");
  }
}

void write_rejections_section(const Report& report, Sink& out) {
  const Run* const run = rejecting_run(report);
  if (run == nullptr) return;
  out.print("<h2>Rejected paths</h2>\n<p>The automaton accepted {} of {}{}.</p>\n",
            with_commas(run->accepted), counted(run->paths, "path"),
            html_text(at_point(*run, report)));
  write_html_table(rejection_table(*run, most_listed), ", which <code>--json</code> lists", out);
  out.print("<p>To replay one: <code>{}</code></p>\n", html_text(replay_of(*run)));
}

void write_plot_section(std::string_view title, const Figure& figure, Sink& out) {
  if (figure.panels.empty()) return;
  out.print("<h2>{}</h2>\n", title);
  write_plot(figure, 2 * most_series_dots, out);
}

void write_portrait(const Portrait& portrait, const Report& report, Sink& out) {
  out.print("<h2>{}</h2>\n", portrait.title);
  const std::string size = report.swept.empty()
                               ? portrait.size
                               : fmt::format("{} ({})", portrait.size, listed(portrait.constants));
  const std::vector<std::string> drawings = drawings_of(portrait.graphs);
  for (const std::string& svg : drawings) {
    out.print(R"(<figure><div class="drawing" tabindex="0">{}</div>)", svg);
    end_figure(&svg == &drawings.back() ? size + '.' : "", out);
  }
  if (!drawings.empty()) return;
  out.print("<p>{}.{}</p>\n<div class=\"tables\">\n", html_text(size),
            portrait.too_large || !portrait.graphs.empty() ? " It is too large to draw here." : "");
  for (const Table& table : portrait.tables) write_html_table(table, "", out);
  out.write("</div>\n");
}

void write_origin(const Report& report, const Origin& origin, Sink& out) {
  out.print("<h2>To reproduce</h2>\n<pre id=\"command\">{}</pre>\n<p class=\"remark\">cosmos {}.",
            html_text(origin.command), html_text(origin.version));
  const Stop stopped = total_of(report).stopped;
  const bool ran_out = stopped == Stop::interrupted || stopped == Stop::time_limit;
  if (!report.runs.empty()) {
    out.write(ran_out ? " This run was cut short, so another will stop at another path."
                      : " The seed gives the same numbers on any number of threads.");
  }
  out.write("</p>\n");
}

}  // namespace

void write_html(const Report& report, const Origin& origin, Sink& out) {
  begin_page(origin.title, results_style, out);
  out.print("<h1>{}</h1>\n", html_text(origin.title));
  write_paragraphs(ending_text(report), "", out);
  write_messages(report, out);
  out.write("<noscript><p>The plots need JavaScript.</p></noscript>\n");
  write_results_section(report, out);
  write_rejections_section(report, out);
  write_plot_section("Convergence", convergence_figure(report), out);
  write_plot_section("A sample path", path_figure(report), out);
  for (const Portrait& portrait : report.portraits) write_portrait(portrait, report, out);
  write_origin(report, origin, out);
  out.print(R"(<div id="tip" hidden></div>
<script>
// D3 (d3js.org). Copyright Michael Bostock, under the BSD 3-Clause licence.
{}</script>
<script>
{}</script>
)",
            d3_script, plots_script);
}

}  // namespace cosmos::report
