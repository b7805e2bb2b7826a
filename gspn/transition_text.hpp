// The tuple that defines a transition in a .gspn file.
#pragma once

#include "gspn/net.hpp"
#include "parsers/net_syntax.hpp"
#include "parsers/resolve.hpp"

namespace cosmos::gspn {

/// The transition, without its arcs.
Transition read_transition(const parsers::TransitionSyntax& syntax, const parsers::Scope& scope);

}  // namespace cosmos::gspn
