// Expressions compiled to be read in all the states of a space.
#pragma once

#include <memory>
#include <vector>

#include "exact/space/layout.hpp"

namespace cosmos::jit {
class Module;
}

namespace cosmos::exact {

class StateFunctions {
 public:
  /// Each expression is to be read about `uses` times. A few are not worth compiling for.
  StateFunctions(const Layout& layout, std::vector<Expr> expressions, std::size_t uses);
  StateFunctions(const StateFunctions&) = delete;
  StateFunctions& operator=(const StateFunctions&) = delete;
  ~StateFunctions();

  /// Writes the value of an expression in `count` consecutive states. A fault gives NaN, and
  /// `folded` then tells what it was.
  void evaluate(std::size_t expression, const std::uint64_t* states, std::size_t count,
                double* values) const;

 private:
  using Function = std::uint32_t(const std::uint64_t*, std::int32_t, double*);

  const Layout& layout_;
  std::vector<Expr> expressions_;
  std::unique_ptr<jit::Module> module_;
  std::size_t lanes_ = 0;
  std::vector<Function*> functions_;  ///< Null where nothing is compiled.
};

}  // namespace cosmos::exact
