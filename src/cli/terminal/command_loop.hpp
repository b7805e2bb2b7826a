// Obeys commands from standard input, typed or from a script.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "report/sink.hpp"

namespace cosmos::cli {

struct Verb {
  std::string name;
  std::string operand;  ///< As the help shows it: "", "FILE", or "[N]" if it may be left out.
  std::string help;
  /// Gets the rest of the line. May throw Error, after which the next command is read.
  std::function<void(const std::string&)> obey;
};

/// Adds `help` and `quit`, and skips lines that begin with '#'. Returns false if a command of a
/// script failed. `settle_screen` is called after each command, before `out` is flushed.
bool obey_commands(
    const std::string& prompt, std::vector<Verb> verbs, report::Sink& out,
    const std::function<void()>& settle_screen = [] {});

}  // namespace cosmos::cli
