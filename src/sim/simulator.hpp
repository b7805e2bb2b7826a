// A model and a query, compiled into a kernel that runs any range of paths.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/diagnostic.hpp"
#include "core/limits.hpp"
#include "core/model.hpp"
#include "core/query.hpp"
#include "sim/sampler.hpp"

namespace cosmos::sim {

class Guide;

enum class Scheduler : std::uint8_t { automatic, direct, race, heap };

/// What a splitting adds to each choice that would otherwise be too seldom taken to be seen.
struct Favour {
  double rate = 0;   ///< In continuous time.
  double share = 0;  ///< Of the weight of all its rivals.
};

struct EngineOptions {
  Scheduler scheduler = Scheduler::automatic;
  int lanes = 0;  ///< 1, 2, 4, 8 or 16; 0 suits the CPU. Changes no result.
  std::string
      cpu;  ///< LLVM's name of the CPU to compile for; empty for the host. Changes no result.
  std::string* ir = nullptr;  ///< Receives the optimised IR of the kernel.
  Limits limits;
  /// Makes the paths `Legs`. It is real, over the leaves of the only monitor and its location. The
  /// query has one Boolean sample and no statistic, and the scheduler is not the heap.
  std::optional<Expr> importance;
  Favour favour;  ///< Needs an importance.
  /// If given, a fault names the command that replays its path: this text, then the path's number.
  std::function<std::string(Scheduler)> replay_command;
};

/// How that note on a fault begins.
inline constexpr std::string_view replay_note = "to replay it: ";

using cosmos::Ending;

/// A moment of a traced path, with the location and the variables of the first monitor.
struct TracePoint {
  enum class Kind : std::uint8_t { start, before_event, after_event, after_autonomous_edge };
  Kind kind = Kind::start;
  double time = 0;
  std::span<const std::int32_t> state;
  LocationId location = 0;
  std::span<const double> variables;
  EventId event = 0;  ///< Before and after an event.
};

/// One stage of a splitting. Each path is a leg, which ends with its monitor or once its importance
/// is above the level. Its one column is `won` if its sample holds, or else its highest importance.
struct Legs {
  static constexpr double won = std::numeric_limits<double>::infinity();
  static constexpr double failed = -won;

  double level = won;
  /// Snapshots, one after another; null for the initial state. Each begins with the time, the
  /// monitor's variables, its location and the model's variables.
  const double* starts = nullptr;
  const std::int32_t* start_of_row = nullptr;
  double* ends = nullptr;  ///< By row: receives the snapshot of a leg that passed the level.
  /// By row, under a favour: receives the likelihood ratio of a leg that passed the level or won.
  double* odds = nullptr;
};

class Simulator final : public Sampler {
 public:
  /// Compiles. Both arguments must outlive the simulator. Throws Error if the chosen scheduler
  /// cannot run the model.
  Simulator(const Model& model, const Query& query, EngineOptions options = {});
  ~Simulator() override;

  bool run(std::uint64_t seed, std::uint64_t first, std::size_t count, PathBatch& batch,
           const ShouldStop& should_stop) const override {
    return run(seed, first, count, batch, should_stop, {});
  }
  bool run(std::uint64_t seed, std::uint64_t first, std::size_t count, PathBatch& batch) const {
    return run(seed, first, count, batch, {}, {});
  }
  /// Requires an importance, unless the legs are the default.
  bool run(std::uint64_t seed, std::uint64_t first, std::size_t count, PathBatch& batch,
           const ShouldStop& should_stop, const Legs& legs) const;
  [[nodiscard]] std::size_t snapshot_size() const;

  /// Replays one path of `run`, until it ends or `observer` returns false. With a guide, the state
  /// of a `before_event` is not filled in.
  void trace(std::uint64_t seed, std::uint64_t path,
             const std::function<bool(const TracePoint&)>& observer, Guide* guide = nullptr) const;

  [[nodiscard]] const Model& model() const override;
  [[nodiscard]] const Query& query() const override;
  [[nodiscard]] bool runs_side_by_side() const override { return scheduler() != Scheduler::heap; }
  /// Never `automatic`. The heap runs one path at a time; the others, up to 16 side by side.
  [[nodiscard]] Scheduler scheduler() const;
  [[nodiscard]] int lanes() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace cosmos::sim
