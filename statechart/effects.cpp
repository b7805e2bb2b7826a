#include "statechart/effects.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

namespace cosmos::statechart {

Effects::Effects(const Chart& chart, Offers offers) : chart_(chart), offers_(std::move(offers)) {
  std::map<VariableId, std::vector<Write>> by_variable;
  for (RegionId region = 0; region < offers_.size(); ++region) {
    for (const Offer& offer : offers_[region]) {
      for (const Outcome& outcome : offer.outcomes) {
        std::set<VariableId> written;
        for (const auto& [variable, value] : outcome.writes) {
          by_variable[variable].push_back(
              {region, &offer, value, !written.insert(variable).second});
        }
      }
    }
  }
  for (auto& [variable, writes] : by_variable) add_contest(variable, std::move(writes));
}

void Effects::add_contest(VariableId variable, std::vector<Write> writes) {
  std::map<RegionId, std::vector<Offer>> by_region;
  std::vector<Expr> clashes;
  for (const Write& write : writes) {
    by_region[write.region].push_back(*write.offer);
    if (write.is_repeated) clashes.push_back(write.offer->holds);
  }
  std::vector<RegionId> regions;
  std::vector<Expr> writing;
  for (const auto& [region, offers] : by_region) {
    regions.push_back(region);
    writing.push_back(any_offer(offers));
  }
  if (chart_.hierarchy.any_orthogonal(regions)) clashes.push_back(at_least_two(writing));
  if (clashes.empty()) return;

  const bool is_boolean = chart_.model.variables[variable].type == Type::boolean;
  const auto extreme = [&](Op op, std::int32_t neutral) {
    std::vector<Expr> values;
    values.reserve(writes.size());
    for (const Write& write : writes) {
      const Expr number =
          is_boolean ? conditional(write.value, Expr::integer(1), Expr::integer(0)) : write.value;
      values.push_back(conditional(write.offer->holds, number, Expr::integer(neutral)));
    }
    return Expr::make(op, std::move(values));
  };
  const Expr greatest = extreme(Op::max, std::numeric_limits<std::int32_t>::min());
  const Expr least = extreme(Op::min, std::numeric_limits<std::int32_t>::max());
  contending_.insert(regions.begin(), regions.end());
  contests_[variable] = {std::move(writes), any_of(std::move(clashes)),
                         is_boolean ? equal(greatest, Expr::integer(1)) : greatest,
                         less(least, greatest)};
}

Branch Effects::branch_of(const Offer& offer, const Outcome& outcome) const {
  Branch branch{offer.is_drawn ? Expr::real(1) : outcome.probability, outcome.moves};
  std::set<VariableId> written;
  for (const auto& [variable, value] : outcome.writes) {
    if (!written.insert(variable).second) continue;
    const auto contest = contests_.find(variable);
    const Expr left_to_arbiter =
        contest == contests_.end() ? Expr::boolean(false) : contest->second.clash;
    branch.assignments.push_back(
        {variable, conditional(left_to_arbiter, chart_.model.read(variable), value)});
  }
  return branch;
}

Participant Effects::arbiter(VariableId variable, const Contest& contest) {
  const auto assign = [&](const Expr& guard, const Expr& value, const Write& write) {
    return Command{guard, {{.assignments = {{variable, value}}}}, write.offer->edge->span};
  };
  // Equal values are no choice.
  Participant commands{
      {!contest.clash, {Branch{}}},
      assign(contest.clash & !contest.values_differ, contest.greatest, contest.writes.front())};
  const Expr is_choice = contest.clash & contest.values_differ;
  for (const Write& write : contest.writes) {
    commands.push_back(assign(is_choice & write.offer->holds, write.value, write));
  }
  return commands;
}

std::vector<Participant> Effects::participants() const {
  std::vector<Participant> participants;
  const bool has_one_region =
      std::ranges::count_if(offers_, [](const auto& offers) { return !offers.empty(); }) == 1;
  for (RegionId region = 0; region < offers_.size(); ++region) {
    const std::vector<Offer>& offers = offers_[region];
    if (offers.empty()) continue;
    Participant& commands = participants.emplace_back();
    for (const Offer& offer : offers) {
      Command& command = commands.emplace_back(Command{offer.holds, {}, offer.edge->span});
      for (const Outcome& outcome : offer.outcomes) {
        command.branches.push_back(branch_of(offer, outcome));
      }
    }
    // If each guard of a flat chart names its node, the simulator need look at no others.
    const Region& own = chart_.hierarchy.regions()[region];
    const bool is_flat = has_one_region && own.owner == own.chart;
    for (const Expr& idle :
         is_flat ? idle_cases(chart_, region, offers) : std::vector{!any_offer(offers)})
      commands.push_back({idle, {Branch{}}});
  }
  for (const auto& [variable, contest] : contests_) {
    participants.push_back(arbiter(variable, contest));
  }
  return participants;
}

std::vector<Dilemma> Effects::dilemmas() const {
  std::vector<Dilemma> all;
  for (RegionId region = 0; region < offers_.size(); ++region) {
    std::ranges::move(rivalries(chart_, region, offers_[region]), std::back_inserter(all));
  }
  for (const auto& [variable, contest] : contests_) {
    all.push_back({contest.clash & contest.values_differ, contest.writes.front().offer->edge->span,
                   fmt::format("one step assigns different values to '{}'",
                               chart_.model.variables[variable].name)});
  }
  return all;
}

Expr Effects::any_clash() const {
  std::vector<Expr> clashes;
  clashes.reserve(contests_.size());
  for (const auto& entry : contests_) clashes.push_back(entry.second.clash);
  return any_of(std::move(clashes));
}

Expr Effects::ambiguous() const {
  std::vector<Expr> choices;
  for (const RegionId region : contending_) {
    for (const Dilemma& rivalry : rivalries(chart_, region, offers_[region])) {
      choices.push_back(rivalry.where);
    }
  }
  return any_clash() & any_of(std::move(choices));
}

}  // namespace cosmos::statechart
