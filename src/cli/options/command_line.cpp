// Hands the table of options to CLI11, which parses the command line and lays out the help.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <filesystem>

#include "cli/options/option_table.hpp"
#include "cli/options/prefixes.hpp"
#include "cli/options/reference.hpp"
#include "report/text.hpp"

namespace cosmos::cli {
namespace {

std::string introduction() {
  std::string text = "Checks stochastic models, by simulation or exactly.\n\nUsage:\n";
  for (const auto& [name, operands, help, task] : subcommands()) {
    text +=
        fmt::format("  cosmos {:<31}{}\n", name.empty() ? operands : name + ' ' + operands, help);
  }
  text += '\n';
  for (const auto& [operand, help] : file_operands()) {
    text +=
        fmt::format("{:<12}{}\n", operand, fmt::join(report::split(help, '\n'), "\n            "));
  }
  return text + '\n';
}

class HelpLayout : public CLI::Formatter {
 public:
  HelpLayout() { column_width(26); }
  std::string make_usage(const CLI::App*, std::string) const override { return ""; }
  std::string make_description(const CLI::App*) const override { return introduction(); }
  std::string make_group(std::string title, bool positional,
                         std::vector<const CLI::Option*> options) const override {
    return Formatter::make_group(title, positional, options).substr(1);  // One blank line will do.
  }
  std::string make_option_opts(const CLI::Option* option) const override {
    return ' ' + option->get_type_name();
  }
  std::string make_option_name(const CLI::Option* option, bool) const override {
    return (option->get_snames().empty() ? "" : '-' + option->get_snames().front() + ", ") +
           option->get_name();
  }
};

enum class Asked : std::uint8_t { job, help, all_help, version, manual, completion };

OptionGroup help_options(Asked& asked) {
  const auto ask = [&asked](Asked what) {
    return [&asked, what](Options&, const Values&) { asked = what; };
  };
  return {"Help",
          {{"-h,--help", "", "This page", ask(Asked::help), true},
           {"--help-all", "", "With the limits and the flags of COSMOS", ask(Asked::all_help)},
           {"--version", "", "The version", ask(Asked::version), true},
           {"--print-manual", "", "The man page", ask(Asked::manual)},
           {"--print-completion", "", "The script that completes commands in bash",
            ask(Asked::completion)}}};
}

void declare(CLI::App& app, const OptionGroup& group, const Option& option, Options& options) {
  const auto apply = [&group, &option, &options](const CLI::results_t& texts) {
    const std::string name = long_names(option).front();
    option.apply(options, Values(name, texts));
    if (group.engine) options.given_for[*group.engine].insert(name);
    return true;
  };
  const int count = value_count(option);
  app.add_option(option.names, apply, option.help)
      ->type_name(option.values)
      ->expected(count)
      ->trigger_on_parse()
      ->disable_flag_override()
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->group(option.help.empty() ? "" : group.title);
}

std::string help_page(CLI::App& app, const std::vector<OptionGroup>& groups, bool all) {
  for (const OptionGroup& group : groups) {
    if (all || !group.advanced) continue;
    for (const Option& option : group.options)
      app.get_option(long_names(option).front())->group("");
  }
  app.formatter(std::make_shared<HelpLayout>());
  return app.help();
}

/// Takes the command, if there is one, and the files.
void take_operands(std::vector<std::string> operands, Options& options) {
  const auto mark = std::ranges::find(operands, "--");
  for (const std::string& operand : std::span(operands.begin(), mark)) {
    if (operand.starts_with('-')) throw UsageError("unknown option " + operand);
  }
  if (mark != operands.end()) operands.erase(mark);

  for (const Subcommand& command : subcommands()) {
    if (operands.empty() || command.name.empty() || command.name != operands.front()) continue;
    options.task = command.task;
    operands.erase(operands.begin());
    break;
  }
  const bool exporting = options.task == Task::convert;
  if (operands.empty()) throw UsageError("no model is given");
  const std::size_t most = exporting ? 1 : 2;
  if (operands.size() > most) {
    throw UsageError(fmt::format(
        "'{}' is one file too many{}", operands[most],
        exporting ? "; name the new file with --output" : "; a formula with blanks needs quotes"));
  }
  options.request.model.path = operands[0];
  if (operands.size() > 1) options.request.properties.path = operands[1];
}

}  // namespace

Options parse_command_line(const std::vector<std::string>& arguments) {
  Options options{.arguments = arguments};
  options.named_as_original = std::filesystem::path(arguments.front()).filename() == "Cosmos";
  if (options.named_as_original) {
    const char* const from_gui = std::getenv("FROM_GUI");
    const bool in_editor = from_gui != nullptr && std::string_view(from_gui) == "1";
    options.style = in_editor ? Style::greatspn : Style::classic;
  }

  Asked asked = Asked::job;
  std::vector<OptionGroup> groups = main_options();
  groups.push_back(original_options());
  groups.push_back(help_options(asked));
  CLI::App app;
  app.set_help_flag();
  for (const OptionGroup& group : groups) {
    for (const Option& option : group.options) declare(app, group, option, options);
  }
  app.allow_extras();  // The files. As a positional option, "[a,b]" would be cut in two.

  std::vector<std::string> stack = spell_out(std::span(arguments).subspan(1), groups);
  std::ranges::reverse(stack);
  try {
    app.parse(stack);
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }

  if (asked == Asked::version) {
    options.help = "cosmos " COSMOS_VERSION "\n";
  } else if (asked == Asked::manual) {
    options.help = manual_page(groups);
  } else if (asked == Asked::completion) {
    options.help = bash_completion(groups);
  } else if (asked != Asked::job) {
    options.help = help_page(app, groups, asked == Asked::all_help);
  } else {
    take_operands(app.remaining(), options);
    settle(options);
  }
  return options;
}

}  // namespace cosmos::cli
