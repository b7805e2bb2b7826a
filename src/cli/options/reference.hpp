// The man page and the shell's completion, written from the tables of commands and options.
#pragma once

#include "cli/options/option_table.hpp"

namespace cosmos::cli {

std::string manual_page(const std::vector<OptionGroup>& groups);
std::string bash_completion(const std::vector<OptionGroup>& groups);

}  // namespace cosmos::cli
