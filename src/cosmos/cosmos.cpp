#include "cosmos/cosmos.hpp"

#include <fmt/core.h>

#include <cmath>
#include <exception>
#include <filesystem>

#include "api/deep_thread.hpp"
#include "api/model/model_file.hpp"
#include "api/run/run.hpp"

namespace cosmos {
namespace {

void require_that(bool holds, const std::string& message) {
  if (!holds) throw Error(message);
}

api::Request request_for(const std::string& path, const ConstantValues& constants) {
  api::Request request{.model = {path}};
  for (const auto& [name, value] : constants) {
    require_that(std::isfinite(value), fmt::format("the constant '{}' must be finite", name));
    request.sweep.constants.push_back({name, value});
  }
  return request;
}

api::Settings settings_for(const Question& question) {
  require_that(question.level > 0 && question.level < 1, "the level must lie between 0 and 1");
  require_that(question.width.value_or(0) >= 0 && std::isfinite(question.width.value_or(0)),
               "the width must be finite and not negative");
  require_that(question.precision >= api::finest_precision && question.precision < 1,
               fmt::format("the precision must lie between {} and 1", api::finest_precision));
  require_that(question.time_limit.value_or(1) > 0, "the time limit must be positive");
  require_that(question.njob >= 0 && question.njob <= 4096, "njob must be from 0 to 4096");
  api::Settings settings{.use_exact = question.exact,
                         .use_simulation = question.simulate,
                         .exact = {.precision = question.precision, .fair = question.fair},
                         .time_limit = question.time_limit,
                         .seed = question.seed,
                         .threads = question.njob,
                         .splits = question.rare};
  settings.precision.width = question.width;
  settings.precision.level = question.level;
  settings.precision.relative = question.relative;
  settings.precision.max_paths = question.max_run;
  return settings;
}

Answer answer_of(const Result& result, const report::Report& report) {
  return {
      .name = result.name,
      .formula = result.formula,
      .error = result.error,
      .value = result.value,
      .low = result.low,
      .high = result.high,
      .holds = result.verdict ? result.verdict->holds : std::nullopt,
      .exact = result.engine == Engine::exact,
      .guaranteed = result.error.empty() && (result.engine == Engine::exact || result.guaranteed),
      .finished = result.error.empty() && !report::is_cut_short(result.stopped, report),
      .paths = result.paths,
      .states = result.states,
      .notes = result.notes};
}

/// The caller's stack may be too small for nested input.
void on_deep_stack(const api::Request& request, const std::function<void()>& work) {
  std::exception_ptr thrown;
  api::DeepThread(request.limits, [&] {
    try {
      work();
    } catch (...) {
      thrown = std::current_exception();
    }
  }).join();
  if (thrown) std::rethrow_exception(thrown);
}

}  // namespace

ModelChecker::ModelChecker(const std::string& path, ConstantValues constants)
    : path_(std::filesystem::absolute(path)), constants_(std::move(constants)) {
  const api::Request request = request_for(path_, constants_);
  on_deep_stack(request, [&] {
    Loading loading = api::first_loading(request);
    api::ModelFile(request.model, loading, {}).model(loading);
  });
}

Answers ModelChecker::ask(const Question& question) const {
  ConstantValues constants = question.constants;
  constants.insert(constants_.begin(), constants_.end());
  api::Request request = request_for(path_, constants);
  request.properties = {.path = question.file,
                        .hasl = question.hasl,
                        .pctl = question.prop,
                        .uniform_start = question.uniform_start,
                        .uniform_choice = question.resolve_uniform};
  api::Settings settings = settings_for(question);
  api::settle(settings, request);

  report::Report report;
  on_deep_stack(request, [&] {
    api::Watcher nobody;
    report = api::run(request, settings, nobody);
  });
  Answers answers{.seed = report.seed, .warnings = report.warnings};
  for (const Result& result : report.results) answers.results.push_back(answer_of(result, report));
  return answers;
}

}  // namespace cosmos
