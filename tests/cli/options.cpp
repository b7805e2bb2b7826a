// The command line: what it accepts, what it refuses, and what each option does to a run.
#include "study.hpp"

namespace cosmos::testing {

TEST_CASE_FIXTURE(Study, "a wrong value is refused with status 2, by the option's name") {
  for (const std::string wrong :
       {"--width -1",      "--width nan",       "--width 0.1x",    "--width ''",
        "--level 1",       "--level 99",        "--max-run 1.5",   "--max-run -3",
        "--max-run 1e30",  "--time-limit 0",    "--method best",   "--seed -1",
        "--njob 0",        "--scheduler fifo",  "--lanes 3",       "--resolve first",
        "--const T",       "--const T=x",       "--const T=1:0:2", "--const T=5:1",
        "--const T=1,T=2", "--const T=1:2:3:4", "--output r.txt",  "--max-nesting 0",
        "--chernoff all",  "--transient 5",     "--width",         "--relative=no"}) {
    check_refused("net.gspn early.lha " + wrong, 2, wrong.substr(0, wrong.find_first_of(" =")));
  }
}

TEST_CASE_FIXTURE(Study, "a wrong command line says what is wrong") {
  check_refused("", 2, "no model");
  check_refused("net.gspn", 2, "nothing is asked");
  check_refused("net.gspn early.lha more.lha", 2, "'more.lha' is one file too many");
  check_refused("net.gspn early.lha --widht 1", 2, "did you mean '--width'");
  check_refused("net.gspn early.lha --width 0,01", 2, "decimal point");
  check_refused("net.gspn early.lha --const T=0,5", 2, "decimal point");
  check_refused("net.gspn early.lha --loop 5", 2, "make an automaton");
  check_refused("net.gspn --loop 5 --formula 'F down=1'", 2, "second automaton");
  check_refused("net.gspn --loop '#0'", 2, "whole number");
  check_refused("net.gspn --hasl PROB", 2, "needs an automaton");
  check_refused("net.gspn early.lha --method chernoff --relative", 2, "--relative");
  check_refused("net.gspn early.lha --const T=0:1e-300:1", 2, "--max-sweep");
  check_refused("net.gspn early.lha --const T=1:200,r=1:200", 2, "40000 combinations");
  check_refused("net.gspn early.lha -x", 2, "-x");
}

TEST_CASE_FIXTURE(Study, "an option that would have no effect is refused, or named") {
  check_refused("net.gspn early.lha --importance 1", 2, "--rare");
  check_refused("net.gspn early.lha --max-paths 9", 2, "--max-run caps a simulation");
  check_refused("net.gspn --output r.tra --hasl PROB", 2, "needs an automaton");
  check_refused("net.gspn early.lha --unfold u.grml --output r.tra", 2, "--unfold stops");
  CHECK(shell("cosmos counterexample unit.sm --prop 'P<1 [ F down=1 ]' --resolve uniform").status ==
        2);
  CHECK(holds(shell("cosmos unit.sm --prop 'P=? [ F down=1 ]' --level 0.9 --relative").err,
              "--level and --relative had no effect"));
  CHECK(holds(cosmos("net.gspn early.lha --precision 1e-9").err, "--precision had no effect"));
  CHECK(cosmos("net.gspn --loop 1 --precision 1e-9 --exact").err.empty());
}

TEST_CASE_FIXTURE(Study, "help keeps the flags of COSMOS out of the way") {
  const Outcome help = shell("cosmos --help");
  CHECK(help.status == 0);
  CHECK(holds(help.out, "--time-limit"));
  CHECK_FALSE(holds(help.out, "--output-raw"));
  CHECK(holds(shell("cosmos --help-all").out, "--output-raw"));
  CHECK(shell("cosmos --version").out.starts_with("cosmos 0."));
}

TEST_CASE("the manual names every option of the help") {
  const std::string manual = read_file(COSMOS_SOURCE_DIR "/docs/command-line.md") +
                             read_file(COSMOS_SOURCE_DIR "/docs/from-cosmos.md");
  int options = 0;
  for (const std::string& line : lines_of(run(".", "cosmos --help-all").out)) {
    if (!line.starts_with("  -")) continue;
    const std::string rest = line.substr(line.find("--"));
    CHECK_MESSAGE(holds(manual, '`' + rest.substr(0, rest.find(' '))), line);
    ++options;
  }
  CHECK(options > 40);
}

TEST_CASE_FIXTURE(Study, "caps and widths end a run, which says how") {
  const json fixed = results("net.gspn early.lha --max-run 1e4")[0];
  CHECK(fixed["paths"] == 10'000);
  CHECK(fixed["stopped"] == "max-run");

  const json narrow = results("net.gspn early.lha --width 0.02 --max-run 1e7")[0];
  CHECK(narrow["stopped"] == "width");
  CHECK(narrow["high"].get<double>() - narrow["low"].get<double>() <= 0.02);
  check_covers(narrow, decayed_by(1));

  const json relative = results(
      "net.gspn early.lha --const T=0.01 --property 1 --relative --width 0.2 --max-run 1e7")[0];
  CHECK(relative["high"].get<double>() - relative["low"].get<double>() <= 0.0025);
  check_covers(relative, decayed_by(0.01));

  CHECK(results("net.gspn early.lha --max-run 1e15 --time-limit 0.05")[0]["stopped"] ==
        "time-limit");
  CHECK(results("net.gspn early.lha --max-run 0").empty());
  CHECK(results("net.gspn early.lha --method student")[1]["method"] == "student");
}

TEST_CASE_FIXTURE(Study, "the printed seed repeats a run, whatever the engine's settings") {
  const json first = cosmos("net.gspn early.lha --seed 0 --json").json();
  const std::string again = "net.gspn early.lha --seed " + first["seed"].dump();
  CHECK(results(again + " --njob 1 --lanes 4") == first["results"]);
  CHECK(results(again + " --njob 3 --lanes 1") == first["results"]);
  CHECK(cosmos("net.gspn early.lha --seed 0 --json").json()["seed"] != first["seed"]);
  CHECK(holds(cosmos(again + " --print-ir").err, "define "));
}

TEST_CASE_FIXTURE(Study, "a sweep repeats the results for each combination") {
  const json rows =
      results("net.gspn early.lha --property early --const r=1:2 --const T=0.1:0.1:0.3");
  REQUIRE(rows.size() == 6);
  for (std::size_t i = 0; i < 6; ++i) {
    const double rate = i < 3 ? 1 : 2;
    const double time = std::vector{0.1, 0.2, 0.3}[i % 3];
    CHECK(rows[i]["constants"] == json{{"r", rate}, {"T", time}});
    check_covers(rows[i], decayed_by(time, rate));
  }
  CHECK(rows[4]["value"] == results("net.gspn early.lha --const r=2,T=0.2")[0]["value"]);

  const json falling = results("unit.sm --prop 'P=? [ F<=1 down=1 ]' --const r=3:-2:1");
  REQUIRE(falling.size() == 2);
  check_covers(falling[0], decayed_by(1, 3));
  check_covers(falling[1], decayed_by(1, 1));
  check_refused("net.gspn early.lha --const R=1:3", 1, "unknown constant 'R'");
}

TEST_CASE_FIXTURE(Study, "any property goes with any model, after those of the file") {
  write("unit.csl", "\"soon\": P=? [ F<=0.5 down=1 ];\n\"likely\": P>=0.5 [ F<=2 down=1 ];\n");
  for (const std::string model : {"net.gspn", "unit.sm"}) {
    const json watched = results(model + " early.lha --prop 'P=? [ F<=2 down=1 ]' --hasl 1-PROB");
    REQUIRE(watched.size() == 4);
    check_covers(watched[0], decayed_by(1));
    check_covers(watched[1], 1 - 1 / std::expm1(1));
    check_covers(watched[2], 1 - decayed_by(1));
    check_covers(watched[3], decayed_by(2));

    const json asked = results(model + " unit.csl --loop 1 --trace-pt fail --width 0.05");
    REQUIRE(asked.size() == 3);
    check_covers(asked[0], decayed_by(0.5));
    CHECK(asked[1]["value"] == true);
    CHECK(asked[1]["stopped"] == "decided");
    CHECK(asked[2]["name"] == "Throughput_fail");
    check_covers(asked[2], decayed_by(1));
  }
  CHECK(results("unit.sm unit.csl --property 2")[0]["name"] == "likely");
  CHECK(results("unit.sm unit.csl --property soon --prop 'P=? [ X true ]'").size() == 2);
  check_refused("unit.sm unit.csl --property son", 1, "did you mean 'soon'");
  check_refused("net.gspn early.lha --property 3", 1, "--property '3'");
}

TEST_CASE_FIXTURE(Study, "generated automata measure what their options say") {
  const json late = results("net.gspn --loop 1 --transient 1 --trace-pt up");
  REQUIRE(late.size() == 1);
  check_covers(late[0], std::exp(-1) - std::exp(-2));
  const json windows = results("net.gspn --sampling 2 1 --trace-pt up");
  REQUIRE(windows.size() == 2);
  CHECK(windows[0]["name"] == "MeanToken_up$GRAPH$0$1$");
  check_covers(windows[0], decayed_by(1));
  check_covers(results("net.gspn --formula 'F<=2 down=1'")[0], decayed_by(2));
  const json counted = results("net.gspn early.lha --count-transition")[2];
  CHECK(counted["name"] == "P_wait->done");
  CHECK(counted["value"] == 1);
}

TEST_CASE_FIXTURE(Study, "what a model leaves open is simulated only on request") {
  write("open.nm", "mdp module m x:[0..2]; [] x=0 -> (x'=1); [] x=0 -> (x'=2); endmodule");
  CHECK(holds(cosmos("open.nm --prop 'P=? [ F x=1 ]'").err, "--resolve"));
  check_refused("open.nm --formula 'F x=1'", 1, "--resolve");
  check_covers(results("open.nm --prop 'P=? [ F x=1 ]' --resolve uniform")[0], 0.5);

  write("many.pm", "dtmc module m x:[0..3]; [] true -> true; endmodule init true endinit");
  check_refused("many.pm --formula 'F x=1'", 1, "--uniform-start");
  check_covers(results("many.pm --prop 'P=? [ F x=1 ]' --uniform-start")[0], 0.25);
}

}  // namespace cosmos::testing
