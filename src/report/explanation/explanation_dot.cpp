// An explanation for Graphviz. Targets have two borders, and the initial state a bold one.
#include "core/dot_label.hpp"
#include "report/explanation/explanation.hpp"
#include "report/numbers.hpp"

namespace cosmos::report {
namespace {

std::vector<std::string> state_caption(std::uint32_t id, const std::string& text) {
  constexpr std::size_t line_length = 30;
  return wrapped({fmt::format("#{}", id), text}, line_length);
}

void write_clusters(const Excerpt& excerpt, Sink& out) {
  std::size_t open = 0;
  const auto close_to = [&](std::size_t depth) {
    for (; open > depth; --open) out.print("{:{}}}}\n", "", 2 * open);
  };
  for (std::size_t i = 0; i < excerpt.components.size(); ++i) {
    const Excerpt::Component& component = excerpt.components[i];
    close_to(component.depth);
    const std::size_t indent = 2 * ++open;
    out.print("{:{}}subgraph cluster_{} {{ label=\"C{}, of {}\"; style=rounded;", "", indent, i + 1,
              i + 1, counted(component.size, "state"));
    for (const auto position : component.states) out.print(" s{};", excerpt.states[position].id);
    out.write("\n");
  }
  close_to(0);
}

void write_nodes_and_edges(const Excerpt& excerpt, const StateTexts& text_of, Sink& out) {
  for (Excerpt::Position position = 0; position < excerpt.states.size(); ++position) {
    const Excerpt::State& state = excerpt.states[position];
    out.print("  s{} [label={}{}{}];\n", state.id,
              dot_label(state_caption(state.id, text_of(position))),
              position == excerpt.initial ? ", penwidth=2.5" : "",
              state.is_target ? ", peripheries=2" : "");
    for (const Excerpt::Step& step : state.steps) {
      std::vector<std::string> lines{fmt::format("{:.6g}", step.probability)};
      if (!step.actions.empty()) lines.push_back(actions_text(step));
      out.print("  s{} -> s{} [label={}];\n", state.id, excerpt.states[step.to].id,
                dot_label(lines));
    }
  }
}

}  // namespace

void write_dot(const Explanation& explanation, Sink& out) {
  out.write("digraph counterexample {\n  node [shape=box, style=rounded];\n");
  std::vector<std::string> title{verdict_text(explanation)};
  if (const std::optional<Excerpt>& excerpt = explanation.subsystem) {
    const StateTexts text_of(*excerpt);
    title.push_back("Here " + excess_text(explanation, excerpt->probability) + '.');
    if (!text_of.legend().empty()) title.emplace_back(text_of.legend());
    write_clusters(*excerpt, out);
    write_nodes_and_edges(*excerpt, text_of, out);
  }
  out.print("  labelloc=t;\n  label={};\n}}\n", dot_label(title));
}

}  // namespace cosmos::report
