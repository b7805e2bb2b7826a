// The options of cosmos itself.
#include <fmt/core.h>

#include <limits>

#include "cli/options/option_table.hpp"
#include "report/numbers.hpp"
#include "report/text.hpp"

namespace cosmos::cli {
namespace {

constexpr bool in_cosmos = true;
constexpr std::uint64_t most_count = 1'000'000'000'000'000'000;

std::int64_t count_from_one(const Values& values, std::uint64_t most = most_count) {
  return static_cast<std::int64_t>(values.whole(1, most));
}

void generate(Options& options, const Values& values, api::Generated automaton) {
  api::Generated& generated = options.request.properties.generated;
  if (generated.index() > 0) {
    values.refuse(
        "makes a second automaton; give one of --loop, --sampling, --steady and --formula, once");
  }
  generated = std::move(automaton);
}

void set_loop(Options& options, const Values& values) {
  if (!values.text().starts_with('#')) {
    return generate(options, values, api::TimedLoop{values.positive()});
  }
  const std::string count = values.text().substr(1);
  generate(options, values, api::FiringLoop{count_from_one(Values("--loop #N", {&count, 1}))});
}

void add_measured(Options& options, const Values& values) {
  for (std::string& name : report::split(values.text(), ',')) {
    if (!name.empty()) options.request.properties.measured.push_back(std::move(name));
  }
}

OptionGroup property_options() {
  return {
      "Properties",
      {{"--hasl,--HASL-formula,--HASL-expression", "F",
        "One more HASL formula, such as 'E[last(x)]'",
        [](Options& o, const Values& v) { o.request.properties.hasl.push_back(v.text()); },
        in_cosmos},
       {"--prop", "P", "One more PCTL or CSL property, such as 'P=? [ F<=10 x=3 ]'",
        [](Options& o, const Values& v) { o.request.properties.pctl.push_back(v.text()); }},
       {"--property", "NAME", "Only this one from the file, by name or position from 1",
        [](Options& o, const Values& v) { o.request.properties.selected.push_back(v.text()); }},
       {"--loop", "T", "Mean tokens and throughputs over a time T, or '#N' firings", set_loop,
        in_cosmos},
       {"--transient", "T0", "The time to let pass before --loop measures",
        [](Options& o, const Values& v) { o.request.properties.transient = v.not_negative(); },
        in_cosmos},
       {"--sampling", "T dt", "Mean tokens in each window of length dt, until T",
        [](Options& o, const Values& v) {
          generate(o, v, api::Sampling{v.positive(), v.from(1).positive()});
        },
        in_cosmos},
       {"--formula", "F", "The probability of a path formula, such as 'F<=10 queue=5'",
        [](Options& o, const Values& v) { generate(o, v, api::PathFormula{v.text()}); }, in_cosmos},
       {"--steady", "", "Mean tokens and throughputs in the long run",
        [](Options& o, const Values& v) { generate(o, v, api::Steady{}); }},
       {"--trace-pt,--trace-place", "a,b", "Measure and trace only these places and transitions",
        add_measured, in_cosmos},
       {"--count-transition", "", "Also the mean uses of each edge of the automaton",
        [](Options& o, const Values&) { o.request.properties.count_edges = true; }, in_cosmos}}};
}

OptionGroup model_options() {
  return {"Model",
          {{"--const", "a=1,T=10:10:50", "Set constants; low:step:high and low:high sweep",
            [](Options& o, const Values& v) { add_constants(o.request.sweep, v); }, in_cosmos},
           {"--net", "NAME", "Which net of a GreatSPN project or a PNML file",
            [](Options& o, const Values& v) { o.request.model.net = v.text(); }},
           {"--uniform-start", "", "Draw each path's initial state uniformly from several",
            [](Options& o, const Values&) { o.request.properties.uniform_start = true; }},
           {"--resolve", "uniform", "Make nondeterministic choices uniformly at random",
            [](Options& o, const Values& v) {
              o.request.properties.uniform_choice = v.choice<bool>({{"uniform", true}});
            }}}};
}

void set_method(Options& options, const Values& values) {
  using enum stats::Method;
  stats::Precision& precision = options.settings.precision;
  precision.method = values.choice<stats::Method>({{"auto", automatic},
                                                   {"bernstein", automatic},
                                                   {"student", student},
                                                   {"normal", normal},
                                                   {"chernoff", chernoff}});
  precision.uses_any_range = values.text() == "bernstein";
}

void set_range(Options& options, const Values& values) {
  const std::vector<std::string> ends = report::split(values.text(), ':');
  const auto low = report::read_number(ends.front());
  const auto high = report::read_number(ends.back());
  if (ends.size() != 2 || !low || !high || *low >= *high) {
    values.reject("two rising numbers, such as 0:100");
  }
  options.settings.precision.range = {*low, *high};
}

OptionGroup precision_options() {
  return {
      "Precision of simulation",
      {{"--width", "W", "Full width of the intervals (0.001); 0 runs --max-run paths",
        [](Options& o, const Values& v) { o.settings.precision.width = v.not_negative(); },
        in_cosmos},
       {"--level", "L", "Confidence level (0.99)",
        [](Options& o, const Values& v) { o.settings.precision.level = v.fraction(); }, in_cosmos},
       {"--relative", "", "The width is a share of the estimate",
        [](Options& o, const Values&) { o.settings.precision.relative = true; }, in_cosmos},
       {"--max-run", "N", "Cap on paths (2000000, lifted by --width); 0 only compiles",
        [](Options& o, const Values& v) {
          o.settings.precision.max_paths = v.whole(0, most_count);
        },
        in_cosmos},
       {"--method", "M", "auto, bernstein, student, normal or chernoff", set_method},
       {"--range", "LOW:HIGH", "Every path's value lies here; guarantees the intervals of means",
        set_range}},
      Engine::simulation};
}

void set_exact_precision(Options& options, const Values& values) {
  options.settings.exact.precision = values.fraction();
  if (options.settings.exact.precision < api::finest_precision) {
    values.reject(fmt::format("at least {}", api::finest_precision));
  }
}

void set_distribution(Options& options, const Values& values) {
  api::SpaceFiles& files = options.request.space_files;
  if (!files.distribution.empty()) values.refuse("may be given once");
  files.date =
      values.text() == "steady" ? std::numeric_limits<double>::infinity() : values.not_negative();
  files.distribution = values.from(1).text();
}

OptionGroup running_options() {
  return {
      "Running",
      {{"--exact", "", "Compute on the state space; the default for PCTL and CSL",
        [](Options& o, const Values&) { o.settings.use_exact = true; }},
       {"--simulate", "", "Estimate; the default for automata. With --exact, compare",
        [](Options& o, const Values&) { o.settings.use_simulation = true; }},
       {"-r,--rare,--rareevent", "",
        "Estimate small probabilities by splitting (to 10% by default)",
        [](Options& o, const Values&) { o.settings.splits = true; }, in_cosmos},
       {"--importance", "EXPR", "For --rare: a number that grows towards the goal (found for you)",
        [](Options& o, const Values& v) { o.settings.importance = v.text(); }},
       {"--time-limit", "S", "Cap on the seconds of either engine",
        [](Options& o, const Values& v) { o.settings.time_limit = v.positive(); }},
       {"--seed", "N", "Repeat a run; by default, or if 0, it is random",
        [](Options& o, const Values& v) {
          o.settings.seed = v.whole(0, std::numeric_limits<std::uint64_t>::max());
        },
        in_cosmos},
       {"--njob", "N", "Threads (all); changes no result",
        [](Options& o, const Values& v) {
          o.settings.threads = static_cast<int>(v.whole(1, 4096));
        },
        in_cosmos}}};
}

OptionGroup exact_options() {
  return {"Exact values",
          {{"--precision", "E", "Relative error of exact results (1e-6)", set_exact_precision},
           {"--fair", "", "Minimum and maximum over fair schedulers; the default for statecharts",
            [](Options& o, const Values&) { o.settings.exact.fair = true; }},
           {"--no-fair", "", "Minimum and maximum over all schedulers",
            [](Options& o, const Values&) { o.settings.exact.fair = false; }},
           {"--max-memory", "MB", "Cap on the state space (80% of what is available)",
            [](Options& o, const Values& v) {
              o.settings.exact.max_memory = v.whole(1, 1ULL << 40) << 20;
            }}},
          Engine::exact};
}

OptionGroup output_options() {
  return {"Output",
          {{"--json", "", "Only JSON on standard output",
            [](Options& o, const Values&) { o.style = Style::json; }},
           {"--output", "FILE", "Also write .json, .csv, .html or .res; with export, the model",
            [](Options& o, const Values& v) {
              o.result_files.push_back({v.text(), api::format_of(v.text())});
            }},
           {"--export-distribution", "T FILE",
            "Each state's probability at time T, or 'steady', as CSV", set_distribution},
           {"--export-scheduler", "FILE", "The choices that attain a minimum or maximum, as CSV",
            [](Options& o, const Values& v) { o.request.space_files.scheduler = v.text(); }},
           {"--test", "", "Check the // RESULT comments of the property file",
            [](Options& o, const Values&) { o.request.properties.test = true; }}}};
}

OptionGroup counterexample_options() {
  return {"Exploring and counterexamples",
          {{"--path", "N", "With explore and --seed: replay this path of a run",
            [](Options& o, const Values& v) { o.path = v.whole(0, most_count); }},
           {"--paths", "", "With counterexample: also the most probable paths",
            [](Options& o, const Values&) { o.lists_paths = true; }},
           {"--max-paths", "N", fmt::format("Cap on those paths ({})", Options{}.most_paths),
            [](Options& o, const Values& v) {
              o.most_paths = v.whole(1, paths_at_most);
              o.caps_paths = true;
            }},
           {"-i,--interactive", "", "Explore; or expand a counterexample's components by commands",
            [](Options& o, const Values&) { o.interactive = true; }, in_cosmos}}};
}

void set_scheduler(Options& options, const Values& values) {
  using enum sim::Scheduler;
  options.settings.engine.scheduler = values.choice<sim::Scheduler>(
      {{"auto", automatic}, {"direct", direct}, {"race", race}, {"heap", heap}});
}

OptionGroup engine_options() {
  return {"Compiled code",
          {{"--scheduler", "S", "auto, direct, race or heap", set_scheduler},
           {"--lanes", "N", "Paths side by side: 1, 2, 4, 8 or 16; changes no result",
            [](Options& o, const Values& v) {
              o.settings.engine.lanes =
                  v.choice<int>({{"1", 1}, {"2", 2}, {"4", 4}, {"8", 8}, {"16", 16}});
            }},
           {"--cpu", "NAME", "Compile for this CPU, such as haswell; changes no result",
            [](Options& o, const Values& v) { o.settings.engine.cpu = v.text(); }},
           {"--print-ir", "", "Print each kernel's LLVM IR on standard error",
            [](Options& o, const Values&) { o.print_ir = true; }}},
          Engine::simulation};
}

OptionGroup limit_options() {
  const auto limit = [](const char* name, const char* what, std::int64_t Limits::* field,
                        std::uint64_t most) {
    return Option{name, "N", fmt::format("{} ({})", what, Limits{}.*field),
                  [field, most](Options& o, const Values& v) {
                    o.request.limits.*field = count_from_one(v, most);
                  }};
  };
  constexpr std::uint64_t most_int = std::numeric_limits<std::int32_t>::max();
  return {"Limits",
          {limit("--max-timeless-steps", "Steps with no time passing", &Limits::timeless_steps,
                 most_int - 1),
           limit("--max-path-steps", "Steps on one path", &Limits::path_steps, most_count),
           limit("--max-unfolded", "Size of what a short input unfolds to",
                 &Limits::unfolded_transitions, most_int),
           limit("--max-nesting", "Depth of an expression, XML or a statechart", &Limits::nesting,
                 1'000'000),
           {"--max-sweep", "N", fmt::format("Combinations of constants ({})", Options{}.max_sweep),
            [](Options& o, const Values& v) { o.max_sweep = v.whole(1, most_int); }}},
          std::nullopt,
          true};
}

}  // namespace

Option refused(std::string names, std::string why) {
  return {std::move(names), "", "",
          [why = std::move(why)](Options&, const Values& values) { values.refuse(why); }};
}

std::vector<Subcommand> subcommands() {
  return {{"", "MODEL [PROPERTIES] [options]", "Estimate or compute", Task::answer},
          {"check", "MODEL [PROPERTIES]", "Validate and describe, without running", Task::check},
          {"explore", "MODEL [PROPERTIES]", "Step through a path", Task::explore},
          {"counterexample", "MODEL --prop P", "Explain a broken bound (.json .dot .html .tra)",
           Task::explain},
          {"export", "MODEL --output FILE", "Convert (.gspn .grml .pnml .dot .prism .tra)",
           Task::convert}};
}

std::vector<std::pair<std::string, std::string>> file_operands() {
  return {{"MODEL",
           "A net (.gspn .grml .pnml .pnpro), a PRISM model (.prism .pm .sm .nm),\n"
           "a statechart (.puml) or an explicit chain (.tra)"},
          {"PROPERTIES", "An automaton (.lha .grml), or PCTL and CSL (.props .pctl .csl)"}};
}

std::vector<OptionGroup> main_options() {
  return {property_options(),       model_options(),  running_options(),
          precision_options(),      exact_options(),  output_options(),
          counterexample_options(), engine_options(), limit_options()};
}

}  // namespace cosmos::cli
