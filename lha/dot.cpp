// Final locations have two borders, and autonomous edges are dashed.
#include "lha/dot.hpp"

#include <fmt/format.h>

#include <map>
#include <tuple>

#include "core/dot_label.hpp"
#include "core/expr_text.hpp"

namespace cosmos::lha {
namespace {

constexpr std::size_t caption_length = 36;

class Captions {
 public:
  Captions(const Monitor& monitor, const Model& model) : monitor_(monitor), model_(model) {}

  [[nodiscard]] std::string of(const Location& location) const {
    std::vector<std::string> lines{location.name};
    if (!location.label.is(1)) lines.push_back(text(location.label));
    add_some(location.flows, lines, [&](const Flow& flow) {
      return fmt::format("{}' = {}", monitor_.variables[flow.variable].name, text(flow.rate));
    });
    return dot_label(wrapped(lines, caption_length));
  }

  void add(const Edge& edge, std::vector<std::string>& lines) const {
    if (!lines.empty()) lines.emplace_back("— or —");
    lines.push_back(edge.trigger == Trigger::event ? events_text(edge.events) : "#");
    if (!edge.guard.is(1)) lines.push_back("if " + text(edge.guard));
    add_some(edge.updates, lines, [&](const Update& update) {
      return fmt::format("{} := {}", text(update.target), text(update.value));
    });
  }

 private:
  template <typename Item, typename Spell>
  static void add_some(const std::vector<Item>& items, std::vector<std::string>& lines,
                       const Spell& spell) {
    constexpr std::size_t most = 5;
    for (std::size_t i = 0; i < std::min(items.size(), most); ++i) lines.push_back(spell(items[i]));
    if (items.size() > most) lines.push_back(fmt::format("and {} more", items.size() - most));
  }

  [[nodiscard]] std::string events_text(const EventSet& events) const {
    if (events.complement && events.listed.empty()) return "ALL";
    std::vector<std::string> names;
    add_some(events.listed, names, [&](EventId id) { return model_.events[id].name; });
    return fmt::format("{}{{{}}}", events.complement ? "ALL \\ " : "", fmt::join(names, ", "));
  }

  [[nodiscard]] std::string text(const Expr& expr) const {
    constexpr int most_nodes = 60;
    if (!is_written_within(expr, most_nodes)) return "…";
    return infix_text(expr, [this](const Expr& leaf) { return leaf_text(leaf); });
  }

  [[nodiscard]] std::string leaf_text(const Expr& leaf) const {
    switch (leaf.op()) {
      case Op::variable: return model_.variables[leaf.index()].name;
      case Op::monitor_variable: return monitor_.variables[leaf.index()].name;
      case Op::monitor_cell:
        return fmt::format("{}[{}]", monitor_.arrays[leaf.index()].name, text(leaf[0]));
      case Op::before: return fmt::format("before({})", text(leaf[0]));
      case Op::time: return "time";
      default: return "colour";  // Of the binding that fires.
    }
  }

  const Monitor& monitor_;
  const Model& model_;
};

}  // namespace

std::string write_dot(const Monitor& monitor, const Model& model) {
  const Captions captions(monitor, model);
  std::string text = "digraph automaton {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n";
  for (std::size_t i = 0; i < monitor.locations.size(); ++i) {
    const Location& location = monitor.locations[i];
    text += fmt::format("  l{} [label={}{}];\n", i, captions.of(location),
                        location.final ? ", peripheries=2" : "");
    if (location.initial)
      text += fmt::format("  s{0} [shape=point, width=0.1];\n  s{0} -> l{0};\n", i);
  }
  // Edges that run side by side share an arrow, as Graphviz would draw one over another's label.
  std::map<std::tuple<LocationId, LocationId, bool>, std::vector<std::string>> arrows;
  for (const Edge& edge : monitor.edges) {
    captions.add(edge, arrows[{edge.source, edge.target, edge.trigger != Trigger::event}]);
  }
  for (const auto& [arrow, lines] : arrows) {
    const auto [source, target, is_autonomous] = arrow;
    text += fmt::format("  l{} -> l{} [label={}{}];\n", source, target,
                        dot_label(wrapped(lines, caption_length)),
                        is_autonomous ? ", style=dashed" : "");
  }
  return text + "}\n";
}

}  // namespace cosmos::lha
