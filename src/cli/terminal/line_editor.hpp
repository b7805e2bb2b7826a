// Commands from standard input: edited, with a history, on a terminal, and plain from a script.
#pragma once

#include <termios.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace cosmos::cli {

/// The prompt and the echo go to standard error. While a line is edited, Ctrl-C drops it.
class LineEditor {
 public:
  /// The tab key completes a line's first word from `commands`.
  LineEditor(std::string prompt, std::vector<std::string> commands);
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;
  ~LineEditor();

  [[nodiscard]] bool is_terminal() const { return terminal_ != nullptr; }
  /// Without the blanks around it, or a byte order mark. Nothing at the end of the input.
  std::optional<std::string> read();

 private:
  class Terminal;
  std::unique_ptr<Terminal> terminal_;
};

/// The modes of the terminal, for a process that may have to end while a line is edited.
class TerminalModes {
 public:
  TerminalModes();
  void restore() const;

 private:
  std::optional<termios> modes_;
};

}  // namespace cosmos::cli
