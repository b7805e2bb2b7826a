#include "cli/run/side_files.hpp"

#include <unistd.h>

#include <utility>

namespace cosmos::cli {

using report::Sink;

void SideFiles::follow(const sim::Simulator& simulator, sim::Hooks& hooks) {
  const SideFilePaths& paths = options_.side_files;
  const std::vector<std::string>& measured = options_.request.properties.measured;
  if (options_.verbosity >= 4) dump_first_path(TraceWriter(simulator, measured, 0));
  if (open(data_, paths.data)) {
    hooks.running_results = [this, headed = false](std::uint64_t all, std::uint64_t accepted,
                                                   const std::vector<Result>& results) mutable {
      feed(data_, [&](Sink& out) {
        if (!std::exchange(headed, true)) write_data_heading(results, out);
        write_data_line(all, accepted, results, out);
      });
    };
  }
  if (open(raw_, paths.raw)) raw_writer_.emplace(simulator.query());
  if (open(trace_, paths.trace)) {
    trace_writer_.emplace(simulator, measured, paths.trace_step);
    feed(trace_, [&](Sink& out) { trace_writer_->write_heading(out); });
  }
  if (!raw_ && !trace_) return;
  hooks.raw_batch = [this](std::uint64_t first, const sim::PathBatch& batch) {
    feed(raw_, [&](Sink& out) { raw_writer_->write(batch, out); });
    feed(trace_, [&](Sink& out) {
      for (std::size_t i = 0; i < batch.size && !settings_.is_interrupted(); ++i) {
        trace_writer_->write_path(settings_.seed, first + i, *settings_.interrupt, out);
      }
    });
  };
}

void SideFiles::close(bool has_faulted) {
  const auto close_one = [&](File& file, const std::string& path) {
    if (!file) return;
    if (has_faulted) {
      outputs_.tell_unwritten(path, "its paths met an error");
    } else {
      outputs_.attempt([&] { file->commit(); });
    }
    file.reset();
  };
  close_one(data_, options_.side_files.data);
  close_one(raw_, options_.side_files.raw);
  close_one(trace_, options_.side_files.trace);
}

bool SideFiles::open(File& file, const std::string& path) {
  return !path.empty() && outputs_.attempt([&] { file.emplace(path); });
}

void SideFiles::feed(File& file, const Outputs::Writing& write) {
  if (file && !outputs_.attempt([&] { write(file->sink()); })) file.reset();
}

void SideFiles::dump_first_path(const TraceWriter& writer) {
  Sink out(STDERR_FILENO, "standard error");
  outputs_.attempt([&] {
    writer.write_heading(out);
    writer.write_path(settings_.seed, 0, *settings_.interrupt, out);
  });
  outputs_.attempt([&] { out.flush(); });
}

}  // namespace cosmos::cli
