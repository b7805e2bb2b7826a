// What is printed and saved.
#include "study.hpp"

namespace cosmos::testing {

TEST_CASE_FIXTURE(Study, "the summary tells the results, the ending, the seed and the rejections") {
  const std::vector<std::string> before = files();
  const Outcome outcome = cosmos("net.gspn early.lha --hasl 'HYPOTHESIS(0.3, 0.01)' --width 0.001");
  INFO(outcome.out);
  CHECK(outcome.status == 0);
  CHECK(outcome.err.empty());
  for (const char* part : {"99.99% interval", "early", " 0.6", " true ", "Stopped by the cap",
                           "20,000 paths", "seed 1.", "Rejected paths", "in 'wait'"}) {
    CHECK_MESSAGE(holds(outcome.out, part), part);
  }
  CHECK(files() == before);
  CHECK(cosmos("net.gspn early.lha -v 0").out.empty());
}

TEST_CASE_FIXTURE(Study, "the summary's digits suit the width, and its ends are rounded outwards") {
  for (const std::string scale : {"1", "1000", "1e-9", "1e15", "(0-1)"}) {
    const std::string arguments =
        "net.gspn early.lha --property 1 --hasl 'scaled=E[last(t*" + scale + ")]'";
    const json exact = results(arguments)[1];
    const std::string line = lines_of(cosmos(arguments).out).at(2);
    INFO(line);
    const double low = std::stod(line.substr(line.find('[') + 1));
    const double high = std::stod(line.substr(line.find(',') + 1));
    const double width = exact["high"].get<double>() - exact["low"].get<double>();
    CHECK(low <= exact["low"].get<double>());
    CHECK(high >= exact["high"].get<double>());
    CHECK(high - low <= 1.2 * width);
    CHECK(line.size() < 60);
  }
}

TEST_CASE_FIXTURE(Study, "printed bounds hold the proved ones, however narrow") {
  const std::string command = "cosmos unit.sm --prop 'P=? [ F<=1 down=1 ]' --const r=1:40";
  const std::vector<std::string> table =
      lines_of(shell(command + " --output r.json --output r.res").out);
  std::vector<std::string> block = lines_of(read("r.res"));
  std::erase_if(block, [](const std::string& line) { return !holds(line, "interval:"); });
  const json rows = json::parse(read("r.json"))["results"];
  REQUIRE(rows.size() == 40);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (const std::string& line : {table.at(i + 1), block.at(i)}) {
      INFO(line);
      CHECK(std::stod(line.substr(line.rfind('[') + 1)) <= rows[i]["low"].get<double>());
      CHECK(std::stod(line.substr(line.rfind(',') + 1)) >= rows[i]["high"].get<double>());
    }
  }
}

TEST_CASE_FIXTURE(Study, "a .res file tells exact values from estimates") {
  REQUIRE(cosmos("unit.sm --prop 'P=? [ F<=1 down=1 ]' --exact --output r.res").status == 0);
  const std::string block = read("r.res");
  CHECK(holds(block, "Engine:\texact\nP=? [ F<=1 down=1 ]:\n"));
  CHECK(block.find("Engine:") == block.rfind("Engine:"));
  CHECK(holds(block, "Method:\tExact values with proved bounds; confidence intervals by clopper"));
}

TEST_CASE_FIXTURE(Study, "every format says that the time ran out, in place of the old results") {
  write("r.json", "old");
  const Outcome outcome = shell(
      "cosmos unit.sm --prop 'P=? [ F<=1 down=1 ]' --time-limit 1e-9 --output r.json "
      "--output r.csv --output r.res --output r.html");
  CHECK(outcome.status == 0);
  CHECK(holds(outcome.out, "Stopped by --time-limit"));
  CHECK(holds(read("r.html"), "Stopped by --time-limit"));
  CHECK(holds(read("r.json"), R"("stopped": "time-limit")"));
  CHECK(holds(read("r.csv"), R"(,time-limit,,,,"not computed within --time-limit",)"));
  CHECK(holds(read("r.res"), "stopped: time-limit"));
}

TEST_CASE_FIXTURE(Study, "a sweep that the time limit cut late does not look complete") {
  write("clock.gspn",
        "const double r = 1; PlacesList = {p}; Transitions = {(tick, EXPONENTIAL(r), 1, 1);};");
  const Outcome outcome =
      cosmos("clock.gspn --loop 1 --const r=1:1e9:2e9 --max-run 99 --time-limit 0.2 --njob 1");
  CHECK_MESSAGE(holds(outcome.out, "Stopped by --time-limit"), outcome.out);
}

TEST_CASE_FIXTURE(Study, "a file that is not written, or holds only a part, is named") {
  CHECK(holds(cosmos("net.gspn early.lha --max-run 0 --output r.csv").err,
              "'r.csv' was not written"));
  CHECK(holds(shell("cosmos unit.sm --prop 'P=? [ F down=1 ]' -d data.txt").err,
              "'data.txt' was not written"));
  CHECK(holds(cosmos("net.gspn early.lha --prop 'P=? [ F<=1 down=1 ]' -d data.txt").err,
              "the first of 2 sets of paths"));
}

TEST_CASE_FIXTURE(Study, "in CSV, a constant does not take the name of another column") {
  write("level.sm", replaced(decay_prism, " r ", " level "));
  REQUIRE(cosmos("level.sm --formula 'F down=1' --const level=2 --output r.csv").status == 0);
  CHECK(read("r.csv").starts_with("\"const level\",name,"));
}

TEST_CASE_FIXTURE(Study, "JSON has the documented fields") {
  const json report = cosmos("net.gspn early.lha --json --const T=2").json();
  CHECK(report["seed"] == 1);
  CHECK(report["warnings"] == json::array());
  CHECK(report["seconds"]["total"] >= report["seconds"]["compile"]);
  const json& result = report["results"][0];
  const json expected{{"name", "early"},        {"formula", "PROB"}, {"constants", {{"T", 2}}},
                      {"engine", "simulation"}, {"level", 0.9999},   {"guaranteed", true},
                      {"stopped", "max-run"},   {"paths", 20'000},   {"method", "clopper-pearson"}};
  for (const auto& [key, value] : expected.items()) CHECK_MESSAGE(result[key] == value, key);
  CHECK(result["value"] == result["accepted"].get<double>() / 20'000);
  CHECK(result["firings"] >= result["accepted"]);
  const json& rejection = report["runs"][0]["rejections"][0];
  CHECK(rejection["location"] == "wait");
  CHECK(rejection["paths"] == 20'000 - result["accepted"].get<int>());

  CHECK(results("net.gspn early.lha --const T=0")[1]["value"].is_null());
  CHECK(results("unit.sm --prop 'T=? [ F down=2 ]'")[0]["value"] == "Infinity");
}

TEST_CASE_FIXTURE(Study, "names stay text in JSON and CSV") {
  write("odd.lha",
        replaced(replaced(decay_automaton, "early =", "\"=1+1,caf\xE9\" ="), "when =", ""));
  const json rows = results("net.gspn odd.lha --output r.csv --const T=1:2");
  CHECK(rows[0]["name"] == "=1+1,caf\xEF\xBF\xBD");
  const std::vector<std::string> table = lines_of(read("r.csv"));
  REQUIRE(table.size() == 5);
  CHECK(table[0].starts_with("\"T\",name,formula,engine,value,low,high,"));
  CHECK(table[3].starts_with("2,\"'=1+1,caf\xE9\",\"PROB\",simulation," + rows[2]["value"].dump()));

  CHECK(cosmos("unit.sm --prop 'P=? [ F \"deadlock\" ]' --output r.csv").status == 0);
  CHECK(holds(read("r.csv"), R"("P=? [ F ""deadlock"" ]")"));
}

TEST_CASE_FIXTURE(Study, "each --output gets the results, through a link too") {
  write("kept.json", "old");
  REQUIRE(shell("ln -s kept.json link.JSON && chmod 600 kept.json").status == 0);
  const json printed = results("net.gspn early.lha --output link.JSON --output r.res");
  CHECK(json::parse(read("kept.json"))["results"] == printed);
  CHECK(std::filesystem::is_symlink(path() / "link.JSON"));
  CHECK(shell("stat -c %a kept.json").out == "600\n");
  CHECK(holds(read("r.res"), "Total paths:\t20000\n"));
}

TEST_CASE_FIXTURE(Study, "an exported net means the same") {
  REQUIRE(
      shell("cosmos export net.gspn --const r=2 --output a.gspn --output a.grml --output a.PNML "
            "--output a.prism --output a.dot")
          .status == 0);
  for (const std::string copy : {"a.gspn", "a.grml", "a.PNML", "a.prism"}) {
    check_covers(results(copy + " early.lha")[0], decayed_by(1, 2));
  }
  CHECK(holds(read("a.dot"), "digraph"));
  check_refused("export net.gspn", 2, "needs --output");
  check_refused("export net.gspn --output a.json", 2, "cannot export to 'a.json'");
  check_refused("export net.gspn --output b.grml --const r=1:2", 2, "cannot sweep");
  check_refused("export unit.sm --output b.gspn", 1, "only nets");
}

}  // namespace cosmos::testing
