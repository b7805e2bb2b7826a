#include "sim/simulator.hpp"

#include <fmt/core.h>
#include <tbb/concurrent_queue.h>

#include <algorithm>
#include <bit>
#include <boost/align/aligned_allocator.hpp>
#include <cassert>
#include <mutex>

#include "sim/cost_model.hpp"
#include "sim/fault_report.hpp"
#include "sim/heap/dynamics.hpp"
#include "sim/heap/scheduler.hpp"
#include "sim/kernel.hpp"
#include "sim/lanes/dynamics.hpp"
#include "sim/running_sums.hpp"

namespace cosmos::sim {

/// What a thread needs to run a kernel, kept from one batch to the next.
struct KernelWorker {
  std::vector<std::byte, boost::alignment::aligned_allocator<std::byte, jit::Code::alignment>>
      workspace;
  std::vector<std::int32_t> windows;
  std::optional<HeapScheduler> heap;
};

namespace {

/// Tallies are written only for the windows that a path reached, whatever became of it.
void complete_tallies(const Query& query, const std::vector<std::int32_t>& windows,
                      PathBatch& batch) {
  if (query.tallies.empty()) return;
  for (std::size_t row = 0; row < batch.size; ++row) {
    const bool is_accepted = batch.endings[row] == Ending::accepted;
    const std::size_t first =
        query.tally_column(is_accepted ? static_cast<std::size_t>(windows[row]) : 0, 0);
    for (std::size_t column = first; column < query.columns(); ++column) {
      batch.values[column * batch.stride + row] =
          is_accepted ? 0 : std::bit_cast<double>(uncounted_bits);
    }
  }
}

}  // namespace

struct Simulator::Impl {
  Impl(const Model& simulated, const Query& asked, EngineOptions engine)
      : given_model(simulated),
        given_query(asked),
        rewritten(with_running_sums(simulated, asked)),
        model(rewritten ? rewritten->model : simulated),
        query(rewritten ? rewritten->query : asked),
        options(std::move(engine)),
        choices(choices_of(model)),
        scheduler(choose_scheduler(options.scheduler, model, query, choices)),
        module(options.cpu) {
    assert(!query.monitors.empty());
    if (scheduler == Scheduler::heap) tables.emplace(model, choices, query.tallies, module);
    lanes = tables ? 1 : options.lanes != 0 ? options.lanes : module.natural_lanes();
    compile(module, false, kernel);
    if (tables) tables->routines.link();
  }

  void compile(jit::Module& into, bool is_replay, Kernel& compiled) const {
    const auto dynamics = [&](jit::Code& code, jit::Faults& faults, jit::Pointer job) {
      return tables ? heap_dynamics(code, *tables, job)
                    : lane_dynamics(code, faults, model, choices, query.tallies, options.favour);
    };
    emit_kernel(into,
                {model, query, dynamics, options.limits, is_replay ? 1 : lanes, is_replay,
                 options.importance},
                compiled);
    into.compile(is_replay ? nullptr : options.ir);
    compiled.run = into.function<void(Job*, void*)>("kernel");
  }

  const Kernel& replay_kernel() {
    const std::scoped_lock lock(replay_mutex);
    if (replay.run == nullptr) {
      replay = {};
      compile(replay_module.emplace(options.cpu), true, replay);
    }
    return replay;
  }

  /// Runs the job's rows into the batch. Throws what the host threw, and the fault of a replay.
  void execute(const Kernel& compiled, Job& job, PathBatch& batch) {
    std::unique_ptr<KernelWorker> worker;
    if (!idle_workers.try_pop(worker)) worker = std::make_unique<KernelWorker>();
    prepare(compiled, job, batch, *worker);
    compiled.run(&job, worker->workspace.data());
    if (job.thrown) rethrow(job, *worker);
    if (job.fault_site >= 0) {
      const jit::FaultSite& site = compiled.sites.at(static_cast<std::size_t>(job.fault_site));
      throw replayable(
          on_path(site_error(model, site, job.fault_value), given_model, job.first_path,
                  job.fault_time, {job.fault_state, given_model.variables.size()}),
          job.first_path);
    }
    if (job.is_stopped == 0 && job.failed_row == Job::no_row)
      complete_tallies(query, worker->windows, batch);
    idle_workers.push(std::move(worker));
  }

  void prepare(const Kernel& compiled, Job& job, PathBatch& batch, KernelWorker& worker) const {
    batch.size = static_cast<std::size_t>(job.rows);
    // A row's cells would otherwise compete for one set of the cache.
    batch.stride = batch.size % 64 == 0 ? batch.size + 8 : batch.size;
    assert(batch.stride * std::max(query.columns(), query.monitors.size()) < Job::no_row);
    batch.values.resize(batch.stride * query.columns());
    batch.locations.resize(batch.stride * query.monitors.size());
    batch.endings.resize(batch.locations.size());
    worker.windows.resize(batch.size);
    worker.workspace.resize(std::max(worker.workspace.size(), compiled.workspace_size));
    job.stride = static_cast<std::int32_t>(batch.stride);
    job.values = batch.values.data();
    job.locations = batch.locations.data();
    job.endings = batch.endings.data();
    job.windows = worker.windows.data();
    if (!tables) return;
    job.heap = worker.heap ? &*worker.heap : &worker.heap.emplace(*tables);
    job.heap_state = job.heap->state().data();
    job.heap_tallies = job.heap->tallies().data();
  }

  [[noreturn]] void rethrow(const Job& job, KernelWorker& worker) const {
    try {
      std::rethrow_exception(job.thrown);
    } catch (const Error& fault) {
      if (!worker.heap || job.is_stopped != 0) throw;
      const std::uint64_t path = job.first_path + job.heap_paths - 1;
      throw replayable(on_path(fault, given_model, path, worker.heap->now(),
                               std::span(worker.heap->state()).first(given_model.variables.size())),
                       path);
    }
  }

  /// Returns false if it was stopped.
  bool run_replay(Job job) {
    PathBatch batch;
    job.rows = 1;
    execute(replay_kernel(), job, batch);
    require_short_enough(job);
    if (job.guide != nullptr && job.is_stopped == 0) job.guide->endings = std::move(batch.endings);
    return job.is_stopped == 0;
  }

  void require_short_enough(const Job& job) const {
    if (job.too_long_row == Job::no_row || job.too_long_row != job.failed_row) return;
    const std::uint64_t path = job.first_path + static_cast<std::uint64_t>(job.too_long_row);
    const Error fault(fmt::format(
        "path {} took more than {} steps, the limit (--max-path-steps); it may never end", path,
        options.limits.path_steps));
    throw replayable(fault, path);
  }

  [[nodiscard]] Error replayable(const Error& fault, std::uint64_t path) const {
    if (!options.replay_command) return fault;
    return {fault, fmt::format("{}{}{}", replay_note, options.replay_command(scheduler), path)};
  }

  const Model& given_model;
  const Query& given_query;
  std::optional<Rewritten> rewritten;
  const Model& model;
  const Query& query;
  EngineOptions options;
  std::vector<Choice> choices;
  Scheduler scheduler;
  jit::Module module;
  std::optional<HeapTables> tables;
  int lanes = 1;
  Kernel kernel;
  tbb::concurrent_queue<std::unique_ptr<KernelWorker>> idle_workers;

  std::mutex replay_mutex;
  std::optional<jit::Module> replay_module;
  Kernel replay;
};

Simulator::Simulator(const Model& model, const Query& query, EngineOptions options)
    : impl_(std::make_unique<Impl>(model, query, std::move(options))) {}

Simulator::~Simulator() = default;

bool Simulator::run(std::uint64_t seed, std::uint64_t first, std::size_t count, PathBatch& batch,
                    const ShouldStop& should_stop, const Legs& legs) const {
  Job job{.key = scrambled(seed),
          .first_path = first,
          .rows = static_cast<std::int32_t>(count),
          .should_stop = should_stop ? &should_stop : nullptr,
          .legs = legs};
  impl_->execute(impl_->kernel, job, batch);
  if (job.is_stopped != 0) return false;
  if (job.failed_row != Job::no_row) {
    impl_->require_short_enough(job);
    const std::uint64_t path = first + static_cast<std::uint64_t>(job.failed_row);
    if (legs.starts != nullptr) job.legs.start_of_row += job.failed_row;
    if (!impl_->run_replay(
            {.key = job.key, .first_path = path, .should_stop = job.should_stop, .legs = job.legs}))
      return false;
    throw std::logic_error(fmt::format("path {} failed a check, but not when replayed", path));
  }
  batch.firings = job.firings;
  batch.overlap.reset();
  if (job.overlap != Job::no_overlap)
    batch.overlap = impl_->kernel.overlaps.at(job.overlap & 0xFFFF'FFFF);
  return true;
}

void Simulator::trace(std::uint64_t seed, std::uint64_t path,
                      const std::function<bool(const TracePoint&)>& observer, Guide* guide) const {
  const std::function<bool(const TracePoint&)> without_sums = [&](TracePoint point) {
    point.state = point.state.first(model().variables.size());
    return observer(point);
  };
  impl_->run_replay(
      {.key = scrambled(seed), .first_path = path, .observer = &without_sums, .guide = guide});
}

const Model& Simulator::model() const { return impl_->given_model; }
const Query& Simulator::query() const { return impl_->given_query; }
Scheduler Simulator::scheduler() const { return impl_->scheduler; }
std::size_t Simulator::snapshot_size() const { return impl_->kernel.snapshot_size; }
int Simulator::lanes() const { return impl_->lanes; }

}  // namespace cosmos::sim
