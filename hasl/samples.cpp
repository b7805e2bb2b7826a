// The path operators last, min, max, int and avg, and the arithmetic on them.
#include "hasl/samples.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

namespace cosmos::hasl {

using parsers::Expression;

namespace {

enum class PathOperator : std::uint8_t { last, minimum, maximum, integral, average };

constexpr std::array<std::pair<std::string_view, PathOperator>, 10> path_operators{{
    {"last", PathOperator::last},
    {"Last", PathOperator::last},
    {"min", PathOperator::minimum},
    {"Min", PathOperator::minimum},
    {"max", PathOperator::maximum},
    {"Max", PathOperator::maximum},
    {"int", PathOperator::integral},
    {"Integral", PathOperator::integral},
    {"avg", PathOperator::average},
    {"Mean", PathOperator::average},
}};

std::optional<PathOperator> path_operator_of(const Expression& use) {
  if (use.kind != Expression::Kind::call) return std::nullopt;
  if ((use.text == "min" || use.text == "max") && use.operands.size() != 1) return std::nullopt;
  for (const auto& [word, path_operator] : path_operators) {
    if (word == use.text) return path_operator;
  }
  return std::nullopt;
}

/// The first operand of a disjunction that follows a `|`. A `||` is always an "or".
std::vector<Expression>::iterator after_single_bar(std::vector<Expression>& operands) {
  const auto before = std::ranges::adjacent_find(operands, [](const auto& a, const auto& b) {
    return text_of({a.span.source, a.span.end, b.span.begin}).find("||") == std::string::npos;
  });
  return before == operands.end() ? before : before + 1;
}

/// Cuts `y | condition` at its first `|` outside parentheses: `y` stays, and the rest is returned.
/// The grammar took that `|` for an "or", which binds tighter than `? :` alone.
std::optional<Expression> cut_condition(Expression& written) {
  if (written.kind != Expression::Kind::operation || written.parenthesised) return std::nullopt;
  std::vector<Expression>& operands = written.operands;
  if (written.op == Op::logical_or) {
    const auto cut = after_single_bar(operands);
    if (cut == operands.end()) return std::nullopt;
    std::vector<Expression> before(std::make_move_iterator(operands.begin()),
                                   std::make_move_iterator(cut));
    operands.erase(operands.begin(), cut);
    Expression value = before.size() == 1
                           ? std::move(before[0])
                           : Expression::operation(Op::logical_or, std::move(before), written.span);
    written.span.begin = operands[0].span.begin;
    return std::exchange(written, std::move(value));
  }
  if (written.op != Op::conditional) return std::nullopt;
  if (auto rest = cut_condition(operands[0])) {
    Expression value = std::exchange(operands[0], *std::move(rest));
    return std::exchange(written, std::move(value));
  }
  return cut_condition(operands[2]);
}

void refuse_nested_operators(const Expression& y) {
  if (is_path_operator(y)) throw Error(y.span, "path operators cannot be nested");
  for (const Expression& operand : y.operands) refuse_nested_operators(operand);
}

bool is_zero_or_one(const Expr& value) { return value.is(0) || value.is(1); }

/// The variables that never flow and are only ever set to 0 or 1.
std::vector<bool> find_indicator_variables(const Monitor& monitor) {
  std::vector<bool> indicators;
  indicators.reserve(monitor.variables.size());
  for (const MonitorVariable& variable : monitor.variables) {
    indicators.push_back(variable.initial == 0 || variable.initial == 1);
  }
  for (const Location& location : monitor.locations) {
    for (const Flow& flow : location.flows) indicators[flow.variable] = false;
  }
  for (const Edge& edge : monitor.edges) {
    for (const auto& [target, value] : edge.updates) {
      if (is_zero_or_one(value)) continue;
      if (target.op() == Op::monitor_variable) {
        indicators[target.index()] = false;
      } else {
        const MonitorArray& array = monitor.arrays[target.index()];
        std::fill_n(indicators.begin() + array.first, array.size, false);
      }
    }
  }
  return indicators;
}

}  // namespace

bool applies(const Expression& use, std::string_view word) {
  return !use.is_name() && use.text == word;
}

bool is_expectation(const Expression& use) {
  return applies(use, "E") || applies(use, "AVG") || applies(use, "VAR");
}

bool is_path_operator(const Expression& use) { return path_operator_of(use).has_value(); }

/// The names of one Y.
class Samples::PathScope : public parsers::Scope {
 public:
  PathScope(Samples& samples, std::optional<Expr>& condition)
      : samples_(samples), condition_(condition) {}

  [[nodiscard]] std::optional<Expr> find(const Expression& use) const override {
    if (const auto path_operator = path_operator_of(use)) return apply(*path_operator, use);
    if (is_expectation(use)) throw Error(use.span, "expectations cannot be nested");
    std::optional<Expr> meaning = samples_.scope_.find(use);
    if (meaning && !meaning->is_constant()) {
      throw Error(use.span, fmt::format("'{}' changes along a path; put it inside last(), min(), "
                                        "max(), int() or avg()",
                                        use.text));
    }
    return meaning;
  }

  [[nodiscard]] std::vector<std::string> names() const override { return samples_.scope_.names(); }

  [[nodiscard]] std::vector<std::string> functions() const override {
    std::vector<std::string> words;
    words.reserve(path_operators.size());
    for (const auto& entry : path_operators) words.emplace_back(entry.first);
    return words;
  }

 private:
  [[nodiscard]] Expr apply(PathOperator path_operator, const Expression& call) const {
    require_operands(call, 1);
    refuse_nested_operators(call.operands[0]);
    if (path_operator == PathOperator::last) return last_value(call);
    Expr y = to_real(resolve(call.operands[0], samples_.scope_));
    const Expr time = Expr::leaf(Op::time, Type::real);
    if (y.is_constant()) return path_operator == PathOperator::integral ? y * time : y;
    const auto statistic = [&](Statistic::Kind kind) {
      return samples_.statistic(kind, y, call.span);
    };
    if (path_operator == PathOperator::minimum) return statistic(Statistic::Kind::minimum);
    if (path_operator == PathOperator::maximum) return statistic(Statistic::Kind::maximum);
    Expr integral = statistic(Statistic::Kind::integral);
    if (path_operator == PathOperator::integral) return integral;
    return conditional(less(Expr::real(0), time), integral / time, y);
  }

  [[nodiscard]] Expr last_value(const Expression& call) const {
    Expression y = call.operands[0];
    if (const auto condition = cut_condition(y)) {
      if (condition_) throw Error(condition->span, "an expectation has at most one condition");
      condition_ = resolve_condition(*condition, samples_.scope_);
    }
    return to_real(resolve(y, samples_.scope_));
  }

  Samples& samples_;
  std::optional<Expr>& condition_;
};

Samples::Samples(lha::Automaton& automaton, const Model& model, const parsers::Scope& scope)
    : monitor_(automaton.monitor),
      model_(model),
      scope_(scope),
      indicator_variables_(find_indicator_variables(monitor_)) {}

std::size_t Samples::column_of(const Expression& written, Range declared) {
  std::optional<Expr> condition;
  Expr value = resolve(written, PathScope(*this, condition));
  if (value.op() == Op::to_real && value[0].type() == Type::boolean) {
    value = Expr(value[0]);
  } else if (value.type() != Type::boolean && is_indicator(value)) {
    value = equal(value, Expr::real(1));
  }
  return column_of(value, is_accepted() & condition.value_or(Expr()), declared);
}

std::size_t Samples::column_of(const Expr& value, const Expr& condition, Range declared) {
  const std::size_t key = value.hash() + 3 * condition.hash();
  for (auto [entry, end] = columns_.equal_range(key); entry != end; ++entry) {
    const Sample& sample = samples_[entry->second];
    if (sample.value == value && sample.condition == condition &&
        sample.declared.low == declared.low && sample.declared.high == declared.high) {
      return entry->second;
    }
  }
  samples_.push_back({0, value, condition, declared});
  return columns_.emplace(key, samples_.size() - 1)->second;
}

Expr Samples::statistic(Statistic::Kind kind, const Expr& of, const Span& span) {
  std::vector<Statistic>& statistics = monitor_.statistics;
  const auto leaf = [](std::size_t slot) { return Expr::leaf(Op::statistic, Type::real, slot); };
  for (auto [entry, end] = slots_.equal_range(of.hash()); entry != end; ++entry) {
    const Statistic& known = statistics[entry->second];
    if (known.kind == kind && known.of == of) return leaf(entry->second);
  }
  statistics.push_back({kind, of, span});
  return leaf(slots_.emplace(of.hash(), statistics.size() - 1)->second);
}

bool Samples::is_indicator(const Expr& value) {
  if (const auto known = indicators_.find(value); known != indicators_.end()) return known->second;
  const bool answer = has_form_of_indicator(value);
  return indicators_[value] = answer;
}

bool Samples::has_form_of_indicator(const Expr& value) {
  if (value.type() == Type::boolean) return true;
  switch (value.op()) {
    case Op::constant: return is_zero_or_one(value);
    case Op::monitor_variable: return indicator_variables_[value.index()];
    case Op::variable:
      return model_.variables[value.index()].low >= 0 && model_.variables[value.index()].high <= 1;
    case Op::statistic: {
      const Statistic& statistic = monitor_.statistics[value.index()];
      return statistic.kind != Statistic::Kind::integral && is_indicator(statistic.of);
    }
    case Op::conditional: return is_indicator(value[1]) && is_indicator(value[2]);
    case Op::to_real:
    case Op::multiply:
    case Op::min:
    case Op::max:
      return std::ranges::all_of(value.operands(), [&](const Expr& e) { return is_indicator(e); });
    default: return false;
  }
}

}  // namespace cosmos::hasl
