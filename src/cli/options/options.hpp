// What a command line asks for, once it is parsed and checked.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "api/model/formats.hpp"
#include "api/settings.hpp"

namespace cosmos::cli {

/// A wrong command line.
class UsageError : public Error {
 public:
  explicit UsageError(const std::string& message) : Error(message) {}
  explicit UsageError(const Error& cause) : Error(cause) {}
};

enum ExitStatus : std::uint8_t {
  answered = 0,
  faulted = 1,
  misused = 2,
  signalled = 128,  ///< Plus the number of the signal.
};

/// What standard output shows.
enum class Style : std::uint8_t {
  summary,
  json,
  classic,     ///< COSMOS's log and result block.
  greatspn,    ///< That log, with the lines that GreatSPN's editor reads.
  block_only,  ///< COSMOS's result block alone.
};

struct Destination {
  std::string path;
  api::Format format = api::Format::unknown;
};

/// The files of COSMOS that describe one run. An empty path asks for none.
struct SideFilePaths {
  std::string data, raw, trace, graph;
  double trace_step = 0;

  [[nodiscard]] bool list_whole_paths() const { return !raw.empty() || !trace.empty(); }
  [[nodiscard]] bool follow_a_run() const { return !data.empty() || list_whole_paths(); }
  [[nodiscard]] bool are_wanted() const { return follow_a_run() || !graph.empty(); }
};

inline constexpr std::uint64_t paths_at_most = 100'000'000;

enum class Task : std::uint8_t { answer, check, explore, explain, convert };

struct Options {
  Task task = Task::answer;
  api::Request request;
  api::Settings settings;
  std::uint64_t max_sweep = 10'000;

  /// The names of the given options that only one engine heeds.
  std::map<Engine, std::set<std::string>> given_for;

  bool answers = true;  ///< False if the model is only converted.
  std::vector<Destination> result_files;
  std::vector<Destination> model_files;
  SideFilePaths side_files;

  // Of the command `counterexample`.
  bool interactive = false;
  bool lists_paths = false;
  bool caps_paths = false;
  std::size_t most_paths = 10'000;

  std::optional<std::uint64_t> path;  ///< The one that `explore` replays.

  Style style = Style::summary;
  int verbosity = 2;
  bool print_ir = false;
  bool force_progress = false;
  double progress_seconds = 0.1;

  bool named_as_original = false;
  std::vector<std::string> arguments;  ///< From the program's name on.
  /// If not empty, the program prints this and does nothing else.
  std::string help;
};

/// The options of a counterexample, with one file in place of their outputs. Throws UsageError.
Options with_only_output(Options options, const std::string& path);

/// `arguments` begins with the program's name. Throws UsageError.
Options parse_command_line(const std::vector<std::string>& arguments);

/// Checks the options against each other, and settles what follows from them. Throws UsageError.
void settle(Options& options);

}  // namespace cosmos::cli
