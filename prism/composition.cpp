#include "prism/composition.hpp"

#include <fmt/core.h>

#include <functional>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "core/diagnostic.hpp"

namespace cosmos::prism {
namespace {

using parsers::prism::Name;
using parsers::prism::Process;

/// The commands among which one participant chooses.
using Part = std::vector<const Command*>;
/// One way for an action to happen: all the parts move together.
using Way = std::vector<Part>;
/// The ways of each action of the alphabet; none if it is blocked. "" never synchronises.
using Behaviour = std::map<std::string, std::vector<Way>>;

template <typename T>
void append(std::vector<T>& to, std::vector<T> more) {
  to.insert(to.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

Behaviour behaviour_of(const TypedModule& module) {
  Behaviour behaviour;
  for (const auto& [action, command] : module.commands) {
    std::vector<Way>& ways = behaviour[action];
    if (command.guard.is(0)) continue;
    if (action.empty() || ways.empty()) ways.emplace_back(1);
    ways.back().front().push_back(&command);
  }
  return behaviour;
}

/// Lone parts are alternatives to each other, just as the commands of one part are.
std::vector<Way> merge_lone_parts(std::vector<Way> ways) {
  std::vector<Way> merged;
  Part lone;
  for (Way& way : ways) {
    if (way.size() == 1) {
      append(lone, std::move(way.front()));
    } else {
      merged.push_back(std::move(way));
    }
  }
  if (!lone.empty()) merged.push_back({std::move(lone)});
  return merged;
}

class Composer {
 public:
  Composer(const std::vector<TypedModule>& modules, const Limits& limits)
      : modules_(modules), limits_(limits) {
    for (const TypedModule& module : modules) unused_.emplace(module.name.text, &module);
  }

  Behaviour of_all_modules() {
    Behaviour whole;
    for (const TypedModule& module : modules_) join_on_shared(whole, behaviour_of(module));
    return whole;
  }

  Behaviour of_system(const Process& system) {
    Behaviour whole = of(system);
    for (const TypedModule& module : modules_) {
      if (unused_.at(module.name.text) == nullptr) continue;
      throw Error(module.name.span, fmt::format("the module '{}' is missing from 'system ... "
                                                "endsystem'",
                                                module.name.text));
    }
    return whole;
  }

 private:
  Behaviour of(const Process& process) {
    if (process.kind == Process::Kind::module) return of_module(process.module);
    Behaviour whole = of(process.operands.front());
    if (process.kind == Process::Kind::hiding || process.kind == Process::Kind::renaming) {
      return relabel(std::move(whole), process);
    }
    std::set<std::string> listed;
    for (const Name& action : process.actions) listed.insert(action.text);
    for (std::size_t i = 1; i < process.operands.size(); ++i) {
      Behaviour next = of(process.operands[i]);
      if (process.kind == Process::Kind::parallel) {
        join_on_shared(whole, std::move(next));
        continue;
      }
      // A listed action that one side lacks is blocked on the other.
      for (const std::string& action : listed) {
        if (whole.contains(action)) next.try_emplace(action);
      }
      join(whole, std::move(next), [&](const std::string& name) { return listed.contains(name); });
    }
    return whole;
  }

  Behaviour of_module(const Name& name) {
    const auto found = unused_.find(name.text);
    if (found == unused_.end())
      throw Error(name.span, fmt::format("unknown module '{}'", name.text));
    if (found->second == nullptr) {
      throw Error(name.span, fmt::format("the module '{}' is used twice", name.text));
    }
    return behaviour_of(*std::exchange(found->second, nullptr));
  }

  static Behaviour relabel(Behaviour behaviour, const Process& process) {
    std::map<std::string, std::string> new_names;
    for (const Name& hidden : process.actions) new_names[hidden.text] = "";
    for (const auto& [from, to] : process.renamings) {
      if (new_names.emplace(from.text, to.text).second) continue;
      throw Error(from.span, fmt::format("'{}' is renamed twice", from.text));
    }
    Behaviour relabelled;
    for (auto& [action, ways] : behaviour) {
      const auto found = new_names.find(action);
      append(relabelled[found == new_names.end() ? action : found->second], std::move(ways));
    }
    return relabelled;
  }

  void join_on_shared(Behaviour& whole, Behaviour next) {
    join(whole, std::move(next),
         [&](const std::string& action) { return !action.empty() && whole.contains(action); });
  }

  void join(Behaviour& whole, Behaviour next,
            const std::function<bool(const std::string&)>& synchronises) {
    for (auto& [action, ways] : next) {
      if (synchronises(action)) {
        whole[action] = together(merge_lone_parts(std::move(whole[action])),
                                 merge_lone_parts(std::move(ways)), action);
      } else {
        append(whole[action], std::move(ways));
      }
    }
  }

  std::vector<Way> together(std::vector<Way> left, const std::vector<Way>& right,
                            const std::string& action) {
    if (right.size() == 1) {
      for (Way& way : left) {
        if (left.size() > 1) count_copies(right.front(), action);
        append(way, right.front());
      }
      return left;
    }
    std::vector<Way> ways;
    for (const Way& first : left) {
      for (const Way& second : right) {
        append(ways.emplace_back(first), second);
        count_copies(ways.back(), action);
      }
    }
    return ways;
  }

  void count_copies(const Way& way, const std::string& action) {
    for (const Part& part : way) copied_ += std::ssize(part);
    if (copied_ <= limits_.unfolded_transitions) return;
    throw Error(way.front().front()->span,
                fmt::format("the ways to synchronise on '{}' have more than {} commands; "
                            "--max-unfolded raises the limit",
                            action, limits_.unfolded_transitions));
  }

  const std::vector<TypedModule>& modules_;
  const Limits& limits_;
  std::unordered_map<std::string, const TypedModule*> unused_;  ///< Null once used.
  std::int64_t copied_ = 0;
};

}  // namespace

std::vector<Event> compose(const std::vector<TypedModule>& modules,
                           const std::optional<Process>& system, const Limits& limits) {
  Composer composer(modules, limits);
  std::vector<Event> events;
  for (const auto& [action, ways] :
       system ? composer.of_system(*system) : composer.of_all_modules()) {
    for (const Way& way : ways) {
      Event& event = events.emplace_back(Event{.name = action, .span = way.front().front()->span});
      for (const Part& part : way) {
        Participant& participant = event.participants.emplace_back();
        for (const Command* command : part) participant.push_back(*command);
      }
    }
  }
  return events;
}

}  // namespace cosmos::prism
