// The heap scheduler as the kernel sees it: calls to the host, in a kernel of one lane.
#pragma once

#include <memory>

#include "sim/dynamics.hpp"
#include "sim/heap/tables.hpp"

namespace cosmos::sim {

std::unique_ptr<Dynamics> heap_dynamics(jit::Code& code, const HeapTables& tables,
                                        jit::Pointer job);

}  // namespace cosmos::sim
