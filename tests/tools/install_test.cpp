#include <cosmos/cosmos.hpp>

#include "cli/study.hpp"

namespace cosmos::testing {

TEST_CASE_FIXTURE(Study, "the library answers by either engine, and throws for a faulty file") {
  const ModelChecker checker(path() / "net.gspn", {{"r", 2}});
  const Answers simulated = checker.ask({.file = path() / "early.lha",
                                         .constants = {{"T", 0.5}},
                                         .width = 0.02,
                                         .seed = 1,
                                         .njob = 1});
  const Answer& early = simulated.results.at(0);
  CHECK(early.name == "early");
  CHECK(early.finished);
  CHECK(early.low <= decayed_by(0.5, 2));
  CHECK(early.high >= decayed_by(0.5, 2));

  const Answers computed =
      checker.ask({.prop = {"P=? [ F<=1 down=1 ]", "P>0.99 [ F<=1 down=1 ]", "P=? [ F nowhere ]"},
                   .constants = {{"r", 3}}});
  CHECK(computed.results.at(0).exact);
  CHECK(computed.results.at(0).value.value() == doctest::Approx(decayed_by(1, 3)));
  CHECK(computed.results.at(1).holds == false);
  CHECK(holds(computed.results.at(2).error, "unknown name 'nowhere'"));

  CHECK_THROWS_AS(ModelChecker(path() / "early.lha"), std::runtime_error);
  CHECK_THROWS_AS(std::ignore = checker.ask({.hasl = {"PROB"}}), std::runtime_error);
  CHECK_THROWS_AS(std::ignore = checker.ask({}), std::runtime_error);
}

TEST_CASE_FIXTURE(Study, "the library gives what the program gives") {
  const Answer rare =
      ModelChecker(COSMOS_SOURCE_DIR "/examples/queue/queue.gspn", {{"load", 0.1}})
          .ask({.prop = {"P=? [ F<=5 queue=K ]"}, .seed = 1, .njob = 1, .rare = true})
          .results.at(0);
  const json printed = shell("cosmos " COSMOS_SOURCE_DIR
                             "/examples/queue/queue.gspn --const load=0.1 --prop 'P=? [ F<=5 "
                             "queue=K ]' --rare --seed 1 --json")
                           .results()[0];
  CHECK(rare.value == printed["value"].get<double>());
  CHECK(rare.guaranteed == printed["guaranteed"].get<bool>());
}

TEST_CASE_FIXTURE(Study, "an installation that was moved still works") {
  const Outcome installed =
      shell(COSMOS_CMAKE " --install '" COSMOS_BINARY_DIR "' --prefix first && mv first usr");
  REQUIRE_MESSAGE(installed.status == 0, installed.err);

  const Outcome answered =
      shell("PATH=$PWD/usr/bin cosmos net.gspn early.lha --json --seed 1 --width 0.02");
  REQUIRE_MESSAGE(answered.status == 0, answered.err);
  check_covers(answered.results()[0], decayed_by(1));
  CHECK(std::filesystem::equivalent(path() / "usr/bin/Cosmos", path() / "usr/bin/cosmos"));
  CHECK(holds(read("usr/share/man/man1/cosmos.1"), "\\fB\\-\\-width\\fR \\fIW\\fR\nFull width"));

  write("complete.sh", R"(source usr/share/bash-completion/completions/cosmos
COMP_WORDS=(cosmos "$@") COMP_CWORD=$#
_cosmos
echo "${COMPREPLY[*]}")");
  CHECK(shell("bash complete.sh net.gspn --wid").out == "--width\n");
  CHECK(shell("bash complete.sh expl").out == "explore\n");

  const Outcome linked = shell(COSMOS_CMAKE
                               " -S usr/share/doc/cosmos/examples/library -B example "
                               "-G '" COSMOS_GENERATOR
                               "' "
                               "-DCMAKE_PREFIX_PATH=$PWD/usr '-DCMAKE_CXX_FLAGS=" COSMOS_CXX_FLAGS
                               "' >&2 && " COSMOS_CMAKE
                               " --build example >&2 && "
                               "example/horizons net.gspn early.lha");
  CHECK_MESSAGE(holds(linked.out, "T=30: early lies in [0.9"), linked.out, linked.err);
}

}  // namespace cosmos::testing
