// The command line that replays a path of a run.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "api/request.hpp"

namespace cosmos::api {

/// What the paths of a run depend on, besides the request.
struct RunIdentity {
  bool of_pctl = false;  ///< Or else of the automaton.
  const report::Constants& constants;
  std::uint64_t seed = 0;
  std::string_view scheduler;  ///< As --scheduler spells it.
};

/// Quoted for a shell. The number of the path is to be appended.
std::string replay_command(const Request& request, const RunIdentity& run);

}  // namespace cosmos::api
