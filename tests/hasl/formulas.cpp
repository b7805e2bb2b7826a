// HASL formulas: their values on one known path, what they share, and what is refused.
#include <cmath>

#include "../lha/one_path.hpp"
#include "../parsers/faults.hpp"
#include "lha/generated.hpp"

namespace cosmos::hasl {
namespace {

/// Until time 2.5, t is the time, and x a sawtooth that rises by 2 and falls to -1 at each tick.
const char* const sawtooth = R"(
  const double T = 2.5;
  VariablesList = {t, x, ok, E, last, DISC h[2]};
  InitialLocations = {run}; FinalLocations = {end};
  Locations = {(run, TRUE, (t: 1, x: 2)); (end, TRUE);};
  Edges = {((run, run), ALL, #, {x = -1, E = E + 2}); ((run, end), #, t = T, {ok = 1, last = 7});};)";

Query query_of(const std::string& formulas) {
  const Model model = testing::ticking_net();
  Loading loading;
  return make_query(lha::read_automaton(make_source("a.lha", sawtooth), model, loading), model,
                    {make_source("--hasl", formulas)}, loading);
}

void check_values(const std::vector<std::pair<std::string, double>>& cases) {
  std::string formulas;
  for (const auto& entry : cases) formulas += entry.first + ";";
  const std::vector<double> values =
      testing::results_of_one_path(testing::ticking_net(), query_of(formulas));
  REQUIRE(values.size() == cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    INFO(cases[i].first);
    CHECK(values[i] == doctest::Approx(cases[i].second).epsilon(1e-9));
  }
}

TEST_CASE("path operators, in both spellings") {
  check_values({{"E[last(t)]", 2.5},
                {"AVG(Last(n))", 2},
                {"E(max(x))", 2},
                {"AVG[Min(x)]", -1},
                {"E[Max(-m)]", -5},
                {"E[int(x)]", 1 + 0 - 0.25},
                {"AVG(Integral(n))", 2},
                {"E[avg(n)]", 0.8},
                {"AVG(Mean(K))", 2},
                {"E[int(3)]", 7.5},
                {"E[int(n > 0)]", 1.5},
                {"E[int(t * t)]", 2.5 * 2.5 * 2.5 / 3},
                {"E[max(t * (1 - t))]", 0.25}});
}

TEST_CASE("arithmetic at each level, and names that look like operators") {
  check_values({{"E[max(min(x), last(t), 1)]", 2.5},
                {"E[max(min(x, 1))]", 1},
                {"E[2 * last(t) - max(x)^2] / T", 0.4},
                {"-E[last(E + last)] * PROB()", -11},
                {"sqrt(E[last(E)]) + PROB(end)", 3},
                {"1 - PROB", 0}});
}

TEST_CASE("the first top-level | of last starts a condition") {
  check_values({{"E[last(t | n = 2)]", 2.5},
                {"E[last(t | n = 0 | m = 5)]", 2.5},
                {"E[last(n > 1 ? 3 : 4 | m = 5)]", 3},
                {"E[last(t | n = 2 ? m = 5 : FALSE)]", 2.5},
                {"E[last((n = 0 | m = 0))]", 0},
                {"E[last(n = 0 || m = 5)]", 1},
                {"E[last(n = 0 || m = 5 | n = 0 || n = 2)]", 1}});
  const Query unmet = query_of("E[last(t | n = 0) + max(x)]");
  CHECK(std::isnan(testing::results_of_one_path(testing::ticking_net(), unmet)[0]));
}

TEST_CASE("equal samples and statistics are shared") {
  const Query query =
      query_of("E[int(x)]; VAR[Integral(x)]; E[avg(x)]; E[max(x)]; PROB; 2 * PROB; EXISTS");
  CHECK(query.monitors[0].statistics.size() == 2);
  CHECK(query.samples.size() == 4);
  CHECK(std::get<Estimate>(query.formulas[1].question).value ==
        Expr::leaf(Op::variance, Type::real, 0));
}

TEST_CASE("a value that can only be 0 or 1 is a probability") {
  for (const char* formula : {"PROB", "1 - PROB", "PROB(end)", "E[last(ok)]", "E[max(ok)]",
                              "E[last(x > 1)]", "E[max(x) > 1]", "E[last(n > 0 ? 1 : 0)]"}) {
    CAPTURE(formula);
    CHECK(query_of(formula).is_probability(0));
  }
  for (const char* formula : {"E[last(last)]", "E[last(x)]", "E[int(ok)]", "E[last(n)]"}) {
    CAPTURE(formula);
    CHECK_FALSE(query_of(formula).is_probability(0));
  }
}

TEST_CASE("a formula that doubles at each level is looked at once") {
  Model model = testing::ticking_net();
  Expr flag = to_real(less(model.read(0), Expr::integer(1)));
  for (int i = 0; i < 60; ++i) flag = flag * flag;
  model.definitions["flag"] = flag;
  Loading loading;
  CHECK(make_query(lha::loop_automaton(model, 4, 0), model,
                   {make_source("--hasl", "E[last(flag)]")}, loading)
            .is_probability(0));
}

TEST_CASE("histograms, tests and witnesses") {
  const Query query = query_of(
      "d = CDF(Last(x), 0.5, -1, T); PDF(last(x), 1, 0, 2); HYPOTHESIS(0.99, 0.01); NOTALLS;");
  CHECK(query.formulas[0].name == "d");
  CHECK(query.formulas[0].text == "CDF(Last(x), 0.5, -1, T)");
  const auto cdf = std::get<Histogram>(query.formulas[0].question);
  CHECK((cdf.cumulative && cdf.step == 0.5 && cdf.low == -1 && cdf.high == 2.5));
  CHECK_FALSE(std::get<Histogram>(query.formulas[1].question).cumulative);
  const auto test = std::get<Threshold>(query.formulas[2].question);
  CHECK((test.bound == 0.99 && test.indifference == 0.01));
  const Expr accepted = Expr::leaf(Op::accepted, Type::boolean);
  CHECK(query.samples[test.column].value == accepted);
  CHECK(query.samples[std::get<Witness>(query.formulas[3].question).column].value == !accepted);
}

TEST_CASE("formulas may be added to a generated automaton") {
  const Model model = testing::ticking_net();
  Loading loading;
  const Query query = make_query(lha::loop_automaton(model, 4, 0, {"n"}), model,
                                 {make_source("--hasl", "E[max(n)]")}, loading);
  CHECK(testing::results_of_one_path(model, query) == std::vector<double>{1.5, 3});
}

TEST_CASE("faulty formulas") {
  testing::check_refusals(query_of,
                          {{"E[last(nope)]", "--hasl:1:8: error: unknown name 'nope'"},
                           {"E[x]", "put it inside last()"},
                           {"x", "write, for example, E[last(x)]"},
                           {"last(x)", "put it inside E[...]"},
                           {"E[Lst(x)]", "did you mean"},
                           {"E[last(max(x))]", "cannot be nested"},
                           {"E[E[last(x)]]", "cannot be nested"},
                           {"E[last(x | n > 0) + last(t | m > 0)]", "at most one condition"},
                           {"E[last(x | n)]", "expected a condition"},
                           {"PROB(ends)", "did you mean 'end'?"},
                           {"PROB > 0.5", "expected a number"},
                           {"2 * EXISTS", "a whole formula"},
                           {"2 * QUANTILE(last(x), 0.5)", "a whole formula"},
                           {"QUANTILE(last(x), 99)", "0 < q < 1"},
                           {"E[last(x), 1, 1]", "low < high"},
                           {"E[last(x), 0, n]", "known before the run"},
                           {"PDF(last(x), 0, 0, 1)", "step > 0"},
                           {"PDF(last(x), 1e-12, 0, 1)", "--max-unfolded"},
                           {"PDF(last(x), 1, 0)", "takes 4 arguments"},
                           {"HYPOTHESIS(0.9, 0.2)", "in [0, 1]"}});
}

}  // namespace
}  // namespace cosmos::hasl
