// COSMOS takes any unique prefix of a long option, and CLI11 2.1 does not.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/options/option_table.hpp"

namespace cosmos::cli {

/// Gives each long option its full name and each of its values an argument of its own. Throws
/// UsageError for one that is unknown or ambiguous, or has the wrong number of values.
std::vector<std::string> spell_out(std::span<const std::string> arguments,
                                   const std::vector<OptionGroup>& groups);

std::vector<std::string> long_names(const Option& option);
int value_count(const Option& option);

}  // namespace cosmos::cli
