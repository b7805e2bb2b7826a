// The flags of COSMOS that cosmos has no name of its own for.
#include "cli/options/option_table.hpp"

namespace cosmos::cli {
namespace {

void set_chernoff(Options& options, const Values& values) {
  using enum stats::ChernoffUnknown;
  options.settings.precision.method = stats::Method::chernoff;
  options.settings.precision.chernoff =
      values.choice<stats::ChernoffUnknown>({{"level", level}, {"width", width}, {"nbrun", paths}});
}

Option side_file(std::string names, std::string help, std::string SideFilePaths::* path) {
  return {std::move(names), "FILE", std::move(help),
          [path](Options& o, const Values& v) { o.side_files.*path = v.text(); }};
}

Option style_flag(std::string name, std::string help, Style style) {
  return {std::move(name), "", std::move(help), [style](Options& o, const Values&) {
            if (o.style != Style::json) o.style = style;
          }};
}

Option ignored(std::string name, std::string values) {
  return {std::move(name), std::move(values), "", [](Options&, const Values&) {}};
}

std::vector<Option> honoured_flags() {
  return {
      {"--batch", "N", "Paths between two looks at the results; 0 leaves it to us",
       [](Options& o, const Values& v) {
         o.settings.precision.batch = v.whole(0, 1'000'000'000'000);
       }},
      {"--chernoff", "WHICH", "Fixed sample; computes level, width or nbrun from the others",
       set_chernoff},
      {"-v,--verbose", "N", "0 silent, 2 default, 3 the engine too, 4 the first path too",
       [](Options& o, const Values& v) { o.verbosity = static_cast<int>(v.whole(0, 100)); }},
      side_file("-d,--output-data,--outputdata", "The results as they converge",
                &SideFilePaths::data),
      side_file("--output-raw", "The values of each accepted path", &SideFilePaths::raw),
      {"--output-trace", "FILE dt", "Every path, with lines at least dt apart",
       [](Options& o, const Values& v) {
         o.side_files.trace = v.text();
         o.side_files.trace_step = v.from(1).not_negative();
       }},
      side_file("--output-graph,--output-PDFCDF", "Histograms and --sampling, for gnuplot",
                &SideFilePaths::graph),
      {"--unfold,--output-model", "FILE", "Write the unfolded net as GrML, and stop",
       [](Options& o, const Values& v) {
         o.model_files.push_back({v.text(), api::Format::grml});
         o.answers = false;
       }},
      {"--output-dot", "FILE", "Also draw the net for Graphviz",
       [](Options& o, const Values& v) { o.model_files.push_back({v.text(), api::Format::dot}); }},
      {"-g,--grml-input,--gmlinput", "", "Read the net as GrML, whatever its extension",
       [](Options& o, const Values&) { o.request.model.force_grml = true; }},
      {"--update-time", "S", "Seconds between updates of the progress bar (0.1)",
       [](Options& o, const Values& v) { o.progress_seconds = std::max(v.not_negative(), 0.01); }},
      {"--force-TTY", "", "Show progress even if standard error is no terminal",
       [](Options& o, const Values&) { o.force_progress = true; }},
      style_flag("--alligator-mode", "Print COSMOS's result block alone", Style::block_only),
      style_flag("--gui-greatSPN-mode", "Print the lines that GreatSPN's editor reads",
                 Style::greatspn)};
}

/// We run no C++ compiler and need no temporary folder.
std::vector<Option> ignored_flags() {
  return {ignored("--gppcmd", "COMMAND"), ignored("--gppflags", "FLAGS"),
          ignored("--tmp-path", "FOLDER"), ignored("--tmp-status", "STATUS"),
          ignored("--bin-path", "FOLDER")};
}

std::vector<Option> refused_flags() {
  std::vector<Option> flags;
  const auto refuse = [&](std::initializer_list<const char*> all_names, const std::string& why) {
    for (const char* names : all_names) flags.push_back(refused(names, "is not supported: " + why));
  };
  refuse({"--reuse"}, "repeat the run with the same --seed and a larger --max-run");
  refuse({"-b,--boundedRE", "-c,--boundedcountiniousRE", "--set-Horizon", "--epsilon",
          "--step-continuous", "--normalize-IS"},
         "--rare needs no reduced model, for bounded properties either");
  refuse({"-s,--state-space", "-p,--prism", "--prism-path", "--lump-state-space"},
         "'cosmos export NET --output FILE.prism' writes a model that PRISM can solve");
  refuse({"--local-test", "--use-setdomain-impl", "--light-simulator"},
         "the engine suits itself to the model, and --scheduler overrides its choice");
  refuse({"--not-gspn"}, "the extension of the model's file tells its language");
  refuse({"--magic-values", "--no-magic-print"},
         "models hold no embedded C++; --const sets their constants");
  refuse({"--debug-string"}, "use --output-trace FILE 0, or --print-ir");
  refuse({"--gnuplot-driver"}, "plot the file of --output-graph or --output-data with gnuplot");
  return flags;
}

}  // namespace

OptionGroup original_options() {
  OptionGroup group{.title = "From COSMOS", .advanced = true};
  for (const std::vector<Option>& flags : {honoured_flags(), ignored_flags(), refused_flags()}) {
    group.options.insert(group.options.end(), flags.begin(), flags.end());
  }
  for (Option& option : group.options) option.original = true;
  return group;
}

}  // namespace cosmos::cli
