// The constants of a symmetric net, which may come in any order.
#pragma once

#include <vector>

#include "core/loading.hpp"
#include "gspn/net.hpp"
#include "parsers/numbering.hpp"
#include "parsers/resolve.hpp"
#include "parsers/symmetric_syntax.hpp"

namespace cosmos::gspn {

/// The meaning of `net_call::quotient` and `net_call::remainder`.
std::optional<Expr> find_integer_division(const parsers::Expression& use,
                                          const parsers::Scope& scope);

class ConstantTable : public parsers::NameTable {
 public:
  /// The net must outlive the table.
  ConstantTable(const parsers::SymmetricNetSyntax& net, Loading& loading);

  [[nodiscard]] std::optional<Expr> find(const parsers::Expression& use) const final;
  [[nodiscard]] const std::vector<Constant>& values() const { return values_; }

 private:
  enum class State : std::uint8_t { waiting, in_progress, defined };

  /// After those that it names.
  void define(std::size_t i, std::int64_t depth);
  void define_named_in(const parsers::Expression& expression, std::int64_t depth);

  const std::vector<parsers::ConstantSyntax>& written_;
  Loading& loading_;
  std::vector<State> states_;
  std::vector<Constant> values_;
  parsers::Numbering numbers_{"constant"};
};

}  // namespace cosmos::gspn
