// Reads each module, renamed copies included, as a body and the names to replace in it.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "parsers/prism_syntax.hpp"

namespace cosmos::prism {

struct Instance {
  const parsers::prism::Module* declaration = nullptr;
  const parsers::prism::Module* body = nullptr;
  std::unordered_map<std::string, std::string> renaming;
};

/// In the order of the file. Throws Error unless a copy renames all its variables, and if the
/// copies are too large in all.
std::vector<Instance> instances_of(const parsers::prism::File& file, const Limits& limits);

}  // namespace cosmos::prism
