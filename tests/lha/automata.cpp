// Written automata: their names, their checks, and which edges are rivals.
#include <fmt/core.h>

#include <algorithm>

#include "../parsers/faults.hpp"
#include "one_path.hpp"

namespace cosmos::lha {
namespace {

using testing::has_one_warning;
using testing::ticking_net;

const std::string declarations =
    "VariablesList = {x, y, DISC d, DISC h[3]}; InitialLocations = {a}; FinalLocations = {f};\n";

Automaton written(const std::string& text, Loading& loading, const Model& model = ticking_net()) {
  return read_automaton(make_source("a.lha", text), model, loading);
}

std::string with_edges(const std::string& edges) {
  return declarations + "Locations = {(a, TRUE, (x: 1, y: n)); (b, TRUE); (f, TRUE);};\nEdges = {" +
         edges + "};";
}

/// Whether the second of two edges that differ in effect must watch for the first.
bool are_rivals(const std::string& first, const std::string& second) {
  Loading loading;
  const Automaton automaton =
      written(with_edges("((a, b), " + first + ", #); ((a, f), " + second + ", #);"), loading);
  CHECK(loading.warnings.all().empty());
  return !automaton.monitor.edges[1].rivals.empty();
}

TEST_CASE("edges that provably exclude each other are not rivals") {
  CHECK_FALSE(are_rivals("{tick}, #", "ALL\\{tick}, #"));
  CHECK_FALSE(are_rivals("ALL\\{never}, #", "ALL\\{tick}, #"));
  CHECK_FALSE(are_rivals("ALL, #", "#, x = 1"));
  CHECK_FALSE(are_rivals("ALL, x < 1", "ALL, 1 <= x"));
  CHECK_FALSE(are_rivals("ALL, n = K & m = K", "ALL, !(n = K & m = K)"));
  CHECK_FALSE(are_rivals("ALL, n + m > 0 & n + m < 1", "ALL, #"));
  CHECK_FALSE(are_rivals("ALL, n > m", "ALL, m >= n"));
  CHECK_FALSE(are_rivals("ALL, n < 2 & m < 2", "ALL, n = 2 | m > 4"));
  CHECK_FALSE(are_rivals("ALL, n != 0", "ALL, n <= 0"));
  CHECK_FALSE(are_rivals("#, x = 1 & y >= 0", "#, x = 1 & y <= -1e-9"));
}

TEST_CASE("edges that may match together are rivals") {
  CHECK(are_rivals("ALL, x <= 1", "ALL, x >= 1"));
  CHECK(are_rivals("{tick}, n > 0", "ALL, #"));
  CHECK(are_rivals("ALL, x > 0 & x < 1", "ALL, #"));
  CHECK(are_rivals("ALL, n >= m", "ALL, m >= n"));
  CHECK(are_rivals("ALL, n = 1 | m = 1", "ALL, n != 1"));
  CHECK(are_rivals("#, x = 1", "#, y = 1"));
}

TEST_CASE("a sure overlap is reported before the run, unless the effects are the same") {
  Loading same;
  written(with_edges("((a, f), ALL, #, {x = 0, y = 1}); ((a, f), {tick}, #, {y = 1, x = 0});"),
          same);
  CHECK(same.warnings.all().empty());

  Loading differing;
  const Automaton automaton =
      written(with_edges("((a, a), ALL, #, #);\n((a, f), {tick}, x > 1, #);"), differing);
  CHECK(has_one_warning(differing.warnings, "a.lha:4:1: warning"));
  CHECK(has_one_warning(differing.warnings, "a.lha:3:10: note"));
  CHECK(automaton.monitor.edges[1].rivals.empty());
}

TEST_CASE("one overlap is found among thousands of edges") {
  std::string edges;
  for (int i = 0; i < 3000; ++i) edges += fmt::format("((a, a), ALL, n = {0}, {{d = {0}}});", i);
  Loading loading;
  const Monitor monitor =
      written(with_edges(edges + "((a, f), ALL, n = 1234 & x > 1, #);"), loading).monitor;
  CHECK(monitor.edges.back().rivals == std::vector<std::uint32_t>{1234});
  CHECK(std::ranges::count_if(monitor.edges, [](const Edge& e) { return !e.rivals.empty(); }) == 1);
}

TEST_CASE("doubtful automata get a warning") {
  const auto warns = [](const std::string& text, const std::string& part) {
    Loading loading;
    written(text, loading);
    return has_one_warning(loading.warnings, part);
  };
  const std::string plain = with_edges("");
  CHECK(warns("const int K = 3;" + plain, "the model also has a 'K'"));
  CHECK_FALSE(warns("const double K = 2;" + plain, ""));
  CHECK(warns(declarations + "Locations = {(a, TRUE, (d: 1)); (f, TRUE);};", "flow is ignored"));
  CHECK(warns(
      "InitialLocations = {a, f}; FinalLocations = {f}; Locations = {(a, m > 0); (f, n = 0);};",
      "paths start in 'a'"));
  CHECK(warns("InitialLocations = {a}; Locations = {(a, TRUE);};", "no final location"));
}

TEST_CASE("faulty automata") {
  Loading loading;
  testing::check_refusals(
      [&](const std::string& edges) { return written(with_edges(edges), loading); },
      {{"((a, g), ALL, #, #)", "unknown location 'g'"},
       {"((a, f), {tock}, #, #)", "unknown transition 'tock'; did you mean 'tick'?"},
       {"((a, f), ALL, #, {n = 1})", "'n' is not a variable of the automaton"},
       {"((a, f), ALL, #, {x = 1, x = 2})", "sets the variable twice"},
       {"((a, f), ALL, #, {h[3] = 1})", "the indices of 'h' are 0 to 2"},
       {"((a, f), ALL, h > 0, #)", "'h' needs an index"},
       {"((a, f), #, x * y = 1, #)", "linear"},
       {"((a, f), #, x != 1, #)", "one edge for each alternative"},
       {"((a, f), #, x = 1 | n = 1, #)", "one edge for each alternative"},
       {"((a, b), #, #, #); ((b, a), #, #, {d = d + 1})", "with no time passing"}});
  testing::check_refusals(
      [&](const std::string& text) { return written(declarations + text, loading); },
      {{"Locations = {(a, n = 1); (f, TRUE);};",
        "a.lha:2:15: error: no initial location has a label"},
       {"Locations = {(a, x = 1); (f, TRUE);};", "the variable 'x' cannot be read here"},
       {"Locations = {(a, TRUE, (x: 1, x: 2)); (f, TRUE);};", "declared twice"},
       {"Locations = {(a, TRUE, (z: 1)); (f, TRUE);};", "unknown variable 'z'"},
       {"Locations = {(a, TRUE); (f, TRUE);}; LocationsList = {a, f, g};",
        "listed but not defined"},
       {"Locations = {(a, TRUE); (f, TRUE);}; NbVariables = 3;", "given as 3, but is 4"},
       {"const int x = 1;", "'x' is declared twice"}});
  CHECK_THROWS_WITH(written("", loading), doctest::Contains("no initial location"));
  CHECK_THROWS_WITH(written("VariablesList = {DISC h[2e9]};", loading),
                    doctest::Contains("--max-unfolded"));
}

TEST_CASE("guards, updates, arrays and edge counts on one path") {
  const Model model = ticking_net();
  Loading loading;
  // y gains 0, 1, 2 and 3 in the first four units of time, so it is 4.5 at time 3.5.
  Automaton automaton =
      written(with_edges("((a, a), {tick}, #, {h[mod(d, 3)] = x * 10, d = d + 1});"
                         "((a, f), #, !(y < 4.5 | d * d < 4), {x = y, y = x});") +
                  "AVG(Last(x)); AVG(Last(y)); AVG(Last(h[0])); AVG(Last(h[d - 1]));",
              loading);
  count_edges(automaton);
  CHECK(automaton.formulas.back().name == "P_a->f");
  CHECK(testing::results_of_one_path(model, automaton) ==
        std::vector<double>{4.5, 3.5, 10, 30, 3, 1});
}

TEST_CASE("colours, bindings and totals of an unfolded net") {
  Loading loading;
  gspn::Net net = gspn::read_gspn(
      make_source("n.gspn",
                  "Marking = {(p_u, 3); (p_v, 5);}; InArcs = {(p_u, t_u); (p_v, t_v);};"
                  "Transitions = {(t_u, DETERMINISTIC(2)); (t_v, DETERMINISTIC(1)); (s, "
                  "DETERMINISTIC(9));};"),
      loading);
  net.colour_classes = {{"C", {"u", "v"}}};
  net.place_families = {{"p", {0, 1}, {"C"}, {0}, {0, 1}}};
  net.transition_families = {{"t", {0, 1}, {"c"}, {0}, {0, 1}}};
  const Model model = gspn::lower(net);

  const Automaton automaton = written(
      with_edges("((a, f), {t}, c = v & p[Color_C_u,] = 3, {d = c, y = p[c]});") +
          "PROB; AVG(Last(d)); AVG(Last(y)); AVG(Last(p)); AVG(Last(p[u])); const int n = 0;",
      loading, model);
  CHECK(testing::results_of_one_path(model, automaton) == std::vector<double>{1, 1, 4, 7, 3});
  testing::check_refusals(
      [&](const std::string& edge) {
        return written("const int n = 0;" + with_edges(edge), loading, model);
      },
      {{"((a, f), {s}, c = u, #)", "no transition of this edge has the colour variable 'c'"},
       {"((a, f), #, c = u, #)", "unknown name 'c'"},
       {"((a, f), ALL, p[2] = 0, #)", "not a colour of the class 'C'"},
       {"((a, f), ALL, p[u, v] = 0, #)", "takes 1 argument"}});

  Model numbered = model;
  numbered.colour_classes[0].colours = {"1", "2"};
  CHECK_THROWS_WITH(
      written("const int n = 0;" + with_edges("((a, f), ALL, p[1] = 0, #)"), loading, numbered),
      doctest::Contains("name in quotes"));
}

}  // namespace
}  // namespace cosmos::lha
