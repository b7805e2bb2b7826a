#include "api/explore/step_condition.hpp"

#include <algorithm>
#include <unordered_map>

#include "lha/scope.hpp"
#include "parsers/parse.hpp"

namespace cosmos::api {
namespace {

class StepScope : public parsers::Scope {
 public:
  StepScope(const Model& model, const Monitor* automaton) : model_names_(model) {
    const auto is = [](Op op, std::size_t number) {
      return equal(Expr::leaf(op, Type::real), Expr::real(static_cast<double>(number)));
    };
    if (automaton != nullptr) {
      for (std::size_t i = 0; const MonitorVariable& variable : automaton->variables) {
        others_.try_emplace(variable.name, std::vector{monitor_variable(i++)});
      }
      for (std::size_t i = 0; const Location& location : automaton->locations) {
        others_.try_emplace(location.name, std::vector{is(Op::location, i++)});
      }
    }
    std::unordered_map<std::string, std::vector<Expr>> events;
    for (std::size_t i = 0; const Event& event : model.events) {
      events[event.name].push_back(is(Op::event_value, i++));
    }
    for (const Family& family : model.event_families) {
      for (const EventId id : family.members)
        events[family.name].push_back(is(Op::event_value, id));
    }
    others_.merge(events);
    others_.try_emplace("time", std::vector{Expr::leaf(Op::time, Type::real)});
  }

  [[nodiscard]] std::optional<Expr> find(const parsers::Expression& use) const override {
    if (auto meaning = of_model_.find(use)) return meaning;
    const auto found = use.is_name() ? others_.find(use.text) : others_.end();
    if (found == others_.end()) return std::nullopt;
    const std::vector<Expr>& meanings = found->second;
    return meanings.size() == 1 ? meanings[0] : Expr::make(Op::logical_or, meanings);
  }

  [[nodiscard]] std::vector<std::string> names() const override {
    std::vector<std::string> all = of_model_.names();
    for (const auto& entry : others_) all.push_back(entry.first);
    return all;
  }

 private:
  lha::ModelNames model_names_;
  lha::Automaton none_;
  lha::AutomatonScope of_model_{model_names_, none_,
                                lha::AutomatonScope::Sees::constants_and_state};
  /// Several events may share a name.
  std::unordered_map<std::string, std::vector<Expr>> others_;
};

double value_at(const Expr& leaf, const sim::TracePoint& point) {
  switch (leaf.op()) {
    case Op::variable: return point.state[leaf.index()];
    case Op::monitor_variable: return point.variables[leaf.index()];
    case Op::location: return point.location;
    case Op::time: return point.time;
    default: return point.kind == sim::TracePoint::Kind::after_event ? point.event : -1.0;
  }
}

}  // namespace

StepCondition::StepCondition(const SourcePtr& text, const Model& model, const Monitor* automaton,
                             const Limits& limits)
    : tape_(with_arguments(
          resolve_condition(parsers::parse_expression(text, limits), StepScope(model, automaton)))),
      arguments_(leaves_.size()) {}

Expr StepCondition::with_arguments(const Expr& condition) {
  std::unordered_map<Expr, std::size_t, ExprHash> numbers;
  return substitute(condition, [&](const Expr& part) -> std::optional<Expr> {
    if (part.is_constant() || !part.operands().empty()) return std::nullopt;
    const auto [entry, is_new] = numbers.try_emplace(part, leaves_.size());
    if (is_new) leaves_.push_back(part);
    return Expr::leaf(Op::argument, part.type(), entry->second);
  });
}

bool StepCondition::holds(const sim::TracePoint& point) {
  std::ranges::transform(leaves_, arguments_.begin(),
                         [&](const Expr& leaf) { return value_at(leaf, point); });
  return tape_.evaluate(arguments_, room_) == 1;
}

}  // namespace cosmos::api
