// Every format, as people save it, gives the clean file's result. The files are in tests/samples.
#include <algorithm>
#include <array>
#include <cctype>

#include "study.hpp"

namespace cosmos::testing {
namespace {

const std::filesystem::path samples = COSMOS_SOURCE_DIR "/tests/samples";

/// With a byte order mark, CRLF, tabs, an accent in a comment, and no final newline.
std::string as_on_windows(const std::string& clean) {
  const std::string text = replaced(clean, "customers", "clients pressés");
  const std::string saved = replaced(replaced(text, "\n", "\r\n"), " ", "\t");
  return "\xEF\xBB\xBF" + saved.substr(0, saved.size() - 2);
}

std::string shouted(std::string name) {
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::toupper(c); });
  return "ma boutique à " + name;
}

TEST_CASE_FIXTURE(Study, "every format, as people save it, gives the clean file's result") {
  REQUIRE(shell("localedef -i de_DE -f ISO-8859-1 ./comma").status == 0);
  const std::string locale = "LOCPATH=. LC_ALL=comma ";
  REQUIRE(shell(locale + "locale decimal_point").out == ",\n");
  const auto first_result = [&](const std::string& command) {
    const Outcome outcome =
        shell(command + " --simulate --seed 1 --width 0 --max-run 1e4 --level 0.9999 --json");
    REQUIRE_MESSAGE(outcome.status == 0, command, "\n", outcome.err);
    return outcome.results().at(0);
  };

  for (const auto& pair : {std::array{"shop.gspn", "day.lha"},
                           {"shop.grml", "day.lha.grml"},
                           {"shop.pnml", "day.props"},
                           {"shop.pnpro", "day.lha"},
                           {"shop.prism", "day.props"},
                           {"shop.puml", "day.props"}}) {
    std::string clean = "cosmos";
    std::string saved = locale + "cosmos";
    for (const std::string name : pair) {
      write(name, read_file(samples / name));
      write(shouted(name), as_on_windows(read(name)));
      clean += " " + name;
      saved += " '" + shouted(name) + "'";
    }
    INFO(clean);
    const json result = first_result(clean);
    check_covers(result, std::pow(decayed_by(2, 0.5), 2));
    CHECK(first_result(saved).at("value") == result.at("value"));
  }
}

TEST_CASE_FIXTURE(Study, "an explicit chain, as people save it, gives the clean files' result") {
  for (const std::string name : {"shop.tra", "shop.lab", "shop.sta"}) {
    write(shouted(name), as_on_windows("# customers\n" + read_file(samples / name)));
  }
  const Outcome outcome =
      shell("cosmos '" + shouted("shop.tra") + R"(' --prop 'P=? [ open U<=2 "closed" ]' --json)");
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  check_covers(outcome.results()[0], std::pow(decayed_by(2, 0.5), 2));
}

TEST_CASE_FIXTURE(Study, "older editors' line ends and accents") {
  write("mac.gspn", replaced("% d\xE9j\xE0 vu\n" + read("net.gspn"), "\n", "\r"));
  CHECK(results("mac.gspn early.lha") == results("net.gspn early.lha"));

  write("latin.pnml",
        "<?xml version='1.0' encoding='ISO-8859-1'?><pnml><net id='n'><place id='caf\xE9'/></net>"
        "</pnml>");
  CHECK(results("latin.pnml --loop 1").at(0).at("name") == "MeanToken_café");
  check_refused("latin.pnml --formula 'F café > 0'", 1, "put the name in double quotes");

  write("wide.gspn", std::string("\xFF\xFEN\0b\0", 6));
  check_refused("wide.gspn early.lha", 1, "UTF-16");
}

}  // namespace
}  // namespace cosmos::testing
