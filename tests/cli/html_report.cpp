// The HTML report, as text and in headless Chromium.
#include "program/browser.hpp"
#include "study.hpp"

namespace cosmos::testing {
namespace {

/// For each figure: its texts, its marks, the tip at the right end of its axis, and its saved file.
constexpr const char* reading_figures = R"(
let saved;
window.Blob = class extends Blob { constructor(parts) { super(parts); saved = parts[0]; } };
HTMLAnchorElement.prototype.click = () => {};
const texts = (root, tag) => [...root.querySelectorAll(tag)].map((node) => node.textContent);
const tip = document.getElementById("tip");
const figures = [...document.querySelectorAll("figure")].map((figure) => {
  const svg = figure.querySelector("svg");
  const box = svg.getBoundingClientRect();
  tip.textContent = "";
  svg.dispatchEvent(new PointerEvent("pointermove", { clientX: box.right, clientY: box.top + 15 }));
  figure.querySelector("button").click();
  const file = new DOMParser().parseFromString(saved, "image/svg+xml");
  return {
    texts: texts(svg, "text"), tip: tip.textContent, bars: svg.querySelectorAll(".bars rect").length,
    exact: svg.querySelectorAll(".exact path").length,
    is_sound: !/NaN|undefined|null/.test(saved) && !file.querySelector("parsererror") &&
      String(texts(file, "text")) === String(texts(svg, "text")),
  };
});
return {
  figures, cells: texts(document, "td"), title: document.title,
  command: document.getElementById("command").textContent,
  foreign: document.querySelectorAll("img, b").length,
  overflows: document.documentElement.scrollWidth > innerWidth,
};)";

bool lists(const json& texts, const std::string& text) {
  return std::find(texts.begin(), texts.end(), text) != texts.end();
}

class Reported : public Study {
 public:
  [[nodiscard]] std::string page(const std::string& arguments) const {
    const Outcome outcome = cosmos(arguments + " --output report.html");
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    return read("report.html");
  }

  [[nodiscard]] json seen(const std::string& arguments) const {
    const Visit visit = browse(page(arguments), reading_figures);
    REQUIRE(visit.complaints == "");
    for (const json& figure : visit.seen["figures"]) CHECK_MESSAGE(figure["is_sound"], figure);
    CHECK(visit.seen["overflows"] == false);
    return visit.seen;
  }
};

double number_after(const std::string& text, const std::string& mark) {
  REQUIRE_MESSAGE(holds(text, mark), text);
  return std::stod(text.substr(text.find(mark) + mark.size()));
}

}  // namespace

TEST_CASE_FIXTURE(Reported, "a report plots a sweep with its exact values" *
                                doctest::test_suite("needs browser") *
                                doctest::skip(!has_browser())) {
  const json report = seen("net.gspn early.lha --property early --const T=1:3 --exact --simulate");
  const json& figures = report["figures"];
  REQUIRE(figures.size() == 5);  // The sweep, its convergence, a path, the net and the automaton.
  CHECK(figures[0]["exact"] == 3);
  CHECK(holds(figures[0]["tip"], "T = 3\n"));
  CHECK(std::abs(number_after(figures[0]["tip"], "exact: ") - decayed_by(3)) < 1e-5);
  CHECK(std::abs(number_after(figures[0]["tip"], "estimate: ") - decayed_by(3)) < 0.01);
  CHECK(holds(figures[1]["tip"], "paths = 20000\n"));
  CHECK(std::abs(number_after(figures[1]["tip"], "exact: ") - decayed_by(1)) < 1e-5);
  CHECK(holds(figures[2]["tip"], "up: 0\ndown: 1"));
  CHECK(lists(figures[3]["texts"], "EXPONENTIAL(1)"));
  CHECK(lists(figures[4]["texts"], "if t <= 1"));
  CHECK(holds(report["cells"].dump(), "in 'wait', no edge matches the firing of 'fail' (path "));
}

TEST_CASE_FIXTURE(Reported, "in a report, names stay text" * doctest::test_suite("needs browser") *
                                doctest::skip(!has_browser())) {
  const std::string place = "</script><img src=x><!--";
  const std::string event = R"(a"b\N&lt;'<b>)";
  const std::string formula = "=1+1<script>";
  const auto quoted = [](const std::string& name) {
    return '"' + (holds(name, "\"") ? replaced(name, "\"", "\"\"") : name) + '"';
  };
  write("<b>.gspn", replaced(replaced(decay_net, "down", quoted(place)), "fail", quoted(event)));
  write("odd.lha",
        replaced(replaced(decay_automaton, "done", quoted(event)), "when = AVG(Last(t))",
                 quoted(formula) + " = PDF(last(t), 0.25, 0, 1); CDF(last(t), 1, 0, 2)"));
  const json report = seen("'<b>.gspn' odd.lha --const T=9 --output first.csv");
  CHECK(report["foreign"] == 0);
  CHECK(holds(report["title"], "<b>.gspn"));
  const json& figures = report["figures"];
  REQUIRE(figures.size() == 6);
  CHECK(lists(figures[0]["texts"], formula));
  CHECK(figures[0]["bars"] == 4);
  CHECK(std::abs(number_after(figures[1]["tip"], "\n") - decayed_by(1)) < 0.02);
  for (const std::size_t path_and_net : {3, 4}) {
    CHECK(lists(figures[path_and_net]["texts"], place));
    CHECK(lists(figures[path_and_net]["texts"], event));
  }
  CHECK(lists(figures[5]["texts"], event));

  REQUIRE(shell("cosmos export '<b>.gspn' --output net.dot").status == 0);
  CHECK(holds(read("net.dot"), R"(label="a\"b\\N&amp;lt;'<b>\n)"));

  const std::string table = read("first.csv");
  CHECK(holds(table, "\"'" + formula));
  CHECK(shell("rm first.csv; " + report["command"].get<std::string>()).status == 0);
  CHECK(read("first.csv") == table);
}

TEST_CASE_FIXTURE(Reported, "a report plots time series and ranks means" *
                                doctest::test_suite("needs browser") *
                                doctest::skip(!has_browser())) {
  const json series = seen("net.gspn --sampling 2 0.5")["figures"][0];
  CHECK(holds(series["tip"], "time from 1.5 to 2\n"));
  CHECK(std::abs(number_after(series["tip"], "up: ") - 2 * (decayed_by(2) - decayed_by(1.5))) <
        0.02);
  const json ranking = seen("net.gspn --loop 4")["figures"][0];
  CHECK(std::abs(number_after(ranking["tip"], "down: ") - (1 - decayed_by(4) / 4)) < 0.02);
}

TEST_CASE_FIXTURE(Reported, "a report changes no result, and names the seed that was drawn") {
  CHECK(results("net.gspn early.lha --output r.html") == results("net.gspn early.lha"));
  const json run = shell("cosmos net.gspn early.lha --max-run 99 --json --output r.html").json();
  CHECK(holds(read("r.html"), "--output r.html --seed " + run["seed"].dump() + "</pre>"));
}

TEST_CASE_FIXTURE(Reported, "a report draws a chart, and lists the variables of a PRISM model") {
  const std::string chart = page(COSMOS_SOURCE_DIR
                                 "/examples/sender/sender.puml"
                                 " --prop 'P=? [ F \"delivered\" ]' --simulate");
  CHECK(holds(chart, ">channel</text>"));
  CHECK(holds(chart, ">timeout [tries &lt; most]</text>"));
  CHECK(holds(page("unit.sm --prop 'P=? [ F down=1 ]'"), "<td>down<td>0..1<td>0"));
}

TEST_CASE_FIXTURE(Reported, "a point of a sweep that fails leaves a gap in the curve") {
  write("dip.gspn", replaced(decay_net, "(r)", "(r * r - 0.5)"));
  CHECK(cosmos("dip.gspn early.lha --const r=-1:1 --output r.html").status == 1);
  CHECK(holds(read("r.html"), R"(],[0,null,null,null,"error"],[1,0.)"));
}

TEST_CASE_FIXTURE(Reported, "a report follows a splitting and a long run") {
  const std::string queue = COSMOS_SOURCE_DIR "/examples/queue/queue.gspn --max-run 20 ";
  const std::string rare = page(queue + "--rare --const load=0.1 --prop 'P=? [ F<=1 queue=4 ]'");
  CHECK(holds(rare, R"("xLabel":"splitting runs")"));
  CHECK(!holds(rare, "A sample path"));
  const std::string steady = page(queue + "--steady --width 0.5");
  CHECK(holds(steady, "the first 500 firings"));
  CHECK(holds(steady, R"("kind":"ranking")"));
}

TEST_CASE_FIXTURE(Reported, "the report of a large net is a summary") {
  constexpr int places = 10'000;
  std::string names;
  std::string transitions;
  std::string inputs;
  std::string outputs;
  for (int i = 0; i < places; ++i) {
    const std::string id = std::to_string(i);
    names += (i == 0 ? "p" : ", p") + id;
    transitions += "(t" + id + ", EXPONENTIAL(1), 1, 1, SINGLE);";
    inputs += "(p" + id + ", t" + id + ");";
    outputs += "(t" + id + ", p" + std::to_string((i + 1) % places) + ");";
  }
  write("ring.gspn", "PlacesList = {" + names + "}; Marking = {(p0, 1);}; Transitions = {" +
                         transitions + "}; InArcs = {" + inputs + "}; OutArcs = {" + outputs +
                         "};");
  const std::string report = page("ring.gspn --loop 50 --max-run 20");
  CHECK(report.size() < 1'000'000);
  CHECK(holds(report, "10,000 places and 10,000 transitions"));
  CHECK(holds(report, "too large to draw"));
  CHECK(holds(report, "And 18,000 more"));
}

}  // namespace cosmos::testing
