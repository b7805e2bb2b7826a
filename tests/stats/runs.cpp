// Whole runs over threads: the order of batches, the hooks, the caps and the faults.
#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <iterator>
#include <mutex>
#include <stdexcept>
#include <string>

#include "sampling.hpp"
#include "sim/batches.hpp"
#include "sim/estimate.hpp"

namespace cosmos::sim {
namespace {

using stats::testing::holds;
using stats::testing::mean_of;
using stats::testing::variance_of;

/// Three events race at the rates 1, 2 and 5, each adding a token to its own place. The monitor
/// accepts on the first of them, and rejects on the others.
struct Race {
  Race() {
    for (const double rate : {1, 2, 5}) {
      const auto place = static_cast<VariableId>(model.variables.size());
      model.variables.push_back({.name = "p" + std::to_string(place)});
      model.events.push_back({.name = "t" + std::to_string(place),
                              .delay = {Law::exponential, {Expr::real(rate)}},
                              .outputs = {{place}}});
    }
    query.monitors.push_back(
        {.locations = {{.name = "wait", .initial = true}, {.name = "won", .final = true}},
         .edges = {{.source = 0, .target = 1, .events = {false, {0}}}}});
    const Expr is_accepted = Expr::leaf(Op::accepted, Type::boolean);
    query.samples = {{.value = is_accepted},
                     {.value = Expr::leaf(Op::time, Type::real), .condition = is_accepted}};
    for (const Expr& value : {mean_of(0), mean_of(1), variance_of(1) / mean_of(0)}) {
      query.formulas.push_back({.question = Estimate{value}});
    }
  }

  /// Lets the paths go on until `goal` holds.
  void wait_for(const Expr& goal) {
    query.monitors[0].edges = {{.source = 0, .target = 1, .guard = goal},
                               {.source = 0, .target = 0}};
  }

  Estimation run(const RunOptions& options, const EngineOptions& engine = {}) {
    return estimate(Simulator(model, query, engine), options, warnings);
  }

  Model model;
  Query query;
  Warnings warnings;
};

TEST_CASE("threads and lanes change no digit") {
  for (const Scheduler scheduler : {Scheduler::direct, Scheduler::heap}) {
    Race race;
    RunOptions options{
        .precision = {.width = 0.004, .max_paths = 400'000}, .seed = 5, .threads = 1};
    const Estimation alone = race.run(options, {.scheduler = scheduler, .lanes = 1});
    CHECK(holds(alone.results[0], 0.125));
    CHECK(holds(alone.results[1], 0.125));
    CHECK(holds(alone.results[2], 0.125));
    CHECK(alone.results[0].paths < alone.paths);
    for (const int threads : {2, 7}) {
      options.threads = threads;
      const Estimation shared = race.run(options, {.scheduler = scheduler});
      CHECK(shared.firings == alone.firings);
      CHECK(std::ranges::equal(shared.results, alone.results, [](const Result& a, const Result& b) {
        return a.value == b.value && a.low == b.low && a.high == b.high && a.paths == b.paths;
      }));
    }
  }
}

TEST_CASE("every thread keeps working, the calling one too") {
  // Each batch waits for its partner, which only another thread can run.
  std::mutex mutex;
  std::condition_variable arrival;
  std::uint64_t arrived = 0;
  std::uint64_t merged = 0;
  const auto meet = [&](const Batch& batch) {
    std::unique_lock lock(mutex);
    ++arrived;
    arrival.notify_all();
    return arrival.wait_for(lock, std::chrono::seconds(20),
                            [&] { return arrived > (batch.first_path | 1U); });
  };
  run_batches({.threads = 2,
               .slots = 4,
               .size_at = [](std::uint64_t path) { return path < 20 ? 1 : 0; },
               .run = meet,
               .merge = [&](const Batch& batch) { return batch.first_path == merged++; },
               .abandon = [] {}});
  CHECK(merged == 20);
}

TEST_CASE("observers see every path in order, and rejections are counted by cause") {
  RunOptions options{.precision = {.width = 0, .max_paths = 20'345, .batch = 10'000}, .threads = 4};
  std::vector<std::int32_t> endings;
  options.hooks.raw_batch = [&](std::uint64_t first_path, const PathBatch& batch) {
    CHECK(first_path == endings.size());
    std::copy_n(batch.endings.begin(), batch.size, std::back_inserter(endings));
  };
  std::vector<std::uint64_t> shown;
  options.hooks.running_results = [&](std::uint64_t paths, std::uint64_t accepted_paths,
                                      const std::vector<Result>& results) {
    shown.push_back(paths);
    CHECK(results[0].value == static_cast<double>(accepted_paths) / static_cast<double>(paths));
  };
  const Estimation found = Race().run(options);
  CHECK(shown == std::vector<std::uint64_t>{10'000, 20'000, 20'345});
  CHECK((found.paths == 20'345 && found.firings == 20'345 && endings.size() == 20'345));
  CHECK(found.accepted == std::ranges::count(endings, Ending::accepted));
  REQUIRE(found.rejections.size() == 2);
  for (const int event : {2, 1}) {
    const Rejection& rejection = found.rejections[2 - event];
    CHECK((rejection.location == "wait" && rejection.event == "t" + std::to_string(event)));
    CHECK(rejection.paths == std::ranges::count(endings, event));
    CHECK(rejection.first_path == std::ranges::find(endings, event) - endings.begin());
  }
}

TEST_CASE("the time limit and an interrupt end a run inside a path") {
  Race race;
  race.wait_for(less(Expr::integer(2'000'000'000), race.model.read(2)));
  const Estimation timed = race.run({.time_limit = 0.02});
  CHECK((timed.stopped == Stop::time_limit && timed.paths == 0 && !timed.results[0].value));

  std::atomic<bool> interrupt = false;
  RunOptions options{.hooks = {.interrupt = &interrupt, .progress_seconds = 0.01}};
  options.hooks.progress = [&](const Progress& /*progress*/) { interrupt = true; };
  CHECK(race.run(options).results[1].stopped == Stop::interrupted);

  options.hooks = {.progress = [](const Progress& /*progress*/) { throw std::range_error(""); },
                   .progress_seconds = 0.01};
  CHECK_THROWS_AS(race.run(options), std::range_error);
}

TEST_CASE("a mean is unbounded if the run ends inside a path far longer than the others") {
  // One path in 8,000 begins with `t0`, and then never ends.
  Race race;
  race.model.events[0].delay.parameters = {Expr::real(7.0 / 8000)};
  Monitor& monitor = race.query.monitors[0];
  monitor.locations.push_back({.name = "lost"});
  const Expr never = less(Expr::integer(2'000'000'000), race.model.read(2));
  monitor.edges = {{.source = 0, .target = 2, .events = {false, {0}}},
                   {.source = 0, .target = 1},
                   {.source = 2, .target = 1, .guard = never},
                   {.source = 2, .target = 2}};
  const Estimation cut = race.run({.time_limit = 0.6, .seed = 1, .threads = 1});
  REQUIRE((cut.stopped == Stop::time_limit && cut.paths > 0));
  CHECK(cut.results[0].low > 0.5);
  CHECK(cut.results[1].high == stats::infinity);
}

TEST_CASE("an interrupted run reports the batches that it completed") {
  std::atomic<bool> interrupt = false;
  std::uint64_t seen = 0;
  RunOptions options{.threads = 3, .hooks = {.interrupt = &interrupt}};
  options.hooks.raw_batch = [&](std::uint64_t /*first_path*/, const PathBatch& batch) {
    seen += batch.size;
    interrupt = seen > 50'000;
  };
  const Estimation found = Race().run(options);
  CHECK((found.stopped == Stop::interrupted && found.paths == seen));
  CHECK(holds(found.results[0], 0.125));
}

TEST_CASE("the fault reported is that of the lowest path") {
  Race race;
  race.wait_for(less(Expr::integer(0), race.model.read(0)));
  race.model.variables[2].high = 40;
  const auto fault = [&](int threads) -> std::string {
    try {
      race.run({.threads = threads});
    } catch (const Error& error) {
      return error.what();
    }
    return "";
  };
  CHECK(fault(1).find("p2") != std::string::npos);
  CHECK(fault(6) == fault(1));
}

TEST_CASE("two edges that match give one warning, which names both") {
  Race race;
  const SourcePtr source = make_source("a.lha", "first\nsecond\n");
  race.query.monitors[0].edges = {
      {.source = 0, .target = 1, .span = {source, 0, 5}},
      {.source = 0, .target = 0, .rivals = {0}, .span = {source, 6, 12}}};
  race.run({.precision = {.max_paths = 1000}});
  REQUIRE(race.warnings.all().size() == 1);
  CHECK(race.warnings.all()[0].find("a.lha:1:1") != std::string::npos);
  CHECK(race.warnings.all()[0].find("a.lha:2:1") != std::string::npos);
}

}  // namespace
}  // namespace cosmos::sim
