// `cosmos explore`: steps through a path by commands from standard input.
#pragma once

#include "cli/options/options.hpp"
#include "cli/supervisor.hpp"

namespace cosmos::cli {

/// Throws Error for a fault that leaves no path to look at.
ExitStatus do_explore_job(const Options& options, Interruption& interruption);

}  // namespace cosmos::cli
