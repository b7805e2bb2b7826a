// File formats, told by their extension in any letter case.
#pragma once

#include <cstdint>
#include <string>

namespace cosmos::api {

enum class Format : std::uint8_t {
  unknown,
  gspn,
  grml,  ///< A net or an automaton.
  pnml,
  pnpro,
  prism,
  statechart,
  explicit_chain,  ///< .tra
  chain_labels,
  chain_states,
  lha,
  pctl,  ///< PCTL and CSL.
  dot,
  json,
  csv,
  res,
  html,
};

Format format_of(const std::string& path);

/// Whether some models can be converted to it.
bool can_export(Format format);

/// The file of an explicit chain that lies beside its .tra: `extension` is ".lab" or ".sta", and
/// takes the letter case of the other.
std::string companion_of(const std::string& path, std::string extension);

}  // namespace cosmos::api
