#include "core/checks.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "core/state_ranges.hpp"

namespace cosmos {
namespace {

bool can_hold(const Model& model, const Expr& condition) {
  return range_in(model, condition).high > 0;
}

void check_weight(const Model& model, const Expr& where, const Expr& weight, const Span& span,
                  std::string_view noun, std::vector<Check>& checks) {
  if (weight.is(1)) return;
  const Expr infinity = Expr::real(std::numeric_limits<double>::infinity());
  const Expr fails = !(less_equal(Expr::real(0), weight) & less(weight, infinity));
  if (!can_hold(model, fails)) return;
  checks.push_back({where & fails, span,
                    fmt::format("{} is {{}}; it must be finite and not negative", noun), weight});
}

}  // namespace

std::vector<Option> options_of(const Participant& participant) {
  std::vector<Option> options;
  for (const Command& command : participant) {
    for (const Branch& branch : command.branches) options.push_back({&command, &branch});
  }
  return options;
}

std::vector<Check> parameter_checks(const Model& model, const Event& event) {
  std::vector<Check> checks;
  for (const auto& [holds, text] : requirements(event.delay)) {
    if (holds.is(1) || !can_hold(model, !holds)) continue;
    const bool has_one = event.delay.parameters.size() == 1;
    checks.push_back({!holds, event.span,
                      fmt::format("transition '{}' has the law {}({}): {}", event.name,
                                  name_of(event.delay.law), has_one ? "{}" : "{}, ...", text),
                      event.delay.parameters[0]});
  }
  return checks;
}

std::vector<Check> weight_checks(const Model& model, const Event& event) {
  std::vector<Check> checks;
  check_weight(model, Expr(), event.weight, event.span,
               fmt::format("the weight of '{}'", event.name), checks);
  return checks;
}

void check_option(const Model& model, const Event& event, Option option, const Expr& where,
                  std::vector<Check>& checks) {
  const Command& command = *option.command;
  const bool is_step = event.delay.law == Law::step;
  check_weight(model, where, option.branch->weight, command.span,
               is_step ? "a probability" : "a rate", checks);
  if (!is_step || option.branch != &command.branches.back()) return;
  std::vector<Expr> weights;
  for (const Branch& branch : command.branches) weights.push_back(branch.weight);
  const Expr sum = Expr::make(Op::add, std::move(weights));
  const Expr fails =
      less(Expr::real(probability_tolerance), Expr::make(Op::abs, {sum - Expr::real(1)}));
  if (!can_hold(model, fails)) return;
  checks.push_back({where & fails, command.span, "the probabilities sum to {}, not to 1", sum});
}

std::string out_of_range_message(const Variable& variable) {
  return fmt::format("the update sets '{}' to {{}}, outside its range [{}..{}]", variable.name,
                     variable.low, variable.high);
}

std::string overflow_message(const Variable& place) {
  return fmt::format("token overflow: place '{}' would pass the limit of {} tokens", place.name,
                     place.high);
}

std::string filled_in(std::string message, const std::string& value) {
  if (const auto at = message.find("{}"); at != std::string::npos) message.replace(at, 2, value);
  return message;
}

Error fault_error(const Span& span, const std::string& message, double value) {
  return {span, filled_in(message, std::isnan(value) ? "NaN" : fmt::format("{:.12g}", value))};
}

double folded(const Expr& expr, StateView state) {
  return value_in(expr, [&](std::size_t id) { return state[id]; });
}

void throw_first_failure(const std::vector<Check>& checks, StateView state) {
  for (const Check& check : checks) {
    if (folded(check.fails, state) != 0)
      throw fault_error(check.span, check.message, folded(check.value, state));
  }
}

std::string describe_state(const Model& model, StateView state) {
  constexpr std::size_t most = 40;
  std::vector<std::string> parts;
  for (std::size_t id = 0; id < state.size() && parts.size() <= most; ++id) {
    const Variable& variable = model.variables[id];
    if (state.size() > most && state[id] == 0) continue;
    const std::string text = value_text(variable, state[id]);
    if (!text.empty()) parts.push_back(fmt::format("{}={}", variable.name, text));
  }
  if (parts.size() > most) {
    parts.back() = "...";
  } else if (state.size() > most) {
    parts.emplace_back("all else 0");
  }
  return fmt::format("({})", fmt::join(parts, ", "));
}

}  // namespace cosmos
