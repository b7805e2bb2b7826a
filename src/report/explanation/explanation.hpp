// Why a bound is broken, in the model's own terms, and the forms in which that is shown.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/model.hpp"
#include "report/sink.hpp"

namespace cosmos::report {

/// Some states and transitions of a model.
struct Excerpt {
  using Position = std::uint32_t;  ///< In `states`.

  struct Step {
    Position to = 0;
    double probability = 0;
    std::vector<std::string> actions;
  };
  struct State {
    std::uint32_t id = 0;  ///< Its number in the model.
    bool is_target = false;
    std::vector<Step> steps;
    double lost = 0;     ///< The probability of the transitions that are left out.
    std::string remark;  ///< For the text alone.
  };
  /// A state by which the excerpt enters a component. Its numbers are of the whole component.
  struct Input {
    Position state = 0;
    double returning = 0;  ///< To any input, before leaving.
    std::vector<Step> exits;
    double lost = 0;
  };
  struct Component {
    std::size_t depth = 0;         ///< Its parent is the last one before it that is less deep.
    std::size_t size = 0;          ///< With the states that are left out.
    std::vector<Position> states;  ///< Those that are in no component inside it.
    std::vector<Input> inputs;
  };

  const std::vector<Variable>* variables = nullptr;
  std::function<std::vector<std::int32_t>(std::uint32_t id)> values_of;
  std::vector<State> states;
  Position initial = 0;
  std::vector<Component> components;
  double probability = 0;  ///< Of reaching a target.

  [[nodiscard]] std::size_t transitions() const;
};

struct PathList {
  struct Path {
    std::vector<Excerpt::Position> states;
    double probability = 0;
  };
  std::vector<Path> list;
  double mass = 0;
  bool suffice = false;
};

struct Explanation {
  std::string formula;
  double limit = 0;
  bool is_upper = true;  ///< The targets make the path formula hold; otherwise they make it fail.
  bool is_strict = false;

  std::optional<bool> holds;  ///< Empty if the probability is within rounding of the bound.
  double probability = 0;
  std::uint64_t model_states = 0;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;

  std::optional<Excerpt> subsystem;  ///< If it is broken.
  std::optional<PathList> paths;

  [[nodiscard]] bool is_broken() const { return holds == false; }
  /// How much probability may reach the targets.
  [[nodiscard]] double allowed() const { return is_upper ? limit : 1 - limit; }
};

/// "x=1, up=true" for each state. Where the variables are many, each state but the initial one has
/// only those in which it differs from that.
class StateTexts {
 public:
  /// Refers to its argument.
  explicit StateTexts(const Excerpt& excerpt);
  [[nodiscard]] std::string operator()(Excerpt::Position position) const;
  /// Tells the reader of that, or is empty.
  [[nodiscard]] std::string_view legend() const;

 private:
  const Excerpt& excerpt_;
  std::vector<std::int32_t> initial_;
};

/// With six digits, or as many as tell it from `other`.
std::string told_from(double value, double other);
/// "P<=0.3 [ F bad ] is broken: the probability is 0.7."
std::string verdict_text(const Explanation& explanation);
/// "the path formula holds with probability 0.4, where at most 0.3 is allowed".
std::string excess_text(const Explanation& explanation, double mass);
/// "send, ack".
std::string actions_text(const Excerpt::Step& step);

// For people. Long lists are cut short, and say so.
void write_states(const Excerpt& excerpt, Sink& out);
/// Requires `paths`.
void write_paths(const Explanation& explanation, Sink& out);
void write_text(const Explanation& explanation, Sink& out);

void write_json(const Explanation& explanation, Sink& out);
/// Components are clusters.
void write_dot(const Explanation& explanation, Sink& out);
/// One page that needs no other file, in which a click expands a component.
void write_html(const Explanation& explanation, Sink& out);

}  // namespace cosmos::report
