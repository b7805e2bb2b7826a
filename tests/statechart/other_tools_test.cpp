// What other programs make of our files: PlantUML of the examples, and PRISM of the exports.
#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>

#include "../engine/seeds.hpp"
#include "program/program.hpp"
#include "sketch.hpp"
#include "solved.hpp"

namespace cosmos::testing {
namespace {

std::vector<std::filesystem::path> example_charts() {
  std::vector<std::filesystem::path> charts;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(COSMOS_SOURCE_DIR "/examples")) {
    if (entry.path().extension() == ".puml") charts.push_back(entry.path());
  }
  return charts;
}

/// The least and the greatest probability of reaching each node while `hold` holds.
void compare_with_prism(const std::string& text, const std::string& hold) {
  INFO(text);
  const Solved chart(chart_of(text));
  std::vector<std::string> properties;
  for (const auto& [label, holds_where] : chart.space.model().labels) {
    if (label == "deadlock" || holds(label, ".") || holds_where.is_constant()) continue;
    for (const char* optimum : {"min", "max"}) {
      properties.push_back(fmt::format(R"(P{}=? [ {} U "{}" ])", optimum, hold, label));
    }
  }
  const Folder folder;
  folder.write("chart.prism", exported_text(text));
  folder.write("chart.props", fmt::format("{};\n", fmt::join(properties, ";\n")));
  for (const bool fair : {false, true}) {
    const Outcome prism =
        run(folder.path(), std::string("$COSMOS_PEER_PRISM chart.prism chart.props -sparse ") +
                               "-epsilon 1e-12 -maxiters 1000000" + (fair ? " -fair" : ""));
    std::size_t answered = 0;
    for (const std::string& line : lines_of(prism.out)) {
      if (!line.starts_with("Result: ")) continue;
      chart.check(properties.at(answered++), std::stod(line.substr(sizeof "Result:")), fair);
    }
    CHECK_MESSAGE(answered == properties.size(), prism.out);
  }
}

}  // namespace

TEST_CASE("PlantUML draws every example" * doctest::test_suite("needs plantuml") *
          doctest::skip(!std::filesystem::exists("/usr/bin/plantuml"))) {
  const Folder folder;
  const std::vector<std::filesystem::path> charts = example_charts();
  REQUIRE(charts.size() >= 2);
  for (const auto& chart : charts) folder.write(chart.filename(), read_file(chart));
  const Outcome drawing = run(folder.path(), "plantuml -tsvg *.puml");
  CHECK_MESSAGE(drawing.status == 0, drawing.err);
  for (const auto& chart : charts) {
    CHECK(holds(folder.read(chart.stem().string() + ".svg"), "<polygon"));  // An arrowhead.
  }
}

TEST_CASE("PRISM gives the exports the probabilities of their charts" *
          doctest::test_suite("needs prism") *
          doctest::skip(std::getenv("COSMOS_PEER_PRISM") == nullptr)) {
  compare_with_prism(read_file(COSMOS_SOURCE_DIR "/examples/sender/sender.puml"), "true");
  for (const std::uint64_t seed : oracle::seeds_to_test(5)) {
    compare_with_prism(sketch::diagram_of(sketch::random_sketch(seed)), "!(x=2 & y)");
  }
}

}  // namespace cosmos::testing
