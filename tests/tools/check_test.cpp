#include "cli/study.hpp"

namespace cosmos::testing {
namespace {

/// `both` needs the one token twice, nothing marks `void`, and `log` grows for ever.
constexpr const char* flawed_net = R"(const int N = 2;
const int Spare = 1;  % Spare is named again only here.
PlacesList = {left, right, void, log, pool, pair};
Marking = {(left, 1); (pool, 2 * N);};
Transitions = {
  (go, EXPONENTIAL(1), 1, 1, SINGLE);   (return, EXPONENTIAL(1), 1, 1, SINGLE);
  (both, EXPONENTIAL(1), 1, 1, SINGLE); (starved, EXPONENTIAL(1), 1, 1, SINGLE);
  (join, UNIFORM(1, 2), 1, 1, SINGLE);  (blocked, EXPONENTIAL(1), 1, 1, SINGLE);
};
InArcs = {(left, go); (right, return); (left, both); (right, both); (void, starved);
          (pool, join, 2); (log, blocked, 2);};
OutArcs = {(go, right); (go, log); (return, left); (both, left); (both, right); (join, pair);
           (starved, void);};
InhibitorArcs = {(log, blocked, 2);};
)";

constexpr const char* flawed_automaton = R"(VariablesList = {t};
PROB;
InitialLocations = {wait};
FinalLocations = {late, many};
Locations = {(wait, TRUE, (t:1)); (late, TRUE); (many, log > 5); (lost, TRUE); (full, pair > 2);};
Edges = {((wait, late), ALL, t > 3, #); ((wait, many), ALL, #, #);
         ((wait, lost), {both}, t < 1, #); ((wait, full), #, t = 1, #);};
)";

class Checked : public Study {
 public:
  [[nodiscard]] json check(const std::string& arguments, int status = 0) const {
    const Outcome outcome = shell("cosmos check --json " + arguments);
    REQUIRE_MESSAGE(outcome.status == status, outcome.err);
    return outcome.json();
  }
};

void check_warnings(const json& description, const std::vector<std::string>& expected) {
  const json& warnings = description.at("warnings");
  INFO(warnings.dump(1));
  REQUIRE(warnings.size() == expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    CHECK_MESSAGE(holds(warnings[i].get<std::string>(), expected[i]), expected[i]);
  }
}

}  // namespace

TEST_CASE_FIXTURE(Checked, "a net's sizes, invariants, bounds and flaws") {
  write("flawed.gspn", flawed_net);
  write("flawed.lha", flawed_automaton);
  const json found = check("flawed.gspn flawed.lha");
  CHECK(found["model"]["places"] == 6);
  CHECK(found["delays"] == json{{"EXPONENTIAL", 5}, {"UNIFORM", 1}});
  CHECK(found["automaton"]["edges"] == 4);
  const auto has_invariant = [&](const json& weights, int total) {
    return std::ranges::count(found["invariants"], json{{"weights", weights}, {"total", total}}) ==
           1;
  };
  CHECK(has_invariant({{"left", 1}, {"right", 1}}, 1));
  CHECK(has_invariant({{"pool", 1}, {"pair", 2}}, 4));
  CHECK(found["bounds"]["pair"] == json{0, 2});
  CHECK(found["bounds"]["log"] == json{0, "Infinity"});
  check_warnings(found, {"'both' can never fire: by an invariant", "'void' never holds a token",
                         "'log' always inhibits it", "'lost' is unreachable",
                         "'full' is unreachable", "two edges from 'wait' may match",
                         "flawed.gspn:2:11: warning: the constant 'Spare' is not used"});
  CHECK(found["engines"]["simulate"]["applies"] == true);
  CHECK(found["engines"]["exact"]["applies"] == false);
  CHECK(holds(found["engines"]["exact"]["remark"], "'join' is UNIFORM"));
}

TEST_CASE_FIXTURE(Checked, "commands that are never enabled, or never joined") {
  write("dead.pm", R"(dtmc
module a
  s : [0..5];
  n : [0..100];
  [] s=0 -> 0.5 : (s'=1) + 0.5 : (s'=2);
  [] s=3 -> (s'=4);
  [] s=1 & n<100 -> (n'=n+1);
  [] n=99 -> (n'=0);
  [meet] s=2 -> (s'=0);
endmodule
module b
  [meet] s=1 & s=2 -> true;
endmodule
)");
  check_warnings(check("dead.pm"), {"dead.pm:6:3: warning: this command is never enabled",
                                    "dead.pm:9:3: warning: this command is never taken",
                                    "dead.pm:12:3: warning: this command is never enabled"});
}

TEST_CASE_FIXTURE(Checked, "which engine takes which property") {
  const json found =
      check("unit.sm --prop 'P=? [ F P>0.5 [ X down=1 ] ]' --prop 'P=? [ F dwon=1 ]'", 1);
  CHECK(found["engines"]["simulate"]["refusals"].at(0)["properties"] ==
        json{"P=? [ F P>0.5 [ X down=1 ] ]"});
  CHECK(found["engines"]["exact"]["refusals"].empty());
  REQUIRE(found["errors"].size() == 1);
  CHECK(holds(found["errors"][0], "did you mean 'down'"));
  CHECK(check("net.gspn early.lha --hasl 'v=VAR(Last(t))'")["engines"]["exact"]["refusals"].at(
            0)["properties"] == json{"v"});
}

TEST_CASE_FIXTURE(Checked, "with --exact, the states and the deadlocks are counted") {
  const json found = check("net.gspn --exact");
  CHECK(found["state_space"]["states"] == 2);
  CHECK(found["state_space"]["deadlocks"] == 1);
  CHECK(found["deadlock"] == "(up=0, down=1)");
  write("chain.tra", "3 3\n0 1 0.25\n0 2 0.75\n1 2 1\n");
  CHECK(check("chain.tra")["state_space"]["states"] == 3);
}

TEST_CASE_FIXTURE(Checked, "sound examples draw no warning") {
  for (const std::string files :
       {"tandem/tandem.gspn tandem/full.lha", "polling/polling.gspn polling/waiting.lha",
        "herman/herman.prism herman/herman.props", "fruit-machine/*.puml"}) {
    const Outcome outcome = run(COSMOS_SOURCE_DIR "/examples", "cosmos check " + files);
    CHECK_MESSAGE(holds(outcome.out, "\n0 errors, 0 warnings.\n"), outcome.err);
  }
}

TEST_CASE_FIXTURE(Checked, "a formula that commands share is bounded again as its variables grow") {
  write("shared.pm", R"(dtmc
formula sum = x + 2*y;
module m
  x : [0..9]; y : [0..9]; z : [0..9];
  [] sum>3 -> (z'=9);
  [] sum=3 -> (z'=sum);
  [] sum=1 -> (y'=1);
  [] sum=0 -> (x'=1);
endmodule)");
  const json found = check("shared.pm");
  CHECK(found["bounds"]["z"] == json{0, 3});
  check_warnings(found, {"shared.pm:5:"});
}

}  // namespace cosmos::testing
