// The ranges that are derived for HASL values, worked out by hand.
#include <doctest/doctest.h>

#include "../lha/one_path.hpp"
#include "lha/generated.hpp"
#include "sim/bounds/path_bounds.hpp"

namespace cosmos::hasl {
namespace {

constexpr double unbounded = Range{}.high;

/// Three machines fail and are repaired; `done` counts the repairs.
Model workshop() {
  return testing::model_from_gspn(R"(Marking = {(up, 3); (down, 0); (done, 0);};
    Transitions = {(fail, EXPONENTIAL(1)); (mend, UNIFORM(0, 1));};
    InArcs = {(up, fail); (down, mend);}; OutArcs = {(fail, down); (mend, up); (mend, done);};)");
}

/// The automaton starts in `a` and accepts in `end`. It may use `b` and the variables t, x and y.
void check_range(const std::string& flows, const std::string& edges, const std::string& value,
                 Range expected) {
  const std::string text =
      "VariablesList = {t, x, y}; InitialLocations = {a}; FinalLocations = {end, some};"
      "Locations = {(a, TRUE, (t: 1" +
      flows + ")); (b, TRUE, (t: 1" + flows + ")); (end, TRUE); (some, down > 0);}; Edges = {" +
      edges + "}; E[" + value + "];";
  const Model model = workshop();
  Loading loading;
  const Query query = make_query(lha::read_automaton(make_source("a.lha", text), model, loading),
                                 model, {}, loading);
  const Range found = sim::bound_paths(model, query).columns.at(0);
  INFO(text);
  CHECK(found.low == expected.low);
  CHECK(found.high == expected.high);
}

TEST_CASE("a horizon times a flow, and the bounds of places") {
  const std::string ten = "((a, a), ALL, #, #); ((a, end), #, t = 10, {y = x / t});";
  check_range(", x: down", ten, "last(x)", {0, 30});
  check_range(", x: down", ten, "last(y)", {0, 3});
  check_range(", x: down - 1", ten, "min(x)", {-10, 20});
  check_range(", x: done", ten, "last(x)", {0, unbounded});
  check_range("", ten, "avg(up)", {0, 3});
  check_range("", ten, "int(up = 0) / last(t)", {0, 1});
  check_range("", ten, "max(2 * down + 1)", {1, 7});
  check_range("", ten, "min(last(done), 5)", {0, 5});
}

TEST_CASE("what ends a stay") {
  const std::string loop = "((a, a), ALL, #, #);";
  check_range("", loop + "((a, end), #, 2 * t >= 10, #);", "int(up)", {0, 15});
  check_range("", loop + "((a, end), {mend}, t <= 4, #);", "int(up)", {0, 12});
  check_range("", loop + "((a, end), {mend}, t >= 4, #);", "int(up)", {0, unbounded});
  // A label, or a second condition, may hold the edge back.
  check_range("", loop + "((a, some), #, t >= 4, #);", "int(up)", {0, unbounded});
  check_range("", loop + "((a, end), #, t >= 4 & up >= 3, #);", "int(up)", {0, unbounded});
  // A clock that is set again bounds nothing but itself.
  check_range("", "((a, a), ALL, #, {t = 0}); ((a, end), #, t = 4, #);", "int(up)", {0, unbounded});
  check_range("", "((a, b), ALL, #, #); ((b, a), ALL, #, #); ((a, end), #, t >= 4, #);", "int(up)",
              {0, unbounded});
  check_range(
      ", x: down",
      loop + "((a, b), #, t = 2, {t = 0, x = 0}); ((b, b), ALL, #, #); ((b, end), #, t = 5, #);",
      "last(x) + int(1)", {0, 15 + 7});
}

TEST_CASE("updates in a loop") {
  const std::string end = "((a, end), #, t = 10, #);";
  check_range("", "((a, a), ALL, #, {x = x + 1});" + end, "last(x)", {0, unbounded});
  check_range("", "((a, a), ALL, x <= 49, {x = x + 1});" + end, "last(x)", {0, 50});
  check_range("", "((a, a), ALL, #, {x = max(x, down), y = x - 1});" + end, "last(y)", {-1, 2});
}

TEST_CASE("the measures of --loop") {
  const Model model = workshop();
  Loading loading;
  const auto bounds_of = [&](const lha::Automaton& automaton) {
    return sim::bound_paths(model, make_query(automaton, model, {}, loading));
  };
  const stats::PathBounds timed = bounds_of(lha::loop_automaton(model, 8, 2, {}));
  std::vector<double> highs;
  highs.reserve(timed.columns.size());
  for (const Range& range : timed.columns) highs.push_back(range.high);
  CHECK(highs == std::vector<double>{unbounded, unbounded, 3, 3, unbounded});
  CHECK(timed.firings == (2 + 8) * (1 + 2));
  CHECK(bounds_of(lha::sampling_automaton(model, 8, 2, {"up"}, {})).columns.at(3).high == 3);
  CHECK(bounds_of(lha::firings_automaton(model, 8, 0, {"up"})).columns.at(0).high == unbounded);
}

}  // namespace
}  // namespace cosmos::hasl
