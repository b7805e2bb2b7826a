#include "exact/space/state_functions.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "core/diagnostic.hpp"
#include "core/fold.hpp"
#include "exact/space/packed_code.hpp"

namespace cosmos::exact {

StateFunctions::StateFunctions(const Layout& layout, std::vector<Expr> expressions,
                               std::size_t uses)
    : layout_(layout), expressions_(std::move(expressions)), functions_(expressions_.size()) {
  const auto name_of_function = [](std::size_t i) { return "value" + std::to_string(i); };
  std::size_t parts = 0;
  for (Expr& expr : expressions_) {
    if (expr.op() == Op::to_real) expr = Expr(expr[0]);
    visit(expr, [&](const Expr& part) { parts += part.operands().size(); });
  }
  // Folding this many takes about as long as compiling the least function.
  constexpr std::size_t most_parts_folded = 50'000;
  if (parts * uses <= most_parts_folded) return;

  for (std::size_t i = 0; i < expressions_.size(); ++i) {
    const Expr& expr = expressions_[i];
    if (expr.operands().empty()) continue;
    if (!module_) module_ = std::make_unique<jit::Module>("");
    PackedCode packed(*module_, name_of_function(i), layout);
    packed.row<double>(0).set(packed.values().real(expr, packed.code().mask(true)));
    packed.finish();
  }
  module_->compile();
  lanes_ = static_cast<std::size_t>(module_->natural_lanes());
  for (std::size_t i = 0; i < expressions_.size(); ++i) {
    if (expressions_[i].operands().empty()) continue;
    functions_[i] = module_->function<Function>(name_of_function(i));
  }
}

StateFunctions::~StateFunctions() = default;

void StateFunctions::evaluate(std::size_t expression, const std::uint64_t* states,
                              std::size_t count, double* values) const {
  const Expr& expr = expressions_[expression];
  const std::size_t words = layout_.words();
  if (expr.is_constant()) {
    std::fill_n(values, count, expr.value());
    return;
  }
  if (expr.op() == Op::variable) {
    const Field field = layout_[expr.index()];
    for (std::size_t i = 0; i < count; ++i) values[i] = field.read(states + i * words);
    return;
  }
  if (!module_) {
    for (std::size_t i = 0; i < count; ++i) {
      try {
        values[i] = folded(expr, layout_.unpack(states + i * words));
      } catch (const Error&) {
        values[i] = std::numeric_limits<double>::quiet_NaN();
      }
    }
    return;
  }
  std::array<double, std::numeric_limits<std::uint32_t>::digits> row{};
  for (std::size_t first = 0; first < count; first += lanes_) {
    const std::size_t used = std::min(lanes_, count - first);
    std::uint32_t failed =
        functions_[expression](states + first * words, static_cast<std::int32_t>(used), row.data());
    for (; failed != 0; failed &= failed - 1) {
      row[std::countr_zero(failed)] = std::numeric_limits<double>::quiet_NaN();
    }
    std::copy_n(row.begin(), used, values + first);
  }
}

}  // namespace cosmos::exact
