#include "sim/estimate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <mutex>
#include <utility>

#include "sim/batches.hpp"
#include "sim/bounds/path_bounds.hpp"
#include "sim/endings.hpp"
#include "sim/ranks/shared_run.hpp"
#include "sim/stopping.hpp"
#include "stats/estimator.hpp"

namespace cosmos::sim {
namespace {

/// What a batch leaves behind for its turn to be merged.
struct FoldedBatch {
  stats::Summary summary;
  Endings endings;
  std::optional<PathBatch::Overlap> overlap;

  template <class Archive, class Self>
  static void transfer(Archive& archive, Self& self) {
    archive(self.summary, self.endings, self.overlap);
  }
};

void warn_of_overlap(const Query& query, PathBatch::Overlap overlap, Warnings& warnings) {
  const Monitor& monitor = query.monitors[overlap.monitor];
  const Edge& taken = monitor.edges[overlap.taken];
  const Edge& passed_over = monitor.edges[overlap.passed_over];
  const auto name = [&](const Edge& edge) {
    return fmt::format("'{}' -> '{}'", monitor.locations[edge.source].name,
                       monitor.locations[edge.target].name);
  };
  warnings.add(taken.span,
               fmt::format("the edges {} and {} both matched, with different effects; the first "
                           "one declared is taken",
                           name(taken), name(passed_over)),
               {{passed_over.span, "this edge was passed over"}});
}

/// Enough that a slow batch does not hold up the other threads, if memory allows.
std::size_t slots_for(std::size_t threads, const stats::Layout& layout) {
  constexpr std::size_t spare_bytes_per_thread = std::size_t{16} << 20U;
  if (threads == 1) return 1;
  return threads * std::clamp<std::size_t>(spare_bytes_per_thread / layout.bytes(), 2, 16);
}

/// Batches between ranks are some milliseconds on their way, in which many cheap ones are run.
std::size_t slots_for(const Ranks& ranks, const stats::Layout& layout) {
  constexpr std::size_t spare_bytes = std::size_t{256} << 20U;
  const auto threads = static_cast<std::size_t>(ranks.threads());
  if (!ranks.leads()) return threads;
  return threads * std::clamp<std::size_t>(
                       spare_bytes / threads / (sizeof(FoldedBatch) + layout.bytes()), 4, 512);
}

/// Only a guaranteed interval holds whatever the missing path would have given.
void allow_for_cut_path(Result& result) {
  const bool was_cut = result.stopped == Stop::time_limit || result.stopped == Stop::interrupted;
  if (!was_cut || result.guaranteed || !result.value) return;
  stats::set_interval(result, {});
  if (result.verdict) result.verdict->holds.reset();
  result.notes.emplace_back(
      "the run ended inside a path far longer than the others, which could move the value "
      "anywhere");
}

class Run {
 public:
  Run(const Sampler& sampler, const RunOptions& options)
      : sampler_(sampler),
        options_(options),
        hooks_(options.hooks),
        estimator_(sampler.query(), options.precision,
                   options.derives_ranges ? bound_paths(sampler.model(), sampler.query())
                                          : stats::PathBounds{}),
        threads_(options.ranks != nullptr ? options.ranks->own_threads()
                                          : threads_or_share(options.threads, 1)),
        folded_(is_spread() ? slots_for(*options.ranks, estimator_.layout())
                            : slots_for(static_cast<std::size_t>(threads_), estimator_.layout())),
        paths_(hooks_.raw_batch ? folded_.size() : static_cast<std::size_t>(threads_)),
        next_progress_(hooks_.progress_seconds) {}

  Estimation complete(Warnings& warnings) && {
    if (estimator_.stopped() == Stop::running) run_all_batches();
    if (is_spread() && !options_.ranks->leads()) return {};
    if (hook_fault_) std::rethrow_exception(hook_fault_);
    const bool has_cut_long_path = is_held_up();
    estimator_.stop(outside_cause_);
    show_followed();
    if (hooks_.running_results) show_results();
    if (overlap_) warn_of_overlap(sampler_.query(), *overlap_, warnings);
    const stats::Summary& total = estimator_.total();
    Estimation estimation{.rejections = endings_.rejections(sampler_.model(), sampler_.query()),
                          .stopped = estimator_.stopped(),
                          .paths = total.paths,
                          .accepted = total.accepted[0],
                          .firings = total.firings,
                          .threads = is_spread() ? options_.ranks->threads() : threads_,
                          .seconds = seconds()};
    estimation.results = std::move(estimator_).take_results();
    if (has_cut_long_path) std::ranges::for_each(estimation.results, allow_for_cut_path);
    return estimation;
  }

 private:
  void run_all_batches() {
    const Query& query = sampler_.query();
    const BatchSizes sizes{.side_by_side = sampler_.runs_side_by_side(),
                           .columns = query.columns() + query.monitors.size(),
                           .fixed_paths = estimator_.goal().fixed ? estimator_.goal().cap : 0};
    const auto size_at = [&](std::uint64_t path) -> std::size_t {
      if (path == estimator_.most_paths()) return 0;
      return std::min<std::uint64_t>(sizes.at(path), estimator_.next_boundary(path) - path);
    };
    const BatchWork work{
        .threads = threads_,
        .slots = folded_.size(),
        .size_at = size_at,
        .run = [this](const Batch& batch) { return simulate(batch); },
        .merge = [this](const Batch& batch) { return merge(batch); },
        .abandon = [this] { is_abandoned_ = true; },
        .pack = [this](const Batch& batch) { return packed(folded_[batch.slot]); },
        .unpack = [this](const Batch& batch,
                         const Bytes& bytes) { Unpacker{bytes}(folded_[batch.slot]); },
        .should_stop = [this] { return should_stop(); }};
    if (!is_spread()) return run_batches(work);
    options_.ranks->run_batches(work, fingerprint_of(query, options_.seed));
  }

  /// Writing every path takes longer than running it, so rank 0 then works alone.
  [[nodiscard]] bool is_spread() const { return options_.ranks != nullptr && !hooks_.raw_batch; }

  PathBatch& paths_of(const Batch& batch) {
    return paths_[hooks_.raw_batch ? batch.slot : batch.thread];
  }

  bool simulate(const Batch& batch) {
    PathBatch& paths = paths_of(batch);
    if (should_stop() || !sampler_.run(options_.seed, batch.first_path, batch.size, paths,
                                       [this] { return should_stop(); })) {
      return false;
    }
    auto& [summary, endings, overlap] = folded_[batch.slot];
    summary.fold(estimator_.layout(), {batch.first_path, paths.size, paths.stride, paths.values});
    summary.firings = paths.firings;
    summary.accepted.resize(sampler_.query().monitors.size());
    endings.clear();
    for (std::uint32_t monitor = 0; monitor < summary.accepted.size(); ++monitor) {
      summary.accepted[monitor] = endings.count(paths, batch.first_path, monitor);
    }
    overlap = paths.overlap;
    return true;
  }

  bool merge(const Batch& batch) {
    const std::scoped_lock lock(mutex_);
    const FoldedBatch& folded = folded_[batch.slot];
    if (hooks_.raw_batch) hooks_.raw_batch(batch.first_path, paths_of(batch));
    const double now = seconds();
    longest_wait_ = std::max(longest_wait_, now - std::exchange(last_merge_, now));
    endings_.merge(folded.endings);
    if (!overlap_) overlap_ = folded.overlap;
    estimator_.absorb(folded.summary);
    if (estimator_.stopped() != Stop::running) return false;

    const std::uint64_t paths = estimator_.total().paths;
    const std::uint64_t step = options_.precision.batch;
    if (hooks_.running_results && (step > 0 ? paths % step == 0 : paths >= next_results_)) {
      next_results_ = paths + paths / 16;
      show_results();
    }
    if (paths >= next_followed_) show_followed();
    return true;
  }

  /// Whether the batch in turn has taken far longer than any before it, and than a busy machine
  /// explains.
  [[nodiscard]] bool is_held_up() const {
    constexpr double least_seconds = 0.25;
    return seconds() - last_merge_ > std::max({4 * longest_wait_, last_merge_ / 20, least_seconds});
  }

  void show_followed() {
    next_followed_ = estimator_.total().paths + estimator_.total().paths / 16;
    for (std::size_t i = 0; i < hooks_.followed.size(); ++i) {
      hooks_.follow(i, estimator_.result_of(hooks_.followed[i]));
    }
  }

  void show_results() {
    const stats::Summary& total = estimator_.total();
    hooks_.running_results(total.paths, total.accepted[0], estimator_.results());
  }

  [[nodiscard]] double seconds() const { return stopping_.seconds(); }

  /// Kernels call this, so it must not throw.
  bool should_stop() {
    if (const Stop cause = stopping_.cause(); cause != Stop::running) {
      outside_cause_ = cause;
    } else if (hooks_.progress && seconds() >= next_progress_) {
      show_progress();
    }
    return is_abandoned_ || outside_cause_ != Stop::running;
  }

  void show_progress() {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock || hook_fault_ || estimator_.stopped() != Stop::running) return;
    try {
      hooks_.progress(progress());
    } catch (...) {
      hook_fault_ = std::current_exception();
      is_abandoned_ = true;
    }
    next_progress_ = seconds() + hooks_.progress_seconds;
  }

  [[nodiscard]] Progress progress() const {
    const stats::Summary& total = estimator_.total();
    const stats::Forecast ahead = estimator_.forecast();
    Progress now{.paths = total.paths,
                 .accepted = total.accepted[0],
                 .firings = total.firings,
                 .width = ahead.width,
                 .fraction = static_cast<double>(total.paths) / ahead.paths,
                 .seconds = seconds()};
    if (options_.time_limit) {
      now.fraction = std::clamp(now.seconds / *options_.time_limit, now.fraction, 1.0);
    }
    if (now.fraction > 0) now.seconds_left = now.seconds * (1 / now.fraction - 1);
    return now;
  }

  const Sampler& sampler_;
  const RunOptions& options_;
  Stopping stopping_{options_};
  const Hooks& hooks_;
  stats::Estimator estimator_;
  int threads_;
  std::vector<FoldedBatch> folded_;  ///< By slot.
  std::vector<PathBatch> paths_;     ///< By thread, or by slot if a hook reads them in order.
  std::atomic<double> next_progress_;
  std::atomic<Stop> outside_cause_ = Stop::running;
  std::atomic<bool> is_abandoned_ = false;

  std::mutex mutex_;  ///< Guards the estimator, the hooks and all below.
  Endings endings_;
  std::optional<PathBatch::Overlap> overlap_;
  std::uint64_t next_results_ = 0;
  std::uint64_t next_followed_ = 0;
  double last_merge_ = 0;    ///< In seconds.
  double longest_wait_ = 0;  ///< Between two merges.
  std::exception_ptr hook_fault_;
};

}  // namespace

Estimation estimate(const Sampler& sampler, const RunOptions& options, Warnings& warnings) {
  Estimation found = Run(sampler, options).complete(warnings);
  if (options.ranks != nullptr) share_numbers(*options.ranks, found);
  return found;
}

}  // namespace cosmos::sim
