#include "api/run/space_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include "exact/measures.hpp"
#include "prism/labels.hpp"
#include "report/output_file.hpp"
#include "report/text.hpp"

namespace cosmos::api {
namespace {

using exact::Chain;
using exact::ExploredSpace;
using exact::RowId;
using exact::StateId;
using report::Sink;

class SpaceWriter {
 public:
  SpaceWriter(const Model& model, ExactRunner& runner)
      : model_(model), runner_(runner), space_(runner.space_of(model)), chain_(space_.chain()) {}

  void transitions(Sink& out) const {
    const bool is_mdp = chain_.is_nondeterministic();
    out.print("# Transitions ({})\n{} ",
              is_mdp                   ? "MDP"
              : chain_.continuous_time ? "CTMC"
                                       : "DTMC",
              chain_.states());
    if (is_mdp) out.print("{} ", chain_.rows());
    out.print("{}\n", chain_.transitions.size());
    const std::vector<EventId> events = is_mdp ? space_.row_events() : std::vector<EventId>();
    for_each_state([&](StateId state) {
      if (chain_.is_instant(state)) {
        throw Error(fmt::format("a .tra file cannot hold the state {}, which takes no time",
                                space_.describe(state)));
      }
      for (const RowId row : chain_.rows_of(state)) {
        const std::string source = is_mdp
                                       ? fmt::format("{} {}", state, row - chain_.row_begin(state))
                                       : fmt::to_string(state);
        const std::string action = is_mdp ? action_of(events[row]) : "";
        write_row(row, source, action.empty() ? "" : ' ' + action, out);
      }
    });
  }

  void labels(Sink& out) const {
    std::map<std::string, Expr> others = model_.labels;
    others.erase("init");
    const Expr deadlock = prism::deadlock_label(model_);
    others.erase("deadlock");
    std::vector<exact::StateSet> sets{exact::StateSet::of(chain_.states(), chain_.initial),
                                      space_.satisfying(deadlock)};
    out.write("# Labels\n0=\"init\" 1=\"deadlock\"");
    for (const auto& [name, condition] : others) {
      out.print(" {}=\"{}\"", sets.size(), name);
      sets.push_back(space_.satisfying(condition));
    }
    out.write("\n");
    std::vector<std::size_t> held;
    for_each_state([&](StateId state) {
      held.clear();
      for (std::size_t i = 0; i < sets.size(); ++i) {
        if (sets[i][state]) held.push_back(i);
      }
      if (!held.empty()) out.print("{}: {}\n", state, fmt::join(held, " "));
    });
  }

  void states(Sink& out) const {
    std::vector<std::string_view> names;
    for (const VariableId id : shown_) names.emplace_back(model_.variables[id].name);
    out.print("# States\n({})\n", fmt::join(names, ","));
    for_each_state([&](StateId state) { out.print("{}:({})\n", state, values_of(state)); });
  }

  void distribution(double date, Sink& out) const {
    if (chain_.is_nondeterministic()) {
      throw Error("an mdp has no distribution over its states, since that depends on its choices");
    }
    if (!chain_.continuous_time && date != std::floor(date)) {
      throw Error(fmt::format("time is discrete in this model, so it has no date {}", date));
    }
    const std::vector<double> shares =
        std::isinf(date) ? exact::long_run_distribution(chain_, runner_.settings())
                         : exact::distribution_at(chain_, date, runner_.settings());
    write_heading("probability", out);
    for_each_state(
        [&](StateId state) { out.print("{},{},{}\n", state, values_of(state), shares[state]); });
  }

  void scheduler(const std::vector<PropertyGroup>& groups, Sink& out) const {
    if (!chain_.is_nondeterministic()) {
      throw Error("--export-scheduler needs an mdp: this model leaves no choice to make");
    }
    const auto group = std::ranges::find_if(
        groups, [](const PropertyGroup& one) { return one.scheduler != nullptr; });
    if (group == groups.end()) {
      throw Error("--export-scheduler needs exactly one PCTL property; --property picks it");
    }
    const std::vector<RowId> rows = group->scheduler(model_, runner_);
    const std::vector<EventId> events = space_.row_events();
    write_heading("choice,action", out);
    for_each_state([&](StateId state) {
      out.print("{},{},{},{}\n", state, values_of(state), rows[state] - chain_.row_begin(state),
                report::csv_text(action_of(events[rows[state]])));
    });
  }

 private:
  void for_each_state(const std::function<void(StateId)>& visit) const {
    const auto count = static_cast<StateId>(chain_.states());
    for (StateId state = 0; state < count; ++state) {
      if (state % 4096 == 0)
        runner_.settings().report("writing", static_cast<double>(state) / count);
      visit(state);
    }
  }

  void write_row(RowId row, const std::string& source, const std::string& ending, Sink& out) const {
    // Probabilities that sum to 1 up to rounding are written as the user wrote them.
    const double total = chain_.total_weight(row);
    const double scale = chain_.continuous_time || std::abs(total - 1) < 1e-14 ? 1 : total;
    std::vector sorted(chain_.row(row).begin(), chain_.row(row).end());
    std::ranges::sort(sorted, {}, &exact::Transition::target);
    for (const exact::Transition& transition : sorted) {
      out.print("{} {} {}{}\n", source, transition.target, chain_.weight(transition) / scale,
                ending);
    }
  }

  void write_heading(std::string_view last_columns, Sink& out) const {
    std::vector<std::string> names;
    for (const VariableId id : shown_) names.push_back(report::csv_text(model_.variables[id].name));
    out.print("state,{},{}\n", fmt::join(names, ","), last_columns);
  }

  [[nodiscard]] std::string action_of(EventId event) const {
    return event == exact::no_event ? "" : model_.events[event].name;
  }

  [[nodiscard]] std::string values_of(StateId state) const {
    const std::vector<std::int32_t> values = space_.valuation(state);
    std::string text;
    for (const VariableId id : shown_) {
      if (id != shown_.front()) text += ',';
      text += model_.variables[id].type == Type::boolean ? fmt::to_string(values[id] != 0)
                                                         : fmt::to_string(values[id]);
    }
    return text;
  }

  /// The labels of a chain that was read are variables too, named with their quotes.
  static std::vector<VariableId> plain_variables(const Model& model) {
    std::vector<VariableId> ids;
    for (VariableId id = 0; id < model.variables.size(); ++id) {
      if (!model.variables[id].name.starts_with('"')) ids.push_back(id);
    }
    return ids;
  }

  const Model& model_;
  ExactRunner& runner_;
  const ExploredSpace& space_;
  const Chain& chain_;
  std::vector<VariableId> shown_ = plain_variables(model_);
};

}  // namespace

void write_space_files(const SpaceFiles& files, const Model& model,
                       const std::vector<PropertyGroup>& groups, ExactRunner& runner) {
  // They refer to each other's numbers, so none is replaced until all are complete.
  std::deque<report::OutputFile> drafts;
  runner.on_threads([&] {
    const SpaceWriter writer(model, runner);
    const auto draft = [&](const std::string& path) -> Sink& {
      return drafts.emplace_back(path).sink();
    };
    if (!files.transitions.empty()) writer.transitions(draft(files.transitions));
    if (!files.labels.empty()) writer.labels(draft(files.labels));
    if (!files.states.empty()) writer.states(draft(files.states));
    if (!files.distribution.empty()) writer.distribution(files.date, draft(files.distribution));
    if (!files.scheduler.empty()) writer.scheduler(groups, draft(files.scheduler));
  });
  for (report::OutputFile& draft : drafts) draft.finish();
  for (report::OutputFile& draft : drafts) draft.commit();
}

}  // namespace cosmos::api
