// Shows messages, and the progress of either engine, on standard error.
#pragma once

#include <unistd.h>

#include "cli/options/options.hpp"
#include "cli/terminal/progress_bar.hpp"
#include "cli/terminal/standard_error.hpp"

namespace cosmos::cli {

class TerminalWatcher : public api::Watcher {
 public:
  explicit TerminalWatcher(const Options& options)
      : shows_progress_(options.verbosity > 0 &&
                        (options.force_progress || isatty(STDERR_FILENO) != 0)),
        progress_seconds_(options.progress_seconds) {}

  void message(const std::string& text) override {
    erase_progress();
    print_to_stderr(text + '\n');
  }

  sim::Hooks starting(const sim::Simulator& /*simulator*/, api::RunPosition position) override {
    sim::Hooks hooks{.progress_seconds = progress_seconds_};
    if (shows_progress_) {
      hooks.progress = [this, position](const sim::Progress& now) {
        progress_.draw(now, position);
      };
    }
    return hooks;
  }

  void computing(std::string_view stage, double share, api::RunPosition position) override {
    if (shows_progress_) progress_.draw_if_due(stage, share, position, progress_seconds_);
  }

  void erase_progress() { progress_.erase(); }

 private:
  bool shows_progress_;
  double progress_seconds_;
  ProgressBar progress_;
};

}  // namespace cosmos::cli
