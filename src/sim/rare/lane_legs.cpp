#include "sim/rare/lane_legs.hpp"

#include <cstddef>
#include <limits>
#include <utility>

#include "jit/elementary.hpp"
#include "sim/job.hpp"

namespace cosmos::sim {

using jit::Int;
using jit::Mask;
using jit::Real;

LaneLegs::LaneLegs(jit::Pointer job, Expr importance, ResumableDynamics& dynamics,
                   jit::MonitorStep& monitor)
    : code_(*job.code),
      job_(job),
      importance_(std::move(importance)),
      dynamics_(dynamics),
      monitor_(monitor),
      highest_(code_.variable(code_.real(Legs::failed), "importance")),
      odds_(code_.variable(code_.real(1), "odds")),
      added_hazard_(code_.variable(code_.real(0), "added_hazard")),
      observed_at_(code_.variable(code_.real(0), "observed_at")) {
  monitor.state().carry(carried_);
  dynamics.carry(carried_);
  staging_ = jit::Rows<double>(code_, carried_.size());
}

template <class T>
jit::Var<T> LaneLegs::field(std::size_t offset) const {
  return jit::member<T>(job_, offsetof(Job, legs) + offset);
}

jit::Pointer LaneLegs::snapshot(std::size_t table_offset, Int index) const {
  return jit::untyped::advance(*field<void*>(table_offset), index,
                               carried_.size() * sizeof(double));
}

Mask LaneLegs::has_starts() const { return *field<std::uint64_t>(offsetof(Legs, starts)) != 0; }

void LaneLegs::restart(Mask lanes) {
  highest_.set(lanes, Legs::failed);
  odds_.set(lanes, 1);
  added_hazard_.set(lanes, 0);
  observed_at_.set(lanes, 0);
}

void LaneLegs::resume(Mask lanes, Int rows, const Xoshiro<jit::Word>& random) {
  const auto row_of = jit::spill<std::int32_t>(code_, {rows});
  code_.for_each_lane(lanes, [&](Int lane) {
    const Int start = *jit::element<std::int32_t>(*field<void*>(offsetof(Legs, start_of_row)),
                                                  *row_of.at(0, lane));
    const jit::Pointer saved = snapshot(offsetof(Legs, starts), start);
    code_.repeat(carried_.size(),
                 [&](Int i) { staging_.at(i, lane).set(*jit::element<double>(saved, i)); });
  });
  for (std::size_t i = 0; i < carried_.size(); ++i) {
    const auto restore = [&]<class T>(const jit::Var<T>& variable) {
      variable.set(lanes, convert<jit::Lanes<T>>(*staging_[i]));
    };
    std::visit(restore, carried_[i]);
  }
  observed_at_.set(lanes, *monitor_.state().clock);
  dynamics_.resume(lanes, random, *monitor_.state().clock);
  monitor_.resume(lanes);
}

void LaneLegs::observe() {
  if (const auto bias = dynamics_.bias()) {
    const Real now = *monitor_.state().clock;
    odds_.set(*odds_ * bias->odds);
    added_hazard_.set(*added_hazard_ + bias->added_rate * (now - *observed_at_));
    observed_at_.set(now);
  }
  const Real importance = monitor_.peek(importance_);
  highest_.set(monitor_.running(), max(*highest_, importance));
  monitor_.abandon(*highest_ > *field<double>(offsetof(Legs, level)));
}

void LaneLegs::store_odds(Mask lanes, Int rows) {
  code_.if_any(lanes, [&] {
    const auto row_of = jit::spill<std::int32_t>(code_, {rows});
    const auto odds = jit::spill<double>(code_, {*odds_ * vector_exp(*added_hazard_)});
    code_.for_each_lane(lanes, [&](Int lane) {
      jit::element<double>(*field<void*>(offsetof(Legs, odds)), *row_of.at(0, lane))
          .set(*odds.at(0, lane));
    });
  });
}

Real LaneLegs::finish(Mask ended, Int rows, Mask has_won) {
  const Mask has_passed = *highest_ > *field<double>(offsetof(Legs, level));
  code_.if_any(ended & has_passed, [&] {
    for (std::size_t i = 0; i < carried_.size(); ++i) {
      std::visit([&](const auto& variable) { staging_[i].set(convert<Real>(*variable)); },
                 carried_[i]);
    }
    const auto row_of = jit::spill<std::int32_t>(code_, {rows});
    code_.for_each_lane(ended & has_passed, [&](Int lane) {
      const jit::Pointer saved = snapshot(offsetof(Legs, ends), *row_of.at(0, lane));
      code_.repeat(carried_.size(),
                   [&](Int i) { jit::element<double>(saved, i).set(*staging_.at(i, lane)); });
    });
  });
  if (dynamics_.bias()) store_odds(ended & (has_passed | has_won), rows);
  return select(has_won & !has_passed, Legs::won,
                min(*highest_, std::numeric_limits<double>::max()));
}

}  // namespace cosmos::sim
