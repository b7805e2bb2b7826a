// The shape of the lowered model, and the examples.
#include <cmath>
#include <map>

#include "solved.hpp"

namespace cosmos::testing {
namespace {

std::size_t intermediate_states(const Solved& solved) {
  const exact::Chain& chain = solved.space.chain();
  std::size_t count = 0;
  for (exact::StateId state = 0; state < chain.states(); ++state) count += chain.is_instant(state);
  return count;
}

std::size_t branches_of(const Model& model) {
  std::size_t count = 0;
  for (const Event& event : model.events) {
    for (const Participant& participant : event.participants) {
      for (const Command& command : participant) count += command.branches.size();
    }
  }
  return count;
}

/// Each region may idle or toss a coin, and all write one variable.
std::string parallel_coins(int regions) {
  std::string text = "legend\nlast : [0..100];\nendlegend\nstate all {\n";
  for (int i = 0; i < regions; ++i) {
    for (const char c : std::string_view("[*] --> a#\nstate c# <<choice>>\na# --> a#\na# --> c#\n"
                                         "c# --> a# : 0.5\nc# --> b# : 0.5 / last := #\n--\n")) {
      text += c == '#' ? std::to_string(i) : std::string(1, c);
    }
  }
  return diagram(text + "}");
}

Model fruit_machine(const std::map<std::string, double>& constants) {
  Loading loading{.overrides = Overrides(constants)};
  Model model = statechart::load_model(
      read_source(COSMOS_SOURCE_DIR "/examples/fruit-machine/fruit-machine.puml"), loading);
  CHECK(loading.warnings.all().empty());
  return model;
}

/// The table of prizes, where the symbols are bar, cherry, grapes and other.
std::size_t prize_for(const std::string& reels) {
  const std::vector<std::pair<std::string, std::size_t>> table{{"bbb", 10}, {"ccc", 5}, {"ggg", 5},
                                                               {".bb", 5},  {"c.c", 2}, {"gg.", 2},
                                                               {"..b", 2},  {"..c", 1}};
  for (const auto& [pattern, prize] : table) {
    const auto matches = [](char wanted, char shown) { return wanted == '.' || wanted == shown; };
    if (std::ranges::equal(pattern, reels, matches)) return prize;
  }
  return 0;
}

/// The law of the sum of the prizes.
std::vector<double> prizes_of(int games) {
  const std::map<char, double> odds{{'b', 0.1}, {'c', 0.2}, {'g', 0.2}, {'o', 0.5}};
  std::vector<double> law{1};
  for (; games > 0; --games) {
    const std::vector<double> before = std::exchange(law, std::vector<double>(law.size() + 10));
    for (const auto& [a, p] : odds) {
      for (const auto& [b, q] : odds) {
        for (const auto& [c, r] : odds) {
          const std::size_t prize = prize_for({a, b, c});
          for (std::size_t i = 0; i < before.size(); ++i) law[i + prize] += before[i] * p * q * r;
        }
      }
    }
  }
  return law;
}

}  // namespace

TEST_CASE("the model grows with the chart, not with its configurations") {
  CHECK(branches_of(chart_of(parallel_coins(40))) <= 2 * branches_of(chart_of(parallel_coins(20))));
}

TEST_CASE("there are intermediate states only where a choice depends on a draw") {
  const std::string coin = "state c <<choice>>\na --> c\nc --> b : 0.25\nc --> d : 0.75\n";
  const auto count = [](const std::string& body) {
    return intermediate_states(Solved(chart_of(diagram(body))));
  };
  CHECK(count("[*] --> a\n" + coin + "b --> a\nb --> d") == 0);
  CHECK(count("[*] --> a\n" + coin + "--\n[*] --> e\ne --> f") == 0);
  CHECK(count("legend\nx : [0..2];\nendlegend\n[*] --> a\na --> b : / x := 1\n--\n[*] --> e\n"
              "e --> f : / x := 2") == 0);
  CHECK(count("[*] --> a\n" + coin + "--\n[*] --> e\ne --> f\ne --> g") == 2);
}

TEST_CASE("choices may follow each other, and a final node has a label") {
  const Solved solved(chart_of(diagram(R"(state job {
[*] --> a
state first <<choice>>
state second <<choice>>
a --> first
first --> b : 1/2
first --> second : 1/2
second --> b : 1/3
second --> [*] : 2/3
})")));
  solved.check(R"(P=? [ X "job.final" ])", 1.0 / 3);
  solved.check(R"(P=? [ X "deadlock" ])", 1);
  CHECK(solved.space.describe(0) == "(job.state=a)");
}

TEST_CASE("rounded probabilities may follow each other") {
  const Solved solved(chart_of(diagram(R"([*] --> a
state first <<choice>>
state second <<choice>>
a --> first
first --> b : 0.33333
first --> second : 0.66666
second --> b : 0.33333
second --> c : 0.66666)")));
  solved.check(R"(P=? [ X "c" ])", 4.0 / 9);
}

TEST_CASE("equal values that one step writes are no choice") {
  const Solved solved(
      chart_of(diagram("legend\nx : [0..2];\nendlegend\n[*] --> a\n"
                       "a --> b : / x := x + 1\n--\n[*] --> c\nc --> d : / x := x + 1")));
  solved.check("P=? [ X x=1 ]", 1);
}

TEST_CASE("an export is stuck exactly where its chart leaves a range") {
  const std::string text = diagram(
      "legend\nx : [0..1];\nendlegend\n[*] --> a\nstate c <<choice>>\na --> c : / x := x + 1\n"
      "c --> b : 0.75\nc --> a : 0.25");
  CHECK_THROWS_WITH_AS(Solved(chart_of(text)), doctest::Contains("'x'"), Error);
  Solved(export_of(text)).check(R"(Pmax=? [ F "deadlock" ])", 0.25);
}

TEST_CASE("the fruit machine gives the convolution of its prizes") {
  const std::vector<double> prizes = prizes_of(4);
  const double at_most_two = prizes[0] + prizes[1] + prizes[2];
  const std::string gain = "=? [ gamecount<4 U gamecount=4 & money>=202 ]";
  const Solved solved(fruit_machine({{"games", 4}}));
  solved.check("Pmin" + gain, at_most_two);
  solved.check("Pmax" + gain, at_most_two);
  solved.check("Pmin" + gain, 0, false);
  solved.check(R"(Rmin{"prizes"}=? [ F gamecount=4 ])", 4 * 0.587, false);
}

TEST_CASE("endless play empties the fruit machine") {
  const Solved solved(fruit_machine({{"endless", 1}, {"capacity", 200}}));
  solved.check("Pmin=? [ F money<1 ]", 1);
}

TEST_CASE("the nodes of a region share one record of their draws") {
  std::string body = "[*] --> a0\n";
  for (int i = 0; i < 20; ++i) {
    for (const char c : std::string_view(
             "state c# <<choice>>\na# --> a#\na# --> c#\nc# --> a0 : 0.5\nc# --> a@ : 0.5\n")) {
      body += c == '#' || c == '@' ? std::to_string(c == '#' ? i : i + 1) : std::string(1, c);
    }
  }
  const Model model = chart_of(diagram(body));
  CHECK(model.variables.size() == 3);  // The node, the stage and the record.
  Solved(model).check(R"(Pmax=? [ F<=3 "a3" ])", 0.125);
}

TEST_CASE("the regions that edges leave count towards the limit") {
  std::string body = "[*] --> s0\n";
  for (int i = 0; i < 60; ++i) {
    const std::string name = "s" + std::to_string(i);
    body +=
        name + " --> " + name + "\nstate " + name + " {\n[*] --> s" + std::to_string(i + 1) + "\n";
  }
  for (int i = 0; i < 60; ++i) body += "}\n";
  Loading loading{.limits = {.unfolded_transitions = 1000}};
  CHECK_THROWS_WITH(statechart::load_model(make_source("chart.puml", diagram(body)), loading),
                    doctest::Contains("--max-unfolded"));
}

}  // namespace cosmos::testing
