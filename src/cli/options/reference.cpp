#include "cli/options/reference.hpp"

#include <fmt/format.h>

#include "cli/options/prefixes.hpp"
#include "report/text.hpp"

namespace cosmos::cli {
namespace {

std::string roff_text(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char c : text) {
    escaped += c == '\\' ? "\\e" : c == '-' ? "\\-" : c == '\'' ? "\\(aq" : std::string(1, c);
  }
  return escaped;
}

std::string roff_entry(std::string_view term, std::string_view operands, std::string_view help) {
  return fmt::format(".TP\n\\fB{}\\fR{}\n{}\n", roff_text(term),
                     operands.empty() ? "" : " \\fI" + roff_text(operands) + "\\fR",
                     roff_text(help));
}

constexpr const char* manual_layout = R"(.TH COSMOS 1 "" "cosmos {version}"
.SH NAME
cosmos, Cosmos \- check stochastic models, by simulation or exactly
.SH SYNOPSIS
{commands}.SH FILES
{files}.SH OPTIONS
Options go anywhere, and a unique prefix will do.
Under the name
.BR Cosmos ,
the program prints and saves what COSMOS does.
{options}.SH EXIT STATUS
.TP
.B 0
Answered, also when a cap ended the run.
.TP
.B 1
A fault in the input or the model, or a limit passed.
.TP
.B 2
A wrong command line.
.TP
.B 130
Interrupted, after printing the results so far.
.SH SEE ALSO
The manual and the examples, in
.I share/doc/cosmos
under the prefix of the installation.
)";

// Where nothing matches, `-o default` completes the names of files.
constexpr const char* completion_layout = R"sh(# Completion for cosmos, in bash.
_cosmos() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=
  case ${{COMP_WORDS[COMP_CWORD - 1]}} in
    {takes_file}) return ;;
    {takes_other}) compopt +o default 2>/dev/null; return ;;
  esac
  if [[ $word == -* ]]; then
    words='{options}'
  elif ((COMP_CWORD == 1)); then
    words='{commands}'
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  if ((COMP_CWORD == 1 && ${{#COMPREPLY[@]}} > 0)); then
    compopt -o filenames 2>/dev/null
    mapfile -t -O ${{#COMPREPLY[@]}} COMPREPLY < <(compgen -f -- "$word")
  fi
}}
complete -o default -F _cosmos cosmos Cosmos
)sh";

}  // namespace

std::string manual_page(const std::vector<OptionGroup>& groups) {
  std::string commands;
  for (const Subcommand& command : subcommands()) {
    commands += roff_entry(command.name.empty() ? "cosmos" : "cosmos " + command.name,
                           command.operands, command.help);
  }
  std::string files;
  for (const auto& [operand, help] : file_operands()) files += roff_entry(operand, "", help);
  std::string options;
  for (const OptionGroup& group : groups) {
    if (!group.title.empty()) options += fmt::format(".SS {}\n", roff_text(group.title));
    for (const Option& option : group.options) {
      if (option.help.empty()) continue;
      const std::string names = fmt::to_string(fmt::join(report::split(option.names, ','), ", "));
      options += roff_entry(names, option.values, option.help);
    }
  }
  return fmt::format(manual_layout, fmt::arg("version", COSMOS_VERSION),
                     fmt::arg("commands", commands), fmt::arg("files", files),
                     fmt::arg("options", options));
}

std::string bash_completion(const std::vector<OptionGroup>& groups) {
  std::vector<std::string> commands;
  for (const Subcommand& command : subcommands()) {
    if (!command.name.empty()) commands.push_back(command.name);
  }
  std::vector<std::string> options;
  std::vector<std::string> takes_file;
  std::vector<std::string> takes_other;
  for (const OptionGroup& group : groups) {
    for (const Option& option : group.options) {
      if (option.help.empty()) continue;
      options.push_back(long_names(option).front());
      if (option.values.empty()) continue;
      std::ranges::copy(
          report::split(option.names, ','),
          std::back_inserter(option.values.starts_with("FILE") ? takes_file : takes_other));
    }
  }
  return fmt::format(completion_layout, fmt::arg("commands", fmt::join(commands, " ")),
                     fmt::arg("options", fmt::join(options, " ")),
                     fmt::arg("takes_file", fmt::join(takes_file, " | ")),
                     fmt::arg("takes_other", fmt::join(takes_other, " | ")));
}

}  // namespace cosmos::cli
