// A full disk, a closed pipe, Ctrl-C and a lack of memory: each is told, and spoils no old file.
#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "study.hpp"

namespace cosmos::testing {
namespace {

bool has_nameless_files() {
  const int file = open(Folder().path().c_str(), O_WRONLY | O_TMPFILE, 0600);
  return file >= 0 && close(file) == 0;
}

}  // namespace

TEST_CASE_FIXTURE(Study, "an output is checked before the run, and is never an input") {
  const std::string endless = "net.gspn early.lha --max-run 1e15 ";
  check_refused(endless + "--output missing/r.json", 1, "cannot write to 'missing/r.json'");
  REQUIRE(shell("mkdir folder.csv && ln -s early.lha soft.csv && ln net.gspn hard.csv").status ==
          0);
  check_refused(endless + "--output folder.csv", 1, "cannot write to 'folder.csv'");
  for (const char* output : {"--output soft.csv", "--output hard.csv", "-d ./early.lha"}) {
    check_refused(endless + output, 2, "would overwrite the input");
  }
  check_refused("export net.gspn --output net.gspn", 2, "would overwrite the input");
  check_refused(endless + "--output r.csv --output-raw ./r.csv", 2, "written twice");
  CHECK(read("net.gspn") == decay_net);
}

TEST_CASE_FIXTURE(Study, "an old file stays whole when the run or the writing fails") {
  write("r.json", "old");
  write("raw.txt", "old");
  const std::vector<std::string> before = files();
  CHECK(cosmos("net.gspn early.lha --const r=-1 --output r.json").status == 1);

  // Standard output is a pipe here, to which the cap on file size does not apply.
  const Outcome capped = shell(
      "(ulimit -f 1; cosmos net.gspn early.lha --hasl 'PDF(Last(t), 0.1, 0, 1)' --max-run 1e4 "
      "--output r.json --output-raw raw.txt; echo status $?) | cat");
  CHECK(holds(capped.err, "cannot write to 'r.json': File too large"));
  CHECK(holds(capped.err, "cannot write to 'raw.txt': File too large"));
  CHECK(holds(capped.out, "10,000 paths"));
  CHECK(holds(capped.out, "status 1"));
  CHECK(read("r.json") == "old");
  CHECK(read("raw.txt") == "old");
  CHECK(files() == before);
}

TEST_CASE_FIXTURE(Study, "a full disk and a closed pipe are reported, and the files still saved") {
  check_refused("net.gspn early.lha --output r.csv > /dev/full", 1,
                "cannot write to standard output: No space left on device");
  CHECK(lines_of(read("r.csv")).size() == 3);
  const Outcome piped = shell(
      "(cosmos net.gspn early.lha --max-run 100 --hasl 'CDF(Last(t), 1e-4, 0, 1)' --json;"
      " echo status $? >&2) | true");
  CHECK(holds(piped.err, "the pipe was closed"));
  CHECK(holds(piped.err, "status 1"));
}

TEST_CASE_FIXTURE(Study, "Ctrl-C prints and saves the results so far") {
  for (const int number : {SIGINT, SIGTERM}) {
    Process process(path(),
                    "exec cosmos net.gspn early.lha --seed 1 --level 0.999999 --width 1e-7 --json "
                    "--const T=1:3 --force-TTY --update-time 0.01 --output r.json");
    REQUIRE(process.await(" left"));
    process.signal(number);
    const Outcome outcome = process.finish();
    CHECK(outcome.status == 128 + number);
    REQUIRE(outcome.results().size() == 2);
    CHECK(outcome.results()[0]["stopped"] == "interrupted");
    check_covers(outcome.results()[0], decayed_by(1));
    CHECK(outcome.json()["interrupted"] == true);
    CHECK(json::parse(read("r.json")) == outcome.json());
  }
}

TEST_CASE_FIXTURE(Study, "Ctrl-C while the model is read ends the program at once") {
  REQUIRE(shell("mkfifo slow.gspn").status == 0);
  write("r.json", "old");
  // Opening the pipe returns once the program has opened it too, and then waits for its text.
  Process process(path(),
                  "(exec 3> slow.gspn; echo reading >&2; while kill -0 $$; do sleep 0.05; done) &"
                  " exec cosmos slow.gspn early.lha --output r.json");
  REQUIRE(process.await("reading"));
  process.signal(SIGINT);
  const Outcome outcome = process.finish();
  CHECK(outcome.status == 130);
  CHECK(holds(outcome.err, "interrupted"));
  CHECK(read("r.json") == "old");
}

TEST_CASE_FIXTURE(Study, "every command reports an output that fails") {
  const std::string broken = "counterexample unit.sm --prop 'P<0.5 [ F down=1 ]' ";
  REQUIRE(shell("ln -s /dev/full full.dot && ln -s /dev/full full.sta").status == 0);
  write("r.tra", "old");
  const std::vector<std::string> before = files();
  for (const std::string& command :
       std::vector<std::string>{"check net.gspn > /dev/full",
                                "explore net.gspn < /dev/null > /dev/full", broken + "> /dev/full",
                                broken + "--output full.dot", "export net.gspn --output full.dot",
                                "export net.gspn --output r.tra --output full.sta"}) {
    const Outcome outcome = shell("cosmos " + command);
    CHECK_MESSAGE(outcome.status == 1, command);
    CHECK_MESSAGE(holds(outcome.err, "No space left on device"), command, outcome.err);
  }
  CHECK(read("r.tra") == "old");
  CHECK(files() == before);
}

TEST_CASE_FIXTURE(Study, "Ctrl-C ends every command, and leaves the files as they were") {
  write("long.sm", "ctmc module m x : [0..2000000000]; [] x<2000000000 -> 1 : (x'=x+1); endmodule");
  write(
      "walk.sm",
      "ctmc module m x : [0..9999]; [] x<9999 -> 1 : (x'=x+1); [] x>0 -> 1 : (x'=x-1); endmodule");
  write("r.tra", "old");
  write("r.json", "old");
  const std::vector<std::string> before = files();
  struct Case {
    std::string arguments, stage, message;
  };
  for (const auto& [arguments, stage, message] :
       {Case{"export long.sm --output r.tra", "xploring", "before the state space was written"},
        {"check long.sm --exact", "xploring", "interrupted"},
        {"counterexample long.sm --prop 'P<0.5 [ F x<0 ]' --output r.json", "xploring",
         "interrupted"},
        {"walk.sm --prop 'P=? [ F<=1e7 x=9999 ]' --output r.json", "uniformis", "not written"}}) {
    Process process(path(), "exec cosmos --njob 1 --force-TTY --update-time 0.01 " + arguments);
    REQUIRE_MESSAGE(process.await(stage), arguments);
    process.signal(SIGINT);
    const Outcome outcome = process.finish();
    CHECK_MESSAGE(outcome.status == 130, arguments);
    CHECK_MESSAGE(holds(outcome.err, message), arguments, outcome.err);
  }
  CHECK(read("r.tra") + read("r.json") == "oldold");
  CHECK(files() == before);
}

TEST_CASE_FIXTURE(Study, "Ctrl-C does not wait for the compiler") {
  std::string net = "<pnml><net id='n'>";
  for (int i = 0; i < 1000; ++i) {
    net += replaced(
        "<place id='p#'/><transition id='t#'/><arc id='a#' source='p#' target='t#'/>"
        "<arc id='b#' source='t#' target='p0'/>",
        "#", std::to_string(i));
  }
  write("wide.pnml", net + "</net></pnml>");
  for (const std::string engine : {"--exact", "--simulate --scheduler direct"}) {
    Process process(path(), "exec cosmos wide.pnml --prop 'P=? [ F<=1 p0=1 ]' " + engine);
    // The warning about the missing rates is the last word before the compiler starts.
    REQUIRE(process.await("warning"));
    process.signal(SIGINT);
    const Outcome outcome = process.finish();
    CHECK(outcome.status == 130);
    CHECK_MESSAGE(holds(outcome.err, "interrupted, with no results to show"), engine);
  }
}

TEST_CASE_FIXTURE(Study, "if winding up takes long, that is said, and a second Ctrl-C ends it") {
  REQUIRE(shell("mkfifo unread.csv").status == 0);
  // The note on --precision comes just before the results are saved.
  Process process(path(),
                  "exec cosmos net.gspn early.lha --max-run 9 --precision 0.1 --output unread.csv");
  REQUIRE(process.await("no effect"));
  process.signal(SIGINT);
  REQUIRE(process.await("winding up"));
  process.signal(SIGINT);
  CHECK(process.finish().status == 130);
}

TEST_CASE_FIXTURE(Study, "a process that is killed leaves no draft" *
                             doctest::test_suite("needs tmpfile") *
                             doctest::skip(!has_nameless_files())) {
  const std::vector<std::string> before = files();
  Process process(path(),
                  "exec cosmos net.gspn early.lha --width 1e-7 --njob 1 -d data.txt --force-TTY "
                  "--update-time 0.01");
  REQUIRE(process.await("paths"));
  process.signal(SIGKILL);
  process.finish();
  CHECK(files() == before);
}

// A sanitizer reserves more addresses than any cap allows.
#ifndef __SANITIZE_ADDRESS__
TEST_CASE_FIXTURE(Study, "running out of memory is reported") {
  const Outcome outcome = shell("ulimit -v 700000; cosmos net.gspn --sampling 4e6 1 --max-run 9");
  CHECK(outcome.status == 1);
  CHECK(holds(outcome.err, "out of memory"));
}

TEST_CASE_FIXTURE(Study, "no cap on memory makes the program abort") {
  // The bisection closes in on the cap at which memory runs out inside LLVM.
  int too_little = 300'000;
  for (int enough = 900'000; enough - too_little > 2000;) {
    const int cap = (too_little + enough) / 2;
    const Outcome outcome =
        shell("ulimit -v " + std::to_string(cap) +
              "; exec cosmos net.gspn early.lha --max-run 9 --njob 1 --output r.json");
    (outcome.status == 0 ? enough : too_little) = cap;
    const bool is_told = outcome.status == 1 && holds(outcome.err, "out of memory");
    CHECK_MESSAGE((outcome.status == 0 || is_told), cap, outcome.err);
  }
  CHECK(too_little > 300'000);
}
#endif

}  // namespace cosmos::testing
