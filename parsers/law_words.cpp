#include "parsers/law_words.hpp"

namespace cosmos::parsers {
namespace {

/// Relies on `user_defined` being the last law.
template <class Act>
void for_each_law_of_nets(const Act& act) {
  for (int i = 0; i <= static_cast<int>(Law::user_defined); ++i) {
    if (const auto law = static_cast<Law>(i); law != Law::step) act(law);
  }
}

}  // namespace

std::optional<Law> law_named(std::string_view word) {
  if (word == mass_action_word) return Law::exponential;
  std::optional<Law> found;
  for_each_law_of_nets([&](Law law) {
    if (!found && name_of(law) == word) found = law;
  });
  return found;
}

std::vector<std::string> law_words() {
  std::vector<std::string> words;
  for_each_law_of_nets([&](Law law) { words.emplace_back(name_of(law)); });
  words.emplace_back(mass_action_word);
  return words;
}

}  // namespace cosmos::parsers
