// Holds the options against each other, for each command, and fills in what follows from them.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <utility>

#include "cli/options/output_paths.hpp"

namespace cosmos::cli {
namespace {

void refuse_if(bool wrong, const std::string& message) {
  if (wrong) throw UsageError(message);
}

/// Returns false for a format that is not one of an explicit chain.
bool take_space_file(const Destination& file, api::SpaceFiles& files) {
  using enum api::Format;
  std::string* const path = file.format == explicit_chain ? &files.transitions
                            : file.format == chain_labels ? &files.labels
                            : file.format == chain_states ? &files.states
                                                          : nullptr;
  if (path == nullptr) return false;
  refuse_if(!path->empty(), fmt::format("'{}' and '{}' would hold the same", *path, file.path));
  *path = file.path;
  return true;
}

void settle_space_files(Options& options) {
  api::SpaceFiles& files = options.request.space_files;
  std::erase_if(options.result_files,
                [&](const Destination& file) { return take_space_file(file, files); });
  if (files.transitions.empty()) return;
  if (files.labels.empty()) files.labels = api::companion_of(files.transitions, ".lab");
  if (files.states.empty()) files.states = api::companion_of(files.transitions, ".sta");
}

/// What the library refuses before it reads a file is a wrong command line.
void as_usage(const std::function<void()>& check) {
  try {
    check();
  } catch (const Error& error) {
    throw UsageError(error);
  }
}

void settle_engines(Options& options) {
  api::Settings& settings = options.settings;
  as_usage([&] { api::settle(settings, options.request); });
  const api::PropertyRequest& properties = options.request.properties;
  const SideFilePaths& side = options.side_files;
  refuse_if(settings.splits && side.list_whole_paths(),
            "the raw and trace files list whole paths, which --rare does not run");
  refuse_if(properties.is_steady() && side.list_whole_paths(),
            "the raw and trace files need a horizon of your own: use --loop in place of --steady");
  refuse_if(settings.use_exact && !settings.use_simulation && side.follow_a_run(),
            "the data, raw and trace files list simulated paths, so they need --simulate too");
  refuse_if(!options.request.space_files.scheduler.empty() && !properties.has_pctl(),
            "--export-scheduler needs a property, such as --prop 'Pmax=? [ F goal ]'");
}

void settle_export(Options& options) {
  refuse_if(options.result_files.empty() && options.request.space_files.paths().empty(),
            "export needs --output FILE");
  for (const Destination& file : std::exchange(options.result_files, {})) {
    refuse_if(
        !api::can_export(file.format),
        fmt::format("cannot export to '{}': expected .gspn, .grml, .pnml, .dot, .prism or .tra",
                    file.path));
    options.model_files.push_back(file);
  }
  refuse_if(!options.request.properties.is_empty(),
            "export converts the model alone, and takes no property");
  options.answers = false;
}

void check_question(const Options& options) {
  const api::PropertyRequest& properties = options.request.properties;
  refuse_if(!options.side_files.raw.empty() &&
                (!properties.has_automaton() || properties.has_pctl_file()),
            "--output-raw lists the values of HASL formulas, not of PCTL or CSL");
  refuse_if(properties.is_empty() && options.settings.precision.max_paths != 0,
            "nothing is asked: give a file of properties, or --prop, --loop or --formula");
}

void check_sweep(const Options& options) {
  const double points = options.request.sweep.size();
  refuse_if(points > static_cast<double>(options.max_sweep),
            fmt::format("--const sweeps {:.10g} combinations, past the limit of {}; --max-sweep "
                        "raises it",
                        points, options.max_sweep));
  refuse_if(
      points > 1 && !(options.model_files.empty() && options.request.space_files.paths().empty()),
      "one model is written, so --const cannot sweep");
  refuse_if(points > 1 && options.side_files.are_wanted(),
            "the data, raw, trace and graph files describe one run, so --const cannot sweep");
}

std::string automaton_stem(const api::PropertyRequest& properties) {
  if (!properties.path.empty()) return std::filesystem::path(properties.path).stem();
  if (std::holds_alternative<api::Sampling>(properties.generated)) return "samplelha";
  return properties.loops() ? "looplha" : "generatedlha";
}

void settle_result_files(Options& options) {
  using enum api::Format;
  std::vector<Destination>& files = options.result_files;
  for (const auto& [path, format] : files) {
    if (format == html) options.settings.illustrated = options.request.properties.measured;
    refuse_if(format != json && format != csv && format != html && format != res,
              fmt::format("--output '{}' must end in .json, .csv, .html or .res{}", path,
                          api::can_export(format) ? "; 'cosmos export' converts a model" : ""));
  }
  if (!options.named_as_original) return;
  for (const std::string& path : {"Result_" + automaton_stem(options.request.properties) + ".res",
                                  std::string("Result.res")}) {
    const auto is_asked_for = [&](const Destination& file) {
      return is_same_file(file.path, path);
    };
    if (std::ranges::none_of(files, is_asked_for)) files.push_back({path, res});
  }
}

/// For the commands that answer nothing.
void check_looking(const Options& options, std::string_view command) {
  refuse_if(options.request.sweep.size() > 1,
            fmt::format("'{}' takes one model, so --const cannot sweep", command));
  refuse_if(!output_paths(options).empty(),
            fmt::format("'{}' takes no option that writes a file", command));
}

void check_exploring(const Options& options) {
  check_looking(options, "explore");
  const api::PropertyRequest& properties = options.request.properties;
  as_usage([&] { api::require_coherent(properties); });
  refuse_if(properties.has_automaton() && properties.has_pctl(),
            "an automaton and PCTL or CSL properties watch different paths; explore one of them");
  refuse_if(options.path && options.settings.seed == 0, "--path needs the --seed of the run");
  refuse_if(options.settings.splits || properties.is_steady(),
            "the paths of --rare and --steady cannot be replayed; explore without it");
  refuse_if(options.style == Style::json, "'explore' prints text; its command 'save' writes CSV");
}

void check_counterexample(const Options& options) {
  using enum api::Format;
  const api::PropertyRequest& properties = options.request.properties;
  const api::SpaceFiles& space = options.request.space_files;
  refuse_if(!properties.has_pctl() || properties.has_automaton(),
            "a counterexample needs one bound in PCTL or CSL, such as --prop 'P<=0.3 [ F bad ]'");
  refuse_if(
      options.settings.use_simulation || options.side_files.are_wanted(),
      "a counterexample is computed exactly, so --simulate, --rare and their files do not apply");
  refuse_if(properties.test || !space.distribution.empty() || !space.scheduler.empty(),
            "--test, --export-distribution and --export-scheduler do not go with 'counterexample'");
  refuse_if(properties.uniform_choice || properties.uniform_start,
            "a counterexample is for the worst scheduler and initial state, so --resolve and "
            "--uniform-start do not apply");
  refuse_if(options.request.sweep.size() > 1, "one model is explained, so --const cannot sweep");
  refuse_if(options.interactive && options.settings.time_limit,
            "--time-limit does not go with --interactive");
  for (const auto& [path, format] : options.result_files) {
    refuse_if(format != json && format != dot && format != html,
              fmt::format("'{}' must end in .json, .dot, .html or .tra", path));
  }
  require_distinct_files(options);
}

}  // namespace

Options with_only_output(Options options, const std::string& path) {
  options.result_files = {{path, api::format_of(path)}};
  options.request.space_files = {};
  settle(options);
  return options;
}

void settle(Options& options) {
  if (options.interactive && options.task == Task::answer) options.task = Task::explore;
  refuse_if(options.path && options.task != Task::explore, "--path goes with 'cosmos explore'");
  refuse_if(options.lists_paths && options.task != Task::explain,
            "--paths goes with 'cosmos counterexample'");
  refuse_if(options.caps_paths && !options.lists_paths &&
                (options.task != Task::explain || !options.interactive),
            "--max-paths caps the --paths of a counterexample; --max-run caps a simulation");
  if (options.task == Task::explore) return check_exploring(options);
  settle_space_files(options);
  settle_engines(options);
  if (options.task == Task::explain) return check_counterexample(options);
  refuse_if(options.interactive, "--interactive does not go with 'check' or 'export'");
  if (options.task == Task::check) return check_looking(options, "check");
  if (options.task == Task::convert) settle_export(options);
  const bool converts =
      !options.model_files.empty() || !options.request.space_files.paths().empty();
  if (converts && options.request.properties.is_empty()) options.answers = false;
  if (options.answers) {
    check_question(options);
    settle_result_files(options);
  } else {
    refuse_if(!options.result_files.empty() || options.side_files.are_wanted(),
              "the model is only converted, so there are no results to write");
    refuse_if(
        !options.request.properties.is_empty() && !options.request.space_files.paths().empty(),
        "--unfold stops before the state space is explored");
  }
  check_sweep(options);
  require_distinct_files(options);
}

}  // namespace cosmos::cli
