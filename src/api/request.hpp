// What the user asks: a model, its properties, and values for the constants.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "api/sweep.hpp"
#include "core/limits.hpp"

namespace cosmos::api {

struct ModelRequest {
  std::string path;
  bool force_grml = false;  ///< Whatever the extension.
  std::string net;          ///< Which net of a GreatSPN project.
};

// The automata that are generated; see lha/generated.hpp.
struct TimedLoop {
  double horizon = 0;
};
struct FiringLoop {
  std::int64_t firings = 0;
};
struct Sampling {
  double horizon = 0;
  double step = 0;
};
struct PathFormula {
  std::string text;
};
/// The measures of a loop, in the long run.
struct Steady {};
using Generated =
    std::variant<std::monostate, TimedLoop, FiringLoop, Sampling, PathFormula, Steady>;

struct PropertyRequest {
  std::string path;  ///< An automaton, or PCTL and CSL properties. May be empty.
  /// Names, or positions from 1, of the file's properties to keep. Empty keeps all.
  std::vector<std::string> selected;
  std::vector<std::string> hasl;  ///< These need an automaton.
  std::vector<std::string> pctl;

  Generated generated;  ///< In place of an automaton's file.
  double transient = 0;
  std::vector<std::string> measured;  ///< Places and transitions; see lha::Selection.
  bool count_edges = false;
  bool test = false;  ///< Compare with the `// RESULT` comments of the file.

  // What simulation may decide by chance where the model leaves it open.
  bool uniform_start = false;
  bool uniform_choice = false;

  [[nodiscard]] bool has_pctl_file() const;
  [[nodiscard]] bool has_automaton_file() const { return !path.empty() && !has_pctl_file(); }
  [[nodiscard]] bool has_automaton() const { return has_automaton_file() || generated.index() > 0; }
  [[nodiscard]] bool has_pctl() const { return has_pctl_file() || !pctl.empty(); }
  [[nodiscard]] bool is_empty() const { return !has_automaton() && !has_pctl(); }
  [[nodiscard]] bool is_steady() const { return std::holds_alternative<Steady>(generated); }
  [[nodiscard]] bool loops() const {
    return std::holds_alternative<TimedLoop>(generated) ||
           std::holds_alternative<FiringLoop>(generated);
  }
};

/// Throws Error for a part that would be passed over, for want of another.
void require_coherent(const PropertyRequest& request);

/// What to write of the state space. An empty path asks for nothing.
struct SpaceFiles {
  std::string transitions, labels, states;  ///< .tra, .lab and .sta.
  std::string distribution;
  double date = 0;  ///< Of the distribution; infinite for the long run.
  std::string scheduler;

  [[nodiscard]] std::vector<std::string> paths() const {
    std::vector<std::string> all{transitions, labels, states, distribution, scheduler};
    std::erase(all, "");
    return all;
  }
};

struct Request {
  ModelRequest model;
  PropertyRequest properties;
  Sweep sweep;
  Limits limits;
  SpaceFiles space_files;  ///< Not with a sweep.
};

}  // namespace cosmos::api
