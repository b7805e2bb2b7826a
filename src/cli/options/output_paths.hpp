// The files that a command will write, and the guard against overwriting what it must not.
#pragma once

#include "cli/options/options.hpp"

namespace cosmos::cli {

std::vector<std::string> output_paths(const Options& options);

/// Also through links, and if neither exists yet.
bool is_same_file(const std::string& one, const std::string& other);

// These throw UsageError.
void require_no_input(const std::string& output, const Options& options);
/// No output is an input, or another output.
void require_distinct_files(const Options& options);

}  // namespace cosmos::cli
