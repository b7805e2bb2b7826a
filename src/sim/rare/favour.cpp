#include "sim/rare/favour.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "jit/evaluator.hpp"
#include "sim/pace.hpp"

namespace cosmos::sim {
namespace {

/// How often a path is to take each slow choice, and all of them.
constexpr double favours_of_choice = 0.05;
constexpr double favours_of_path = 0.3;
/// A choice is slow if the favour is so many times its own weight.
constexpr double least_gain = 10;

/// The choices of one draw: those that are pooled, or the immediate ones of a tier.
struct Contest {
  std::vector<std::size_t> rivals;
  std::vector<std::size_t> slow;
  bool is_race = false;  ///< The weights are rates.
};

std::vector<Contest> contests_with_slow_choices(const Model& model, const Favour& favour,
                                                const std::vector<Choice>& choices) {
  std::map<std::pair<Timing, std::uint32_t>, Contest> all;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (choices[i].timing != Timing::clocked)
      all[{choices[i].timing, choices[i].tier}].rivals.push_back(i);
  }
  const Pace pace(model);
  std::vector<Contest> found;
  for (auto& [standing, contest] : all) {
    contest.is_race = standing.first == Timing::pooled && !model.discrete_time;
    double total = 0;
    for (const std::size_t i : contest.rivals)
      total += std::fmax(pace.typical(choices[i].weight), 0);
    const double gift = favour.share * total + (contest.is_race ? favour.rate : 0);
    for (const std::size_t i : contest.rivals) {
      // One with no typical weight may be slow too.
      if (!(least_gain * pace.typical(choices[i].weight) >= gift)) contest.slow.push_back(i);
    }
    if (!contest.slow.empty()) found.push_back(std::move(contest));
  }
  return found;
}

/// Each slow choice gains the same weight. Outside a race its rivals give that up, so that the
/// total stays as it was for a clock that is due at the same instant.
void favour_in(const Contest& contest, const Model& model, const Favour& favour,
               std::vector<Choice>& choices, Favoured& favoured) {
  const Expr zero = Expr::real(0);
  std::vector<Expr> weights;
  for (const std::size_t i : contest.rivals)
    weights.push_back(conditional(can_be_taken(model, choices[i]), choices[i].weight, zero));
  std::vector<Expr> takers;
  for (const std::size_t i : contest.slow)
    takers.push_back(to_real(can_be_taken(model, choices[i])));
  const Expr count = Expr::make(Op::add, std::move(takers));
  const Expr gift = Expr::real(favour.share) * Expr::make(Op::add, std::move(weights)) +
                    Expr::real(contest.is_race ? favour.rate : 0);
  const Expr kept =
      contest.is_race ? Expr::real(1) : Expr::real(1) - Expr::real(favour.share) * count;
  if (contest.is_race) favoured.added_rate = gift * count;

  const Expr odds_of_others = Expr::real(1) / kept;
  for (const std::size_t i : contest.rivals) {
    const Expr own = choices[i].weight;
    if (std::ranges::binary_search(contest.slow, i)) {
      choices[i].weight = conditional(less(zero, own), own * kept + gift, own);
      favoured.odds[i] = own / choices[i].weight;
    } else {
      choices[i].weight = own * kept;
      favoured.odds[i] = odds_of_others;
    }
  }
}

}  // namespace

Favour favour_for(const Model& model, PathLength length) {
  const auto giving = [&](double favours) {
    return Favour{.rate = std::isnormal(length.time) ? favours / length.time : 0,
                  .share = favours / std::max(length.firings, 1.0)};
  };
  const std::vector<Choice> choices = choices_of(model);
  const auto slow_under = [&](const Favour& favour) {
    double count = 0;
    for (const Contest& contest : contests_with_slow_choices(model, favour, choices))
      count += static_cast<double>(contest.slow.size());
    return count;
  };
  const double slow = slow_under(giving(favours_of_choice));
  const Favour favour = giving(std::min(favours_of_choice, favours_of_path / std::max(slow, 1.0)));
  return slow_under(favour) > 0 ? favour : Favour{};
}

std::optional<Favoured> favour_slow_choices(const Model& model, const Favour& favour,
                                            std::vector<Choice>& choices) {
  if (favour.share == 0) return std::nullopt;
  Favoured favoured{.odds = std::vector(choices.size(), Expr::real(1))};
  for (const Contest& contest : contests_with_slow_choices(model, favour, choices))
    favour_in(contest, model, favour, choices, favoured);
  return favoured;
}

ResumableDynamics::Bias bias_of(const Favoured& favoured, jit::Faults& faults,
                                const jit::State& state, jit::Int chosen) {
  jit::Code& code = *chosen.code;
  const jit::Mask unchecked = code.mask(false);
  jit::Evaluator values(code, faults, state.scope());
  jit::Real odds = code.real(1);
  for (std::size_t i = 0; i < favoured.odds.size(); ++i) {
    if (!favoured.odds[i].is(1))
      odds = select(chosen == i, values.real(favoured.odds[i], unchecked), odds);
  }
  return {odds, values.real(favoured.added_rate, unchecked)};
}

}  // namespace cosmos::sim
