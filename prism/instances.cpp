#include "prism/instances.hpp"

#include <fmt/core.h>
#include <unordered_set>

#include "core/diagnostic.hpp"

namespace cosmos::prism {
namespace {

using parsers::prism::Module;
using ModulesByName = std::unordered_map<std::string, const Module*>;

Instance copy_of(const Module& copy, const parsers::prism::Name& original,
                 const ModulesByName& modules) {
  const auto found = modules.find(original.text);
  if (found == modules.end()) {
    throw Error(original.span, fmt::format("unknown module '{}'", original.text));
  }
  if (found->second->original) {
    throw Error(original.span,
                fmt::format("'{}' is itself a renamed copy; rename its original", original.text));
  }
  Instance instance{&copy, found->second};
  for (const auto& [from, to] : copy.renamings) {
    if (instance.renaming.emplace(from.text, to.text).second) continue;
    throw Error(from.span, fmt::format("'{}' is renamed twice", from.text));
  }
  for (const auto& variable : instance.body->variables) {
    if (instance.renaming.contains(variable.name.text)) continue;
    throw Error(copy.name.span, fmt::format("the module '{}' must rename the variable '{}'",
                                            copy.name.text, variable.name.text));
  }
  return instance;
}

using parsers::prism::Node;
using FormulasByName = std::unordered_map<std::string_view, const Node*>;

/// The terms that each copy has to itself: those of the body, and of the formulas that it reaches.
std::int64_t size_of(const Module& body, const FormulasByName& formulas) {
  std::vector<const Node*> waiting;
  for (const auto& variable : body.variables) {
    waiting.insert(waiting.end(), {&variable.low, &variable.high, &variable.initial});
  }
  for (const auto& command : body.commands) {
    waiting.push_back(&command.guard);
    for (const auto& branch : command.branches) {
      waiting.push_back(&branch.weight);
      for (const auto& assignment : branch.assignments) waiting.push_back(&assignment.value);
    }
  }
  std::unordered_set<const Node*> reached;
  std::int64_t size = 0;
  for (; !waiting.empty(); ++size) {
    const Node& node = *waiting.back();
    waiting.pop_back();
    for (const Node& operand : node.operands) waiting.push_back(&operand);
    if (node.kind != Node::Kind::name) continue;
    const auto formula = formulas.find(node.text);
    if (formula != formulas.end() && reached.insert(formula->second).second)
      waiting.push_back(formula->second);
  }
  return size;
}

void require_few_copies(const std::vector<Instance>& instances, const parsers::prism::File& file,
                        const Limits& limits) {
  FormulasByName formulas;
  for (const auto& [name, value] : file.formulas) formulas.emplace(name.text, &value);
  std::int64_t terms = 0;
  for (const Instance& instance : instances) {
    if (instance.body == instance.declaration) continue;
    terms += size_of(*instance.body, formulas);
    if (terms <= limits.unfolded_transitions) continue;
    throw Error(
        instance.declaration->name.span,
        fmt::format("the renamed modules have more than {} terms; --max-unfolded raises the limit",
                    limits.unfolded_transitions));
  }
}

}  // namespace

std::vector<Instance> instances_of(const parsers::prism::File& file, const Limits& limits) {
  const std::vector<Module>& modules = file.modules;
  ModulesByName by_name;
  for (const Module& module : modules) {
    if (by_name.emplace(module.name.text, &module).second) continue;
    throw Error(module.name.span,
                fmt::format("the module '{}' is declared twice", module.name.text));
  }
  std::vector<Instance> instances;
  instances.reserve(modules.size());
  for (const Module& module : modules) {
    instances.push_back(module.original ? copy_of(module, *module.original, by_name)
                                        : Instance{&module, &module});
  }
  require_few_copies(instances, file, limits);
  return instances;
}

}  // namespace cosmos::prism
