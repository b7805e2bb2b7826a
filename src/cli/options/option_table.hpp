// Each option is declared once, as data. Parsing, range checks and help all derive from it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cli/options/options.hpp"
#include "cli/options/values.hpp"

namespace cosmos::cli {

struct Option {
  std::string names;   ///< "-d,--output-data". Messages use the first long one.
  std::string values;  ///< One word for each value that it takes: "FILE dt".
  std::string help;    ///< Empty hides it.
  /// Called for each use, in the order of the command line.
  std::function<void(Options&, const Values&)> apply;
  bool original = false;  ///< COSMOS has it, so it wins an ambiguous prefix.
};

struct OptionGroup {
  std::string title;
  std::vector<Option> options;
  std::optional<Engine> engine;  ///< If the other one has no use for these options.
  bool advanced = false;         ///< Listed by --help-all alone.
};

struct Subcommand {
  std::string name;  ///< Empty for the main job.
  std::string operands;
  std::string help;
  Task task = Task::answer;
};
std::vector<Subcommand> subcommands();
/// What each kind of file may be. The text may have several lines.
std::vector<std::pair<std::string, std::string>> file_operands();

/// A hidden option whose use is an error: "--exact `why`".
Option refused(std::string names, std::string why);

std::vector<OptionGroup> main_options();
/// The flags that only COSMOS has: honoured, ignored or refused.
OptionGroup original_options();

}  // namespace cosmos::cli
