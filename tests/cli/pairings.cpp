// Holds the program to the manual's table of models, properties and engines.
#include <algorithm>
#include <array>
#include <map>
#include <sstream>

#include "study.hpp"

namespace cosmos::testing {
namespace {

/// In each, q goes from 0 to 1 with the chance 1/4, and otherwise to 2, where it stays.
constexpr std::array paired_models{"markov.gspn", "general.gspn", "ctmc.sm",      "dtmc.pm",
                                   "plain.puml",  "mdp.nm",       "choices.puml", "chain.tra"};

void write_paired_models(const Study& study) {
  const std::string net = R"(Marking = {(start, 1);};
Transitions = {(one, EXPONENTIAL(1), 1, 1); (two, EXPONENTIAL(3), 1, 3);};
InArcs = {(start, one); (start, two);};
OutArcs = {(one, q); (two, q, 2);};)";
  study.write("markov.gspn", net);
  study.write("general.gspn", replaced(replaced(net, "EXPONENTIAL(1)", "DETERMINISTIC(1)"),
                                       "EXPONENTIAL(3)", "DETERMINISTIC(1)"));
  const std::string command = "[] q=0 -> 0.25 : (q'=1) + 0.75 : (q'=2);\n";
  const std::string rewards = "rewards \"q\" true : q; endrewards\n";
  const auto modules = [&](const std::string& type, const std::string& commands) {
    return type + " module m q : [0..2];\n" + commands + "endmodule\n" + rewards;
  };
  study.write("ctmc.sm", modules("ctmc", command));
  study.write("dtmc.pm", modules("dtmc", command));
  study.write("mdp.nm", modules("mdp", command + command));
  const auto chart = [&](const std::string& first_edges) {
    return "@startuml\nlegend\nq : [0..2] init 0;\n" + rewards +
           "endlegend\nstate draw <<choice>>\n[*] --> A\n" + first_edges +
           "B --> draw\ndraw --> C : 1/4 / q := 1\ndraw --> C : 3/4 / q := 2\n@enduml\n";
  };
  study.write("plain.puml", chart("A --> B\n"));
  study.write("choices.puml", chart("A --> B\nA --> D\nD --> B\n"));
  study.write("chain.tra", "3 4\n0 1 0.25\n0 2 0.75\n1 1 1\n2 2 1\n");
  study.write("chain.sta", "(q)\n0:(0)\n1:(1)\n2:(2)\n");
  study.write("chain.lab", "0=\"init\"\n0: 0\n");
  study.write("one.lha", R"(PROB; E[last(q)]; VAR[last(q)];
PDF(last(q), 2, 0, 2); CDF(last(q), 2, 2, 4); QUANTILE(last(q), 0.5);
InitialLocations = {wait};
FinalLocations = {done};
Locations = {(wait, q = 0); (done, q = 1);};
Edges = {((wait, wait), ALL, #, #); ((wait, done), ALL, #, #);};)");
}

/// One command. Each of its results has a row of the table, and a right value.
struct PairedQuestions {
  std::string arguments;
  std::vector<std::pair<std::size_t, json>> answers;
};

std::vector<PairedQuestions> paired_questions() {
  return {
      {"one.lha", {{0, 0.25}, {1, 1}, {2, 0}, {2, 1}, {2, 1}, {2, 1}}},
      {"--formula 'q=0 U q=1'", {{0, 0.25}}},
      {"--loop 1 --transient 40 --trace-pt q", {{3, 1.75}}},
      {"--sampling 1e4 1e4 --trace-pt q", {{3, 1.75}}},
      {"--steady --trace-pt q", {{4, 1.75}}},
      {"--prop 'P=? [ q=0 U q=1 ]' --prop 'P>=0.01 [ q=0 U q=1 ]' "
       "--prop 'Pmin=? [ q=0 U q=1 ]' --prop 'Pmax=? [ q=0 U q=1 ]' --prop 'R{\"q\"}=? [ I=40 ]' "
       "--prop 'R{\"q\"}min=? [ I=40 ]' --prop 'R{\"q\"}max=? [ I=40 ]' --prop 'S=? [ q=1 ]' "
       "--prop 'P>0.2 [ F P>=1 [ G q=1 ] ]'",
       {{5, 0.25},
        {6, true},
        {7, 0.25},
        {7, 0.25},
        {8, 1.75},
        {9, 1.75},
        {9, 1.75},
        {10, 0.25},
        {11, true}}}};
}

/// By row and model.
std::vector<std::vector<std::string>> pairings_in_manual() {
  const std::vector<std::string> lines =
      lines_of(read_file(COSMOS_SOURCE_DIR "/docs/command-line.md"));
  auto line = std::ranges::find_if(
      lines, [](const std::string& text) { return text.starts_with("| HASL `PROB`"); });
  std::vector<std::vector<std::string>> table;
  for (; line != lines.end() && line->starts_with('|'); ++line) {
    std::istringstream cells(line->substr(line->find('|', 1) + 1));
    table.emplace_back();
    for (std::string cell; std::getline(cells, cell, '|');) table.back().push_back(cell);
  }
  return table;
}

void check_paired_value(const json& result, const json& value) {
  constexpr double slack = 1e-3;  // The one window of --sampling holds the start too.
  INFO(result.dump());
  REQUIRE(result.contains("value"));
  if (value.is_boolean()) {
    CHECK(result.at("value") == value);
  } else {
    CHECK(result.at("low").get<double>() <= value.get<double>() + slack);
    CHECK(result.at("high").get<double>() >= value.get<double>() - slack);
  }
}

void check_reason_is_named(const std::string& error) {
  const std::array reasons{"nondeterministic choice",
                           "choices of an mdp",
                           "explicit chain",
                           "DETERMINISTIC",
                           "compute VAR",
                           "compute PDF",
                           "compute QUANTILE",
                           "nested",
                           "--rare estimates only"};
  CHECK_MESSAGE(std::ranges::any_of(reasons, [&](const char* it) { return holds(error, it); }),
                error);
}

}  // namespace

TEST_CASE_FIXTURE(Study, "every pairing of model, property and engine works or is refused") {
  write_paired_models(*this);
  const auto table = pairings_in_manual();
  const std::map<std::string, std::string> engines{
      {"E", "--exact"}, {"S", "--simulate"}, {"R", "--rare"}};
  REQUIRE(table.size() == 12);
  for (const auto& [arguments, answers] : paired_questions()) {
    for (std::size_t model = 0; model < paired_models.size(); ++model) {
      for (const auto& engine : engines) {
        const std::string command = std::string("cosmos ") + paired_models[model] + ' ' +
                                    arguments + ' ' + engine.second +
                                    " --json --seed 1 --njob 1 --width 0.2 --level 0.9999";
        const Outcome outcome = shell("exec " + command);
        INFO(command, "\n", outcome.err);
        const json found = outcome.out.empty() ? json() : outcome.results();
        for (std::size_t i = 0; i < answers.size(); ++i) {
          CAPTURE(i);
          if (holds(table.at(answers[i].first).at(model), engine.first)) {
            check_paired_value(found.at(i), answers[i].second);
            continue;
          }
          CHECK(outcome.status > 0);
          check_reason_is_named(found.is_null() ? outcome.err : found.at(i).value("error", ""));
        }
      }
    }
  }
}

}  // namespace cosmos::testing
