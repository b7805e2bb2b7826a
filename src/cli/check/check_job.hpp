// `cosmos check`: validates the input and describes it.
#pragma once

#include "cli/options/options.hpp"

namespace cosmos::cli {

/// Throws Error for a fault in a file.
ExitStatus do_check_job(const Options& options);

}  // namespace cosmos::cli
