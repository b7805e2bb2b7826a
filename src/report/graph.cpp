// Results that form curves, as one table for gnuplot.
#include <map>
#include <unordered_map>

#include "report/graph_point.hpp"
#include "report/numbers.hpp"
#include "report/text.hpp"
#include "report/writers.hpp"

namespace cosmos::report {

std::optional<GraphPoint> graph_point_of(const Result& result) {
  if (result.bin) return GraphPoint{result.bin->histogram, result.bin->high};
  constexpr std::string_view marker = "$GRAPH$";
  const std::size_t at = result.name.rfind(marker);
  if (at == std::string::npos) return std::nullopt;
  const auto window = split(std::string_view(result.name).substr(at + marker.size()), '$');
  if (window.size() < 2) return std::nullopt;
  const auto from = read_number(window[0]);
  const auto to = read_number(window[1]);
  if (!from || !to) return std::nullopt;
  return GraphPoint{result.name.substr(0, at), (*from + *to) / 2, *to - *from};
}

void write_graph(const Report& report, Sink& out) {
  // Histograms may share a name, so their formula tells them apart.
  std::map<std::pair<std::string, std::size_t>, std::size_t> columns;
  std::map<double, std::unordered_map<std::size_t, const Result*>> rows;
  out.write("abscissa");
  for (const Result& result : report.results) {
    const auto point = graph_point_of(result);
    if (!point || !result.error.empty()) continue;
    const auto [column, is_new] =
        columns.try_emplace({point->curve, result.bin ? result.formula_index : 0}, columns.size());
    if (is_new) out.print(R"( "{0}-low" "{0}" "{0}-up")", heading_text(point->curve));
    rows[point->abscissa][column->second] = &result;
  }
  for (const auto& [abscissa, cells] : rows) {
    out.print("\n{:.12g}", abscissa);
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const auto cell = cells.find(column);
      if (cell == cells.end() || !cell->second->value) {
        out.write(" NaN NaN NaN");
      } else {
        constexpr int digits = 6;
        const Result& result = *cell->second;
        out.print(" {} {:.{}g} {}", rounded(result.low, digits, Towards::below), *result.value,
                  digits, rounded(result.high, digits, Towards::above));
      }
    }
  }
  out.write("\n");
}

}  // namespace cosmos::report
