#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "inspect/flaws.hpp"
#include "inspect/range_graph.hpp"

namespace cosmos::inspect {
namespace {

struct WrittenEvent {
  Span span;
  EventId event = 0;  ///< The first that it stands for.
  const Command* command = nullptr;
  bool may_fire = false;
};

/// By position in the model's file.
std::map<std::uint32_t, WrittenEvent> written_events(const Model& model, const Liveness& liveness,
                                                     Notation notation) {
  std::map<std::uint32_t, WrittenEvent> written;
  const auto add = [&](const WrittenEvent& one) {
    if (!one.span.source) return;
    WrittenEvent& known = written.try_emplace(one.span.begin, one).first->second;
    known.may_fire = known.may_fire || one.may_fire;
  };
  for (EventId id = 0; id < model.events.size(); ++id) {
    const Event& event = model.events[id];
    if (notation == Notation::net) {
      add({event.span, id, nullptr, liveness.may_fire(id)});
    } else if (!event.hidden) {
      for (const Participant& participant : event.participants) {
        for (const Command& command : participant) {
          add({command.span, id, &command, liveness.commands.contains(&command)});
        }
      }
    }
  }
  return written;
}

}  // namespace

void warn_of_dead_events(const Model& model, const Liveness& liveness, Notation notation,
                         Warnings& warnings) {
  std::map<EventId, const Family*> families;
  for (const Family& family : model.event_families) {
    if (!family.members.empty()) families[std::ranges::min(family.members)] = &family;
  }
  RangeGraph graph(model, liveness.ranges);
  const auto message = [&](const WrittenEvent& dead) -> std::string {
    const std::string& name = model.events[dead.event].name;
    if (notation == Notation::statechart) return "this arrow is never taken";
    if (notation == Notation::modules) {
      if (!graph.may_hold(dead.command->guard)) {
        return "this command is never enabled";
      }
      return fmt::format("this command is never taken: another module always blocks '{}'", name);
    }
    if (const auto family = families.find(dead.event); family != families.end()) {
      return fmt::format("the transition '{}' can never fire, with any colours",
                         family->second->name);
    }
    return fmt::format("the transition '{}' can never fire: {}", name,
                       liveness.obstacles[dead.event]);
  };
  for (const auto& [position, one] : written_events(model, liveness, notation)) {
    if (!one.may_fire) warnings.add(one.span, message(one));
  }
}

}  // namespace cosmos::inspect
