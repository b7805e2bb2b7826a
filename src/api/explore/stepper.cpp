#include "api/explore/stepper.hpp"

#include <algorithm>
#include <iterator>

#include "api/explore/chain_model.hpp"
#include "api/model/model_file.hpp"
#include "api/properties/property_group.hpp"
#include "lha/monitor_builder.hpp"

namespace cosmos::api {
namespace {

/// Follows every event. The simulator gives up where no final location is in sight, so there is
/// one, which nothing can enter.
Monitor endless_monitor() {
  using Role = lha::MonitorBuilder::Role;
  Monitor monitor;
  lha::MonitorBuilder builder(monitor);
  const LocationId watching = builder.location("watching", Role::initial);
  const LocationId never = builder.location("never", Role::final, Expr::boolean(false));
  builder.edge(watching, watching, Trigger::event);
  builder.edge(watching, never, Trigger::event);
  return monitor;
}

}  // namespace

Stepper::Stepper(Request request, const Settings& settings, std::optional<std::uint64_t> path,
                 Watcher& watcher)
    : limits_(request.limits) {
  if (!path) request.properties.uniform_start = request.properties.uniform_choice = true;
  load(request, settings, watcher);
  is_watched_ = !query_.monitors.empty();
  if (!is_watched_) query_.monitors.push_back(endless_monitor());

  sim::EngineOptions engine = settings.engine;
  engine.limits = limits_;
  simulator_.emplace(model_, query_, engine);
  walk_.emplace(*simulator_, seed_or_random(settings.seed), path.value_or(0));
}

void Stepper::load(const Request& request, const Settings& settings, Watcher& watcher) {
  Loading loading = first_loading(request);
  ModelFile file(request.model, loading,
                 {request.properties.uniform_choice, settings.exact.max_memory});
  model_ = file.chain() ? with_events(*file.chain()) : file.model(loading);
  std::vector<Result> left_out;
  for (const GroupLoader& load : read_properties(request.properties, request.limits)) {
    const PropertyGroup group = load(model_, loading);
    for (Plan& plan : plans_of(group)) {
      if (plan.query.regime == Regime::plain && query_.monitors.empty())
        query_ = std::move(plan.query);
      std::ranges::move(plan.settled, std::back_inserter(left_out));
    }
    has_own_automaton_ = group.own_automaton && !query_.monitors.empty();
  }
  for (const std::string& warning : loading.warnings.all()) watcher.message(warning);
  loading.overrides.require_all_used();
  for (const Result& result : left_out) {
    if (!result.error.empty()) watcher.message(result.error);
  }
}

}  // namespace cosmos::api
