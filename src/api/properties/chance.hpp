// --uniform-start and --resolve uniform for the exact engine, so that both engines answer the same
// question.
#pragma once

#include "core/property.hpp"

namespace cosmos::api {

/// Each P, R and S that is in no other operator becomes its mean over the initial states.
Properties from_uniform_start(Properties properties);

/// Whether the formula names a minimum or a maximum over schedulers, at any depth.
bool names_an_optimum(const Properties& properties, const Expr& formula);

}  // namespace cosmos::api
