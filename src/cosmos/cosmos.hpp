// The public interface of the library: load a model, ask about it, read the answers.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cosmos {

/// Values for the constants of a model and its properties. Booleans are 0 and 1.
using ConstantValues = std::map<std::string, double>;

/// Each member is the option of the same name on the command line, with the same default.
struct Question {
  std::string file{};               ///< An automaton, or PCTL and CSL properties.
  std::vector<std::string> hasl{};  ///< More formulas about the automaton.
  std::vector<std::string> prop{};  ///< More PCTL or CSL properties.
  ConstantValues constants{};       ///< These replace those given with the model.

  bool exact = false;
  bool simulate = false;
  std::optional<double> width{};
  double level = 0.99;
  bool relative = false;
  std::optional<std::uint64_t> max_run{};
  std::optional<double> time_limit{};
  std::uint64_t seed = 0;
  int njob = 0;
  bool uniform_start = false;
  bool resolve_uniform = false;
  bool rare = false;
  double precision = 1e-6;
  std::optional<bool> fair{};
};

/// The fields of a result in the JSON output.
struct Answer {
  std::string name;
  std::string formula;
  /// If not empty, why this property has no answer.
  std::string error;

  std::optional<double> value;  ///< Empty where it is undefined.
  double low = 0;
  double high = 0;
  std::optional<bool> holds;  ///< Of a comparison with a bound, once it is decided.
  bool exact = false;
  bool guaranteed = false;  ///< The bounds are proved, or the level of the interval is.
  /// False if a cap on paths or time ended the work early.
  bool finished = false;
  std::uint64_t paths = 0;
  std::uint64_t states = 0;
  std::vector<std::string> notes;  ///< What to know before trusting the number.
};

struct Answers {
  std::vector<Answer> results;  ///< In the order of the properties.
  std::uint64_t seed = 0;
  std::vector<std::string> warnings;
};

/// It prints nothing and has no global state. Both functions throw std::runtime_error, with a
/// message ready to print, for a fault that leaves nothing to answer.
class ModelChecker {
 public:
  /// Reads and validates a model of any format. The file is read again for each question.
  explicit ModelChecker(const std::string& path, ConstantValues constants = {});

  [[nodiscard]] Answers ask(const Question& question) const;

 private:
  std::string path_;
  ConstantValues constants_;
};

}  // namespace cosmos
