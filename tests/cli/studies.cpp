// Splitting and the long run, where a closed form in tests/cases does not say it all.
#include "study.hpp"

namespace cosmos::testing {
namespace {

constexpr const char* rare_examples = COSMOS_SOURCE_DIR "/examples/rare/";

json answered(const Study& study, const std::string& arguments) {
  const Outcome outcome = study.shell("exec cosmos --seed 1 --level 0.9999 --json " + arguments);
  REQUIRE_MESSAGE(outcome.status == 0, arguments, "\n", outcome.err);
  return outcome.results();
}

void check_split(const std::string& arguments) {
  const json both =
      answered(Study(), rare_examples + arguments + " --rare --exact --relative --width 0.4");
  CHECK(both[1].at("method") == "splitting");
  CHECK(both[0].at("value") < 1e-8);
  check_covers(both[1], both[0].at("value"));
}

TEST_CASE("splitting holds the exact engine's value, with or without a hint") {
  check_split(R"(tandem.sm --prop 'P=? [ "busy" U second=40 ]')");
  check_split(R"(tandem.sm --prop 'P=? [ "busy" U second=30 ]' --importance first+second)");
  check_split(R"(repairable.sm --prop 'P=? [ F<=10 "down" ]')");
}

TEST_CASE("splitting gives one answer on any threads and lanes") {
  const Study study;
  const std::string arguments =
      std::string(rare_examples) + "tandem.sm --prop 'P=? [ F<=2 second=15 ]' --rare --max-run 20";
  CHECK(answered(study, arguments + " --njob 1 --lanes 4") ==
        answered(study, arguments + " --njob 2"));
}

TEST_CASE("--rare is suggested, left out where it is not needed, and refused by name") {
  const Study study;
  CHECK(holds(study.cosmos("net.gspn early.lha --const T=1e-12").out, "--rare"));
  const json common = study.results("net.gspn early.lha --property early --rare");
  CHECK(common[0].at("method") == "clopper-pearson");
  check_covers(common[0], decayed_by(1));

  const Outcome mean = study.cosmos("net.gspn early.lha --property when --rare");
  CHECK(mean.status == 1);
  CHECK(holds(mean.err, "--rare estimates only the probability"));
  study.check_refused("net.gspn early.lha --rare --importance dwn", 1, "'down'");
  study.check_refused("net.gspn early.lha --rare --output-raw raw.txt", 2, "whole paths");
}

TEST_CASE("splitting follows the failures of what is almost sure") {
  const Study study;
  study.write("pump.sm", "ctmc module pump n : [0..9]; [] n<9 -> 0.01 : (n'=n+1); endmodule");
  // Nine arrivals of a Poisson process of mean 0.01.
  const double failure = std::exp(-0.01) * 1e-18 / 362880 * (1 + 1e-3 + 1e-4 / 110);
  const json rows =
      answered(study, "pump.sm --rare --relative --width 1 --prop '1 - P=? [ G<=1 n<9 ]'");
  check_covers(rows[0], failure);
  CHECK(rows[0].at("high") < 10 * failure);

  // Four arrivals have the chance 4.13e-10.
  const json near = answered(study,
                             "pump.sm --rare --max-run 100 --prop 'P=? [ G<=1 n<4 ]' --prop "
                             "'P>=1-1e-9 [ G<=1 n<4 ]' --prop 'P>=1-1e-10 [ G<=1 n<4 ]'");
  check_covers(near[0], 1 - 4.1335e-10);
  CHECK(near[0].at("low") > 1 - 1e-9);
  CHECK(near[1].at("value") == true);
  CHECK(near[2].at("value") == false);
}

TEST_CASE("splitting finds the ways to the goal that take one very slow event") {
  const Study study;
  const auto check_against_exact = [&](const std::string& model, const std::string& property) {
    const json both =
        answered(study, model + " --rare --exact --max-run 100 --prop '" + property + "'");
    check_covers(both[1], both[0].at("value"));
    CHECK(both[1].at("high") < 2 * both[0].at("value").get<double>());
  };
  study.write("common.sm", R"(ctmc module m n : [0..6];
    [] n<6 -> 0.01 : (n'=n+1) + 1e-9 : (n'=6);  [] n>0 & n<6 -> 1 : (n'=n-1); endmodule)");
  check_against_exact("common.sm", "P=? [ F<=10 n=6 ]");
  study.write("crew.pm", R"(dtmc module m n : [0..6]; lost : bool;
    [] !lost & n<6 -> 0.01 : (n'=n+1) + 1e-8 : (lost'=true) + 0.99-1e-8 : (n'=max(n-1, 0));
    [] lost & n<6 -> 0.3 : (n'=n+1) + 0.7 : true; endmodule)");
  check_against_exact("crew.pm", "P=? [ F<=30 n=6 ]");
  study.write("cover.gspn", R"(
Transitions = {(fail, EXPONENTIAL(0.01)); (mend, EXPONENTIAL(1));
  (covered, IMMEDIATE, 1, 1); (missed, IMMEDIATE, 1, 1e-8);};
InArcs = {(down, mend); (hit, covered); (hit, missed);};
InhibitorArcs = {(down, fail, 6);};
OutArcs = {(fail, hit); (covered, down); (missed, down, 6);};)");
  check_against_exact("cover.gspn", "P=? [ F<=10 down>=6 ]");
}

TEST_CASE("splitting counts the alternative of a goal that only looks far") {
  const Study study;
  study.write("two.sm", R"(ctmc module m a : [0..3]; b : [0..24];
    [] a<3 -> 1.5e-3 : (a'=a+1);  [] a>0 -> 1 : (a'=a-1);
    [] b<24 -> 0.5 : (b'=b+1);  [] b>0 -> 1 : (b'=b-1); endmodule)");
  const json both =
      answered(study, "two.sm --rare --exact --max-run 100 --prop 'P=? [ F<=40 a=3 | b=24 ]'");
  check_covers(both[1], both[0].at("value"));
  CHECK(both[1].at("high") < 1.5 * both[0].at("value").get<double>());
}

TEST_CASE("splitting follows one delay far into its tail, while nothing fires") {
  const Study study;
  const auto check_survival = [&](const std::string& law, const std::string& time, double chance) {
    study.write("life.gspn", replaced(decay_net, "EXPONENTIAL(r)", law));
    const json found =
        answered(study, "life.gspn --rare --max-run 100 --prop 'P=? [ G<=" + time + " up=1 ]'")[0];
    check_covers(found, chance);
    CHECK(found.at("high") < 2 * chance);
  };
  check_survival("EXPONENTIAL(1)", "16", std::exp(-16));
  check_survival("GEOMETRIC(0.5, 1)", "24.5", 0x1p-24);
  check_survival("ERLANG(2, 1)", "20", 21 * std::exp(-20));
}

TEST_CASE("an unstable queue has throughputs, but no long-run length") {
  const json results =
      answered(Study(), COSMOS_SOURCE_DIR
               "/tests/cases/long-run/mm1/net.gspn --steady --const load=1.2 --width 0.01");
  check_covers(results[0], 1.2);
  check_covers(results[1], 1);
  CHECK(results[1].at("high").get<double>() - results[1].at("low").get<double>() > 0.0099);
  CHECK(results[2].at("value").is_null());
  CHECK(holds(results[2].at("notes")[0], "no long-run value"));
}

TEST_CASE("the long run waits for an immediate event with long odds") {
  const Study study;
  study.write("cover.gspn", R"(const double miss = 1e-5;
Marking = {(up, 1);};
Transitions = {(fail, EXPONENTIAL(1)); (covered, IMMEDIATE, 1, 1); (missed, IMMEDIATE, 1, miss);};
InArcs = {(up, fail); (hit, covered); (hit, missed);};
OutArcs = {(fail, hit); (covered, up); (missed, dead);};)");
  const std::string arguments = "cover.gspn --simulate --prop 'S=? [ dead=1 ]' --width 0.05";
  CHECK(answered(study, arguments)[0].at("value") > 0.99);
  const Outcome stiff = study.cosmos(arguments + " --const miss=1e-9");
  CHECK(stiff.status == 1);
  CHECK(holds(stiff.err, "cannot reach the long run"));
}

TEST_CASE("a share of the long run that is too small to be seen lies in its interval") {
  const json share =
      answered(Study(), COSMOS_SOURCE_DIR
               "/tests/cases/long-run/mm1/net.gspn --simulate --prop 'S=? [ jobs>=60 ]'");
  check_covers(share[0], 0x1p-60);
}

TEST_CASE("the long run waits for a slow event") {
  const Study study;
  study.write("slow.sm",
              "ctmc module fast x : bool; [] true -> 1 : (x'=!x); endmodule "
              "module slow worn : bool; [] !worn -> 1e-4 : (worn'=true); endmodule");
  const json worn = answered(study, "slow.sm --simulate --prop 'S=? [ worn ]' --width 0.05")[0];
  CHECK(worn.at("value") > 0.99);

  study.write("wear.sm",
              "ctmc module fast x : bool; [] true -> 1 : (x'=!x); endmodule "
              "module slow up : [0..2] init 2; [] up>0 -> up*1e-10 : (up'=up-1); endmodule");
  const Outcome stiff = study.cosmos("wear.sm --prop 'S=? [ up=0 ]'");
  CHECK(stiff.status == 1);
  CHECK(holds(stiff.err, "cannot reach the long run"));
}

TEST_CASE("the long run allows for a closed class that few paths enter") {
  const Study study;
  study.write("classes.sm",
              "ctmc module m s : [0..2]; x : bool; [] s=0 -> 0.999 : (s'=1) + 0.001 : (s'=2); "
              "[] s=1 -> 1 : (x'=!x); endmodule");
  check_covers(answered(study, "classes.sm --simulate --prop 'S=? [ x ]' --width 0.02")[0], 0.4995);
}

}  // namespace
}  // namespace cosmos::testing
