#include "cli/terminal/line_editor.hpp"

#include <histedit.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <cstdio>
#include <new>

namespace cosmos::cli {

class LineEditor::Terminal {
 public:
  Terminal(std::string prompt, std::vector<std::string> commands)
      : prompt_(std::move(prompt)), commands_(std::move(commands)) {
    // libedit decodes the keys by the locale, and drops what it cannot decode.
    static_cast<void>(std::setlocale(LC_CTYPE, ""));
    editor_.reset(el_init("cosmos", stdin, stderr, stderr));
    if (!editor_ || !history_) throw std::bad_alloc();
    constexpr int remembered_lines = 1000;
    history(history_.get(), &event_, H_SETSIZE, remembered_lines);
    history(history_.get(), &event_, H_SETUNIQUE, 1);
    EditLine* const editor = editor_.get();
    el_set(editor, EL_CLIENTDATA, this);
    el_set(editor, EL_PROMPT, prompt_of);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_HIST, history, history_.get());
    el_set(editor, EL_SIGNAL, 1);
    el_set(editor, EL_SETTY, "-d", "-intr", nullptr);
    el_set(editor, EL_ADDFN, "drop", "Drop the line", drop);
    el_set(editor, EL_BIND, "^C", "drop", nullptr);
    el_set(editor, EL_ADDFN, "complete", "Complete a command", complete);
    el_set(editor, EL_BIND, "^I", "complete", nullptr);
    el_source(editor, nullptr);
  }

  std::optional<std::string> read() {
    int count = 0;
    const char* const line = el_gets(editor_.get(), &count);
    if (line == nullptr || count <= 0) {
      static_cast<void>(std::fputc('\n', stderr));
      return std::nullopt;
    }
    if (count > 1) history(history_.get(), &event_, H_ENTER, line);
    return line;
  }

 private:
  static Terminal& owner_of(EditLine* editor) {
    void* owner = nullptr;
    el_get(editor, EL_CLIENTDATA, &owner);
    return *static_cast<Terminal*>(owner);
  }

  static char* prompt_of(EditLine* editor) { return owner_of(editor).prompt_.data(); }

  static unsigned char drop(EditLine* editor, int /*key*/) {
    el_push(editor, "\x01\x0b");  // To the start of the line, and cut the rest.
    return CC_NORM;
  }

  static unsigned char complete(EditLine* editor, int /*key*/) {
    const LineInfo* const line = el_line(editor);
    const std::string_view typed(line->buffer, line->cursor);
    const auto fits = [&](const std::string& command) { return command.starts_with(typed); };
    const std::vector<std::string>& commands = owner_of(editor).commands_;
    if (std::ranges::count_if(commands, fits) != 1) return CC_ERROR;
    const std::string rest = std::ranges::find_if(commands, fits)->substr(typed.size()) + ' ';
    return el_insertstr(editor, rest.c_str()) == 0 ? CC_REFRESH : CC_ERROR;
  }

  std::string prompt_;
  std::vector<std::string> commands_;
  HistEvent event_{};
  std::unique_ptr<History, void (*)(History*)> history_{history_init(), history_end};
  std::unique_ptr<EditLine, void (*)(EditLine*)> editor_{nullptr, el_end};
};

namespace {

std::optional<std::string> plain_line() {
  std::string line;
  for (int c = std::getchar(); c != '\n'; c = std::getchar()) {
    if (c == EOF) return line.empty() ? std::nullopt : std::optional(line);
    line += static_cast<char>(c);
  }
  return line;
}

}  // namespace

LineEditor::LineEditor(std::string prompt, std::vector<std::string> commands) {
  if (isatty(STDIN_FILENO) == 0 || isatty(STDERR_FILENO) == 0) return;
  terminal_ = std::make_unique<Terminal>(std::move(prompt), std::move(commands));
}

LineEditor::~LineEditor() = default;

std::optional<std::string> LineEditor::read() {
  constexpr std::string_view blanks = " \t\r\n";
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::optional<std::string> line = terminal_ ? terminal_->read() : plain_line();
  if (!line) return line;
  if (line->starts_with(byte_order_mark)) line->erase(0, byte_order_mark.size());
  line->erase(line->find_last_not_of(blanks) + 1);
  line->erase(0, line->find_first_not_of(blanks));
  return line;
}

TerminalModes::TerminalModes() {
  if (termios modes{}; tcgetattr(STDIN_FILENO, &modes) == 0) modes_ = modes;
}

void TerminalModes::restore() const {
  // A job in the background would be stopped for setting them.
  if (modes_ && tcgetpgrp(STDIN_FILENO) == getpgrp()) tcsetattr(STDIN_FILENO, TCSANOW, &*modes_);
}

}  // namespace cosmos::cli
