#include "sim/lanes/clocks.hpp"

#include <algorithm>
#include <limits>

#include "jit/edge_date.hpp"
#include "sim/delay.hpp"
#include "sim/rare/aged_delay.hpp"

namespace cosmos::sim {

using jit::Int;
using jit::Mask;
using jit::Real;

void raise_checks(jit::Faults& faults, jit::Evaluator& values, const std::vector<Check>& checks,
                  Mask lanes) {
  for (const Check& check : checks) {
    const Mask fails = values.truth(check.fails, lanes);
    const Real value = convert<Real>(values.evaluate(check.value).value);
    faults.raise(faults.at({check.span, check.message}, fails, value), lanes);
  }
}

LaneClocks::LaneClocks(jit::Code& code, jit::Faults& faults, const Model& model,
                       const jit::State& state, const std::vector<Choice>& choices,
                       LaneRandom& random)
    : code_(code),
      faults_(faults),
      model_(model),
      state_(state),
      choices_(choices),
      random_(random),
      seats_(choices.size()) {
  std::vector<std::string> names;
  for (std::size_t choice = 0; choice < choices.size(); ++choice) {
    const Event& event = event_of(choice);
    if (choices[choice].timing != Timing::clocked) continue;
    auto group = std::ranges::find_if(groups_, [&](const Group& other) {
      return other.members.size() < 32 &&
             is_drawn_alike(event_of(other.members[0]).delay, event.delay);
    });
    if (group == groups_.end()) {
      group =
          groups_.insert(group, {{}, code.variable(code.integer(0), "clocks"), code.integer(0)});
    }
    Seat& seat = seats_[choice];
    seat = {static_cast<std::size_t>(group - groups_.begin()),
            static_cast<std::int32_t>(1U << group->members.size()), names.size()};
    if (event.memory == Memory::age)
      seat.remaining = code.variable(code.real(-1), event.name + ".left");
    group->members.push_back(choice);
    names.push_back(event.name + ".date");
  }
  dates_ = jit::Bank<double>(code, names);
}

void LaneClocks::restart(Mask lanes) {
  for (const Group& group : groups_) group.running.set(lanes, 0);
  for (const Seat& seat : seats_) {
    if (seat.remaining) seat.remaining->set(lanes, -1);
  }
}

void LaneClocks::set_enabled(std::size_t choice, Mask enabled) {
  Int& bits = groups_[seats_[choice].group].enabled;
  bits = select(enabled, bits | seats_[choice].bit, bits);
}

Real LaneClocks::refresh(Mask lanes, Real now) {
  for (const Group& group : groups_) {
    start(group, apply_age_memory(group, select(lanes, group.enabled & ~*group.running, 0), now),
          now);
    group.running.set(group.enabled);
  }
  // Several chains of minima run side by side.
  constexpr std::size_t chain_length = 4;
  const Real never = code_.real(std::numeric_limits<double>::infinity());
  std::vector<Real> chains;
  std::size_t count = 0;
  for (const Group& group : groups_) {
    for (const std::size_t choice : group.members) {
      const Mask enabled = (group.enabled & seats_[choice].bit) != 0;
      const Real date = *dates_[seats_[choice].clock];
      if (count++ % chain_length == 0) {
        chains.push_back(select(enabled, date, never));
      } else {
        chains.back() = select(enabled, min(chains.back(), date), chains.back());
      }
    }
  }
  for (std::size_t i = 0; i + 1 < chains.size(); i += 2)
    chains.push_back(min(chains[i], chains[i + 1]));
  return chains.back();
}

Int LaneClocks::apply_age_memory(const Group& group, Int starting, Real now) {
  const Int stopping = *group.running & ~group.enabled;
  for (const std::size_t choice : group.members) {
    const Seat& seat = seats_[choice];
    if (!seat.remaining) continue;
    const jit::Var<double> date = dates_[seat.clock];
    const Real left = **seat.remaining;
    const Mask resumes = ((starting & seat.bit) != 0) & (left >= 0);
    seat.remaining->set(
        select((stopping & seat.bit) != 0, max(*date - now, 0), select(resumes, -1, left)));
    date.set(resumes, now + left);
    starting = select(resumes, starting ^ seat.bit, starting);
  }
  return starting;
}

void LaneClocks::start(const Group& group, Int starting, Real now) {
  const auto assign = [&](std::size_t choice, Int bits, Real date) {
    dates_[seats_[choice].clock].set((bits & seats_[choice].bit) != 0, date);
  };
  if (event_of(group.members[0]).delay.law == Law::deterministic) {
    jit::Evaluator values(code_, faults_, state_.scope());
    for (const std::size_t choice : group.members) {
      const Mask lanes = (starting & seats_[choice].bit) != 0;
      raise_checks(faults_, values, parameter_checks(model_, event_of(choice)), lanes);
      assign(choice, starting, now + values.real(event_of(choice).delay.parameters[0], lanes));
    }
    return;
  }
  draw_each(group, starting, [&](Int one_bit, Real delay) {
    for (const std::size_t choice : group.members) {
      assign(choice, one_bit, now + delay);
      if (const auto& drawn = seats_[choice].drawn)
        drawn->set(one_bit == seats_[choice].bit, delay);
    }
  });
}

void LaneClocks::draw_each(const Group& group, Int bits,
                           const std::function<void(Int, Real)>& use) {
  const jit::Var<std::int32_t> pending = code_.variable(bits, "drawing");
  const auto draw_lowest = [&](Mask) {
    const Int one_bit = *pending & -*pending;
    pending.set(*pending ^ one_bit);
    use(one_bit, draw(group, one_bit));
  };
  code_.while_any([&] { return *pending != 0; }, draw_lowest);
}

void LaneClocks::carry(std::vector<jit::AnyVar>& carried) {
  for (const Group& group : groups_) {
    carried.emplace_back(group.running);
    for (const std::size_t choice : group.members) {
      Seat& seat = seats_[choice];
      carried.emplace_back(dates_[seat.clock]);
      if (seat.remaining) carried.emplace_back(*seat.remaining);
      // The parameters of the other laws belong to a marking that is gone.
      const Delay& delay = event_of(choice).delay;
      if (delay.law == Law::deterministic ||
          !std::ranges::all_of(delay.parameters, &Expr::is_constant))
        continue;
      carried.emplace_back(seat.drawn.emplace(code_.variable(code_.real(0), "drawn")));
    }
  }
}

// A fresh delay replaces the old one if both outlast the age. That is a Metropolis step, which
// keeps the law of the delay given its age. So is the draw from the tail, where the fresh one
// fails.
void LaneClocks::redraw(Mask lanes, Real now) {
  for (const Group& group : groups_) {
    std::int32_t bits = 0;
    for (const std::size_t choice : group.members)
      bits |= seats_[choice].drawn ? seats_[choice].bit : 0;
    if (bits == 0) continue;
    draw_each(group, select(lanes, *group.running & bits, 0), [&](Int one_bit, Real delay) {
      for (const std::size_t choice : group.members) {
        const Seat& seat = seats_[choice];
        if (!seat.drawn) continue;
        const jit::Var<double> date = dates_[seat.clock];
        const Real started = *date - **seat.drawn;
        const auto propose = [&](Mask proposing, Real fresh) {
          const Mask moves = proposing & (started + fresh > jit::stretched(now));
          date.set(moves, started + fresh);
          seat.drawn->set(moves, fresh);
          return proposing & !moves;
        };
        const Mask aged = propose((one_bit == seat.bit) & (*date > jit::stretched(now)), delay);
        code_.if_any(aged, [&] {
          propose(aged, draw_aged_delay(faults_, random_, event_of(choice).delay,
                                        {now - started, **seat.drawn}, aged));
        });
      }
    });
  }
}

Real LaneClocks::draw(const Group& group, Int one_bit) {
  const Mask lanes = one_bit != 0;
  const Int position = select(lanes, lowest_bit(one_bit), 0);
  std::vector<Recipe> recipes;
  jit::Evaluator values(code_, faults_, state_.scope());
  for (const std::size_t choice : group.members) {
    raise_checks(faults_, values, parameter_checks(model_, event_of(choice)),
                 one_bit == seats_[choice].bit);
    recipes.push_back(recipe_of(event_of(choice).delay));
  }
  std::vector<Real> coefficients;
  for (std::size_t k = 0; k < recipes[0].coefficients.size(); ++k) {
    std::vector<double> constants;
    constants.reserve(recipes.size());
    for (const Recipe& recipe : recipes) constants.push_back(recipe.coefficients[k].value());
    Real coefficient = lookup(constants, position);
    for (std::size_t i = 0; i < recipes.size(); ++i) {
      if (recipes[i].coefficients[k].is_constant()) continue;
      const Mask own = one_bit == seats_[group.members[i]].bit;
      coefficient = select(own, values.real(recipes[i].coefficients[k], own), coefficient);
    }
    coefficients.push_back(coefficient);
  }
  const bool may_be_small = std::ranges::any_of(recipes, [](const Recipe& recipe) {
    return !recipe.coefficients[0].is_constant() || recipe.coefficients[0].value() < 1;
  });
  const Real variate = random_.draw(recipes[0].variate, lanes, coefficients[0], may_be_small);
  return emit_delay(faults_, event_of(group.members[0]).delay, variate, coefficients, lanes);
}

Mask LaneClocks::is_due(std::size_t choice, Real horizon) const {
  const Seat& seat = seats_[choice];
  return ((groups_[seat.group].enabled & seat.bit) != 0) & (*dates_[seat.clock] <= horizon);
}

void LaneClocks::expire(Int fired) {
  for (const Group& group : groups_) {
    std::vector<std::int32_t> bits(choices_.size() + 1);
    for (const std::size_t choice : group.members) bits[choice] = seats_[choice].bit;
    group.running.set(*group.running & ~lookup(bits, fired));
  }
}

}  // namespace cosmos::sim
