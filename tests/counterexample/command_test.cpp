// `cosmos counterexample` on each kind of model and bound, and its files.
#include <cstdlib>

#include "explained.hpp"

namespace cosmos::testing {
namespace {

std::multiset<int> values_in(const json& subsystem, const std::string& variable) {
  std::multiset<int> values;
  for (const json& state : subsystem.at("states"))
    values.insert(state["values"].at(variable).get<int>());
  return values;
}

}  // namespace

TEST_CASE_FIXTURE(Explained, "the nested loops need five states, and three paths") {
  const json all = answer(std::string(nested_bound) + " --paths");
  CHECK(all["probability"] == about(1861.0 / 2617));
  const json& part = all["subsystem"];
  CHECK(part["probability"] == about(108.0 / 325));
  CHECK(values_in(part, "s") == std::multiset{1, 5, 6, 7, 8});
  CHECK(part["actions"] == json::parse(R"([["start"],["connect"],["send"],["send"],["wait"]])"));
  REQUIRE(part["components"].size() == 3);
  CHECK(part["components"][0]["size"] == 7);
  CHECK(part["components"][2]["inputs"][0]["returning"] == about(0.35));
  REQUIRE(all["paths"].size() == 3);
  CHECK(all["paths"][2]["states"].size() == 8);
  CHECK(all["paths_probability"] == about(0.31806));
  CHECK(all["paths_suffice"] == true);

  const json capped = answer(std::string(nested_bound) + " --paths --max-paths 2");
  CHECK(capped["paths"].size() == 2);
  CHECK(capped["paths_suffice"] == false);
  CHECK(holds(explain(std::string(nested_bound) + " --paths --max-paths 2").out, "--max-paths"));
}

TEST_CASE_FIXTURE(Explained, "the model's own best paths serve if the subsystem's are too many") {
  // The subsystem tends to 108/325 = 0.332308. With 1 2 3 5, three paths have 0.3416.
  const json all = answer("nested.prism --prop 'P<=0.3323 [ F s=5 ]' --paths --max-paths 3");
  CHECK(all["paths_suffice"] == true);
  CHECK(all["paths_probability"] == about(0.216 + 0.0756 + 0.05));
  CHECK(values_in(all["subsystem"], "s").contains(3));
}

TEST_CASE_FIXTURE(Explained, "each relation, on F, U and G") {
  const auto of = [&](const std::string& property) {
    return answer("nested.prism --prop '" + property + "'");
  };
  CHECK(of("P<=0.72 [ F s=5 ]")["holds"] == true);
  CHECK(of("P>0.7 [ F s=5 ]")["probability"] == about(1861.0 / 2617));
  CHECK(
      holds(explain("nested.prism --prop 'P>0 [ F s=5 ]'").out, "holds: the probability is 0.711"));

  const json lower = of("P>=0.8 [ F s=5 ]")["subsystem"];
  CHECK(lower["probability"] > 0.2);
  CHECK(values_in(lower, "s").contains(9));
  CHECK_FALSE(values_in(lower, "s").contains(5));
  CHECK(of("P>=0.7 [ G s!=5 ]")["subsystem"]["probability"] == about(108.0 / 325));
  CHECK(of("P<0.1 [ G s!=5 ]")["subsystem"]["probability"] == about(0.9 * 0.8 * 0.7 * 0.2));
  CHECK(values_in(of("P<0.04 [ s!=6 U s=5 ]")["subsystem"], "s") == std::multiset{1, 2, 3, 5});
  CHECK(values_in(of("P>=0.5 [ s!=6 U s=5 ]")["subsystem"], "s") == std::multiset{1, 6});

  CHECK(of("P<=0 [ F s=5 ]")["subsystem"]["states"].size() == 4);
  CHECK(of("P>=1 [ F s=5 ]")["subsystem"]["states"].size() == 5);
  CHECK(of("P<1 [ F s=5|s=9 ]")["subsystem"]["probability"] == 1);
  CHECK(of("P<0.5 [ F s=1 ]")["subsystem"]["states"].size() == 1);
  CHECK(of("P>0 [ F false ]")["subsystem"]["states"].size() == 1);
  CHECK(of("P<0 [ F false ]")["subsystem"]["probability"] == 0);
}

TEST_CASE_FIXTURE(Explained, "equality breaks a strict bound only") {
  write("m.pm", "dtmc module m x : [0..2]; [] x=0 -> 0.5 : (x'=1) + 0.5 : (x'=2); endmodule");
  CHECK(answer("m.pm --prop 'P<=0.5 [ F x=1 ]'")["holds"] == true);
  const json strict = answer("m.pm --prop 'P<0.5 [ F x=1 ]' --paths");
  CHECK(strict["subsystem"]["probability"] == about(0.5));
  CHECK(strict["paths_suffice"] == true);
}

TEST_CASE_FIXTURE(Explained, "a CTMC gives its embedded chain") {
  write("m.sm",
        "ctmc module m x : [0..2]; [a] x=0 -> 3 : (x'=1); [b] x=0 -> 1 : (x'=2); endmodule");
  const json part = answer("m.sm --prop 'P<0.5 [ F x=1 ]'")["subsystem"];
  CHECK(part["transitions"].size() == 1);
  CHECK(part["transitions"][0][2] == 0.75);
  CHECK(part["actions"][0][0] == "a");
}

TEST_CASE_FIXTURE(Explained, "a net's vanishing markings are shown") {
  write("n.gspn", R"(PlacesList = {up, choice, down, safe}; Marking = {(up, 1);};
Transitions = {(fault, EXPONENTIAL(2), 1, 1, SINGLE); (miss, IMMEDIATE, 1, 1); (catch, IMMEDIATE, 1, 4);};
InArcs = {(up, fault); (choice, miss); (choice, catch);};
OutArcs = {(fault, choice); (miss, down); (catch, safe);};)");
  const json part = answer("n.gspn --prop 'P<0.1 [ F down=1 ]'")["subsystem"];
  CHECK(part["probability"] == about(0.2));
  CHECK(part["actions"] == json::parse(R"([["fault"], ["miss"]])"));
}

TEST_CASE_FIXTURE(Explained, "an MDP is explained under the scheduler that breaks the bound") {
  write("m.nm", R"(mdp module m x : [0..2];
  [idle] x=0 -> true;
  [safe] x=0 -> 0.1 : (x'=1) + 0.9 : (x'=2);
  [bold] x=0 -> 0.6 : (x'=1) + 0.4 : (x'=2);
endmodule)");
  const json upper = answer("m.nm --prop 'P<=0.5 [ F x=1 ]'");
  CHECK(upper["probability"] == about(0.6));
  CHECK(upper["subsystem"]["actions"][0][0] == "bold");
  const json idle = answer("m.nm --prop 'P>=0.5 [ F x=1 ]'");
  CHECK(idle["probability"] == 0);
  CHECK(idle["subsystem"]["probability"] == 1);
  const json fair = answer("m.nm --prop 'P>=0.5 [ F x=1 ]' --fair");
  CHECK(fair["probability"] == about(0.1));
  CHECK(fair["subsystem"]["actions"][0][0] == "safe");
  CHECK(holds(explain("m.nm --prop 'Pmax>=0.7 [ F x=1 ]'").err, "some scheduler"));
}

TEST_CASE_FIXTURE(Explained, "a statechart's states are told by the names of their nodes") {
  write("coin.puml", R"(@startuml
[*] --> playing
state flip <<choice>>
playing --> playing
playing --> flip
flip --> won : 0.25
flip --> broke : 0.75
@enduml)");
  const Outcome upper = explain(R"(coin.puml --prop 'P<=0.2 [ F "won" ]')");
  CHECK_MESSAGE(holds(upper.out, "=won)  target"), upper.out, upper.err);
  // A fair scheduler cannot play for ever.
  const json lower = answer(R"(coin.puml --prop 'P>=0.5 [ F "won" ]')");
  CHECK(lower["subsystem"]["probability"] == about(0.75));
  CHECK(holds(lower["subsystem"]["states"].dump(), "broke"));
}

TEST_CASE_FIXTURE(Explained, "of several initial states, the worst is explained") {
  write("m.pm", R"(dtmc module m x : [0..3];
  [] x=0 -> 0.2 : (x'=2) + 0.8 : (x'=3);
  [] x=1 -> 0.6 : (x'=2) + 0.4 : (x'=3);
endmodule init x<2 endinit)");
  const json upper = answer("m.pm --prop 'P<=0.5 [ F x=2 ]'");
  CHECK(upper["probability"] == about(0.6));
  CHECK(values_in(upper["subsystem"], "x") == std::multiset{1, 2});
  CHECK(values_in(answer("m.pm --prop 'P>=0.3 [ F x=2 ]'")["subsystem"], "x") ==
        std::multiset{0, 3});
}

TEST_CASE_FIXTURE(Explained, "the saved chain breaks the bound again, and can be explained") {
  REQUIRE(explain(std::string(nested_bound) + " --output part.tra").status == 0);
  for (const std::string goal : {R"("target")", R"("failed")", "s=5"}) {
    const Outcome again = run(path(), "cosmos part.tra --json --prop 'P=? [ F " + goal + " ]'");
    CHECK(again.results()[0]["value"] == about(108.0 / 325));
  }
  const json less = answer("part.tra --prop 'P<=0.2 [ F \"target\" ]' --output less.tra");
  CHECK(less["subsystem"]["probability"] == about(0.216));
}

TEST_CASE_FIXTURE(Explained, "what is lost from a saved chain satisfies no negated label") {
  write("m.pm", read("nested.prism") + R"(label "working" = s!=5;)");
  REQUIRE(explain(R"(m.pm --prop 'P<=0.3 [ F !"working" ]' --output part.tra)").status == 0);
  const Outcome again = run(path(), R"(cosmos part.tra --json --prop 'P=? [ F !"working" ]')");
  CHECK(again.results()[0]["value"] == about(108.0 / 325));
}

TEST_CASE_FIXTURE(Explained, "DOT nests its clusters, and names stay text") {
  REQUIRE(explain(std::string(nested_bound) + " --output a.dot").status == 0);
  CHECK(holds(read("a.dot"), "\n      subgraph cluster_3 { label=\"C3, of 2 states\""));
  const json odd = answer("odd.pnml --prop 'P<=0.5 [ F done=1 ]' --output b.dot");
  CHECK(odd["subsystem"]["states"][1]["values"][R"(a"b\n&lt;)"] == 1);
  CHECK(holds(read("b.dot"), R"(a\"b\\n&amp;lt;=1)"));
}

TEST_CASE_FIXTURE(Explained, "other properties and wrong options are refused by name") {
  const auto check_refused = [&](const std::string& arguments, int status, const char* words) {
    const Outcome outcome = explain("nested.prism " + arguments);
    INFO(arguments, "\n", outcome.err);
    CHECK(outcome.status == status);
    CHECK(holds(outcome.err, words));
    CHECK(outcome.out.empty());
  };
  check_refused("--prop 'P=? [ F s=5 ]'", 1, "no bound to break");
  check_refused("--prop 'P<0.1 [ F<=9 s=5 ]'", 1, "time-bounded");
  check_refused("--prop 'P<0.1 [ X s=5 ]'", 1, "operator X");
  check_refused("--prop 'S<0.1 [ s=5 ]'", 1, "long-run");
  check_refused("--prop 'P<0.1 [ F P>0.5 [ X s=5 ] ]'", 1, "nested");
  check_refused("--prop 'P<0.1 [ F s=5 ] & s=1'", 1, "expression over operators");
  check_refused("--prop 'P<0.1 [ F t=5 ]'", 1, "--prop:1:11");
  write("two.props", "P<0.1 [ F s=5 ];\nP<0.2 [ F s=5 ];");
  check_refused("two.props", 1, "--property");
  CHECK(answer("nested.prism two.props --property 2")["formula"] == "P<0.2 [ F s=5 ]");
  check_refused("", 2, "--prop");
  check_refused("two.props --simulate", 2, "--simulate");
  check_refused("two.props --const a=1:3", 2, "sweep");
  check_refused("two.props --output x.csv", 2, "x.csv");
  CHECK(run(path(), "cosmos nested.prism two.props --paths").status == 2);
}

TEST_CASE_FIXTURE(Explained, "crowds needs few of its states" *
                                 doctest::test_suite("needs corpus") *
                                 doctest::skip(std::getenv("COSMOS_CORPUS") == nullptr)) {
  const json all = answer(
      "\"$COSMOS_CORPUS\"/qvbs/dtmc/crowds/crowds.prism --const TotalRuns=6,CrowdSize=10 "
      "--prop 'P<=0.05 [ F observe0>1 ]'");
  CHECK(all["probability"] == about(0.1454852));  // Published with the model.
  CHECK(all["subsystem"]["probability"] > 0.05);
  CHECK(all["subsystem"]["states"].size() <= 266);
}

}  // namespace cosmos::testing
