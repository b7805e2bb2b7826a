// An explicit chain with events, so that the simulator can walk it.
#pragma once

#include "core/model.hpp"

namespace cosmos::exact {
class ExploredSpace;
}

namespace cosmos::api {

/// One more variable, `#`, numbers the states. Each choice of each state is an unnamed event.
Model with_events(const exact::ExploredSpace& space);

}  // namespace cosmos::api
