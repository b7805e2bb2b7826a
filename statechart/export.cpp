// In PRISM a variable belongs to one module, and modules do not see each other's choices. So each
// variable gets a module, and a step takes three synchronised actions: draw, pick and fire.
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <unordered_map>

#include "core/state_ranges.hpp"
#include "prism/writing.hpp"
#include "statechart/model.hpp"
#include "statechart/offers.hpp"

namespace cosmos::statechart {
namespace {

class ChartWriter {
 public:
  explicit ChartWriter(const Chart& chart) : chart_(chart), model_(chart.model) {
    const Draws draws = add_draws(chart, offers_before_draw(chart), model_);
    for (std::size_t i = 0; i < draws.variables.size(); ++i) {
      add_record(draws.variables[i], "draw", draws.participants[i]);
      place_near(draws.regions[i], draws.variables[i]);
    }
    for (RegionId region = 0; region < draws.after.size(); ++region) {
      if (!draws.after[region].empty()) add_region(region, draws.after[region]);
    }
    for (const auto& [variable, writes] : writes_) add_writes(variable, writes);
  }

  std::string write() && {
    const std::map<std::string, Expr> definitions(model_.definitions.begin(),
                                                  model_.definitions.end());
    std::vector<std::string> wanted;
    wanted.reserve(model_.variables.size() + definitions.size());
    for (const Variable& variable : model_.variables) wanted.push_back(variable.name);
    for (const auto& entry : definitions) wanted.push_back(entry.first);
    prism::Identifiers identifiers(wanted);
    for (const Variable& variable : model_.variables) {
      const bool is_ours = variable.name.find('.') != std::string::npos;
      names_.push_back(is_ours ? identifiers.take(variable.name)
                               : identifiers.take(variable.name, renamings_));
    }
    for (const auto& [name, value] : definitions) {
      text_ +=
          fmt::format("formula {} = {};\n", identifiers.take(name, renamings_), spelled(value));
    }
    const std::string stage = identifiers.take("stage");
    text_ += fmt::format(
        "\nmodule {1}\n  {0} : [0..2] init 0;\n  [draw] {0} = 0 -> ({0}'=1);\n"
        "  [pick] {0} = 1 -> ({0}'=2);\n  [fire] {0} = 2{2} -> ({0}'=0);\nendmodule\n",
        stage, identifiers.take("steps"),
        overflows_.empty() ? "" : " & " + spelled(!any_of(overflows_)));
    std::vector<VariableId> order(names_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](VariableId id) { return std::pair(places_[id], id); });
    for (const VariableId id : order) write_module(id, identifiers.take("of_" + names_[id]));
    write_labels();
    write_rewards(stage);
    return "// One step of the chart is three steps here, so multiply step bounds by 3.\n"
           "// A deadlock means that an assignment leaves its range, which is a fault.\n" +
           renamings_ + "mdp\n\n" + text_;
  }

 private:
  struct Write {
    Expr value;
    RegionId first_region = 0;
    std::vector<Expr> picks;
  };
  struct Line {
    std::string_view action;
    Command command;
  };

  /// PRISM's decision diagrams stay small only if a variable is declared near those that set it.
  void place_near(RegionId region, VariableId variable) { places_[variable] = {region, ++placed_}; }

  void add_line(VariableId variable, const Expr& guard, const Expr& value) {
    lines_[variable].push_back({"fire", {guard, {{.assignments = {{variable, value}}}}}});
  }

  void add_record(VariableId variable, std::string_view action, const Participant& commands) {
    for (const Command& command : commands) lines_[variable].push_back({action, command});
    add_line(variable, Expr::boolean(true), Expr::integer(0));
  }

  void add_region(RegionId region, const std::vector<Offer>& offers) {
    const auto [record, commands] = add_pick(chart_, region, offers, model_);
    add_record(record, "pick", commands);
    place_near(region, record);
    std::int32_t number = 0;
    for (const Offer& offer : offers) {
      const Expr is_picked = equal(model_.read(record), Expr::integer(++number));
      for (const auto* assignments : {&offer.outcomes[0].moves, &offer.outcomes[0].writes}) {
        for (const auto& [variable, value] : *assignments) {
          place_near(region, variable);
          std::vector<Write>& writes = writes_[variable];
          const auto [same, is_new] = write_positions_[variable].try_emplace(value, writes.size());
          if (is_new) writes.push_back({value, region});
          writes[same->second].picks.push_back(is_picked);
        }
      }
    }
  }

  /// PRISM's symbolic engines refuse an update that leaves its range even in an unreachable state.
  /// So it is clamped, and the step is blocked wherever that would make a difference.
  Expr confined(const Variable& variable, const Expr& value, const Expr& is_written) {
    using Integers = std::numeric_limits<std::int32_t>;
    if (variable.type == Type::boolean) return value;
    const Range range = range_in(model_, value);
    Expr clamped = value;
    if (range.low < variable.low && variable.low != Integers::min()) {
      overflows_.push_back(is_written & less(value, Expr::integer(variable.low)));
      clamped = Expr::make(Op::max, {clamped, Expr::integer(variable.low)});
    }
    if (range.high > variable.high && variable.high != Integers::max()) {
      overflows_.push_back(is_written & less(Expr::integer(variable.high), value));
      clamped = Expr::make(Op::min, {clamped, Expr::integer(variable.high)});
    }
    return clamped;
  }

  void add_writes(VariableId variable, const std::vector<Write>& writes) {
    const Variable& declared = model_.variables[variable];
    std::vector<Expr> guards;
    // Nested regions never both pick, but PRISM would pay for that as a choice unless it is told.
    std::vector<Expr> from_above;
    for (const auto& [value, first_region, picks] : writes) {
      const Expr& guard = guards.emplace_back(any_of(picks));
      add_line(variable, guard & !any_of(from_above), confined(declared, value, guard));
      const bool is_configuration = !declared.value_names.empty();
      if (is_configuration && first_region != places_[variable].first) from_above.push_back(guard);
    }
    const bool vanishes = std::ranges::binary_search(chart_.pending_events, variable);
    add_line(variable, !any_of(std::move(guards)),
             vanishes ? Expr::boolean(false) : model_.read(variable));
  }

  [[nodiscard]] std::string spelled(const Expr& expr) const { return prism::spell(expr, names_); }

  void write_module(VariableId id, const std::string& module) {
    const Variable& variable = model_.variables[id];
    text_ += fmt::format("\nmodule {}\n", module);
    if (variable.type == Type::integer && !variable.value_names.empty()) {
      std::vector<std::string> meanings;
      meanings.reserve(variable.value_names.size());
      std::int32_t value = variable.low;
      for (const std::string& name : variable.value_names) {
        meanings.push_back(fmt::format("{}: {}", value++, name.empty() ? "none" : name));
      }
      text_ += fmt::format("  // {}\n", fmt::join(meanings, ", "));
    }
    text_ += fmt::format("  {} : {};\n", names_[id], prism::spell_range(variable));
    for (const auto& [action, command] : lines_[id]) {
      std::vector<std::string> branches;
      for (const auto& [weight, assignments] : command.branches) {
        const std::string update = assignments.empty() ? "true"
                                                       : fmt::format("({}'={})", names_[id],
                                                                     spelled(assignments[0].value));
        branches.push_back(weight.is(1) && command.branches.size() == 1
                               ? update
                               : fmt::format("({}) : {}", spelled(weight), update));
      }
      text_ += fmt::format("  [{}] {} -> {};\n", action, spelled(command.guard),
                           fmt::join(branches, " + "));
    }
    text_ += "endmodule\n";
  }

  void write_labels() {
    std::vector<std::string> wanted;
    wanted.reserve(model_.labels.size());
    for (const auto& entry : model_.labels) wanted.push_back(entry.first);
    prism::Identifiers identifiers(wanted);
    identifiers.take("deadlock");
    text_ += '\n';
    for (const auto& [name, value] : model_.labels) {
      text_ +=
          fmt::format("label \"{}\" = {};\n", identifiers.take(name, renamings_), spelled(value));
    }
  }

  void write_rewards(const std::string& stage) {
    prism::Identifiers identifiers({});
    for (const Reward& reward : model_.rewards) {
      text_ += reward.name.empty()
                   ? "\nrewards\n"
                   : fmt::format("\nrewards \"{}\"\n", identifiers.take(reward.name, renamings_));
      text_ += fmt::format("  {} = 0 : {};\n", stage, spelled(reward.rate));
      for (const Reward::ForEvents& impulse : reward.impulses) {
        text_ += fmt::format("  [fire] true : {};\n", spelled(impulse.amount));
      }
      text_ += "endrewards\n";
    }
  }

  const Chart& chart_;
  Model model_;
  std::map<VariableId, std::vector<Write>> writes_;
  std::map<VariableId, std::unordered_map<Expr, std::size_t, ExprHash>> write_positions_;
  std::map<VariableId, std::vector<Line>> lines_;
  std::map<VariableId, std::pair<RegionId, std::size_t>> places_;
  std::size_t placed_ = 0;
  std::vector<Expr> overflows_;
  std::vector<std::string> names_;
  std::string renamings_;
  std::string text_;
};

}  // namespace

std::string export_model(const SourcePtr& source, Loading& loading) {
  const syntax::Diagram diagram = syntax::parse_diagram(source, loading.limits);
  const Chart chart = read_chart(diagram, loading);
  return ChartWriter(chart).write();
}

}  // namespace cosmos::statechart
