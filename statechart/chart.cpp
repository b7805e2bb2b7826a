#include "statechart/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>
#include <utility>

#include "core/suggestion.hpp"
#include "prism/declarations.hpp"
#include "prism/labels.hpp"
#include "statechart/configuration.hpp"
#include "statechart/mailboxes.hpp"

namespace cosmos::statechart {
namespace {

/// The legend's variables come first in the model.
Model model_with_variables(const parsers::prism::File& legend) {
  Model model{.discrete_time = true, .fair_by_default = true};
  for (const parsers::prism::Variable& variable : legend.globals) {
    model.variables.push_back(
        {.name = variable.name.text, .type = variable.type, .span = variable.name.span});
  }
  return model;
}

class ChartReader {
 public:
  ChartReader(const syntax::Diagram& diagram, Loading& loading)
      : diagram_(diagram),
        legend_(diagram.legend),
        loading_(loading),
        chart_{Hierarchy(diagram, loading.warnings), model_with_variables(legend_)},
        model_(chart_.model),
        configuration_(chart_.hierarchy, model_),
        mailboxes_(diagram, chart_.hierarchy, model_, loading.warnings),
        nodes_(configuration_.labels()),
        scope_(loading, [this](const parsers::prism::Node& node) { return is_active(node); }) {}

  Chart read() && {
    read_legend();
    const std::vector<Route> routes = routes_of(diagram_, chart_.hierarchy, loading_.limits);
    warn_of_unentered_nodes(chart_.hierarchy, routes, loading_.warnings);
    check_probabilities();
    for (const Route& route : routes) add_edge(route);
    chart_.pending_events = mailboxes_.variables();
    for (NodeId id = 0; id < chart_.hierarchy.nodes().size(); ++id)
      chart_.is_active.push_back(configuration_.is_active(id));
    read_rewards();
    read_labels();
    return std::move(chart_);
  }

 private:
  [[nodiscard]] Expr is_active(const parsers::prism::Node& node) const {
    if (const auto found = nodes_.find(node.text); found != nodes_.end()) return found->second;

    throw Error(node.span, fmt::format("unknown node '{}'{}", node.text,
                                       suggestion_for(node.text, std::views::keys(nodes_))));
  }

  void read_legend() {
    scope_.declare_all(legend_);
    scope_.require_values(legend_.constants);
    for (VariableId id = 0; id < legend_.globals.size(); ++id) {
      scope_.declare(legend_.globals[id].name, model_.read(id));
      variables_[legend_.globals[id].name.text] = id;
    }
    const auto define = [&](const Name& name) {
      model_.definitions[name.text] = scope_.value_of(name);
    };
    for (const auto& constant : legend_.constants) define(constant.name);
    for (const auto& formula : legend_.formulas) define(formula.name);
    for (VariableId id = 0; id < legend_.globals.size(); ++id) {
      prism::read_range(legend_.globals[id], scope_, model_.variables[id]);
    }
  }

  void read_rewards() {
    // Which events are steps is not known yet, so the first stands for them all.
    const std::vector<EventId> steps{0};
    std::map<std::string, prism::Action> actions{{"", {steps}}};
    for (const auto& [event, pending] : mailboxes_.pending_anywhere()) {
      actions[event] = {steps, pending};
    }
    prism::add_rewards(legend_.rewards, actions, scope_, model_);
  }

  void read_labels() {
    model_.labels = nodes_;
    for (const VariableId event : chart_.pending_events) {
      model_.labels.try_emplace(model_.variables[event].name, model_.read(event));
    }
    for (const auto& [name, value] : legend_.labels) {
      prism::require_free_label(name, model_.labels.contains(name.text));
      model_.labels[name.text] = scope_.typed(value, Type::boolean);
    }
  }

  void check_probabilities() {
    std::map<std::string, std::vector<prism::Weight>> by_choice;
    for (const syntax::Arrow& arrow : diagram_.arrows) {
      const parsers::prism::Node& written = arrow.label.probability;
      if (!written.is_present()) continue;
      by_choice[arrow.from.text].push_back({value_of(written, Type::real), written.span});
    }
    for (const auto& [choice, weights] : by_choice) {
      prism::check_weights(weights, true, weights.front().span);
      std::vector<Expr> values(weights.size());
      std::ranges::transform(weights, values.begin(), &prism::Weight::value);
      const Expr sum = Expr::make(Op::add, std::move(values));
      constexpr double rounding = 1e-14;
      if (sum.is_constant() && std::abs(sum.value() - 1) > rounding) inexact_sums_[choice] = sum;
    }
  }

  Expr enabling_of(const Route& route) {
    std::vector<Expr> conditions;
    conditions.reserve(route.sources.size());
    for (const NodeId source : route.sources)
      conditions.push_back(configuration_.is_active(source));
    std::set<std::string> events;
    for (const syntax::Arrow* arrow : route.arrows) {
      const auto& [event, span] = arrow->label.event;
      if (event.empty()) continue;
      events.insert(event);
      if (events.size() > 1) throw Error(span, "the edges of a join must await one event");
      conditions.push_back(mailboxes_.is_pending(chart_.hierarchy.chart_of(*arrow), event));
    }
    for (const syntax::Arrow* arrow : route.arrows) {
      const parsers::prism::Node& guard = arrow->label.guard;
      if (guard.is_present()) conditions.push_back(scope_.typed(guard, Type::boolean));
    }
    return Expr::make(Op::logical_and, std::move(conditions));
  }

  void add_edge(const Route& route) {
    const syntax::Arrow& own = *route.arrows.back();
    Edge edge{.enabled = enabling_of(route),
              .source = route.sources.front(),
              .name = own.to.text,
              .span = own.span};
    for (const Ending& ending : route.endings) {
      Outcome outcome = outcome_of(route, ending);
      if (!outcome.probability.is(0)) edge.outcomes.push_back(std::move(outcome));
    }
    // Of the regions above one node, the higher has the lower number.
    const auto [highest, lowest] = std::ranges::minmax_element(edge.outcomes, {}, &Outcome::scope);
    edge.highest = highest->scope;
    edge.lowest = lowest->scope;
    if (!edge.enabled.is(0)) chart_.edges.push_back(std::move(edge));
  }

  Outcome outcome_of(const Route& route, const Ending& ending) {
    Outcome outcome{.probability = Expr::real(1),
                    .scope = ending.scope,
                    .name = chart_.hierarchy.nodes()[ending.targets.front()].name.text,
                    .moves = configuration_.move(route.sources.front(), ending)};
    count_effects(outcome.moves.size(), *route.arrows.back());
    std::set<VariableId> sent;
    for (const Arrows* arrows : {&route.arrows, &ending.arrows}) {
      for (const syntax::Arrow* arrow : *arrows) add_label(*arrow, outcome, sent);
    }
    for (const VariableId event : sent) outcome.moves.push_back({event, Expr::boolean(true)});
    return outcome;
  }

  void add_label(const syntax::Arrow& arrow, Outcome& outcome, std::set<VariableId>& sent) {
    const syntax::Label& label = arrow.label;
    count_effects(1 + label.sends.size() + label.assignments.size(), arrow);
    if (label.probability.is_present()) {
      outcome.probability = outcome.probability * value_of(label.probability, Type::real);
      const auto sum = inexact_sums_.find(arrow.from.text);
      if (sum != inexact_sums_.end()) outcome.probability = outcome.probability / sum->second;
    }
    for (const syntax::Send& send : label.sends) {
      const auto event = mailboxes_.variable_of(send, chart_.hierarchy.chart_of(arrow));
      if (event) sent.insert(*event);
    }
    for (const auto& [name, value] : label.assignments) {
      const VariableId variable = variable_called(name);
      outcome.writes.push_back({variable, value_of(value, model_.variables[variable].type)});
    }
  }

  /// Once, though an arrow may lie on the way to many outcomes.
  const Expr& value_of(const parsers::prism::Node& written, Type type) {
    const auto [entry, is_new] = values_.try_emplace(&written);
    if (is_new) entry->second = scope_.typed(written, type);
    return entry->second;
  }

  void count_effects(std::size_t more, const syntax::Arrow& arrow) {
    effects_ += more;
    const std::int64_t most = loading_.limits.unfolded_transitions;
    if (std::cmp_less_equal(effects_, most)) return;
    throw Error(arrow.span,
                fmt::format("the outcomes of the edges have more than {} actions and regions to "
                            "leave or enter; --max-unfolded raises the limit",
                            most));
  }

  [[nodiscard]] VariableId variable_called(const Name& name) const {
    if (const auto found = variables_.find(name.text); found != variables_.end()) {
      return found->second;
    }
    if (scope_.declares(name.text)) {
      throw Error(name.span, fmt::format("'{}' is not a variable", name.text));
    }

    throw Error(name.span, fmt::format("unknown variable '{}'{}", name.text,
                                       suggestion_for(name.text, std::views::keys(variables_))));
  }

  const syntax::Diagram& diagram_;
  const parsers::prism::File& legend_;
  Loading& loading_;
  Chart chart_;
  Model& model_;
  Configuration configuration_;
  Mailboxes mailboxes_;
  std::map<std::string, Expr> nodes_;
  std::map<std::string, VariableId> variables_;  ///< Those of the legend.
  /// By choice. They are divided out, or the errors of 0.33333 would add up along a chain.
  std::map<std::string, Expr> inexact_sums_;
  std::unordered_map<const parsers::prism::Node*, Expr> values_;
  std::size_t effects_ = 0;
  prism::Scope scope_;
};

}  // namespace

Chart read_chart(const syntax::Diagram& diagram, Loading& loading) {
  return ChartReader(diagram, loading).read();
}

}  // namespace cosmos::statechart
