// Bad input ends in a clear message and status 1, and takes no good property with it.
#include "study.hpp"

namespace cosmos::testing {
namespace {

/// Checks a fault that only the run can find.
void check_run_fails(const Study& study, const std::string& arguments,
                     std::initializer_list<const char*> parts) {
  const Outcome outcome = study.cosmos(arguments + " --json");
  INFO(arguments, "\n", outcome.err);
  CHECK(outcome.status == 1);
  for (const char* part : parts) CHECK_MESSAGE(holds(outcome.err, part), part);
  CHECK(outcome.err.find("error: ") == outcome.err.rfind("error: "));
  REQUIRE_FALSE(outcome.results().empty());
  for (const json& result : outcome.results()) {
    CHECK(result.contains("error"));
    CHECK_FALSE(result.contains("value"));
  }
}

constexpr const char* small_grml = R"(<model>
<node id="1" nodeType="place"><attribute name="name">p</attribute></node>
<node id="2" nodeType="transition"><attribute name="name">t</attribute><!-- more --></node>
<arc id="3" arcType="arc" source="1" target="2"/>
</model>
)";

}  // namespace

TEST_CASE_FIXTURE(Study, "a fault in a file is shown where it is") {
  write("bad.gspn", replaced(decay_net, "(up, fail)", "(up fail)"));
  check_refused("bad.gspn early.lha", 1, "bad.gspn:5:15: error: ");
  write("bad.gspn", replaced(decay_net, "(fail, down)", "(fail, dwn)"));
  check_refused("bad.gspn early.lha --json", 1, "did you mean 'down'");
  write("bad.lha", replaced(decay_automaton, "t <= T", "t <= U"));
  check_refused("net.gspn bad.lha", 1, "bad.lha:8:35: error: ");
  check_refused("net.gspn early.lha --hasl 'E[last(t)'", 1, "--hasl:1:");
  check_refused("unit.sm --prop 'P=? [ F '", 1, "--prop:1:");
  check_refused("net.gspn early.lha --const r=-1", 1, "rate");
  check_refused("none.gspn early.lha", 1, "cannot read 'none.gspn'");
  check_refused("early.lha net.gspn", 1, "come second");
  check_refused("net.gspn unit.sm", 1, "cannot hold properties");
}

TEST_CASE_FIXTURE(Study, "a fault in GrML is shown where it is") {
  write("good.grml", small_grml);
  CHECK(results("good.grml --loop 1").size() == 2);
  const auto check_variant = [&](const char* old, const char* fresh, const char* place,
                                 const char* word) {
    write("bad.grml", replaced(small_grml, old, fresh));
    check_refused("bad.grml --loop 1", 1, place);
    check_refused("bad.grml --loop 1", 1, word);
  };
  check_variant("</model>", "</modle>", "bad.grml:5:", "XML");
  check_variant(R"(target="2")", R"(target="77")", "bad.grml:4:", "'77'");
  check_variant("<!-- more -->", R"(<attribute name="capacity">3</attribute>)",
                "bad.grml:3:", "'capacity'");
  check_variant("<!-- more -->", R"(<attribute name="update">x++;</attribute>)",
                "bad.grml:3:", "C++");
}

TEST_CASE_FIXTURE(Study, "a fault of the model during the run gives no number") {
  const auto write_source = [&](const std::string& law, const std::string& weight) {
    write("source.gspn", "PlacesList = {p}; Transitions = {(make, " + law +
                             ", 1, 1);}; OutArcs = {(make, p, " + weight + ");};");
  };
  write_source("EXPONENTIAL(2.5 - p)", "1");
  check_run_fails(*this, "source.gspn --loop 100", {"make", "rate", "p"});
  write_source("EXPONENTIAL(1)", "1000000000");
  check_run_fails(*this, "source.gspn --loop 100", {"make", "2147483647"});
  write_source("IMMEDIATE", "1");
  check_run_fails(*this, "source.gspn --loop 1 --hasl PROB", {"--max-timeless-steps"});
  write_source("EXPONENTIAL(1)", "1");
  check_run_fails(*this, "source.gspn --loop 1e9 --max-path-steps 1e4", {"--max-path-steps"});
}

TEST_CASE_FIXTURE(Study, "a property that fails does not stop the others") {
  const auto check_middle_fails = [&](const std::string& arguments, const std::string& message) {
    const Outcome outcome = cosmos(arguments + " --json");
    INFO(arguments, "\n", outcome.err);
    CHECK(outcome.status == 1);
    CHECK(holds(outcome.err, message));
    const json rows = outcome.results();
    REQUIRE(rows.size() == 3);
    check_covers(rows[0], decayed_by(1));
    CHECK(holds(rows[1].at("error"), message));
    check_covers(rows[2], 1 - decayed_by(1));
  };
  const std::string hasl = "net.gspn early.lha --property 1 --hasl ";
  check_middle_fails(hasl + "'E[last(nope)]' --hasl 1-PROB", "nope");
  check_middle_fails(hasl + "'E[last(sqrt(t - 0.5))]' --hasl 1-PROB", "not a number");

  const std::string first = "unit.sm --prop 'P=? [ F<=1 down=1 ]' --prop ";
  const std::string last = " --prop 'P=? [ G<=1 down=0 ]'";
  check_middle_fails(first + "'P=? [ F nope=1 ]'" + last, "nope");
  check_middle_fails(first + "'P=? [ F P>0.5 [ X down=1 ] ]'" + last, "--prop:1:");
  check_middle_fails(first + "'P=? [ F (down+1)*2000000000 < 5 ]'" + last, "overflow");
}

TEST_CASE_FIXTURE(Study, "a point of a sweep that fails does not stop the others") {
  const Outcome outcome = cosmos("net.gspn early.lha --property 1 --const r=-1:2:1 --json");
  CHECK(outcome.status == 1);
  const json rows = outcome.results();
  REQUIRE(rows.size() == 2);
  CHECK(rows[0].contains("error"));
  check_covers(rows[1], decayed_by(1));

  const Outcome computed =
      shell("cosmos net.gspn --prop 'P=? [ F down=1 ]' --const r=-1:2:1 --json");
  CHECK(computed.results().at(0).at("engine") == "exact");
}

TEST_CASE_FIXTURE(Study, "nesting works up to its limit, which an option raises") {
  const auto write_nested = [&](std::size_t depth) {
    std::string rate;
    for (std::size_t i = 0; i < depth; ++i) rate += "abs(";
    write("deep.gspn", replaced(decay_net, "(r)", "(" + rate + "r" + std::string(depth + 1, ')')));
  };
  write_nested(9'990);
  check_covers(results("deep.gspn early.lha")[0], decayed_by(1));
  write_nested(30'000);
  check_refused("deep.gspn early.lha", 1, "--max-nesting");
  check_covers(results("deep.gspn early.lha --max-nesting 4e4")[0], decayed_by(1));
}

}  // namespace cosmos::testing
