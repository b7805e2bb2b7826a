// The words for laws, which all formats of nets share.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/law.hpp"

namespace cosmos::parsers {

/// An exponential law whose rate also follows the input arcs.
inline constexpr std::string_view mass_action_word = "MASSACTION";

std::optional<Law> law_named(std::string_view word);
std::vector<std::string> law_words();

}  // namespace cosmos::parsers
