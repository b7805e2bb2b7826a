#include "sim/lanes/guidance.hpp"

#include "sim/job.hpp"

namespace cosmos::sim {
namespace {

void guide_note_clock(Job* job, std::int32_t event, double date) noexcept {
  if (job->guide == nullptr || !job->guide->wants_clocks() || date < 0) return;
  job->guarded(0, [&] {
    job->guide->note_clock(static_cast<EventId>(event), date);
    return 0;
  });
}

std::int32_t guide_decide(Job* job, const std::int32_t* first_choices) noexcept {
  const Order* order = job->guide != nullptr ? job->guide->decide() : nullptr;
  if (order == nullptr) return -1;
  return first_choices[order->event] + static_cast<std::int32_t>(order->ordinal);
}

const Order* order_of(const Job* job) {
  return job->guide != nullptr ? job->guide->order() : nullptr;
}

double guide_date(Job* job) noexcept { return order_of(job) != nullptr ? order_of(job)->date : 0; }

std::int32_t guide_option(Job* job, std::int32_t draw, std::int32_t drawn) noexcept {
  const Order* order = order_of(job);
  if (order == nullptr || draw >= std::ssize(order->options)) return drawn;
  return static_cast<std::int32_t>(order->options[static_cast<std::size_t>(draw)]);
}

}  // namespace

void show_clock(jit::Pointer job, EventId event, jit::Mask is_running, jit::Real date) {
  job.code->call(guide_note_clock, job, job.code->integer(event), select(is_running, date, -1.0));
}

Ordered ask_for_order(jit::Pointer job, const Model& model, const std::vector<Choice>& choices) {
  std::vector<std::int32_t> first_choices(model.events.size() + 1);
  for (std::size_t i = choices.size(); i-- > 0;) {
    first_choices[choices[i].event] = static_cast<std::int32_t>(i);
  }
  const jit::Int choice = job.code->call(guide_decide, job, job.code->table(first_choices));
  return {choice, job.code->call(guide_date, job)};
}

jit::Int ordered_option(jit::Pointer job, std::size_t draw, jit::Int drawn) {
  return job.code->call(guide_option, job, job.code->integer(static_cast<std::int64_t>(draw)),
                        drawn);
}

}  // namespace cosmos::sim
