#include "sim/heap/dynamics.hpp"

#include <cstddef>
#include <limits>

#include "sim/heap/scheduler.hpp"
#include "sim/job.hpp"

namespace cosmos::sim {
namespace {

using jit::Int;
using jit::Likelihood;
using jit::Mask;
using jit::Real;

// Those that can throw return a negative number when they have.

std::int32_t heap_restart(Job* job, std::uint64_t a, std::uint64_t b, std::uint64_t c,
                          std::uint64_t d) noexcept {
  ++job->heap_paths;
  return job->guarded(-1, [&] {
    job->heap->restart({{a, b, c, d}});
    return 0;
  });
}

std::int32_t heap_set(Job* job, std::int32_t variable, std::int32_t value) noexcept {
  return job->guarded(-1, [&] {
    job->heap->set(static_cast<VariableId>(variable), value);
    return 0;
  });
}

double heap_schedule(Job* job) noexcept {
  return job->guarded(-1.0, [&] { return job->heap->schedule(); });
}

double heap_schedule_guided(Job* job) noexcept {
  if (job->guide == nullptr) return heap_schedule(job);
  return job->guarded(-1.0, [&] { return job->heap->schedule(*job->guide); });
}

std::int32_t heap_fire(Job* job, double date) noexcept {
  return job->guarded(-1, [&] { return static_cast<std::int32_t>(job->heap->fire(date)); });
}

std::int32_t heap_is_absorbed(Job* job) noexcept { return job->heap->is_absorbed() ? 1 : 0; }
void heap_settle(Job* job, double date) noexcept { job->heap->settle_tallies(date); }

class HeapDynamics final : public Dynamics {
 public:
  HeapDynamics(jit::Code& code, const HeapTables& tables, jit::Pointer job)
      : code_(code),
        tables_(tables),
        job_(job),
        state_(tables.model, jit::Bank<std::int32_t>(jit::Rows<std::int32_t>(
                                 *jit::member<void*>(job, offsetof(Job, heap_state))))) {}

  [[nodiscard]] const jit::State& state() const override { return state_; }

  void restart(Mask /*lanes*/, const Xoshiro<jit::Word>& random, const Chosen& chosen) override {
    const auto& [a, b, c, d] = random.state;
    leave_if(code_.call(heap_restart, job_, a, b, c, d) < 0);
    for (const auto& [variable, value] : chosen) {
      leave_if(code_.call(heap_set, job_, code_.integer(variable), value) < 0);
    }
  }

  Next schedule(Mask lanes, Real /*now*/) override { return schedule_by(heap_schedule, lanes); }
  Next schedule_guided(Mask lanes, Real /*now*/, jit::Pointer /*job*/) override {
    return schedule_by(heap_schedule_guided, lanes);
  }

  Int fire(Mask lanes, Real date) override {
    const auto event = code_.variable(code_.integer(std::ssize(tables_.model.events)), "event");
    code_.if_any(lanes, [&] { event.set(code_.call(heap_fire, job_, date)); }, Likelihood::usual);
    leave_if(*event < 0);
    return *event;
  }

  void if_absorbed(Mask lanes, const std::function<void(Mask)>& body) override {
    if (!tables_.may_idle) return;
    code_.if_any(
        lanes,
        [&] {
          code_.if_any(
              code_.call(heap_is_absorbed, job_) != 0, [&] { body(lanes); }, Likelihood::rare);
        },
        Likelihood::usual);
  }

  jit::Rows<double> settle_tallies(Mask /*lanes*/, Real date) override {
    code_.call(heap_settle, job_, date);
    return jit::Rows<double>(*jit::member<void*>(job_, offsetof(Job, heap_tallies)));
  }

 private:
  Next schedule_by(double (*host)(Job*) noexcept, Mask lanes) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const jit::Var<double> date = code_.variable(code_.real(infinity), "due");
    code_.if_any(lanes, [&] { date.set(code_.call(host, job_)); }, Likelihood::usual);
    leave_if(*date < 0);
    return {*date, *date == infinity};
  }

  /// What was thrown is in the job; no lower path is running.
  void leave_if(Mask has_thrown) {
    code_.if_any(has_thrown, [&] { code_.leave(); }, Likelihood::rare);
  }

  jit::Code& code_;
  const HeapTables& tables_;
  jit::Pointer job_;
  jit::State state_;
};

}  // namespace

std::unique_ptr<Dynamics> heap_dynamics(jit::Code& code, const HeapTables& tables,
                                        jit::Pointer job) {
  return std::make_unique<HeapDynamics>(code, tables, job);
}

}  // namespace cosmos::sim
