// Which edges may fire in a step, as conditions on the state (Jansen, Hermanns and Katoen 2002).
//
// The scopes of enabled edges are all active, so two of them conflict exactly if one is, or lies
// above, the other. A maximal consistent step that respects priority therefore takes one edge from
// each region that is the scope of a drawn edge and has no such region below it. The regions choose
// independently, so nothing here grows with the number of configurations.
#pragma once

#include <span>
#include <vector>

#include "statechart/chart.hpp"

namespace cosmos::statechart {

/// An edge that its region may choose, and the outcomes that are still open to it.
struct Offer {
  const Edge* edge = nullptr;
  std::span<const Outcome> outcomes;
  Expr holds;
  bool is_drawn = false;
};

/// By region.
using Offers = std::vector<std::vector<Offer>>;

/// The enabled edges, each at its lowest scope, but for those that lose whatever is drawn.
Offers offers_before_draw(const Chart& chart);

/// Holds where the scope that an offered edge draws may decide between it and another.
Expr scopes_matter(const Chart& chart, const Offers& before);

/// A first stage of a step, which only records the outcomes of the edges.
struct Draws {
  /// Each holds an outcome from 1, and otherwise 0. Edges that leave different nodes of a region
  /// are never enabled together, and share one.
  std::vector<VariableId> variables;
  std::vector<RegionId> regions;  ///< The lowest scope of each.
  std::vector<Participant> participants;
  Offers after;  ///< Each has one outcome, at its scope, and nothing drawn has priority over it.
};

/// Adds the variables to `model`.
Draws add_draws(const Chart& chart, const Offers& before, Model& model);

/// A second stage, which only records the offer that a region chooses, from 1.
struct Pick {
  VariableId variable = 0;
  Participant participant;
};

Pick add_pick(const Chart& chart, RegionId region, const std::vector<Offer>& offers, Model& model);

/// The states in which a region has several offers, by the node that they leave.
std::vector<Dilemma> rivalries(const Chart& chart, RegionId region,
                               const std::vector<Offer>& offers);

/// For each node of the region, where it is active and has no offer, unless it always has one.
std::vector<Expr> idle_cases(const Chart& chart, RegionId region, const std::vector<Offer>& offers);

Expr any_offer(const std::vector<Offer>& offers);
Expr at_least_two(const std::vector<Expr>& conditions);

}  // namespace cosmos::statechart
