// The numbers that HASL reads off each path. Equal ones share a column, and equal statistics a
// slot.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "core/query.hpp"
#include "lha/scope.hpp"

namespace cosmos::hasl {

/// Whether `use` is `word(...)` or `word[...]`.
bool applies(const parsers::Expression& use, std::string_view word);
/// Whether `use` is `E[Y]`, `AVG(Y)`, `VAR[Y]` or the like.
bool is_expectation(const parsers::Expression& use);
/// Whether `use` is `last(y)`, `Integral(y)` or the like.
bool is_path_operator(const parsers::Expression& use);

inline Expr is_accepted() { return Expr::leaf(Op::accepted, Type::boolean); }

class Samples {
 public:
  /// Adds statistics to the automaton's monitor. `scope` sees its variables.
  Samples(lha::Automaton& automaton, const Model& model, const parsers::Scope& scope);

  /// The column of Y in `E[Y]`. It is Boolean if Y can only be 0 or 1.
  std::size_t column_of(const parsers::Expression& written, Range declared = {});
  std::size_t column_of(const Expr& value, const Expr& condition, Range declared = {});

  [[nodiscard]] const std::vector<Sample>& all() const { return samples_; }

 private:
  class PathScope;
  Expr statistic(Statistic::Kind kind, const Expr& of, const Span& span);
  bool is_indicator(const Expr& value);
  bool has_form_of_indicator(const Expr& value);

  Monitor& monitor_;
  const Model& model_;
  const parsers::Scope& scope_;
  std::vector<bool> indicator_variables_;
  std::unordered_map<Expr, bool, ExprHash> indicators_;  ///< A formula may be shared.
  std::vector<Sample> samples_;
  // Both by a hash of what they hold.
  std::unordered_multimap<std::size_t, std::size_t> columns_;
  std::unordered_multimap<std::size_t, std::size_t> slots_;
};

}  // namespace cosmos::hasl
