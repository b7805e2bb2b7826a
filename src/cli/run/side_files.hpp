// Feeds the data, raw and trace files while the first set of paths runs.
#pragma once

#include <optional>

#include "cli/options/options.hpp"
#include "cli/run/outputs.hpp"
#include "cli/run/side_file_lines.hpp"

namespace cosmos::cli {

class SideFiles {
 public:
  /// Refers to all its arguments. `settings` has the seed and the interrupt of the run.
  SideFiles(const Options& options, const api::Settings& settings, Outputs& outputs)
      : options_(options), settings_(settings), outputs_(outputs) {}

  /// Opens the files, and has the hooks feed them.
  void follow(const sim::Simulator& simulator, sim::Hooks& hooks);
  /// Does nothing if none is open.
  void close(bool has_faulted);

 private:
  using File = std::optional<report::OutputFile>;

  bool open(File& file, const std::string& path);
  void feed(File& file, const Outputs::Writing& write);
  void dump_first_path(const TraceWriter& writer);

  const Options& options_;
  const api::Settings& settings_;
  Outputs& outputs_;
  File data_, raw_, trace_;
  std::optional<RawWriter> raw_writer_;
  std::optional<TraceWriter> trace_writer_;
};

}  // namespace cosmos::cli
