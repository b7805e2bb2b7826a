#include "statechart/offers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace cosmos::statechart {
namespace {

Expr count_of(const Expr& condition) {
  return conditional(condition, Expr::integer(1), Expr::integer(0));
}

/// Given terms by region, combines for each region those of all the regions strictly below it.
std::vector<Expr> combined_below(const Hierarchy& hierarchy, Op op,
                                 std::vector<std::vector<Expr>> terms) {
  std::vector<std::vector<Expr>> lower(terms.size());
  std::vector<Expr> combined(terms.size());
  for (auto region = static_cast<RegionId>(terms.size()); region-- > 0;) {
    combined[region] = Expr::make(op, std::move(lower[region]));
    terms[region].push_back(combined[region]);
    if (const auto above = hierarchy.above(region)) {
      lower[*above].push_back(Expr::make(op, std::move(terms[region])));
    }
  }
  return combined;
}

/// Takes from each offer the states in which a region below its own has a claim.
void give_way(const Hierarchy& hierarchy, std::vector<std::vector<Expr>> claims, Offers& offers) {
  const std::vector<Expr> outranked = combined_below(hierarchy, Op::logical_or, std::move(claims));
  for (RegionId region = 0; region < offers.size(); ++region) {
    for (Offer& offer : offers[region]) offer.holds = offer.holds & !outranked[region];
  }
}

/// Its value i stands for the i-th of `names`.
VariableId add_record(const Chart& chart, RegionId region, std::string_view word,
                      std::vector<std::string> names, Model& model) {
  const Region& own = chart.hierarchy.regions()[region];
  const std::string& owner = chart.hierarchy.nodes()[own.owner.value_or(own.chart)].name.text;
  const auto id = static_cast<VariableId>(model.variables.size());
  const auto high = static_cast<std::int32_t>(names.size());
  names.emplace(names.begin());
  model.variables.push_back({.name = fmt::format("{}.{}{}", owner, word, id),
                             .high = high,
                             .span = own.span,
                             .value_names = std::move(names)});
  return id;
}

/// The offers that draw, in groups of which no two leave the same node.
std::vector<std::vector<Offer>> exclusive_draws(const Chart& chart, RegionId region,
                                                const std::vector<Offer>& offers) {
  std::vector<std::vector<Offer>> groups;
  std::map<NodeId, std::size_t> placed;
  for (const Offer& offer : offers) {
    if (!offer.edge->draws()) continue;
    const std::size_t group = placed[chart.hierarchy.child_towards(region, offer.edge->source)]++;
    if (group == groups.size()) groups.emplace_back();
    groups[group].push_back(offer);
  }
  return groups;
}

}  // namespace

Expr any_offer(const std::vector<Offer>& offers) {
  std::vector<Expr> conditions;
  conditions.reserve(offers.size());
  for (const Offer& offer : offers) conditions.push_back(offer.holds);
  return any_of(std::move(conditions));
}

Expr at_least_two(const std::vector<Expr>& conditions) {
  if (conditions.size() < 2) return Expr::boolean(false);
  if (conditions.size() == 2)
    return conditions[0] == conditions[1] ? conditions[0] : conditions[0] & conditions[1];
  std::vector<Expr> counts(conditions.size());
  std::ranges::transform(conditions, counts.begin(), count_of);
  return less(Expr::integer(1), Expr::make(Op::add, std::move(counts)));
}

Offers offers_before_draw(const Chart& chart) {
  Offers offers(chart.hierarchy.regions().size());
  std::vector<std::vector<Expr>> sure_claims(offers.size());
  for (const Edge& edge : chart.edges) {
    offers[edge.lowest].push_back({&edge, edge.outcomes, edge.enabled});
    sure_claims[edge.highest].push_back(edge.enabled);
  }
  give_way(chart.hierarchy, std::move(sure_claims), offers);
  return offers;
}

Expr scopes_matter(const Chart& chart, const Offers& before) {
  std::vector<std::vector<Expr>> counts(before.size());
  std::map<RegionId, std::vector<Offer>> reaching_up_to;
  for (RegionId region = 0; region < before.size(); ++region) {
    for (const Offer& offer : before[region]) {
      counts[region].push_back(count_of(offer.holds));
      if (offer.edge->highest != region) reaching_up_to[offer.edge->highest].push_back(offer);
    }
  }
  const std::vector<Expr> below = combined_below(chart.hierarchy, Op::add, counts);
  std::vector<Expr> contests;
  for (const auto& [region, offers] : reaching_up_to) {
    const Expr within = below[region] + Expr::make(Op::add, counts[region]);
    contests.push_back(any_offer(offers) & less(Expr::integer(1), within));
  }
  return any_of(std::move(contests));
}

Draws add_draws(const Chart& chart, const Offers& before, Model& model) {
  Draws draws{.after = Offers(before.size())};
  std::vector<std::vector<Expr>> claims(before.size());
  const auto add_offer = [&](const Edge* edge, const Outcome& outcome, const Expr& drawn) {
    draws.after[outcome.scope].push_back({edge, {&outcome, 1}, drawn, true});
    claims[outcome.scope].push_back(drawn);
  };
  for (RegionId region = 0; region < before.size(); ++region) {
    for (const Offer& offer : before[region]) {
      if (!offer.edge->draws()) add_offer(offer.edge, offer.outcomes.front(), offer.edge->enabled);
    }
    for (const std::vector<Offer>& group : exclusive_draws(chart, region, before[region])) {
      std::vector<std::string> names;
      for (const Offer& offer : group) {
        for (const Outcome& outcome : offer.outcomes) names.push_back(outcome.name);
      }
      const VariableId record = add_record(chart, region, "draw", std::move(names), model);
      Participant& commands = draws.participants.emplace_back();
      std::int32_t count = 0;
      for (const Offer& offer : group) {
        Command& draw =
            commands.emplace_back(Command{.guard = offer.holds, .span = offer.edge->span});
        for (const Outcome& outcome : offer.outcomes) {
          const Expr number = Expr::integer(++count);
          draw.branches.push_back({outcome.probability, {{record, number}}});
          add_offer(offer.edge, outcome, equal(model.read(record), number));
        }
      }
      commands.push_back({!any_offer(group), {Branch{}}, group.front().edge->span});
      draws.variables.push_back(record);
      draws.regions.push_back(region);
    }
  }
  give_way(chart.hierarchy, std::move(claims), draws.after);
  return draws;
}

Pick add_pick(const Chart& chart, RegionId region, const std::vector<Offer>& offers, Model& model) {
  const Region& own = chart.hierarchy.regions()[region];
  std::vector<std::string> names;
  names.reserve(offers.size());
  for (const Offer& offer : offers) names.push_back(offer.outcomes.front().name);
  Pick pick{add_record(chart, region, "pick", std::move(names), model)};
  for (const Offer& offer : offers) {
    const Expr number = Expr::integer(static_cast<std::int32_t>(pick.participant.size() + 1));
    pick.participant.push_back(
        {offer.holds, {{.assignments = {{pick.variable, number}}}}, offer.edge->span});
  }
  pick.participant.push_back({!any_offer(offers), {Branch{}}, own.span});
  return pick;
}

std::vector<Expr> idle_cases(const Chart& chart, RegionId region,
                             const std::vector<Offer>& offers) {
  std::map<NodeId, std::vector<Offer>> by_node;
  for (const Offer& offer : offers)
    by_node[chart.hierarchy.child_towards(region, offer.edge->source)].push_back(offer);
  std::vector<Expr> cases;
  for (const NodeId node : chart.hierarchy.regions()[region].children) {
    const Expr& is_active = chart.is_active[node];
    if (std::ranges::count(by_node[node], is_active, &Offer::holds) > 0) continue;
    cases.push_back(is_active & !any_offer(by_node[node]));
  }
  return cases;
}

std::vector<Dilemma> rivalries(const Chart& chart, RegionId region,
                               const std::vector<Offer>& offers) {
  std::map<NodeId, std::map<const Edge*, std::vector<Offer>>> by_node;
  for (const Offer& offer : offers) {
    by_node[chart.hierarchy.child_towards(region, offer.edge->source)][offer.edge].push_back(offer);
  }
  std::vector<Dilemma> dilemmas;
  for (const auto& [node, by_edge] : by_node) {
    if (by_edge.size() < 2) continue;
    std::vector<Expr> conditions;
    for (const auto& entry : by_edge) conditions.push_back(any_offer(entry.second));
    dilemmas.push_back(
        {at_least_two(conditions), by_edge.begin()->first->span,
         fmt::format("several edges can leave '{}'", chart.hierarchy.nodes()[node].name.text)});
  }
  return dilemmas;
}

}  // namespace cosmos::statechart
