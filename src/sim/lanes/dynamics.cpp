#include "sim/lanes/dynamics.hpp"

#include <algorithm>
#include <limits>

#include "jit/edge_date.hpp"
#include "sim/lanes/clocks.hpp"
#include "sim/lanes/effects.hpp"
#include "sim/lanes/guidance.hpp"
#include "sim/lanes/lottery.hpp"
#include "sim/lanes/tallies.hpp"
#include "sim/rare/favour.hpp"

namespace cosmos::sim {
namespace {

using jit::Int;
using jit::Mask;
using jit::Real;

constexpr double never_due = std::numeric_limits<double>::infinity();

/// Pooled choices first, then the others by tier: the order of the two lotteries.
std::vector<Choice> in_lottery_order(std::vector<Choice> choices) {
  std::ranges::stable_sort(choices, {}, [](const Choice& choice) {
    return std::pair(choice.timing != Timing::pooled, choice.tier);
  });
  return choices;
}

jit::Bank<std::int32_t> bank_of_variables(jit::Code& code, const Model& model, bool addressed) {
  std::vector<std::string> names;
  names.reserve(model.variables.size());
  for (const Variable& variable : model.variables) names.push_back(variable.name);
  return {code, names, addressed};
}

class LaneDynamics final : public ResumableDynamics {
 public:
  LaneDynamics(jit::Code& code, jit::Faults& faults, const Model& model,
               const std::vector<Choice>& choices, const std::vector<Tally>& tallies,
               const Favour& favour)
      : code_(code),
        faults_(faults),
        model_(model),
        choices_(in_lottery_order(choices)),
        favoured_(favour_slow_choices(model, favour, choices_)),
        pooled_(
            static_cast<std::size_t>(std::ranges::count(choices, Timing::pooled, &Choice::timing))),
        state_(model, bank_of_variables(code, model, faults.is_replay())),
        random_(code),
        clocks_(code, faults, model, state_, choices_, random_),
        tallies_(code, faults, model, state_, tallies) {}

  [[nodiscard]] const jit::State& state() const override { return state_; }

  void restart(Mask lanes, const Xoshiro<jit::Word>& random, const Chosen& chosen) override {
    std::vector<std::int32_t> initial;
    initial.reserve(model_.variables.size());
    for (const Variable& variable : model_.variables) initial.push_back(variable.initial);
    state_.values().reset(lanes, initial);
    for (const auto& [variable, value] : chosen) state_[variable].set(lanes, value);
    random_.restart(lanes, random);
    clocks_.restart(lanes);
    tallies_.restart(lanes);
  }

  void carry(std::vector<jit::AnyVar>& carried) override {
    for (std::size_t id = 0; id < model_.variables.size(); ++id) carried.emplace_back(state_[id]);
    clocks_.carry(carried);
  }

  void resume(Mask lanes, const Xoshiro<jit::Word>& random, Real now) override {
    random_.restart(lanes, random);
    clocks_.redraw(lanes, now);
  }

  [[nodiscard]] std::optional<Bias> bias() const override { return bias_; }

  Next schedule(Mask lanes, Real now) override {
    // Drawn first and in all lanes, as they wait for nothing else in the step.
    const Mask all = code_.mask(true);
    const Real uniform = choices_.size() > 1 ? random_.uniform(all) : code_.real(0);
    const Real wait =
        pooled_ > 0 && !model_.discrete_time ? random_.exponential(all) : code_.real(1);

    const Winner pool = draw_from_pool(lanes, now, uniform, wait);
    if (pooled_ == choices_.size()) {
      chosen_ = pool.choice;
      return {pool.date, pool.none};
    }
    const Winner instant = draw_from_instants(lanes, now, uniform);
    const Mask pool_wins = pooled_ == 0      ? code_.mask(false)
                           : clocks_.empty() ? instant.none
                                             : pool.date < instant.date;
    chosen_ = select(pool_wins, pool.choice, instant.choice);
    return {select(pool_wins, pool.date, instant.date), pool.none & instant.none};
  }

  Next schedule_guided(Mask lanes, Real now, jit::Pointer job) override {
    const Next drawn = schedule(lanes, now);
    for (std::size_t i = pooled_; i < choices_.size(); ++i) {
      if (is_immediate(i)) continue;
      show_clock(job, choices_[i].event, clocks_.is_due(i, code_.real(never_due)),
                 clocks_.date_of(i));
    }
    const auto [choice, date] = ask_for_order(job, model_, choices_);
    chosen_ = select(choice < 0, chosen_, choice);
    guided_job_ = job;
    return {select(choice < 0, drawn.date, date), drawn.stalled};
  }

  Int fire(Mask lanes, Real date) override {
    chosen_ = select(lanes, chosen_, choices_.size());
    if (favoured_) bias_ = bias_of(*favoured_, faults_, state_, chosen_);
    tallies_.advance(lanes, date);
    assigned_ = emit_assignments(faults_, model_, state_, choices_, random_, chosen_, guided_job_);
    emit_arcs(faults_, model_, state_, choices_, chosen_);
    clocks_.expire(chosen_);
    std::vector<std::int32_t> events;
    for (const Choice& choice : choices_) events.push_back(static_cast<std::int32_t>(choice.event));
    events.push_back(static_cast<std::int32_t>(model_.events.size()));
    const Int event = lookup(events, chosen_);
    tallies_.count(lanes, event);
    return event;
  }

  void if_absorbed(Mask lanes, const std::function<void(Mask)>& body) override {
    std::vector<Expr> changes;
    std::vector<std::uint32_t> may_idle;
    for (std::uint32_t i = 0; i < choices_.size(); ++i) {
      changes.push_back(changes_state(model_, choices_[i]));
      if (!changes.back().is(1)) may_idle.push_back(i);
    }
    const Mask idle = lanes & is_among(chosen_, may_idle, choices_.size()) & !assigned_;
    const auto look_for_change = [&] {
      const Mask unchecked = code_.mask(false);
      jit::Evaluator values(code_, faults_, state_.scope());
      Mask can_change = code_.mask(false);
      for (std::size_t i = 0; i < choices_.size(); ++i) {
        const Expr moves = less(Expr::real(0), choices_[i].weight) & changes[i];
        can_change = can_change |
                     (enabling(values, choices_[i], unchecked) & values.truth(moves, unchecked));
      }
      body(idle & !can_change);
    };
    code_.if_any(idle, look_for_change, jit::Likelihood::rare);
  }

  jit::Rows<double> settle_tallies(Mask lanes, Real date) override {
    return tallies_.hand_over(lanes, date);
  }

 private:
  struct Winner {
    Int choice;
    Real date;
    Mask none;
  };

  Mask enabling(jit::Evaluator& values, const Choice& choice, Mask lanes) {
    const Event& event = model_.events[choice.event];
    const auto tokens = [&](const Arc& arc) {
      return values.integer(model_.read(arc.variable), lanes);
    };
    Mask enabled = code_.mask(true);
    for (const Arc& arc : event.inputs) enabled = enabled & (tokens(arc) > arc.weight - 1);
    for (const Arc& arc : event.inhibitors) enabled = enabled & (tokens(arc) < arc.weight);
    enabled = enabled & values.truth(choice.guard, lanes & enabled);
    if (!is_never(lanes)) raise_checks(faults_, values, choice.checks, lanes & enabled);
    return enabled;
  }

  Lottery lottery_of(std::size_t first, std::size_t last) {
    std::vector<Expr> weights;
    for (std::size_t i = first; i < last; ++i) weights.push_back(choices_[i].weight);
    return {code_, weights};
  }

  Winner draw_from_pool(Mask lanes, Real now, Real uniform, Real wait) {
    if (pooled_ == 0) return {code_.integer(0), code_.real(never_due), code_.mask(true)};
    jit::Evaluator values(code_, faults_, state_.scope());
    Lottery lottery = lottery_of(0, pooled_);
    double most = 0;
    for (const Choice& choice : std::span(choices_).first(pooled_)) {
      const Mask enabled = enabling(values, choice, lanes);
      lottery.add(enabled, values.real(choice.weight, lanes & enabled));
      most += values.evaluate(choice.weight).range.high;
    }
    const Mask none = lottery.is_empty();
    const Real total = lottery.total();
    if (!(most < never_due)) {
      faults_.raise(faults_.at({{}, rate_overflow_message}, !(total < never_due), total), lanes);
    }
    const Real date = model_.discrete_time ? select(none, never_due, now + 1) : now + wait / total;
    return {lottery.draw(uniform), date, none};
  }

  Winner draw_from_instants(Mask lanes, Real now, Real uniform) {
    std::vector<Mask> enabled(choices_.size());
    Real date = now;
    Mask none = code_.mask(false);
    if (!clocks_.empty()) {
      jit::Evaluator values(code_, faults_, state_.scope());
      Mask is_vanishing = code_.mask(false);
      for (std::size_t i = pooled_; i < choices_.size(); ++i) {
        enabled[i] = enabling(values, choices_[i], lanes);
        if (is_immediate(i)) {
          is_vanishing = is_vanishing | enabled[i];
        } else {
          clocks_.set_enabled(i, enabled[i]);
        }
      }
      const Real earliest = clocks_.refresh(lanes, now);
      date = select(is_vanishing | (earliest <= jit::stretched(now)), now, earliest);
      none = !(date < never_due);
    }
    jit::Evaluator values(code_, faults_, state_.scope());
    Lottery lottery = lottery_of(pooled_, choices_.size());
    for (std::size_t i = pooled_; i < choices_.size(); ++i) {
      if (i > pooled_ && choices_[i].tier != choices_[i - 1].tier) lottery.end_tier();
      if (clocks_.empty()) enabled[i] = enabling(values, choices_[i], lanes);
      const Mask due = is_immediate(i) ? enabled[i] : clocks_.is_due(i, jit::stretched(date));
      lottery.add(due, values.real(choices_[i].weight, lanes & enabled[i]));
    }
    if (clocks_.empty()) {
      none = lottery.is_empty();
      if (pooled_ == 0) date = select(none, never_due, now);
    }
    return {lottery.draw(uniform) + pooled_, date, none};
  }

  [[nodiscard]] bool is_immediate(std::size_t choice) const {
    return choices_[choice].timing == Timing::immediate;
  }

  jit::Code& code_;
  jit::Faults& faults_;
  const Model& model_;
  std::vector<Choice> choices_;
  std::optional<Favoured> favoured_;
  std::size_t pooled_;
  jit::State state_;
  LaneRandom random_;
  LaneClocks clocks_;
  LaneTallies tallies_;
  // What one step hands from each phase to the next.
  Int chosen_;
  Mask assigned_;
  std::optional<Bias> bias_;
  std::optional<jit::Pointer> guided_job_;
};

}  // namespace

std::unique_ptr<Dynamics> lane_dynamics(jit::Code& code, jit::Faults& faults, const Model& model,
                                        const std::vector<Choice>& choices,
                                        const std::vector<Tally>& tallies, const Favour& favour) {
  return std::make_unique<LaneDynamics>(code, faults, model, choices, tallies, favour);
}

}  // namespace cosmos::sim
