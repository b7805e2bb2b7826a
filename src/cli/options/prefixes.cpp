#include "cli/options/prefixes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/diagnostic.hpp"
#include "report/text.hpp"

namespace cosmos::cli {
namespace {

const Option& option_named(const std::string& prefix, const std::vector<OptionGroup>& groups) {
  std::vector<std::string> known;
  std::vector<std::string> matching;
  std::vector<const Option*> matches;
  for (const OptionGroup& group : groups) {
    for (const Option& option : group.options) {
      const std::vector<std::string> names = long_names(option);
      if (std::ranges::count(names, prefix) > 0) return option;
      known.insert(known.end(), names.begin(), names.end());
      const auto match =
          std::ranges::find_if(names, [&](const auto& name) { return name.starts_with(prefix); });
      if (match == names.end()) continue;
      matching.push_back(*match);
      matches.push_back(&option);
    }
  }
  if (matches.empty()) {
    throw UsageError(fmt::format("unknown option {}{}", prefix, did_you_mean(prefix, known)));
  }
  if (matches.size() > 1) std::erase_if(matches, [](const Option* o) { return !o->original; });
  if (matches.size() != 1) {
    throw UsageError(fmt::format("{} could mean {}", prefix, fmt::join(matching, " or ")));
  }
  return *matches.front();
}

}  // namespace

std::vector<std::string> long_names(const Option& option) {
  std::vector<std::string> names = report::split(option.names, ',');
  std::erase_if(names, [](const std::string& name) { return !name.starts_with("--"); });
  return names;
}

int value_count(const Option& option) {
  return option.values.empty() ? 0 : static_cast<int>(report::split(option.values, ' ').size());
}

std::vector<std::string> spell_out(std::span<const std::string> arguments,
                                   const std::vector<OptionGroup>& groups) {
  std::vector<std::string> spelled;
  auto next = arguments.begin();
  while (next != arguments.end() && *next != "--") {
    const std::string& argument = *next++;
    if (!argument.starts_with("--")) {
      spelled.push_back(argument);
      continue;
    }
    const std::size_t equals = argument.find('=');
    const Option& option = option_named(argument.substr(0, equals), groups);
    const std::string name = long_names(option).front();
    spelled.push_back(name);
    int missing = value_count(option);
    if (equals != std::string::npos) {
      if (missing-- == 0 && !option.help.empty()) throw UsageError(name + " takes no value");
      spelled.push_back(argument.substr(equals + 1));
    }
    if (missing > arguments.end() - next) {
      throw UsageError(fmt::format("{0} lacks a value: write {0} {1}", name, option.values));
    }
    for (; missing > 0; --missing) spelled.push_back(*next++);
  }
  spelled.insert(spelled.end(), next, arguments.end());
  return spelled;
}

}  // namespace cosmos::cli
