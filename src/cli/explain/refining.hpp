// The dialogue in which the user refines a counterexample.
#pragma once

#include <functional>

#include "api/explain/explainer.hpp"
#include "report/sink.hpp"

namespace cosmos::cli {

struct Refining {
  const api::Explainer& explainer;
  std::size_t most_paths = 0;
  report::Sink& out;
  /// May throw Error.
  std::function<void(const counterexample::Critical&, const std::string& path)> save;
  /// Called when a command has done its work, before anything is shown.
  std::function<void()> settle_screen;
};

/// Obeys standard input until it ends, and leaves in `critical` what the user made of it. Returns
/// false if a command of a script failed.
bool refine(counterexample::Critical& critical, const Refining& setting);

}  // namespace cosmos::cli
