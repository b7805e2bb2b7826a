// A step is one event wherever that is right. Where a choice depends on a draw, it is a hidden
// event that takes the time and records the draws, then an immediate one that chooses and fires.
#include <algorithm>
#include <utility>

#include "statechart/effects.hpp"
#include "statechart/model.hpp"

namespace cosmos::statechart {
namespace {

class Lowering {
 public:
  explicit Lowering(const Chart& chart) : chart_(chart), model_(chart.model) {}

  Model lower() && {
    const Offers before = offers_before_draw(chart_);
    const Effects at_once(chart_, before);
    const Expr in_stages = needs_stages(before, at_once);
    Expr midway = Expr::boolean(false);
    if (!in_stages.is(0)) {
      midway_ = static_cast<VariableId>(model_.variables.size());
      model_.variables.push_back(
          {.name = "step.stage", .type = Type::boolean, .high = 1, .value_names = {"", "drawn"}});
      midway = model_.read(midway_);
    }
    const Expr is_simple = (!midway) & !in_stages;
    add_step(Law::step, is_simple, at_once, {});
    add_dilemmas(is_simple, at_once);
    if (!in_stages.is(0)) add_stages(before, (!midway) & in_stages, midway);

    model_.nondeterministic = !model_.dilemmas.empty();
    for (Reward& reward : model_.rewards) {
      for (Reward::ForEvents& impulse : reward.impulses) impulse.events = steps_;
    }
    model_.labels.try_emplace("deadlock", !can_go_on());
    return std::move(model_);
  }

 private:
  /// The scheduler sees all draws, so any of them may bear on any choice.
  [[nodiscard]] Expr needs_stages(const Offers& before, const Effects& at_once) const {
    std::vector<Expr> draws;
    std::vector<Expr> choices{scopes_matter(chart_, before), at_once.any_clash()};
    for (RegionId region = 0; region < before.size(); ++region) {
      for (const Offer& offer : before[region]) {
        if (offer.edge->draws()) draws.push_back(offer.holds);
      }
      for (const Dilemma& rivalry : rivalries(chart_, region, before[region])) {
        choices.push_back(rivalry.where);
      }
    }
    return (any_of(std::move(draws)) & any_of(std::move(choices))) | at_once.ambiguous();
  }

  void add_stages(const Offers& before, const Expr& begins, const Expr& midway) {
    Draws draws = add_draws(chart_, before, model_);
    add_event({.name = "draw", .delay = {Law::step}, .hidden = true}, begins,
              {{midway_, Expr::boolean(true)}}, std::move(draws.participants));
    std::vector<Assignment> forgetting{{midway_, Expr::boolean(false)}};
    for (const VariableId record : draws.variables)
      forgetting.push_back({record, Expr::integer(0)});

    const Effects unpicked(chart_, draws.after);
    std::vector<Participant> picks;
    for (const RegionId region : unpicked.contending_regions()) {
      std::vector<Offer>& offers = draws.after[region];
      if (rivalries(chart_, region, offers).empty()) continue;
      Pick pick = add_pick(chart_, region, offers, model_);
      const auto is_picked = [&](std::size_t number) {
        return equal(model_.read(pick.variable), Expr::integer(static_cast<std::int32_t>(number)));
      };
      for (std::size_t i = 0; i < offers.size(); ++i) {
        offers[i].holds = offers[i].holds & (is_picked(0) | is_picked(i + 1));
      }
      forgetting.push_back({pick.variable, Expr::integer(0)});
      picks.push_back(std::move(pick.participant));
    }
    const Effects effects(chart_, draws.after);
    const Expr ambiguous = effects.ambiguous();
    add_event({.name = "pick", .hidden = true}, midway & ambiguous, {}, std::move(picks));
    add_step(Law::immediate, midway & !ambiguous, effects, std::move(forgetting));
    add_dilemmas(midway, effects);
  }

  /// The events that the edges send override the clearing of the old ones.
  void add_step(Law law, const Expr& guard, const Effects& effects,
                std::vector<Assignment> clearing) {
    if (guard.is(0)) return;
    for (const VariableId event : chart_.pending_events) {
      clearing.push_back({event, Expr::boolean(false)});
    }
    steps_.push_back(static_cast<EventId>(model_.events.size()));
    add_event({.name = "step", .delay = {law}}, guard, std::move(clearing), effects.participants());
  }

  void add_event(Event event, const Expr& guard, std::vector<Assignment> assignments,
                 std::vector<Participant> participants) {
    if (guard.is(0)) return;
    if (!guard.is(1) || !assignments.empty() || participants.empty()) {
      event.participants = {{{guard, {{.assignments = std::move(assignments)}}}}};
    }
    std::ranges::move(participants, std::back_inserter(event.participants));
    model_.events.push_back(std::move(event));
  }

  void add_dilemmas(const Expr& stage, const Effects& effects) {
    for (const auto& [where, span, message] : effects.dilemmas()) {
      const Expr here = stage & where;
      if (here.is(0)) continue;
      model_.dilemmas.push_back(
          {here, span,
           message + ", and a nondeterministic choice has no probabilities to simulate; --resolve "
                     "uniform makes all equally likely"});
    }
  }

  [[nodiscard]] Expr can_go_on() const {
    std::vector<Expr> reasons;
    reasons.reserve(chart_.edges.size() + chart_.pending_events.size());
    for (const Edge& edge : chart_.edges) reasons.push_back(edge.enabled);
    for (const VariableId event : chart_.pending_events) reasons.push_back(model_.read(event));
    return any_of(std::move(reasons));
  }

  const Chart& chart_;
  Model model_;
  VariableId midway_ = 0;  ///< True between the draws of a step and its end.
  std::vector<EventId> steps_;
};

}  // namespace

Model load_model(const SourcePtr& source, Loading& loading) {
  const syntax::Diagram diagram = syntax::parse_diagram(source, loading.limits);
  return Lowering(read_chart(diagram, loading)).lower();
}

}  // namespace cosmos::statechart
