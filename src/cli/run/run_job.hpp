// The main job, and `cosmos export`: from checking the outputs to printing the results.
#pragma once

#include "cli/options/options.hpp"
#include "cli/supervisor.hpp"

namespace cosmos::cli {

/// Throws Error for a fault that leaves nothing to print.
ExitStatus do_run_job(const Options& options, Interruption& interruption);

}  // namespace cosmos::cli
