// A net as written in a .gspn file.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "parsers/expression.hpp"

namespace cosmos::parsers {

struct MarkingSyntax {
  Name place;
  Expression tokens;
};

struct TransitionSyntax {
  Name name;
  /// The law; then the priority and the weight; then words such as SINGLE and AGEMEMORY.
  std::vector<Expression> fields;
};

struct ArcSyntax {
  Name source;
  Name target;
  std::unique_ptr<Expression> weight;  ///< Null for 1, as on most arcs of a large net.
};

struct NetSyntax {
  std::vector<ConstantSyntax> constants;
  std::optional<Expression> place_count;
  std::optional<Expression> transition_count;
  std::optional<std::vector<Name>> place_list;
  std::optional<std::vector<Name>> transition_list;
  // These grow without moving, which halves the peak memory of a large net.
  std::deque<MarkingSyntax> marking;
  std::deque<TransitionSyntax> transitions;
  std::deque<ArcSyntax> inputs;
  std::deque<ArcSyntax> outputs;
  std::deque<ArcSyntax> inhibitors;
};

}  // namespace cosmos::parsers
