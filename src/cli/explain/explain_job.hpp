// The command `counterexample`.
#pragma once

#include "cli/options/options.hpp"

namespace cosmos::cli {

/// Throws Error for a fault that leaves nothing to print.
ExitStatus do_explain_job(const Options& options);

}  // namespace cosmos::cli
