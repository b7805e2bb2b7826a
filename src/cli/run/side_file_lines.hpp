// The lines of COSMOS's data, raw and trace files, which are written while the paths run.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/result.hpp"
#include "report/sink.hpp"
#include "sim/simulator.hpp"
#include "stats/bins.hpp"

namespace cosmos::cli {

// --output-data: the counts of paths, then the mean, width and ends of each result.
void write_data_heading(const std::vector<Result>& results, report::Sink& out);
void write_data_line(std::uint64_t paths, std::uint64_t accepted,
                     const std::vector<Result>& results, report::Sink& out);

/// --output-raw: for each accepted path, what each expectation and each histogram's row averages.
class RawWriter {
 public:
  explicit RawWriter(const Query& query);
  void write(const sim::PathBatch& batch, report::Sink& out) const;

 private:
  struct Field {
    std::size_t column = 0;
    bool squared = false;                   ///< COSMOS lists both moments of a variance.
    std::optional<stats::Binning> binning;  ///< If present, each row gives a 0 or a 1.
  };
  std::vector<Field> fields_;
};

/// --output-trace: the time, the marking, the location and the variables along each path.
class TraceWriter {
 public:
  /// Refers to the simulator. Lines less than `step` apart are dropped.
  TraceWriter(const sim::Simulator& simulator, const std::vector<std::string>& selection,
              double step);
  void write_heading(report::Sink& out) const;
  /// Gives up in the middle of the path once `interrupt` is true.
  void write_path(std::uint64_t seed, std::uint64_t path, const std::atomic<bool>& interrupt,
                  report::Sink& out) const;

 private:
  void write_point(const sim::TracePoint& point, report::Sink& out) const;

  const sim::Simulator& simulator_;
  std::vector<VariableId> places_;
  double step_;
};

}  // namespace cosmos::cli
