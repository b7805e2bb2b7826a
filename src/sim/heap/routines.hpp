// Expressions and laws compiled one by one, for a scheduler that runs from tables. Expressions that
// differ only in their variables and numbers share a function, so the time to compile
// follows the number of shapes in a model, not its size. A long sum, product or junction is cut
// into runs, which share functions in turn.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "core/model.hpp"
#include "jit/module.hpp"

namespace cosmos::sim {

class Routines {
 public:
  struct Call {
    std::int32_t shape = -1;  ///< None for a constant.
    std::uint32_t first_argument = 0;
  };

  /// Defines functions in the module, to be used after it is compiled and `link` is called.
  explicit Routines(jit::Module& module) : module_(module) {}
  Routines(const Routines&) = delete;
  Routines& operator=(const Routines&) = delete;

  Call add(const Expr& expr);
  std::uint32_t add_law(const Delay& delay);
  void link();

  /// NaN if the expression faults.
  [[nodiscard]] double evaluate(Call call, const std::int32_t* state) const {
    const double* arguments = &arguments_[call.first_argument];
    return call.shape < 0 ? *arguments
                          : functions_[static_cast<std::size_t>(call.shape)](state, arguments);
  }

  /// `inputs` are the variate, then the coefficients.
  [[nodiscard]] double delay(std::uint32_t law, const double* inputs) const {
    return laws_[law](inputs);
  }

 private:
  Expr shape_of(const Expr& expr, std::vector<double>& arguments);
  Call add_in_runs(const Expr& expr);
  Call add_shape(const Expr& shape, const std::vector<double>& arguments);
  void define(const Expr& shape, std::size_t number);

  jit::Module& module_;
  std::unordered_map<Expr, std::int32_t, ExprHash> shapes_;
  std::unordered_map<Expr, Call, ExprHash> long_expressions_;
  std::vector<Delay> delays_;
  /// Numbers, the indices of variables, and calls.
  std::vector<double> arguments_;
  std::vector<double (*)(const std::int32_t*, const double*)> functions_;
  std::vector<double (*)(const double*)> laws_;
};

}  // namespace cosmos::sim
