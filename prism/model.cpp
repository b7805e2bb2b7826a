#include "prism/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/state_ranges.hpp"
#include "prism/composition.hpp"
#include "prism/declarations.hpp"
#include "prism/initial_states.hpp"
#include "prism/instances.hpp"
#include "prism/labels.hpp"
#include "prism/scope.hpp"

namespace cosmos::prism {
namespace {

class ModelReader {
 public:
  ModelReader(const syntax::File& file, Loading& loading)
      : file_(file),
        loading_(loading),
        scope_(loading),
        instances_(instances_of(file, loading.limits)) {}

  Model read() && {
    const syntax::ModelType type = file_.type.value_or(syntax::ModelType::mdp);
    model_.discrete_time = type != syntax::ModelType::ctmc;
    model_.nondeterministic = type == syntax::ModelType::mdp;
    scope_.declare_all(file_);
    scope_.require_values(file_.constants);
    // A formula in a range may name any variable, which must be told from an unknown name.
    for_each_variable([&](auto& variable, auto* owner) { declare(variable, owner); });
    for (const syntax::Constant& constant : file_.constants) define(constant.name);
    for (const syntax::Definition& formula : file_.formulas) define(formula.name);
    VariableId id = 0;
    for_each_variable([&](auto& variable, auto*) { set_range(model_.variables[id++], variable); });

    read_events();
    add_rewards(file_.rewards, actions_, scope_, model_);
    for (const syntax::Definition& label : file_.labels) {
      require_free_label(label.name, model_.labels.contains(label.name.text));
      model_.labels[label.name.text] = scope_.typed(label.value, Type::boolean);
    }
    if (file_.initial_states.is_present()) {
      const Expr predicate = scope_.typed(file_.initial_states, Type::boolean);
      model_.labels["init"] = predicate;
      model_.initial_choices = solve_initial_states(model_.variables, predicate,
                                                    file_.initial_states.span, loading_.limits);
    }
    return std::move(model_);
  }

 private:
  void for_each_variable(const std::function<void(const syntax::Variable&, const Instance*)>& act) {
    for (const syntax::Variable& variable : file_.globals) act(variable, nullptr);
    for (const Instance& instance : instances_) {
      scope_.rename(instance.renaming);
      for (const syntax::Variable& variable : instance.body->variables) act(variable, &instance);
    }
    scope_.rename({});
  }

  void define(const syntax::Name& name) { model_.definitions[name.text] = scope_.value_of(name); }

  void declare(const syntax::Variable& variable, const Instance* owner) {
    const bool is_copy = owner != nullptr && owner->declaration != owner->body;
    const syntax::Name name{scope_.renamed(variable.name.text),
                            is_copy ? owner->declaration->name.span : variable.name.span};
    model_.variables.push_back({.name = name.text, .type = variable.type, .span = name.span});
    owners_.push_back(owner);
    scope_.declare(name, model_.read(static_cast<VariableId>(model_.variables.size() - 1)));
  }

  void set_range(Variable& variable, const syntax::Variable& declared) {
    if (declared.initial.is_present() && file_.initial_states.is_present()) {
      throw Error(declared.initial.span,
                  "a variable cannot have an initial value in a model with 'init ... endinit'");
    }
    read_range(declared, scope_, variable);
  }

  void read_events() {
    std::vector<TypedModule> modules;
    for (const Instance& instance : instances_) {
      scope_.rename(instance.renaming);
      TypedModule& module = modules.emplace_back(TypedModule{instance.declaration->name});
      for (const syntax::Command& command : instance.body->commands) {
        const std::string action = scope_.renamed(command.action.text);
        module.commands.push_back({action, read_command(command, instance)});
        actions_.try_emplace(action);
      }
    }
    scope_.rename({});
    model_.events = compose(modules, file_.system, loading_.limits);
    for (EventId id = 0; id < model_.events.size(); ++id) {
      Event& event = model_.events[id];
      event.delay =
          model_.discrete_time ? Delay{Law::step} : Delay{Law::exponential, {Expr::real(1)}};
      actions_[event.name].events.push_back(id);
      if (event.participants.size() < 2) continue;
      for (const Participant& participant : event.participants) {
        for (const Command& command : participant) require_local_updates(command, event.name);
      }
    }
  }

  Command read_command(const syntax::Command& written, const Instance& instance) {
    Command command{.guard = scope_.typed(written.guard, Type::boolean), .span = written.span};
    for (const syntax::Branch& branch : written.branches) {
      command.branches.push_back(read_branch(branch, instance));
    }
    if (ranges_.of(command.guard).high == 0) command.guard = Expr::boolean(false);
    if (!command.guard.is(0)) check_constant_weights(command, written);
    std::erase_if(command.branches, [](const Branch& branch) { return branch.weight.is(0); });
    if (command.branches.empty()) command.guard = Expr::boolean(false);
    return command;
  }

  Branch read_branch(const syntax::Branch& written, const Instance& instance) {
    Branch branch;
    if (written.weight.is_present()) branch.weight = scope_.typed(written.weight, Type::real);
    std::set<VariableId> assigned;
    for (const auto& [name, tree] : written.assignments) {
      const Expr target = scope_.value_of(name);
      const auto id = static_cast<VariableId>(target.index());
      const std::string& text = scope_.renamed(name.text);
      if (target.op() != Op::variable || model_.variables[id].name != text) {
        throw Error(name.span, fmt::format("'{}' is not a variable", text));
      }
      if (owners_[id] != nullptr && owners_[id] != &instance) {
        throw Error(name.span,
                    fmt::format("the module '{}' cannot update '{}', which belongs to '{}'",
                                instance.declaration->name.text, text,
                                owners_[id]->declaration->name.text));
      }
      if (!assigned.insert(id).second) {
        throw Error(name.span, fmt::format("'{}' is updated twice", text));
      }
      const Expr value = scope_.typed(tree, target.type());
      if (value != target) branch.assignments.push_back({id, value});
    }
    return branch;
  }

  /// Weights that depend on the state are checked by the engine, as are all updates: a command
  /// that leaves a range may well be unreachable.
  void check_constant_weights(const Command& command, const syntax::Command& written) const {
    std::vector<Weight> weights;
    weights.reserve(command.branches.size());
    for (std::size_t i = 0; i < command.branches.size(); ++i) {
      weights.push_back({command.branches[i].weight, written.branches[i].weight.span});
    }
    check_weights(weights, model_.discrete_time, command.span);
  }

  void require_local_updates(const Command& command, const std::string& action) const {
    for (const Branch& branch : command.branches) {
      for (const Assignment& assignment : branch.assignments) {
        if (owners_[assignment.variable] != nullptr) continue;
        throw Error(
            command.span,
            fmt::format("a command that synchronises{} cannot update the global variable '{}'",
                        action.empty() ? "" : " on '" + action + "'",
                        model_.variables[assignment.variable].name));
      }
    }
  }

  const syntax::File& file_;
  Loading& loading_;
  Scope scope_;
  std::vector<Instance> instances_;
  std::vector<const Instance*> owners_;  ///< By variable; null for a global one.
  std::map<std::string, Action> actions_;
  Model model_;
  StateRanges ranges_{model_};
};

}  // namespace

Model load_model(const SourcePtr& source, Loading& loading) {
  const syntax::File file = syntax::parse_model(source, loading.limits);
  if (file.modules.empty()) throw Error(Span{source}, "the model has no module");
  return ModelReader(file, loading).read();
}

}  // namespace cosmos::prism
