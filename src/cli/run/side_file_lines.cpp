#include "cli/run/side_file_lines.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "lha/generated.hpp"
#include "report/text.hpp"

namespace cosmos::cli {

void write_data_heading(const std::vector<Result>& results, report::Sink& out) {
  // Scripts may match these words, misspelt as they are.
  out.write(R"("Number of trajectory" "Number of successfull trajectory")");
  for (std::size_t i = 0; i < results.size(); ++i) {
    out.print(R"( "Mean[{0}]" "Confidence interval Width[{0}]")"
              R"( "Confidence interval lower bound [{0}]" "Confidence interval upper bound [{0}]")",
              results[i].name.empty() ? std::to_string(i) : report::heading_text(results[i].name));
  }
  out.write("\n");
}

void write_data_line(std::uint64_t paths, std::uint64_t accepted,
                     const std::vector<Result>& results, report::Sink& out) {
  out.print("{} {}", paths, accepted);
  for (const Result& result : results) {
    out.print(" {:.15g} {:.15g} {:.15g} {:.15g}", result.value.value_or(std::nan("")),
              result.high - result.low, result.low, result.high);
  }
  out.write("\n");
}

RawWriter::RawWriter(const Query& query) {
  const auto add_mean = [&](std::size_t column) {
    const Expr value = column < query.samples.size() ? query.samples[column].value : Expr();
    const bool is_prob = value.contains(Op::accepted) || value.contains(Op::location);
    if (!is_prob) fields_.push_back({column});
  };
  for (const Formula& formula : query.formulas) {
    if (const auto* estimate = std::get_if<Estimate>(&formula.question)) {
      visit(estimate->value, [&](const Expr& part) {
        if (part.op() == Op::mean || part.op() == Op::variance) add_mean(part.index());
        if (part.op() == Op::variance) fields_.push_back({.column = part.index(), .squared = true});
      });
    } else if (const auto* quantile = std::get_if<Quantile>(&formula.question)) {
      add_mean(quantile->column);
    } else if (const auto* histogram = std::get_if<Histogram>(&formula.question)) {
      fields_.push_back({.column = histogram->column, .binning = stats::Binning(formula)});
    }
  }
}

void RawWriter::write(const sim::PathBatch& batch, report::Sink& out) const {
  for (std::size_t path = 0; path < batch.size; ++path) {
    if (batch.endings[path] != sim::Ending::accepted) continue;
    const char* separator = "";
    const auto put = [&](double value) {
      out.print("{}{}", std::exchange(separator, "\t"), value);
    };
    for (const auto& [column, squared, binning] : fields_) {
      const double value = batch.column(column)[path];
      if (!binning) {
        put(squared ? value * value : value);
        continue;
      }
      const std::size_t first = std::isnan(value) ? 0 : binning->row_of(value);
      for (std::size_t row = 0; row < binning->rows(); ++row) {
        const bool counts = row == first || (row > first && binning->histogram().cumulative);
        put(std::isnan(value) ? value : static_cast<double>(counts));
      }
    }
    out.write("\n");
  }
}

TraceWriter::TraceWriter(const sim::Simulator& simulator, const std::vector<std::string>& selection,
                         double step)
    : simulator_(simulator),
      places_(lha::selected_variables(simulator.model(), selection)),
      step_(step) {}

void TraceWriter::write_heading(report::Sink& out) const {
  out.write("Time      ");
  for (const VariableId place : places_) {
    out.print("{} ", report::on_one_line(simulator_.model().variables[place].name));
  }
  out.write("\tLocation\t");
  for (const MonitorVariable& variable : simulator_.query().monitors.front().variables) {
    out.print("{}\t", report::on_one_line(variable.name));
  }
  out.write("\n");
}

void TraceWriter::write_path(std::uint64_t seed, std::uint64_t path,
                             const std::atomic<bool>& interrupt, report::Sink& out) const {
  out.write("New Path\n");
  double last_written = -std::numeric_limits<double>::infinity();
  simulator_.trace(seed, path, [&](const sim::TracePoint& point) {
    if (point.time - last_written >= step_) {
      write_point(point, out);
      last_written = point.time;
    }
    return !interrupt;
  });
}

void TraceWriter::write_point(const sim::TracePoint& point, report::Sink& out) const {
  const Model& model = simulator_.model();
  out.print("{:<9.8g} ", point.time);
  for (const VariableId place : places_) {
    out.print("{:>{}} ", point.state[place], model.variables[place].name.size());
  }
  const Location& location = simulator_.query().monitors.front().locations[point.location];
  out.print("\t{}\t", report::on_one_line(location.name));
  for (const double value : point.variables) out.print("{:.8g}\t", value);
  if (point.kind == sim::TracePoint::Kind::before_event) {
    out.print(" ->{}", report::on_one_line(model.events[point.event].name));
  }
  out.write("\n");
}

}  // namespace cosmos::cli
