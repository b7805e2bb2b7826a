// What standard output and the result files show, in each style.
#pragma once

#include "cli/options/options.hpp"
#include "report/sink.hpp"

namespace cosmos::cli {

/// The opening of COSMOS's log, in the styles that have it.
void print_banner(const Options& options, report::Sink& out);
/// The next part of that log, once the first kernel is compiled.
void print_built(const Options& options, double seconds, report::Sink& out);
/// `saved` are the result files that were written.
void print_results(const Options& options, const report::Report& report,
                   const std::vector<std::string>& saved, report::Sink& out);

/// The content of a .json, .csv, .html or .res file.
void write_results(const Options& options, const report::Report& report, api::Format format,
                   report::Sink& out);

}  // namespace cosmos::cli
