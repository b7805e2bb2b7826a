// The schedulers' data structures, against the standard library and plain arithmetic.
#include <doctest/doctest.h>

#include <cmath>
#include <map>
#include <random>

#include "sim/heap/clock_heap.hpp"
#include "sim/heap/urn.hpp"
#include "sim/lanes/lottery.hpp"

namespace cosmos::sim {
namespace {

TEST_CASE("the heap's top is the earliest date through any inserts and erasures") {
  constexpr std::uint32_t owners = 40;
  std::mt19937 random(1);
  ClockHeap heap(owners);
  std::map<std::uint32_t, double> dates;
  for (int step = 0; step < 4000; ++step) {
    const auto owner = static_cast<std::uint32_t>(random() % owners);
    if (dates.contains(owner)) {
      REQUIRE(heap.erase(owner) == dates.extract(owner).mapped());
    } else {
      heap.insert({dates[owner] = static_cast<double>(random() % 100), owner});
    }
    double earliest = std::numeric_limits<double>::infinity();
    for (const auto& entry : dates) earliest = std::min(earliest, entry.second);
    REQUIRE(heap.date_at(0) == earliest);
  }
}

TEST_CASE("an urn finds its buckets by their mass, and never one that is empty or closed") {
  Urn urn;
  for (const double bound : {1.0, 8.0, 2.0, 5.0, 0.5}) urn.add_bucket(bound);
  for (const std::uint32_t bucket : {0U, 0U, 2U, 2U, 2U, 3U}) urn.add(bucket, 0);
  urn.set_open(3, false);
  CHECK(urn.total() == 8);
  CHECK(urn.draw(0).bucket == 0);
  CHECK(urn.draw(0.249).bucket == 0);
  CHECK(urn.draw(0.25).bucket == 2);
  CHECK(urn.draw(1 - 0x1p-53).bucket == 2);
}

TEST_CASE("a bound is at most an eighth above its weight") {
  for (const double weight : {1e-200, 0.1, 1.0, 1.0001, 3.0, 17.0, 1e300}) {
    CHECK(Urn::bound_of(weight) >= weight);
    CHECK(Urn::bound_of(weight) <= 1.125 * weight);
  }
}

TEST_CASE("weights become integers only where that is exact") {
  const auto multiples = [](const std::vector<double>& values) {
    std::vector<Expr> weights;
    weights.reserve(values.size());
    for (const double value : values) weights.push_back(Expr::real(value));
    return as_whole_weights(weights).value_or(WholeWeights{}).multiples;
  };
  CHECK(multiples({0.2, 1.8, 20}) == std::vector{1, 9, 100});
  CHECK(multiples({1.0 / 3, 0.5, 0}) == std::vector{2, 3, 0});
  CHECK(multiples({1e-12, 1}).empty());
  CHECK(multiples({1, std::sqrt(2.0), std::sqrt(3.0), std::sqrt(5.0)}).empty());
}

}  // namespace
}  // namespace cosmos::sim
