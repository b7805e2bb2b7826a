#include "cli/explain/refining.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "cli/options/options.hpp"
#include "cli/options/values.hpp"
#include "cli/terminal/command_loop.hpp"
#include "counterexample/refinement.hpp"
#include "report/numbers.hpp"

namespace cosmos::cli {
namespace {

using counterexample::ComponentId;
using counterexample::Hierarchy;

class Dialogue {
 public:
  Dialogue(const counterexample::Critical& start, const Refining& setting)
      : setting_(setting),
        explainer_(setting.explainer),
        out_(setting.out),
        refinement_(explainer_.whole(), start, threshold_, explainer_.runner().settings()) {}

  bool run() {
    show("");
    return obey_commands("refine> ", verbs(), out_, setting_.settle_screen);
  }

  [[nodiscard]] counterexample::Critical current() const {
    return {refinement_.concrete(), refinement_.stage().proof};
  }

 private:
  using Word = const std::string&;

  std::vector<Verb> verbs() {
    const auto to = [this](void (Dialogue::*obey)(Word)) { return std::bind_front(obey, this); };
    return {
        {"show", "", "The counterexample as it stands", to(&Dialogue::show)},
        {"tree", "[C]", "The components of the model, or those inside C", to(&Dialogue::tree)},
        {"expand", "[C|all]", "Look inside C, or the first, and drop what is not needed",
         to(&Dialogue::expand)},
        {"returns", "[C]", "Whether paths must come back to an input of C", to(&Dialogue::returns)},
        {"collapse", "C", "Make C whole again", to(&Dialogue::collapse)},
        {"undo", "", "Take back the last expand or collapse", to(&Dialogue::undo)},
        {"paths", "[N]", "The most probable paths, at most N", to(&Dialogue::paths)},
        {"save", "FILE", "Write .json, .dot, .html or .tra", to(&Dialogue::save)}};
  }

  /// Components are numbered as they are first shown.
  std::string name_of(ComponentId id) {
    const auto [entry, is_new] = numbers_.try_emplace(id, numbers_.size() + 1);
    std::string name = fmt::format("C{}", entry->second);
    if (is_new) named_.emplace(name, id);
    return name;
  }

  [[nodiscard]] ComponentId component(Word word) const {
    const bool has_letter = word.starts_with('C') || word.starts_with('c');
    const auto found = named_.find('C' + word.substr(has_letter ? 1 : 0));
    if (found == named_.end()) throw Error(fmt::format("no component '{}' has been shown", word));
    return found->second;
  }

  /// With no name, the first that is shown.
  ComponentId collapsed_component(Word word) {
    const std::vector<ComponentId> shown = refinement_.collapsed();
    if (word.empty() && shown.empty()) throw Error("no component is left collapsed");
    const ComponentId id = word.empty() ? shown.front() : component(word);
    if (std::ranges::count(shown, id) > 0) return id;
    throw Error(name_of(id) + (refinement_.stage().detail.is_expanded(id)
                                   ? " is expanded already"
                                   : " is not among the collapsed components that 'show' lists"));
  }

  [[nodiscard]] std::string set_text(std::span<const exact::StateId> states) const {
    constexpr std::size_t most = 8;
    std::vector<exact::StateId> first(std::min(most, states.size()));
    std::ranges::partial_sort_copy(states, first);
    for (exact::StateId& state : first) state = explainer_.whole().origin[state];
    return fmt::format("{{{}{}}}", explainer_.brief(first), states.size() > most ? " ..." : "");
  }

  void show(Word /*none*/) {
    const counterexample::Refinement::Stage& stage = refinement_.stage();
    counterexample::Subsystem view = stage.view;
    for (exact::StateId& origin : view.origin) origin = explainer_.whole().origin[origin];
    report::Excerpt excerpt = explainer_.excerpt(view);
    for (std::size_t i = 0; i < excerpt.states.size(); ++i) {
      const std::optional<ComponentId> id = stage.detail.hiding(stage.view.origin[i]);
      if (!id) continue;
      const auto states = refinement_.hierarchy().states(*id);
      excerpt.states[i].remark =
          fmt::format("enters {}, of {}: {}", name_of(*id), report::counted(states.size(), "state"),
                      set_text(states));
      for (report::Excerpt::Step& step : excerpt.states[i].steps) step.actions.clear();
    }
    out_.print("Here {}.\n", report::excess_text(explainer_.verdict(), stage.proof.mass.middle()));
    report::write_states(excerpt, out_);
  }

  void tree(Word word) {
    constexpr std::size_t most_lines = 20;
    Hierarchy& hierarchy = refinement_.hierarchy();
    std::vector<std::pair<ComponentId, std::size_t>> open;
    const auto push_children = [&](ComponentId id, std::size_t depth) {
      for (const auto child : hierarchy.children(id) | std::views::reverse) {
        open.emplace_back(child, depth);
      }
    };
    word.empty() ? push_children(Hierarchy::top, 1) : void(open.emplace_back(component(word), 1));
    if (open.empty()) out_.write("No cycle lies on the way to a target.\n");
    for (std::size_t line = 0; line < most_lines && !open.empty(); ++line) {
      const auto [id, depth] = open.back();
      open.pop_back();
      const std::span<const exact::StateId> inputs = hierarchy.inputs(id);
      out_.print("{:{}}{} {}, entered at {}", "", 2 * depth, name_of(id),
                 set_text(hierarchy.states(id)), set_text(inputs));
      if (const std::optional<double> back = hierarchy.returning(id, inputs.front())) {
        out_.print(", returns{} with {:.6g}", inputs.size() > 1 ? " from the first" : "", *back);
      }
      out_.write("\n");
      push_children(id, depth + 1);
    }
    if (!open.empty()) out_.write("  ... and more; 'tree C' lists those inside C.\n");
  }

  void tell_returns(ComponentId id, const counterexample::Proof& without) {
    out_.print("Returning to an input of {} is {}needed: without it the probability is {}.\n",
               name_of(id), without.breaks ? "not " : "",
               report::told_from(without.mass.middle(), explainer_.verdict().allowed()));
  }

  void expand(Word word) {
    if (word == "all") {
      refinement_.expand_all();
    } else {
      const ComponentId id = collapsed_component(word);
      tell_returns(id, refinement_.expand(id));
    }
    show("");
  }

  void returns(Word word) {
    const ComponentId id = word.empty() ? collapsed_component(word) : component(word);
    tell_returns(id, refinement_.without_returns(id));
  }

  void collapse(Word word) {
    const ComponentId id = component(word);
    if (!refinement_.stage().detail.is_expanded(id)) throw Error(name_of(id) + " is not expanded");
    refinement_.collapse(id);
    show("");
  }

  void undo(Word /*none*/) {
    if (!refinement_.undo()) throw Error("there is nothing to undo");
    show("");
  }

  void paths(Word word) {
    const std::size_t most =
        word.empty() ? setting_.most_paths : Values("paths", {&word, 1}).whole(1, paths_at_most);
    report::write_paths(explainer_.paths_within(current(), most), out_);
  }

  void save(Word path) {
    setting_.save(current(), path);
    out_.print("Saved {}.\n", path);
  }

  const Refining& setting_;
  const api::Explainer& explainer_;
  report::Sink& out_;
  counterexample::Threshold threshold_ = explainer_.threshold();
  counterexample::Refinement refinement_;
  std::map<ComponentId, std::size_t> numbers_;
  std::map<std::string, ComponentId> named_;
};

}  // namespace

bool refine(counterexample::Critical& critical, const Refining& setting) {
  Dialogue dialogue(critical, setting);
  const bool succeeded = dialogue.run();
  critical = dialogue.current();
  return succeeded;
}

}  // namespace cosmos::cli
