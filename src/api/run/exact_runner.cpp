#include "api/run/exact_runner.hpp"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "exact/space/same_dynamics.hpp"

namespace cosmos::api {

ExactRunner::ExactRunner(const Settings& settings, Watcher& watcher)
    : settings_(settings),
      watcher_(watcher),
      exact_{.precision = settings.exact.precision,
             .watch = [this](std::string_view stage, double share) { watch(stage, share); }} {}

std::vector<Result> ExactRunner::answer(const Model& model, const PropertyGroup& group,
                                        RunPosition position) {
  position_ = position;
  std::vector<Result> results;
  on_threads([&] { results = group.compute(model, *this); });
  for (Result& result : results) {
    result.engine = Engine::exact;
    if (result.stopped != Stop::interrupted || !is_out_of_time()) continue;
    result.stopped = Stop::time_limit;
    result.notes.emplace_back("not computed within --time-limit");
  }
  std::erase_if(results, [](const Result& result) { return result.stopped == Stop::interrupted; });
  return results;
}

void ExactRunner::adopt(std::shared_ptr<const exact::ExploredSpace> space) {
  checker_.reset();
  space_ = std::move(space);
  exact_.memory = space_ ? std::optional(space_->budget()) : std::nullopt;
}

void ExactRunner::on_threads(const std::function<void()>& work) const {
  const int threads =
      settings_.threads > 0 ? settings_.threads : tbb::this_task_arena::max_concurrency();
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism,
                                    static_cast<std::size_t>(threads));
  tbb::task_arena(threads).execute(work);
}

const exact::ExploredSpace& ExactRunner::space_of(const Model& model) {
  throw_if_stopped();
  exact_.fair = settings_.exact.fair.value_or(model.fair_by_default);
  if (space_ && exact::have_same_dynamics(space_->model(), model)) return *space_;
  if (failure_ && exact::have_same_dynamics(failure_->first, model)) throw Error(failure_->second);
  adopt(nullptr);
  try {
    const exact::MemoryBudget& budget = exact_.memory.emplace(settings_.exact.max_memory);
    space_ = std::make_shared<const exact::ExploredSpace>(model, budget, exact_);
  } catch (const Error& fault) {
    failure_.emplace(model, fault);
    throw;
  }
  return *space_;
}

exact::Checker& ExactRunner::checker_of(const Model& model) {
  const exact::ExploredSpace& space = space_of(model);
  if (!checker_) checker_ = std::make_unique<exact::Checker>(space, exact_);
  return *checker_;
}

bool ExactRunner::is_out_of_time() const {
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
  return settings_.time_limit && spent.count() > *settings_.time_limit;
}

void ExactRunner::watch(std::string_view stage, double share) {
  watcher_.computing(stage, share, position_);
  throw_if_stopped();
}

void ExactRunner::throw_if_stopped() const {
  if (is_out_of_time() || settings_.is_interrupted()) throw exact::Interrupted();
}

}  // namespace cosmos::api
