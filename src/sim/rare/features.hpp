// The quantities whose weight in an importance function is learnt: the time, the monitor's
// variables, and those of the model, unless the user has said how they count.
#pragma once

#include <vector>

#include "core/monitor.hpp"

namespace cosmos::sim {

struct Features {
  std::vector<Expr> values{Expr::leaf(Op::time, Type::real)};
  std::vector<std::size_t> positions{0};  ///< In a snapshot.

  Features(const Model& model, const Monitor& monitor, const Expr& importance, bool is_given);

  [[nodiscard]] Expr added_to(const Expr& importance, const std::vector<double>& weights) const;
};

}  // namespace cosmos::sim
