// Expressions as the files of nets and automata spell them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/expr.hpp"

namespace cosmos {

/// Such as " + " or "floor". Empty for a leaf, a conversion and `conditional`.
std::string_view symbol_of(Op op);
std::optional<Op> function_named(std::string_view name);
std::vector<std::string> function_names();

/// Whether it has at most so many nodes, with a shared subexpression counted each time.
bool is_written_within(const Expr& expr, std::int64_t nodes);
/// Throws Error if sharing hides a size that no file should have.
void require_writable(const Expr& expr);

/// Spells each leaf but a constant, and also `monitor_cell` and `before`.
using LeafText = std::function<std::string(const Expr&)>;

/// A shared subexpression is written out each time.
std::string infix_text(const Expr& expr, const LeafText& leaf_text);

}  // namespace cosmos
