#include "api/settings.hpp"

#include <random>

#include "api/model/formats.hpp"
#include "stats/goal.hpp"

namespace cosmos::api {
namespace {

void settle_splitting(Settings& settings) {
  if (settings.precision.method == stats::Method::chernoff) {
    throw Error("Chernoff's bound does not hold for the repeats of --rare");
  }
  settings.use_simulation = true;
  // The usual absolute width would be met by any rare probability at once.
  if (settings.precision.width) return;
  settings.precision.width = 0.1;
  settings.precision.relative = true;
}

}  // namespace

void settle(Settings& settings, const Request& request) {
  const PropertyRequest& properties = request.properties;
  require_coherent(properties);
  if (settings.splits) {
    settle_splitting(settings);
  } else if (!settings.importance.empty()) {
    throw Error("--importance goes with --rare");
  }
  if (format_of(request.model.path) == Format::explicit_chain &&
      (settings.use_simulation || properties.has_automaton() || properties.uniform_choice)) {
    throw Error(
        "an explicit chain takes PCTL and CSL properties only, and neither --simulate nor "
        "--resolve");
  }
  const stats::Goal reachable(settings.precision);
}

std::uint64_t seed_or_random(std::uint64_t seed) {
  if (seed != 0) return seed;
  std::random_device device;
  return std::uniform_int_distribution<std::int32_t>(1)(device);
}

std::string_view name_of(sim::Scheduler scheduler) {
  switch (scheduler) {
    case sim::Scheduler::direct: return "direct";
    case sim::Scheduler::race: return "race";
    case sim::Scheduler::heap: return "heap";
    case sim::Scheduler::automatic: break;
  }
  return "auto";
}

}  // namespace cosmos::api
