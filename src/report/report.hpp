// Everything that one command found, as the writers need it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/result.hpp"
#include "report/illustrations.hpp"

namespace cosmos::report {

/// One set of paths: a query at one point of a sweep.
struct Run {
  Constants constants;
  Stop stopped = Stop::width;
  std::uint64_t paths = 0;
  std::uint64_t accepted = 0;
  std::uint64_t firings = 0;
  /// Whether the user wrote the automaton, and so cares how many paths it accepted.
  bool own_automaton = false;
  std::vector<Rejection> rejections;  ///< Only of such an automaton.
  std::string replay_command;         ///< If there are any. It lacks only the number of a path.
  std::string scheduler;
  int lanes = 0;
  int threads = 0;
  bool is_split = false;  ///< Its paths are whole repeats of a splitting.
  double horizon = 0;     ///< The length of its paths, if it measures the long run.
  // Only if illustrations were asked for, and only at the first point of a sweep.
  std::vector<Convergence> convergence;
  SamplePath path;  ///< Only of the first run.
};

/// A result held against the `// RESULT` comment of its property.
struct Test {
  std::string expected;
  bool passed = false;
  std::string complaint;  ///< If it failed; ready to print.
};

struct Report {
  std::uint64_t seed = 0;
  std::vector<Result> results;
  std::vector<Run> runs;
  std::vector<std::string> swept;  ///< The constants that take several values.
  std::vector<std::string> warnings;
  std::vector<Portrait> portraits;  ///< Only if illustrations were asked for.
  bool interrupted = false;
  std::string failure;  ///< Why a file of the state space was not written; ready to print.

  // By position in `results`.
  /// The estimates that follow their exact value: whether they agree with it, if both are known.
  std::map<std::size_t, std::optional<bool>> covered;
  std::map<std::size_t, Test> tests;

  // What was asked for.
  bool tested = false;
  double width = 0;
  double level = 0;
  bool relative = false;
  bool fixed_size = false;  ///< The number of paths was known in advance.

  double total_seconds = 0;
  double compile_seconds = 0;
  double simulation_seconds = 0;
};

/// The runs added up. It ended as the least complete of them, or of the exact results, did.
Run total_of(const Report& report);

/// Whether any property was put to that engine.
bool has_used(Engine engine, const Report& report);

/// Whether a test failed, or anything gave an error that no test expected.
bool has_failed(const Report& report);

/// Whether a cap or the user ended the work before it was done.
bool is_cut_short(Stop stop, const Report& report);
/// "no edge matches the firing of 't'".
std::string cause_of(const Rejection& rejection);

/// As JSON and CSV spell them: "max-run", "simulation".
std::string_view name_of(Stop stop);
std::string_view name_of(Engine engine);
std::string_view name_of(const Verdict& verdict);

}  // namespace cosmos::report
