#include "cli/terminal/command_loop.hpp"

#include <algorithm>

#include "cli/terminal/line_editor.hpp"
#include "cli/terminal/standard_error.hpp"
#include "core/diagnostic.hpp"

namespace cosmos::cli {
namespace {

std::vector<std::string> names_of_verbs(const std::vector<Verb>& verbs) {
  std::vector<std::string> names(verbs.size());
  std::ranges::transform(verbs, names.begin(), &Verb::name);
  return names;
}

void list_verbs(const std::vector<Verb>& verbs, report::Sink& out) {
  const auto usage = [](const Verb& verb) { return verb.name + ' ' + verb.operand; };
  std::size_t width = 0;
  for (const Verb& verb : verbs) width = std::max(width, usage(verb).size());
  for (const Verb& verb : verbs) out.print("  {:<{}}  {}\n", usage(verb), width, verb.help);
}

void obey_line(const std::string& line, const std::vector<Verb>& verbs) {
  const std::size_t end = std::min(line.find_first_of(" \t"), line.size());
  const std::string name = line.substr(0, end);
  const std::string operand =
      line.substr(std::min(line.find_first_not_of(" \t", end), line.size()));
  const auto verb = std::ranges::find(verbs, name, &Verb::name);
  if (verb == verbs.end()) {
    const std::string hint = did_you_mean(name, names_of_verbs(verbs));
    throw Error(fmt::format("unknown command '{}'{}", name, hint.empty() ? "; try 'help'" : hint));
  }
  if (verb->operand.empty() && !operand.empty()) throw Error(name + " takes nothing after it");
  if (operand.empty() && !verb->operand.empty() && !verb->operand.starts_with('[')) {
    throw Error(fmt::format("write: {} {}", name, verb->operand));
  }
  verb->obey(operand);
}

}  // namespace

bool obey_commands(const std::string& prompt, std::vector<Verb> verbs, report::Sink& out,
                   const std::function<void()>& settle_screen) {
  bool is_over = false;
  verbs.push_back({"help", "", "This list", [&](const std::string&) { list_verbs(verbs, out); }});
  verbs.push_back({"quit", "", "End, as Ctrl-D does", [&](const std::string&) { is_over = true; }});
  const auto show_output = [&] {
    settle_screen();
    out.flush();
  };
  LineEditor editor(prompt, names_of_verbs(verbs));
  if (editor.is_terminal()) out.write("Type 'help' for the commands.\n");
  bool succeeded = true;
  for (std::size_t number = 1; !is_over; ++number) {
    show_output();
    const std::optional<std::string> line = editor.read();
    if (!line) break;
    if (line->empty() || line->starts_with('#')) continue;
    if (!editor.is_terminal()) out.print("\n> {}\n", *line);
    try {
      obey_line(*line, verbs);
    } catch (const Error& error) {
      show_output();
      const std::string place = editor.is_terminal() ? "" : fmt::format("stdin:{}: ", number);
      print_to_stderr(fmt::format("{}{}\n", place, error.what()));
      succeeded = editor.is_terminal();
    }
  }
  show_output();
  return succeeded;
}

}  // namespace cosmos::cli
