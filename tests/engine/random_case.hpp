// Seeded random models with random queries. No path of theirs faults, and every path ends.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/model.hpp"
#include "core/query.hpp"
#include "dice.hpp"
#include "seeds.hpp"

namespace cosmos::oracle {

/// What a kind of model has. The reals are shares of the events.
struct Shape {
  double immediate = 0;
  double general = 0;
  double dependent = 0;    ///< Rates, parameters, weights and arcs that read the state.
  bool lattice = false;    ///< General delays are multiples of one unit, so they often tie.
  bool hub = false;        ///< Most events touch one place.
  bool stiff = false;      ///< Rates from 1e-6 to 1e12.
  bool crowded = false;    ///< Places start near the limits of 8 and 16 bits.
  bool modules = false;    ///< Synchronised commands instead of arcs.
  bool discrete = false;   ///< Of modules.
  bool labyrinth = false;  ///< The monitor has dozens of locations.
  bool unrolled = false;   ///< The monitor is several copies of one, which lead to each other.
};

struct Case {
  Model model;
  Query query;
};

struct Kind {
  const char* name;
  Shape shape;
};

inline constexpr std::array kinds{
    Kind{"constant rates", {}},
    Kind{"dependent rates", {.dependent = 0.4}},
    Kind{"immediate events", {.immediate = 0.35, .dependent = 0.2}},
    Kind{"all laws", {.immediate = 0.15, .general = 0.6, .dependent = 0.25}},
    Kind{"ties", {.immediate = 0.2, .general = 0.9, .dependent = 0.2, .lattice = true}},
    Kind{"shared place", {.dependent = 0.1, .hub = true}},
    Kind{"shared place with clocks", {.immediate = 0.1, .general = 0.3, .hub = true}},
    Kind{"stiff rates", {.dependent = 0.2, .stiff = true}},
    Kind{"crowded places", {.immediate = 0.1, .dependent = 0.2, .crowded = true}},
    Kind{"many locations", {.immediate = 0.1, .general = 0.1, .labyrinth = true}},
    Kind{"continuous modules", {.immediate = 0.1, .dependent = 0.3, .modules = true}},
    Kind{"discrete modules",
         {.immediate = 0.1, .dependent = 0.3, .modules = true, .discrete = true}},
    Kind{"twin locations", {.immediate = 0.1, .general = 0.1, .unrolled = true}},
};

/// Successive seeds go through small, medium and large models, from another start in each kind.
Case random_case(std::size_t kind, std::uint64_t seed);

Model random_net(const Shape& shape, int events, Dice& dice);
Model random_modules(const Shape& shape, int events, Dice& dice);
Query random_query(const Shape& shape, const Model& model, Dice& dice);

}  // namespace cosmos::oracle
