#include "cli/run/printing.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <ctime>
#include <filesystem>

#include "report/classic.hpp"
#include "report/text.hpp"
#include "report/writers.hpp"

namespace cosmos::cli {
namespace {

bool keeps_log(const Options& options) {
  return options.style == Style::greatspn ||
         (options.style == Style::classic && options.verbosity > 0);
}

std::string automaton_line(const api::PropertyRequest& properties) {
  const auto loop_line = [](const auto& length, double second) {
    return fmt::format("LHA loop:\t{} transient:\t{}", length, second);
  };
  if (const auto* loop = std::get_if<api::TimedLoop>(&properties.generated)) {
    return loop_line(loop->horizon, properties.transient);
  }
  if (const auto* loop = std::get_if<api::FiringLoop>(&properties.generated)) {
    return loop_line(fmt::format("#{}", loop->firings), properties.transient);
  }
  if (const auto* sampling = std::get_if<api::Sampling>(&properties.generated)) {
    return loop_line(sampling->horizon, sampling->step);
  }
  if (const auto* formula = std::get_if<api::PathFormula>(&properties.generated)) {
    return "Formula:\t" + report::on_one_line(formula->text);
  }
  return "LHA path:\t" + properties.path;
}

report::ClassicContext classic_context(const Options& options) {
  constexpr std::uint64_t original_batch = 1000;
  const std::uint64_t batch = options.settings.precision.batch;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return {
      .inputs = fmt::format("Command line:\t{}\nModel path:\t{}\n{}\n",
                            report::on_one_line(fmt::to_string(fmt::join(options.arguments, " "))),
                            options.request.model.path, automaton_line(options.request.properties)),
      .batch = batch > 0 ? batch : original_batch,
      .cpu_seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC,
      .megabytes = static_cast<double>(usage.ru_maxrss) / 1024,
      .names_by_formula = options.request.properties.has_pctl()};
}

report::Origin origin_of(const Options& options, const report::Report& report) {
  const auto file_name = [](const std::string& path) {
    return std::filesystem::path(path).filename().string();
  };
  std::vector<std::string> words = options.arguments;
  words.front() = file_name(words.front());
  if (options.settings.seed == 0 && !report.runs.empty()) {
    words.insert(std::ranges::find(words, "--"), {"--seed", std::to_string(report.seed)});
  }
  std::ranges::transform(words, words.begin(), report::shell_word);
  const std::string& properties = options.request.properties.path;
  return {.title = file_name(options.request.model.path) +
                   (properties.empty() ? "" : " and " + file_name(properties)),
          .command = fmt::to_string(fmt::join(words, " ")),
          .version = COSMOS_VERSION};
}

void print_log_ending(const Options& options, const report::Report& report,
                      const std::vector<std::string>& saved, report::Sink& out) {
  const report::ClassicContext context = classic_context(options);
  report::write_classic_summary(report, context, out);
  out.write("\n");
  if (options.style == Style::greatspn) {
    report::write_greatspn_lines(report, context, out);
  } else if (options.verbosity > 1) {
    report::write_result_block(report, context, report::Digits::decimals, out);
  }
  for (const std::string& path : saved) out.print("Results are saved in '{}'\n", path);
}

}  // namespace

void print_banner(const Options& options, report::Sink& out) {
  if (!keeps_log(options)) return;
  out.print("{0:#^120}\n{1:#^120}\n{0:#^120}\n", "", fmt::format("{:^28}", "Cosmos"));
  const std::string& properties = options.request.properties.path;
  out.print("Start Parsing {}\n", options.request.model.path);
  if (!properties.empty()) out.print("Start Parsing {}\n", properties);
}

void print_built(const Options& options, double seconds, report::Sink& out) {
  if (!keeps_log(options)) return;
  out.write("Parsing OK.\n\nStart building ... \nBuilding OK.\n\n");
  out.print("Time for building the simulator:\t{:.6f}s\n", seconds);
  if (options.style == Style::greatspn) {
    out.print("#{{GUI}}# RESULT STAT build_time {:.6f}\n", seconds);
  }
  if (options.settings.precision.max_paths != 0) out.write("START SIMULATION ...\n\n");
}

void print_results(const Options& options, const report::Report& report,
                   const std::vector<std::string>& saved, report::Sink& out) {
  if (options.style == Style::json) return report::write_json(report, out);
  if (options.style == Style::summary && options.verbosity > 0) {
    return report::write_summary(report, out);
  }
  if (report.results.empty()) return;
  if (keeps_log(options)) return print_log_ending(options, report, saved, out);
  if (options.style == Style::block_only) {
    report::ClassicContext context = classic_context(options);
    context.inputs.clear();
    report::write_result_block(report, context, report::Digits::significant, out);
  }
}

void write_results(const Options& options, const report::Report& report, api::Format format,
                   report::Sink& out) {
  if (format == api::Format::json) return report::write_json(report, out);
  if (format == api::Format::csv) return report::write_csv(report, out);
  if (format == api::Format::html)
    return report::write_html(report, origin_of(options, report), out);
  report::write_result_block(report, classic_context(options), report::Digits::significant, out);
}

}  // namespace cosmos::cli
