// The rules whose coverage cannot be summed exactly, run many times on known laws.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cmath>
#include <cstdlib>
#include <numbers>
#include <string>

#include "sampling.hpp"

namespace cosmos::stats::testing {
namespace {

constexpr double nominal = 0.95;

/// The figures in the manual come from more runs than a quick test can afford.
int coverage_runs() {
  const char* asked = std::getenv("COSMOS_COVERAGE_RUNS");  // NOLINT(concurrency-mt-unsafe)
  return asked == nullptr ? 1000 : std::stoi(asked);
}

void check_coverage(const char* name, Experiment experiment, double truth) {
  const int runs = coverage_runs();
  experiment.precision.level = nominal;
  const double covered = experiment.coverage(truth, runs);
  MESSAGE(fmt::format("{}: {:.3f}", name, covered));
  CHECK(covered >= least_share(nominal, runs));
}

Experiment of_one(const Expr& value, std::function<double(Draws&)> draw, Precision precision) {
  return {{Type::real}, {Estimate{value}}, each(std::move(draw)), precision};
}

Precision exactly(std::uint64_t paths) { return {.width = 0, .max_paths = paths}; }
double lognormal(Draws& draws) { return std::exp(draws.normal()); }
double rare_payoff(Draws& draws) { return 1000 * draws.coin(0.005); }

TEST_CASE("coverage: a mean, stopping when narrow enough") {
  const Expr mean = mean_of(0);
  check_coverage("exponential, wide", of_one(mean, &Draws::exponential, {.width = 1}), 1);
  check_coverage("exponential", of_one(mean, &Draws::exponential, {.width = 0.1}), 1);
  check_coverage("exponential, relative",
                 of_one(mean, &Draws::exponential, {.width = 0.1, .relative = true}), 1);
  check_coverage("lognormal, wide", of_one(mean, lognormal, {.width = 2}), std::exp(0.5));
  check_coverage("lognormal", of_one(mean, lognormal, {.width = 0.15}), std::exp(0.5));
  const auto heavy = [](Draws& draws) { return std::exp(2 * draws.normal()); };
  check_coverage("heavy lognormal", of_one(mean, heavy, {.width = 10}), std::exp(2));
  Experiment rare = of_one(mean, rare_payoff, {.width = 10});
  rare.firings_per_path = 5000;
  check_coverage("rare payoff", rare, 5);
  rare.precision.width = 2;
  check_coverage("rare payoff, narrow", rare, 5);
  // The first 100 paths are usually all 0.
  const auto failures = [](Draws& draws) { return draws.coin(0.005); };
  check_coverage("rare count, long paths", of_one(mean, failures, {.width = 0.01}), 0.005);
}

TEST_CASE("coverage: a mean, when a cap ends the run") {
  check_coverage("exponential, 20 paths", of_one(mean_of(0), &Draws::exponential, exactly(20)), 1);
  check_coverage("lognormal, 200 paths", of_one(mean_of(0), lognormal, exactly(200)),
                 std::exp(0.5));
  check_coverage("rare payoff, 5 hits", of_one(mean_of(0), rare_payoff, exactly(1000)), 5);
  const auto pareto = [](Draws& draws) { return std::exp(draws.exponential() / 1.2); };
  check_coverage("Pareto, 300 paths", of_one(mean_of(0), pareto, exactly(300)), 6);
  const auto wild = [](Draws& draws) { return std::exp(3 * draws.normal()); };
  check_coverage("wild lognormal, 300 paths", of_one(mean_of(0), wild, exactly(300)),
                 std::exp(4.5));
}

TEST_CASE("coverage: a mean with a known range") {
  const Expr mean = mean_of(0);
  const auto rare_extreme = [](Draws& draws) {
    return draws.coin(0.002) == 1 ? 100 : draws.uniform();
  };
  check_coverage("bounded, uniform",
                 of_one(mean, &Draws::uniform, {.width = 0.05, .range = {0, 1}}), 0.5);
  check_coverage("bounded, rare extreme",
                 of_one(mean, rare_extreme, {.width = 0.3, .range = {0, 100}}), 0.699);
  check_coverage("bounded, rare extreme, 200 paths",
                 of_one(mean, rare_extreme, {.width = 0, .max_paths = 200, .range = {0, 100}}),
                 0.699);
}

TEST_CASE("coverage: a quantile") {
  const auto of_erlang = [](double share, Precision precision) {
    const auto erlang = [](Draws& draws) {
      return -2 * std::log(draws.uniform() * draws.uniform() * draws.uniform());
    };
    return Experiment{{Type::real}, {Quantile{0, share}}, each(erlang), precision};
  };
  // From the table of the chi-square with 6 degrees of freedom.
  check_coverage("median", of_erlang(0.5, {.width = 0.5}), 5.3481);
  check_coverage("0.99 quantile", of_erlang(0.99, {.width = 2}), 16.8119);
  check_coverage("0.99 quantile, capped", of_erlang(0.99, {.max_paths = 3000}), 16.8119);
}

TEST_CASE("coverage: a variance") {
  const Expr variance = variance_of(0);
  const auto coin = [](Draws& draws) { return draws.coin(0.5); };
  check_coverage("variance, exponential", of_one(variance, &Draws::exponential, {.width = 0.4}), 1);
  check_coverage("variance, exponential, 200 paths",
                 of_one(variance, &Draws::exponential, exactly(200)), 1);
  check_coverage("variance, lognormal, 3000 paths", of_one(variance, lognormal, exactly(3000)),
                 std::numbers::e * (std::numbers::e - 1));
  check_coverage("variance, fair coin", of_one(variance, coin, {.width = 0.01}), 0.25);
  check_coverage("deviation, uniform",
                 of_one(Expr::make(Op::sqrt, {variance}), &Draws::uniform, {.width = 0.02}),
                 std::sqrt(1.0 / 12));
}

TEST_CASE("coverage: arithmetic on two means") {
  const auto of_two = [](const Expr& value, DrawRow draw, double width) {
    return Experiment{{Type::real, Type::real}, {Estimate{value}}, std::move(draw), {width}};
  };
  const auto nested = [](Draws& draws, std::span<double> row) {
    row[0] = draws.exponential();
    row[1] = row[0] + draws.exponential();
  };
  check_coverage("ratio", of_two(mean_of(0) / mean_of(1), nested, 0.03), 0.5);
  check_coverage("difference", of_two(mean_of(1) - mean_of(0), nested, 0.1), 1);

  const auto centred = [](Draws& draws, std::span<double> row) {
    row[0] = draws.uniform() - 0.5;
    row[1] = draws.uniform() - 0.5;
  };
  check_coverage("product of zeros", of_two(mean_of(0) * mean_of(1), centred, 0.001), 0);

  // Past 1, an exponential has the mean 2.
  Experiment conditional = of_two(
      mean_of(1) - mean_of(0),
      [](Draws& draws, std::span<double> row) {
        row[0] = draws.exponential();
        row[1] = row[0] > 1 ? row[0] : skipped;
      },
      0.1);
  conditional.same_condition = false;
  check_coverage("difference, counted on different paths", conditional, 1);

  const Experiment rare{{Type::boolean, Type::boolean},
                        {Estimate{mean_of(0) / mean_of(1)}},
                        [](Draws& draws, std::span<double> row) {
                          row[1] = draws.coin(0.5);
                          row[0] = row[1] * draws.coin(0.002);
                        },
                        exactly(1000)};
  check_coverage("ratio of probabilities, 1 hit", rare, 0.002);
}

void check_verdicts(const char* name, Experiment experiment, bool truth) {
  const int runs = coverage_runs();
  experiment.precision.level = nominal;
  double right = 0;
  for (int seed = 0; seed < runs; ++seed) {
    right +=
        experiment.run(static_cast<std::uint64_t>(seed))[0].verdict.value().holds == truth ? 1 : 0;
  }
  MESSAGE(fmt::format("{}: {:.3f}", name, right / runs));
  CHECK(right / runs >= least_share(nominal, runs));
}

TEST_CASE("coverage: verdicts at the edges of the indifference region") {
  const auto coin = [](double chance, double bound, double indifference) {
    return Experiment{{Type::boolean},
                      {Threshold{.bound = bound, .indifference = indifference}},
                      each([=](Draws& draws) { return draws.coin(chance); })};
  };
  check_verdicts("Wald, 0.52 >= 0.5", coin(0.52, 0.5, 0.02), true);
  check_verdicts("Wald, 0.48 >= 0.5", coin(0.48, 0.5, 0.02), false);
  check_verdicts("Wald, 0.985 >= 0.99", coin(0.985, 0.99, 0.005), false);
  check_verdicts("Wald, 0.995 >= 0.99", coin(0.995, 0.99, 0.005), true);
  const auto delay = [](double bound) {
    return Experiment{
        {Type::real}, {Threshold{.bound = bound, .indifference = 0.04}}, each(&Draws::exponential)};
  };
  check_verdicts("mean, 1 >= 0.96", delay(0.96), true);
  check_verdicts("mean, 1 >= 1.04", delay(1.04), false);
}

}  // namespace
}  // namespace cosmos::stats::testing
