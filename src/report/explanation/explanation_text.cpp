// An explanation in words.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "report/explanation/explanation.hpp"
#include "report/numbers.hpp"
#include "report/text.hpp"

namespace cosmos::report {
namespace {

constexpr std::size_t few_variables = 8;
constexpr std::size_t states_printed = 60;
constexpr std::size_t lines_printed = 20;

/// Writes the first items, and counts the others.
template <typename Item, typename Write>
void write_first(const std::vector<Item>& items, std::size_t most, std::string_view noun, Sink& out,
                 const Write& write) {
  const std::size_t shown = std::min(items.size(), most);
  for (std::size_t i = 0; i < shown; ++i) write(items[i], i);
  if (shown == items.size()) return;
  out.print("  ... and {}; JSON lists all.\n",
            counted(items.size() - shown, fmt::format("more {}", noun)));
}

std::string ids_text(const Excerpt& excerpt, std::span<const Excerpt::Position> positions) {
  constexpr std::size_t most = 24;
  std::string text;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (positions.size() > most && i == most / 2) {
      text += fmt::format(" ({} more)", positions.size() - most);
      i = positions.size() - most / 2;
    }
    text += fmt::format("{}#{}", i == 0 ? "" : " ", excerpt.states[positions[i]].id);
  }
  return text;
}

void write_components(const Excerpt& excerpt, Sink& out) {
  if (excerpt.components.empty()) return;
  out.write("\nThey lie in these components:\n");
  const auto write = [&](const Excerpt::Component& component, std::size_t index) {
    out.print("  {:{}}C{}, of {}: {}", "", 2 * component.depth, index + 1,
              counted(component.size, "state"), ids_text(excerpt, component.states));
    const Excerpt::Input& first = component.inputs.front();
    out.print("; entered at #{}, returns with {:.6g}", excerpt.states[first.state].id,
              first.returning);
    const std::size_t others = component.inputs.size() - 1;
    out.print("{}\n", others > 0 ? "; " + counted(others, "more input") : "");
  };
  write_first(excerpt.components, lines_printed, "component", out, write);
}

}  // namespace

std::size_t Excerpt::transitions() const {
  std::size_t count = 0;
  for (const State& state : states) count += state.steps.size();
  return count;
}

StateTexts::StateTexts(const Excerpt& excerpt)
    : excerpt_(excerpt), initial_(excerpt.values_of(excerpt.states[excerpt.initial].id)) {}

std::string StateTexts::operator()(Excerpt::Position position) const {
  const std::vector<std::int32_t> values = excerpt_.values_of(excerpt_.states[position].id);
  std::vector<std::string> parts;
  for (std::size_t id = 0; id < values.size(); ++id) {
    const std::int32_t usual = position == excerpt_.initial ? 0 : initial_[id];
    if (values.size() > few_variables && values[id] == usual) continue;
    const Variable& variable = (*excerpt_.variables)[id];
    const std::string value = value_text(variable, values[id]);
    if (!value.empty()) parts.push_back(variable.name + '=' + value);
  }
  return on_one_line(fmt::to_string(fmt::join(parts, ", ")));
}

std::string_view StateTexts::legend() const {
  if (initial_.size() <= few_variables) return "";
  return "The initial state shows what is not 0 or false, and the others how they differ from it.";
}

std::string told_from(double value, double other) {
  const auto with = [](double number, int digits) {
    return fmt::format("{:.{}g}", number, digits);
  };
  for (int digits = 6; digits <= 15; ++digits) {
    if (with(value, digits) != with(other, digits)) return with(value, digits);
  }
  return with(value, 15);
}

std::string verdict_text(const Explanation& explanation) {
  return fmt::format("{} {}: the probability is {}.", on_one_line(explanation.formula),
                     !explanation.holds   ? "is undecided"
                     : *explanation.holds ? "holds"
                                          : "is broken",
                     told_from(explanation.probability, explanation.limit));
}

std::string excess_text(const Explanation& explanation, double mass) {
  return fmt::format("the path formula {} with probability {}, where {} {:.12g} is allowed",
                     explanation.is_upper ? "holds" : "fails",
                     told_from(mass, explanation.allowed()),
                     explanation.is_strict ? "less than" : "at most", explanation.allowed());
}

std::string actions_text(const Excerpt::Step& step) {
  return on_one_line(fmt::to_string(fmt::join(step.actions, ", ")));
}

void write_states(const Excerpt& excerpt, Sink& out) {
  const StateTexts text_of(excerpt);
  if (!text_of.legend().empty()) out.print("{}\n", text_of.legend());
  const auto write = [&](const Excerpt::State& state, std::size_t position) {
    out.print("  #{} ({}){}{}{}\n", state.id, text_of(static_cast<Excerpt::Position>(position)),
              position == excerpt.initial ? "  initial" : "", state.is_target ? "  target" : "",
              state.remark.empty() ? "" : "  " + state.remark);
    write_first(state.steps, lines_printed, "transition", out, [&](const auto& step, std::size_t) {
      out.print("      -> #{}  {:.6g}{}\n", excerpt.states[step.to].id, step.probability,
                step.actions.empty() ? "" : "  [" + actions_text(step) + ']');
    });
  };
  write_first(excerpt.states, states_printed, "state", out, write);
}

void write_paths(const Explanation& explanation, Sink& out) {
  const PathList& paths = *explanation.paths;
  out.print("On {}, {}{}\n", counted(paths.list.size(), "most probable path"),
            excess_text(explanation, paths.mass),
            paths.suffice ? ":" : ".\nThat is not enough yet; --max-paths raises the cap.");
  write_first(paths.list, lines_printed, "path", out, [&](const PathList::Path& path, std::size_t) {
    out.print("  {:<12.6g}{}\n", path.probability, ids_text(*explanation.subsystem, path.states));
  });
}

void write_text(const Explanation& explanation, Sink& out) {
  out.print("{}\n", verdict_text(explanation));
  for (const std::string& note : explanation.notes) out.print("Note: {}.\n", note);
  if (!explanation.subsystem) return;
  const Excerpt& excerpt = *explanation.subsystem;
  out.print("\nWithin {} of the {}, and {},\n{}.\n\n", with_commas(excerpt.states.size()),
            counted(explanation.model_states, "state"),
            counted(excerpt.transitions(), "transition"),
            excess_text(explanation, excerpt.probability));
  write_states(excerpt, out);
  write_components(excerpt, out);
  if (!explanation.paths) return;
  out.write("\n");
  write_paths(explanation, out);
}

}  // namespace cosmos::report
