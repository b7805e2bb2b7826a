// Synchronisation, renaming, `system ... endsystem` and `init ... endinit`.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "prism/model.hpp"
#include "study.hpp"

namespace cosmos::prism::test {
namespace {

/// Each module sets its flag on the action a, at the rates 2, 3 and 5.
Model flags(const std::string& system) {
  return model_of(R"(ctmc
    const r = 2; const s = 3; const t = 5;
    module A x : bool; [a] !x -> r : (x'=true); endmodule
    module B = A [x=y, r=s] endmodule
    module C = A [x=z, r=t] endmodule )" +
                  system);
}

double count_initial_states(const Model& model) {
  double count = 1;
  for (const InitialChoice& choice : model.initial_choices) {
    const Variable& first = model.variables[choice.variables.front()];
    count *= choice.valuations.empty() ? first.high - first.low + 1.0
                                       : static_cast<double>(choice.valuations.size()) /
                                             static_cast<double>(choice.variables.size());
  }
  return count;
}

TEST_CASE("synchronised rates multiply") {
  check_values(flags(""), {{"30 * T=? [ F x ]", 1}, {"P=? [ X x&y&z ]", 1}});
}

TEST_CASE("system ... endsystem decides who synchronises") {
  check_values(flags("system A ||| B ||| C endsystem"), {{"P=? [ X x ]", 0.2}});
  check_values(flags("system (A ||| B) |[a]| C endsystem"),
               {{"P=? [ X x&z ]", 0.4}, {"25 * T=? [ F z ]", 1}, {"P=? [ F x&y ]", 0}});
  check_values(flags("system (A || B) / {a} || C endsystem"), {{"P=? [ X x&y&!z ]", 6.0 / 11}});
  check_values(flags("system A {a<-b} || B {a<-b} || C endsystem"), {{"P=? [ X z ]", 5.0 / 11}});
  check_values(flags("system (A |[a]| B {a<-b}) ||| C endsystem"),
               {{"P=? [ F x ]", 0}, {"P=? [ X y ]", 3.0 / 8}});
  CHECK_THROWS_WITH(flags("system A || B endsystem"), doctest::Contains("'C' is missing"));
  CHECK_THROWS_WITH(flags("system A || B || A endsystem"), doctest::Contains("used twice"));
  CHECK_THROWS_WITH(flags("system A || B ||| C endsystem"), doctest::Contains("parentheses"));
}

TEST_CASE("a dtmc draws uniformly among combinations of commands") {
  const Model model = model_of(R"(dtmc
    global g : bool;
    module A x : [0..2]; [a] x=0 -> (x'=1); [a] x=0 -> (x'=2); [] !g -> (g'=true); endmodule
    module B y : [0..2]; [a] y=0 -> (y'=1); [a] y=0 -> 0.5 : (y'=2) + 0.5 : true; endmodule)");
  check_values(model, {{"P=? [ X g ]", 0.2}, {"P=? [ X x=1 & y=2 ]", 0.1}});
}

TEST_CASE("formulas are written out before a module is renamed") {
  const Model model = model_of(R"(ctmc
    const double ra = 1; const double rb = 3;
    formula idle = x=0; formula speed = ra;
    module m x : [0..1]; [] idle -> speed : (x'=1); endmodule
    module n = m [x=y, ra=rb] endmodule)");
  check_values(model, {{"P=? [ F x=1 & y=1 ]", 1}, {"P=? [ x=0 U y=1 ]", 0.75}});
}

TEST_CASE("an action of many modules stays a product, with independent initial values") {
  std::string text =
      "dtmc module m0 b0 : bool; [go] b0 -> (b0'=false); [go] !b0 -> true; endmodule";
  for (int i = 1; i < 200; ++i) {
    text += " module m" + std::to_string(i) + " = m0 [b0=b" + std::to_string(i) + "] endmodule";
  }
  const Model model = model_of(text + " init b0 | b1 endinit");
  REQUIRE(model.events.size() == 1);
  CHECK(model.events[0].participants.size() == 200);
  CHECK(count_initial_states(model) == 3 * std::pow(2, 198));
}

TEST_CASE("the initial states are those that a listing of all valuations finds") {
  using Predicate = bool (*)(int, int, int);
  for (const auto& [text, holds] : std::vector<std::pair<std::string, Predicate>>{
           {"x+y+z=4", [](int x, int y, int z) { return x + y + z == 4; }},
           {"x*y>z | x=-3", [](int x, int y, int z) { return x * y > z || x == -3; }},
           {"y!=0 & x/y<z", [](int x, int y, int z) { return y != 0 && 1.0 * x / y < z; }},
           {"mod(x+y,3)=z", [](int x, int y, int z) { return (x + y + 9) % 3 == z; }}}) {
    const Model model = model_of("dtmc module m x:[-3..5]; y:[-2..6]; z:[0..4]; endmodule init " +
                                 text + " endinit");
    std::set<std::vector<int>> wanted;
    for (int i = 0; i < 9 * 9 * 5; ++i) {
      const std::vector state{i % 9 - 3, i / 9 % 9 - 2, i / 81};
      if (holds(state[0], state[1], state[2])) wanted.insert(state);
    }
    const std::vector<std::int32_t>& rows = model.initial_choices.at(0).valuations;
    std::set<std::vector<int>> found;
    for (auto row = rows.begin(); row != rows.end(); row += 3) found.emplace(row, row + 3);
    CHECK(found == wanted);
    CHECK(rows.size() == 3 * wanted.size());
  }
}

TEST_CASE("a sum over many variables is counted before it is listed") {
  const auto with_sum = [](int count, const std::string& comparison) {
    std::string text = "dtmc module m";
    std::string sum = "0";
    for (int i = 0; i < count; ++i) {
      text += " x" + std::to_string(i) + " : [0..1];";
      sum += "+x" + std::to_string(i);
    }
    return text + " endmodule init " + sum + comparison + " endinit";
  };
  const std::vector rows = model_of(with_sum(16, "=8")).initial_choices.at(0).valuations;
  std::set<std::vector<int>> found;
  for (auto row = rows.begin(); row != rows.end(); row += 16) {
    if (std::count(row, row + 16, 1) == 8) found.emplace(row, row + 16);
  }
  CHECK(found.size() == 12'870);  // 16 choose 8
  CHECK(rows.size() == 16 * found.size());
  CHECK(count_initial_states(model_of(with_sum(60, "=2"))) == 60 * 59 / 2.0);
  CHECK_MENTIONS(model_error(with_sum(60, "=30")), "--max-unfolded");
}

TEST_CASE("wide ranges are pruned, and hopeless predicates refused") {
  const std::string wide = "dtmc module m x : int; y : int; endmodule init ";
  const Model model = model_of(wide + "x=y+1 & y=-70000 endinit");
  CHECK(model.initial_choices.empty());
  CHECK(model.variables[0].initial == -69'999);
  CHECK_MENTIONS(model_error(wide + "x=0 endinit"), "must bound the variable 'y'");
  CHECK_MENTIONS(model_error(wide + "x=0 & y>0 endinit"), "--max-unfolded");
  CHECK_MENTIONS(model_error(wide + "x=0 & y>1 & y<2 endinit"), "no state satisfies");
}

TEST_CASE("several initial states are drawn only on request") {
  const Model model = model_of(
      "dtmc module m x : [0..9]; y : [1..4]; [] x>0 -> (x'=x-1); endmodule init x<4 endinit");
  CHECK_MENTIONS(property_error(model, "T=? [ F x=0 ]"), "--uniform-start");
  CHECK_MENTIONS(property_error(model, "filter(max, T=? [ F x=0 ], \"init\")"), "filter 'max'");
  CHECK_MENTIONS(property_error(model, "filter(avg, 1 / T=? [ F x=0 ], \"init\")"), "filter 'avg'");
  CHECK_MENTIONS(property_error(model, "x", {.uniform_start = true}), "several initial values");
  check_values(model, {{"filter(avg, T=? [ F x=0 ], \"init\")", 1.5}});
  check_values(model, {{"P=? [ F x=2 & y=1 ]", 0.125}}, {.uniform_start = true});
}

TEST_CASE("an mdp is simulated only under a named resolution") {
  const Model model = model_of(R"(module m x : [0..2];
    [a] x=0 -> 0.9 : (x'=1) + 0.1 : (x'=2); [b] x=0 -> 0.2 : (x'=1) + 0.8 : (x'=2); endmodule)");
  CHECK_MENTIONS(property_error(model, "P=? [ F x=1 ]"), "--resolve uniform");
  CHECK_MENTIONS(property_error(model, "Pmax=? [ F x=1 ]", {.uniform_choice = true}), "a maximum");
  check_values(model, {{"P=? [ F x=1 ]", 0.55}}, {.uniform_choice = true});
}

TEST_CASE("copies of modules and the search for initial states keep to the limit") {
  const auto load = [](const std::string& text) {
    Loading loading{.limits = {.unfolded_transitions = 1000}};
    return load_model(make_source("model", text), loading);
  };
  std::string copies = "formula f = 0";
  for (int i = 0; i < 100; ++i) copies += "+x";
  copies += "; module m x : [0..1]; [] f>0 -> true; endmodule";
  for (int i = 0; i < 10; ++i) {
    CHECK(load(copies).events.size() == i + 1);
    copies += " module m" + std::to_string(i) + " = m [x=x" + std::to_string(i) + "] endmodule";
  }
  CHECK_THROWS_WITH(load(copies), doctest::Contains("renamed modules have more than 1000 terms"));
  CHECK_THROWS_WITH(load("module m x : [0..900]; endmodule init mod(x,2)+mod(x+1,2)=0 endinit"),
                    doctest::Contains("terms to evaluate"));
}

}  // namespace
}  // namespace cosmos::prism::test
