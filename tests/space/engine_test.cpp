// The exact engine as a user meets it: its choice, its limits, automata and the examples.
#include <csignal>
#include <numbers>

#include "exact_runs.hpp"

namespace cosmos::testing {
namespace {

constexpr const char* endless_walk =
    "dtmc\nmodule walk\n  x : int;\n  [] true -> 0.5 : (x'=x+1) + 0.5 : (x'=0);\nendmodule\n";

std::string example(const std::string& path) {
  return " '" COSMOS_SOURCE_DIR "/examples/" + path + "'";
}

}  // namespace

TEST_CASE_FIXTURE(ExactRuns, "CSL is computed by default, unless a delay is general") {
  const std::string command = "cosmos net.gspn --prop 'P=? [ F<=1 down=1 ]' --width 0.1 --json";
  const Outcome computed = shell(command);
  CHECK(computed.results()[0]["engine"] == "exact");
  CHECK(holds(computed.err, "--simulate selects"));

  write("net.gspn", replaced(decay_net, "EXPONENTIAL(r)", "UNIFORM(0, 2)"));
  CHECK(shell(command).results()[0]["engine"] == "simulation");
  check_fails("net.gspn early.lha", {"net.gspn:4:", "'fail' is UNIFORM", "--simulate"});
}

TEST_CASE_FIXTURE(ExactRuns, "the time bound of an X is never passed over") {
  // The first firing comes at the rate 4, and its loop counts.
  write("race.sm",
        "ctmc\nmodule m\n  s : [0..1];\n  [] s=0 -> 1 : (s'=1) + 3 : true;\nendmodule\n");
  const double in_window = (std::exp(-4) - std::exp(-8)) / 4;
  check_values(
      "race.sm --prop 'P=? [ X<=1 s=1 ]' --prop 'P=? [ X[1,2] s=1 ]' --prop 'P=? [ !(X[1,2] s=1) "
      "]' "
      "--prop 'P=? [ X>20 s=0 ]' --prop 'P=? [ X=1 s=1 ]' --prop 'filter(max, P=? [ X<=1 true ], "
      "s=1)' "
      "--prop 'filter(count, P>0 [ X>1000 s=1 ])'",
      {decayed_by(4) / 4, in_window, 1 - in_window, 0.75 * std::exp(-80), 0, 0, 1});

  const json steps = values("gamble.nm --prop 'Pmax=? [ X<=1 s=1 ]' --prop 'Pmax=? [ X>1 s=1 ]'");
  CHECK(steps[0].at("value").get<double>() == doctest::Approx(0.6));
  CHECK(steps[1].at("value") == 0);
}

TEST_CASE_FIXTURE(ExactRuns, "an estimate stands beside its exact value") {
  const json both = results("net.gspn early.lha --exact");
  REQUIRE(both.size() == 4);
  CHECK(both[0]["value"].get<double>() == doctest::Approx(decayed_by(1)).epsilon(1e-6));
  CHECK(both[1]["engine"] == "simulation");
  CHECK(both[1]["covered"] == true);
  // At this level, next to no interval holds its value.
  CHECK(holds(cosmos("net.gspn early.lha --exact --level 0.001").out, "NO"));
}

TEST_CASE_FIXTURE(ExactRuns, "a sweep explores again only when the model changes") {
  check_values("net.gspn early.lha --property early --const r=1:2,T=1:2",
               {decayed_by(1), decayed_by(2), decayed_by(1, 2), decayed_by(2, 2)});
  check_values("queue.gspn --prop 'S=? [ jobs=0 ]' --const K=1:3", {2.0 / 3, 4.0 / 7, 8.0 / 15});
}

TEST_CASE_FIXTURE(ExactRuns, "what is left to chance is so in both engines") {
  check_values("gamble.nm --resolve uniform --prop 'P=? [ F s=1 ]' --prop 'Pmax=? [ F s=1 ]'",
               {0.45 / 0.7, 0.75});
  write("unit.sm", std::string(decay_prism) + "init true endinit\n");
  const std::string question = "unit.sm --prop 'P=? [ F<=1 down=1 ]'";
  check_values(question + " --uniform-start", {(1 + decayed_by(1)) / 2});
  const json range = values(question)[0];
  CHECK(range["value"].is_null());
  CHECK(range["low"].get<double>() == doctest::Approx(decayed_by(1)));
  CHECK(range["high"] == 1);
}

TEST_CASE_FIXTURE(ExactRuns, "initial states are solved for, not searched for") {
  write("wide.pm",
        "dtmc\nmodule m\n  x : [0..1000000]; y : [0..1000000]; z : [0..1000000];\n"
        "  [] true -> true;\nendmodule\ninit x<3 & y=x+5 & z>999998 endinit\n");
  check_values("wide.pm --prop 'filter(count, y>5, \"init\")'", {4});
}

TEST_CASE_FIXTURE(ExactRuns, "places outgrow their fields, and threads change no result") {
  // The second place takes 70,000 tokens at a time, which nothing in the marking foretells.
  write("grow.gspn", R"(Marking = {(room, 150);};
Transitions = {(fill, EXPONENTIAL(1)); (pack, EXPONENTIAL(1)); (use, EXPONENTIAL(1));};
InArcs = {(room, fill); (small, pack); (large, use, 70000);};
OutArcs = {(fill, small); (pack, large, 70000); (use, room);};)");
  const std::string question = "grow.gspn --prop 'S=? [ room=0 ]' --njob ";
  const double markings = 151.0 * 152 / 2;  // All are equally likely.
  check_values(question + "1", {151 / markings});
  const json many = values(question + "4");
  CHECK(many[0]["states"] == markings);
  CHECK(many == values(question + "1"));
}

TEST_CASE_FIXTURE(ExactRuns, "a state space that does not end is given up") {
  write("open.gspn", replaced(queue_net, "(jobs, arrive, K);", ""));
  check_fails("open.gspn --steady", {"open.gspn:2:", "infinite", "'jobs'", "--simulate"});

  const std::string question = "walk.pm --prop 'P=? [ F x=5 ]'";
  write("walk.pm", endless_walk);
  check_fails(question, {"values of 'x'", "memory limit", "--simulate"});
  write("walk.pm", replaced(endless_walk, "true", "x<100000"));
  check_values(question, {1});
  // The counter cannot go on after the reset that its last steps take.
  write("walk.pm",
        "dtmc\nmodule m\n  x : int;\n  y : [0..65535];\n  [] y<65534 -> (y'=y+1);\n  [] y>=65534 "
        "-> (y'=65535) & (x'=5);\nendmodule\n");
  check_values(question, {1});

  // No interval shows that this guard always holds.
  write("walk.pm", replaced(endless_walk, "true", "mod(x, 2)!=mod(x+1, 2)"));
  check_fails(question + " --max-memory 10", {"limit of 10 MB", "--simulate", "--max-memory"});
  const json late = values(question + " --time-limit 0.05")[0];
  CHECK(late["value"].is_null());
  CHECK(late["stopped"] == "time-limit");

  Process watched(path(), "exec cosmos " + question + " --force-TTY --update-time 0.01");
  REQUIRE(watched.await("exploring, "));
  watched.signal(SIGINT);
  CHECK(watched.finish().status == 130);
}

TEST_CASE_FIXTURE(ExactRuns, "a fault names the state in which it is met") {
  write("walk.pm", replaced(endless_walk, "int", "[0..4]"));
  check_fails("walk.pm --prop true", {"walk.pm:4:", "(x=4)"});
  write("trap.gspn", R"(Marking = {(a, 1);};
Transitions = {(go, EXPONENTIAL(1)); (spin, IMMEDIATE);};
InArcs = {(a, go); (b, spin);}; OutArcs = {(go, b); (spin, b);};)");
  check_fails("trap.gspn --loop 1", {"timeless trap", "'spin'", "b=1"});
}

TEST_CASE_FIXTURE(ExactRuns, "an automaton's means are those of the accepted paths") {
  const double when = (1 - 2 / std::numbers::e) / decayed_by(1);
  check_values("net.gspn early.lha --hasl 'E[int(up)]' --hasl '2 * E[last(down - t)] / PROB'",
               {decayed_by(1), when, when, 2 * (1 - when) / decayed_by(1)});
  check_values("net.gspn early.lha --const r=1e-30", {1e-30, 0.5});
  check_values("net.gspn early.lha --const r=1e-40,T=1e40", {decayed_by(1), 1e40 * when});
  check_values("net.gspn --formula 'F[1;2] up=1'", {std::exp(-1)});
  CHECK(values("net.gspn early.lha --const T=0")[1]["value"].is_null());
}

TEST_CASE_FIXTURE(ExactRuns, "what is beyond the product chain is refused at its cause") {
  const Outcome some = exact(
      "net.gspn early.lha --json --hasl 'E[max(up)]' --hasl 'VAR[last(t)]' --hasl 'E[last(t * t)]' "
      "--hasl 'CDF(last(t), 1, 0, 2)' --hasl 'QUANTILE(last(t), 0.5)'");
  CHECK(some.status == 1);
  CHECK(some.results()[0]["value"].get<double>() == doctest::Approx(decayed_by(1)));
  for (const char* cause : {"max along a path", "VAR", "not linear", "PDF or CDF", "QUANTILE"}) {
    CHECK_MESSAGE(holds(some.err, cause), cause);
  }

  const auto check_automaton = [&](const std::string& old, const std::string& fresh,
                                   const std::string& cause) {
    write("odd.lha", replaced(decay_automaton, old, fresh));
    check_fails("net.gspn odd.lha", {"odd.lha:8:", cause, "--simulate"});
  };
  check_automaton("#);};", "#); ((wait, wait), #, t = 0.5, {t = 0});};", "a clock that is reset");
  check_automaton("t:1", "t:up + 1", "one constant rate");
  check_automaton("t <= T", "t <= down", "compares a clock with no constant");
  check_fails("net.gspn --loop '#3'", {"a number of firings"});
}

TEST_CASE_FIXTURE(ExactRuns, "the examples of the exact engine give what their comments derive") {
  const std::string herman = example("herman/herman.prism") + example("herman/worst-case.props");
  check_values(herman, {48.0 / 7, 20.0 / 7});
  const json by_tokens = values(herman + " --property worst --const start_tokens=5:2:7");
  for (const json& worst : by_tokens) CHECK(worst["high"].get<double>() < 48.0 / 7);

  check_values(example("cluster/cluster.gspn") + example("cluster/quality.props") + " --const N=4",
               {std::exp(-24 * (8.0 / 500 + 2.0 / 4000 + 1.0 / 5000))});

  const double p = 0.58;
  const double q = 1 - p;
  const std::string firewire = example("firewire/firewire.prism") +
                               example("firewire/firewire.props") + " --const fast=0.58";
  CHECK(values(firewire + " --property elects")[0]["value"] == true);
  // The deadline leaves time for one round with different tosses, and none before it.
  check_values(
      firewire + ",D=200 --property collisions --property ticks --property in_time",
      {(p * p + q * q) / (2 * p * q), (p * p * 91 + q * q * 173) / (2 * p * q) + 170, 2 * p * q});
}

}  // namespace cosmos::testing
