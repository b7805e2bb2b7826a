// No path leaves the ranges that are derived for its columns.
#include <doctest/doctest.h>

#include <cmath>

#include "random_case.hpp"
#include "sim/bounds/path_bounds.hpp"
#include "sim/simulator.hpp"

namespace cosmos::oracle {
namespace {

TEST_CASE("every value of a random case lies in its derived range") {
  std::size_t bounded_columns = 0;
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    for (const std::uint64_t seed : seeds_to_test(1)) {
      const auto [model, query] = random_case(kind, seed);
      const std::vector<Range> ranges = sim::bound_paths(model, query).columns;
      sim::PathBatch batch;
      sim::Simulator(model, query, {.scheduler = sim::Scheduler::heap}).run(seed, 0, 500, batch);
      for (std::size_t column = 0; column < ranges.size(); ++column) {
        const Range range = ranges[column];
        bounded_columns += range.is_finite() && !query.is_probability(column) ? 1 : 0;
        double excess = 0;
        for (const double value : batch.column(column)) {
          excess = std::fmax(
              excess, std::fmax(range.low - value, value - range.high) / (1 + std::abs(value)));
        }
        INFO(kinds[kind].name, ", seed ", seed, ", column ", column);
        CHECK(excess <= 1e-9);
      }
    }
  }
  CHECK(bounded_columns >= kinds.size());
}

}  // namespace
}  // namespace cosmos::oracle
