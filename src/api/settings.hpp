// How a request is to be answered: by which engine, how precisely, and with what resources.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/request.hpp"
#include "sim/estimate.hpp"

namespace cosmos::api {

inline constexpr double finest_precision = 1e-15;

struct ExactSettings {
  double precision = 1e-6;       ///< Relative.
  std::optional<bool> fair;      ///< Whether schedulers are fair; by default, as the model says.
  std::uint64_t max_memory = 0;  ///< Bytes; 0 for 80% of what the process can have.
};

struct Settings {
  /// With neither, PCTL and CSL are computed where the model allows, and automata are simulated.
  bool use_exact = false;
  bool use_simulation = false;
  ExactSettings exact;
  /// With `max_paths` 0, everything is loaded and compiled, and nothing is run.
  stats::Precision precision;
  /// Seconds of simulation in all. Each run gets an equal share of what is left.
  std::optional<double> time_limit;
  std::uint64_t seed = 0;     ///< 0 draws one. All points of a sweep use the same.
  int threads = 0;            ///< 0 for all.
  sim::EngineOptions engine;  ///< But for its limits, which are the request's.
  bool splits = false;        ///< Probabilities are rare, and are simulated by splitting.
  std::string importance;     ///< For that, a number that grows towards the goal; empty finds one.
  /// If present, the report gets its illustrations, with these names traced; see lha::Selection.
  std::optional<std::vector<std::string>> illustrated;
  /// Once true, `run` returns the results so far.
  const std::atomic<bool>* interrupt = nullptr;
  /// The processes that share the simulations. All call `run`; only rank 0's report means anything.
  sim::Ranks* ranks = nullptr;

  [[nodiscard]] bool is_interrupted() const { return interrupt != nullptr && *interrupt; }
};

/// Fills in what follows from the settings. Throws Error if they contradict each other or the
/// request, as far as can be told without reading a file.
void settle(Settings& settings, const Request& request);

/// `seed`, or if that is 0 a random one that is short enough to type again.
std::uint64_t seed_or_random(std::uint64_t seed);

std::string_view name_of(sim::Scheduler scheduler);

}  // namespace cosmos::api
