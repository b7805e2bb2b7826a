// A plain stochastic Petri net: what every net format is read into, and written from.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "core/model.hpp"

namespace cosmos::gspn {

/// Kept for the properties. The net's own expressions hold the values, not the names.
struct Constant {
  std::string name;
  bool integer = false;
  double value = 0;
  Span span;
};

struct Place {
  std::string name;
  std::int32_t tokens = 0;
  Span span;
};

/// A place's count, as the net's expressions read it.
inline Expr tokens_in(VariableId place) {
  return to_real(Expr::leaf(Op::variable, Type::integer, place));
}

struct NetArc {
  VariableId place = 0;
  /// Real, over places, and whole wherever it is needed. In a marking that makes it less than 1,
  /// the arc does nothing; but an inhibitor of constant weight 0 always inhibits.
  Expr weight = Expr::real(1);
  Span span;
};

inline constexpr std::int32_t infinite_servers = std::numeric_limits<std::int32_t>::max();

struct Transition {
  std::string name;
  Delay delay;
  /// Multiplies an exponential rate by tokens^weight for each input arc.
  bool mass_action = false;
  /// Multiplies an exponential rate by the enabling degree, up to this. Other laws need 1.
  /// With no input arc, infinitely many servers act as one.
  std::int32_t servers = 1;
  Memory memory = Memory::enabling;
  double priority = 1;
  Expr weight = Expr::real(1);  ///< Real, over places.
  Expr guard;                   ///< Over places.
  std::vector<NetArc> inputs;
  std::vector<NetArc> outputs;
  std::vector<NetArc> inhibitors;
  Span span;
};

struct Net {
  std::vector<Constant> constants;
  std::vector<Place> places;
  std::vector<Transition> transitions;
  // Of an unfolded net. Members are positions in `places` and `transitions`.
  std::vector<ColourClass> colour_classes;
  std::vector<Family> place_families;
  std::vector<Family> transition_families;
};

/// Throws a located Error for a name used twice, two arcs of one kind between the same nodes, and a
/// constant marking, parameter, priority or weight that is out of range.
void check(const Net& net);
/// For readers: throws Error if the file gave no place and no transition.
void require_nodes(const Net& net, const SourcePtr& file);

/// Checks the net first. Place i is variable i and transition i is event i. The definitions are the
/// constants and the total of each family of places.
Model lower(const Net& net);

}  // namespace cosmos::gspn
