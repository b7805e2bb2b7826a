#include "sim/heap/guards.hpp"

#include <algorithm>

#include "core/guard_tests.hpp"
#include "core/linear.hpp"

namespace cosmos::sim {
namespace {

/// With fewer values, it is cheaper to test the choices of all of them at each change.
constexpr double least_keyed_values = 8;

/// Returns false if the test has no such form.
bool add_as_arcs(const Variable& variable, VariableTest test, SplitGuard& split) {
  const double low = std::max<double>(test.allowed.low, variable.low);
  const double high = std::min<double>(test.allowed.high, variable.high);
  if (low > high) return false;
  const bool has_floor = low > variable.low;
  const bool has_ceiling = high < variable.high;
  const double values = static_cast<double>(variable.high) - variable.low + 1;
  if (low == high && has_floor && has_ceiling && values >= least_keyed_values) {
    split.keys.push_back({test.variable, static_cast<std::int32_t>(low)});
    return true;
  }
  if ((has_floor && low < 0) || (has_ceiling && high < 0)) return false;
  if (has_floor) split.tests.push_back({test.variable, static_cast<std::int32_t>(low)});
  if (has_ceiling) split.tests.push_back({test.variable, static_cast<std::int32_t>(-high - 1)});
  return true;
}

}  // namespace

SplitGuard split_guard(const Model& model, const Choice& choice) {
  const Event& event = model.events[choice.event];
  SplitGuard split;
  for (const Arc& arc : event.inputs) split.tests.push_back({arc.variable, arc.weight});
  for (const Arc& arc : event.inhibitors) split.tests.push_back({arc.variable, -arc.weight});
  std::vector<Expr> rest;
  for (const Expr& part : conjuncts(choice.guard)) {
    const std::optional<VariableTest> test = as_variable_test(part);
    if (!test || !add_as_arcs(model.variables[test->variable], *test, split)) rest.push_back(part);
  }
  if (!rest.empty()) split.rest = Expr::make(Op::logical_and, std::move(rest));
  return split;
}

}  // namespace cosmos::sim
