#include "cli/options/output_paths.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace cosmos::cli {

std::vector<std::string> output_paths(const Options& options) {
  const SideFilePaths& side = options.side_files;
  std::vector<std::string> paths = options.request.space_files.paths();
  paths.insert(paths.begin(), {side.data, side.raw, side.trace, side.graph});
  std::erase(paths, "");
  for (const Destination& file : options.model_files) paths.push_back(file.path);
  for (const Destination& file : options.result_files) paths.push_back(file.path);
  return paths;
}

bool is_same_file(const std::string& one, const std::string& other) {
  namespace fs = std::filesystem;
  std::error_code unknown;
  if (fs::is_other(one, unknown)) return false;  // Any number of outputs may go to /dev/null.
  if (fs::equivalent(one, other, unknown)) return true;
  const auto resolved = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path, unknown), unknown);
  };
  return resolved(one) == resolved(other) && !unknown;
}

void require_no_input(const std::string& output, const Options& options) {
  const std::string& model = options.request.model.path;
  std::vector<std::string> inputs{model, options.request.properties.path};
  if (api::format_of(model) == api::Format::explicit_chain) {
    inputs.insert(inputs.end(),
                  {api::companion_of(model, ".lab"), api::companion_of(model, ".sta")});
  }
  for (const std::string& input : inputs) {
    if (input.empty() || !is_same_file(output, input)) continue;
    throw UsageError(fmt::format("writing '{}' would overwrite the input '{}'", output, input));
  }
}

void require_distinct_files(const Options& options) {
  const std::vector<std::string> outputs = output_paths(options);
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    require_no_input(*output, options);
    for (auto earlier = outputs.begin(); earlier != output; ++earlier) {
      if (is_same_file(*output, *earlier))
        throw UsageError(fmt::format("'{}' is written twice", *output));
    }
  }
}

}  // namespace cosmos::cli
