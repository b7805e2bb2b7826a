// Splitting cannot cut one very slow event into levels, and would miss the ways to the goal that
// take it. Such choices are taken more often, and a path is weighed by its likelihood ratio, as in
// balanced failure biasing (Shahabuddin 1994).
#pragma once

#include <optional>
#include <vector>

#include "jit/faults.hpp"
#include "sim/choices.hpp"
#include "sim/dynamics.hpp"
#include "sim/simulator.hpp"

namespace cosmos::sim {

struct PathLength {
  double time = 0;
  double firings = 0;
};

/// Enough that a few paths in a hundred take each slow choice. All 0 if none is slow.
Favour favour_for(const Model& model, PathLength length);

/// Over the state before a firing.
struct Favoured {
  std::vector<Expr> odds;  ///< By choice: its own weight over the favoured one.
  Expr added_rate = Expr::real(0);
};

/// Changes the weights of `choices`. Nothing if none is slow.
std::optional<Favoured> favour_slow_choices(const Model& model, const Favour& favour,
                                            std::vector<Choice>& choices);

/// `chosen` is past the last choice in lanes that fire nothing.
ResumableDynamics::Bias bias_of(const Favoured& favoured, jit::Faults& faults,
                                const jit::State& state, jit::Int chosen);

}  // namespace cosmos::sim
