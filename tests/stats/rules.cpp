// What each kind of formula reports, and when it stops.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "core/diagnostic.hpp"
#include "sampling.hpp"

namespace cosmos::stats::testing {
namespace {

Experiment tossing(double chance, Question question, Precision precision = {}) {
  return {{Type::boolean},
          {std::move(question)},
          each([=](Draws& draws) { return draws.coin(chance); }),
          precision};
}

Experiment measuring(std::function<double(Draws&)> draw, Question question,
                     Precision precision = {}) {
  return {{Type::real}, {std::move(question)}, each(std::move(draw)), precision};
}

std::function<double(Draws&)> always(double value) {
  return [=](Draws& /*draws*/) { return value; };
}

bool says(const Result& result, const std::string& words) {
  return std::ranges::any_of(
      result.notes, [&](const std::string& note) { return note.find(words) != std::string::npos; });
}

double width_of(const Result& result) { return result.high - result.low; }
Estimate the_mean() { return {mean_of(0)}; }

TEST_CASE("a probability reaches its width at little more than the cost of the normal rule") {
  const Result result = tossing(0.3, the_mean(), {.width = 0.004}).run()[0];
  CHECK(holds(result, 0.3));
  CHECK(width_of(result) <= 0.004);
  CHECK(result.guaranteed);
  CHECK(result.stopped == Stop::width);
  CHECK(static_cast<double>(result.paths) < 1.15 * 0.21 * std::pow(2.5758 / 0.002, 2));
}

TEST_CASE("a multiple or the complement of a probability keeps the guarantee") {
  const Result scaled =
      tossing(0.3, Estimate{Expr::real(4) * mean_of(0)}, {.width = 0.04}).run()[0];
  CHECK((scaled.guaranteed && holds(scaled, 1.2) && width_of(scaled) <= 0.04));
  const Result rest =
      tossing(0.99, Estimate{Expr::real(1) - mean_of(0)}, {.width = 0.2, .relative = true})
          .run()[0];
  CHECK((rest.guaranteed && holds(rest, 0.01) && width_of(rest) <= 0.2 * rest.value.value()));
}

TEST_CASE("a width lifts the default cap only while it can be reached") {
  const auto paths = [](double chance, Precision precision) {
    return tossing(chance, the_mean(), precision).run()[0].paths;
  };
  CHECK(paths(0.5, {}) == default_max_paths);
  CHECK(paths(0.5, {.width = 0.0015}) > default_max_paths);
  CHECK(paths(0.5, {.width = 0.0015, .max_paths = 1234}) == 1234);
  CHECK(paths(0, {.width = 1e-7}) == default_max_paths);
  CHECK(paths(0, {.width = 0.1, .relative = true}) == default_max_paths);
  CHECK(paths(0, {.width = 0, .max_paths = 54321}) == 54321);
  CHECK(paths(0.5, {.width = 0.1, .batch = 500}) % 500 == 0);
  const auto centred = [](Draws& draws) { return draws.uniform() - 0.5; };
  const Result zero = measuring(centred, the_mean(), {.width = 0.1, .relative = true}).run()[0];
  CHECK(zero.stopped == Stop::max_run);
}

TEST_CASE("a mean over no path is undefined") {
  for (const Result& result : {measuring(always(skipped), the_mean(), {.width = 0.1}).run()[0],
                               tossing(0.5, the_mean(), {.max_paths = 0}).run()[0]}) {
    CHECK_FALSE(result.value);
    CHECK(result.stopped == Stop::max_run);
    CHECK(says(result, "no path counted"));
  }
}

TEST_CASE("a constant sample says so, after enough paths to expose a rare value") {
  Experiment constant = measuring(always(2), the_mean());
  constant.firings_per_path = 99;
  const Result result = constant.run()[0];
  CHECK((result.low < 2 && result.high > 2 && width_of(result) < 0.001));
  CHECK(result.stopped == Stop::width);
  CHECK(result.paths >= 99'000);
  CHECK(says(result, "never varied"));

  constant.bounds.columns = {{2, 2}};
  CHECK(width_of(constant.run()[0]) == 0);
  const Result narrow = measuring(always(0), the_mean(), {.width = 1e-9}).run()[0];
  CHECK((narrow.stopped == Stop::max_run && holds(narrow, 1e-6)));
}

TEST_CASE("a rare value that is tiny beside the width does not hold up the run") {
  Experiment rare =
      measuring([](Draws& draws) { return draws.coin(0.002); }, the_mean(), {.width = 0.1});
  rare.firings_per_path = 5000;
  const Result result = rare.run()[0];
  CHECK((result.paths < 3000 && holds(result, 0.002) && width_of(result) <= 0.1));
  CHECK(says(result, "extreme paths"));
}

TEST_CASE("an infinite value gives infinity, and one that is not a number fails alone") {
  const Experiment experiment{{Type::real, Type::real, Type::real},
                              {the_mean(), Estimate{mean_of(1)}, Estimate{mean_of(2)},
                               Estimate{mean_of(0) / mean_of(2)}, Histogram{1, 0, 1, 1}},
                              [](Draws& draws, std::span<double> row) {
                                row[0] = draws.coin(0.1) == 1 ? infinity : 1;
                                row[1] = draws.coin(0.1) == 1 ? std::nan("") : 1;
                                row[2] = draws.uniform();
                              },
                              {.width = 0.02}};
  const std::vector<Result> results = experiment.run();
  CHECK((results[0].value == infinity && results[0].low == infinity));
  CHECK(results[1].error.find("not a number") != std::string::npos);
  CHECK((results[2].error.empty() && holds(results[2], 0.5)));
  CHECK(results[2].paths > results[0].paths);
  CHECK(results[3].value == infinity);
  CHECK_FALSE(results[4].error.empty());
}

TEST_CASE("the textbook methods and Chernoff's bound") {
  const auto run = [](Precision precision) { return tossing(0.5, the_mean(), precision).run()[0]; };
  for (const Method method : {Method::normal, Method::student}) {
    const Result result = run({.width = 0.02, .level = 0.95, .method = method});
    CHECK(static_cast<double>(result.paths) == doctest::Approx(9604).epsilon(0.04));
    CHECK_FALSE(result.guaranteed);
  }
  // 2 ln(200) / 0.01^2 = 105966.3
  const Result paths = run({.width = 0.01, .method = Method::chernoff});
  CHECK((paths.paths == 105'967 && paths.stopped == Stop::width && width_of(paths) <= 0.01));
  Precision precision{.width = 0.01, .max_paths = 105'966, .method = Method::chernoff};
  precision.chernoff = ChernoffUnknown::level;
  CHECK(run(precision).level == doctest::Approx(0.99));
  precision.max_paths = 100;
  CHECK_THROWS_AS(run(precision), Error);
  precision.chernoff = ChernoffUnknown::width;
  CHECK(width_of(run(precision)) == doctest::Approx(std::sqrt(2 * std::log(200) / 100)));
}

TEST_CASE("histograms count the right values in rows with the original's names") {
  const auto delay = [](Draws& draws) {
    return draws.coin(0.5) == 1 ? skipped : draws.exponential();
  };
  const Precision precision{.width = 0.02, .level = 0.9999};
  const std::vector<Result> pdf = measuring(delay, Histogram{0, 0.5, 2, 0.5}, precision).run();
  const std::vector<Result> cdf = measuring(delay, Histogram{0, 0, 3, 0.01, true}, precision).run();
  REQUIRE((pdf.size() == 3 && cdf.size() == 300));
  CHECK(pdf[1].name == "z: Value in [1 , 1.5]");
  CHECK(cdf[30].name == "z: Value in [-infinity , 0.3]");
  for (const std::vector<Result>* rows : {&pdf, &cdf}) {
    for (const Result& row : *rows) {
      const Bin bin = row.bin.value();
      CHECK(holds(row, std::exp(-std::max(bin.low, 0.0)) - std::exp(-bin.high)));
      CHECK(width_of(row) <= 0.02);
    }
  }
}

TEST_CASE("a value on an edge of a histogram is not moved by rounding") {
  const Precision few{.width = 0, .max_paths = 10};
  CHECK(measuring(always(0.3), Histogram{0, 0, 1, 0.1}, few).run()[3].value == 1);
  const auto cdf = measuring(always(0.1 + 0.2), Histogram{0, 0, 0.9, 0.3, true}, few).run();
  CHECK((cdf.size() == 3 && cdf[0].value == 0 && cdf[1].value == 1));
  CHECK(measuring(always(1e-300), Histogram{0, 0, 1, 1, true}, few).run()[0].value == 0);
  CHECK(measuring(always(infinity), Histogram{0, 0, 1, 1, true}, few).run()[0].value == 0);
  CHECK_FALSE(measuring(always(0), Histogram{0, 0, 1, 1e-12}, few).run()[0].error.empty());
}

TEST_CASE("the delta method uses the covariances") {
  // For an exponential X, VAR[X] - 2 E[X] has the influence X^2 - 4 X, whose variance is 4.
  const Expr value = variance_of(0) - Expr::real(2) * mean_of(0);
  const Result result =
      measuring(&Draws::exponential, Estimate{value}, {.width = 0, .max_paths = 1'000'000})
          .run()[0];
  CHECK(holds(result, -1));
  CHECK(width_of(result) / (2 * 2.5758 * 2 / 1000) == doctest::Approx(1.1).epsilon(0.06));
}

TEST_CASE("a ratio whose denominator may be 0 is unbounded") {
  const Result result = measuring([](Draws& draws) { return draws.uniform() - 0.5; },
                                  Estimate{Expr::real(1) / mean_of(0)}, {.width = 0.1})
                            .run()[0];
  CHECK((result.low == -infinity && result.high == infinity && says(result, "unbounded")));
  CHECK(result.stopped == Stop::max_run);
}

TEST_CASE("a formula may read very many estimates") {
  constexpr std::size_t count = 3000;
  std::vector<Expr> means(count);
  for (std::size_t i = 0; i < count; ++i) means[i] = mean_of(i);
  const Expr sum = Expr::make(Op::add, means);
  const Experiment experiment{std::vector(count, Type::real),
                              {Estimate{sum}, Estimate{sum * sum}},
                              [](Draws& draws, std::span<double> row) {
                                for (double& value : row) value = draws.uniform();
                              },
                              {.width = 0, .max_paths = 1000}};
  const std::vector<Result> results = experiment.run();
  CHECK((holds(results[0], 1500) && width_of(results[0]) < 3));
  CHECK(holds(results[1], 1500 * 1500));
}

TEST_CASE("verdicts") {
  const auto verdict = [](double chance, Op comparison, double bound, Precision precision = {}) {
    return tossing(chance, Threshold{0, comparison, bound}, precision)
        .run()[0]
        .verdict.value()
        .holds;
  };
  CHECK(verdict(0.3, Op::less, 0.4) == true);
  CHECK(verdict(0.3, Op::greater_equal, 0.4) == false);
  CHECK(verdict(0.3, Op::less, 0.4, {.width = 0, .max_paths = 1000}) == true);
  CHECK(verdict(0.3, Op::less, 0.301, {.max_paths = 1000}) == std::nullopt);
  CHECK(verdict(1, Op::greater, 0.9999) == true);
  CHECK(verdict(0.001, Op::greater, 0) == true);
  CHECK(verdict(0.001, Op::less_equal, 0) == false);
  CHECK(verdict(0, Op::greater, 0) == false);
  CHECK(verdict(0, Op::greater, 0, {.max_paths = 10}) == std::nullopt);
  CHECK(verdict(0, Op::greater_equal, 0, {.max_paths = 0}) == true);
  CHECK(verdict(0.999, Op::greater_equal, 1) == false);
  CHECK(verdict(1, Op::greater_equal, 1) == true);
  CHECK(verdict(1, Op::less, 1) == false);
  CHECK(tossing(1, Threshold{.bound = 0.99, .indifference = 0.01}).run()[0].verdict->holds == true);

  const auto of_constant = [](double value, Op comparison) {
    return measuring(always(value), Threshold{0, comparison, 0.3}).run()[0].verdict.value().holds;
  };
  CHECK(of_constant(0.1 + 0.2, Op::less_equal) == true);
  CHECK(of_constant(0.3, Op::less) == false);
  CHECK(of_constant(infinity, Op::greater) == true);
}

TEST_CASE("a witness ends the search, and its absence proves nothing") {
  const Result found = tossing(0.01, Witness{}).run()[0];
  CHECK((found.value == 1 && found.low == 1 && found.stopped == Stop::decided));
  const Result missed = tossing(0, Witness{}, {.width = 0.1}).run()[0];
  CHECK((missed.value == 0 && missed.high == 1 && missed.stopped == Stop::max_run));
}

}  // namespace
}  // namespace cosmos::stats::testing
