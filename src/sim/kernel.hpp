// The model, the monitors and the samples, fused into one compiled function. Each lane runs a path;
// when it ends, the lane stores its row and starts the next.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "jit/module.hpp"
#include "sim/bounds/curve.hpp"
#include "sim/dynamics.hpp"
#include "sim/job.hpp"

namespace cosmos::sim {

/// Given the function being emitted, its checks and its `Job*`.
using DynamicsFactory =
    std::function<std::unique_ptr<Dynamics>(jit::Code&, jit::Faults&, jit::Pointer job)>;

struct KernelSpec {
  const Model& model;
  const Query& query;
  DynamicsFactory dynamics;
  Limits limits;
  int lanes = 1;
  /// One lane, which stops to describe its first fault and tells the job's observer of each step.
  bool is_replay = false;
  std::optional<Expr> importance;
};

struct Kernel {
  void (*run)(Job*, void* workspace) = nullptr;
  std::size_t workspace_size = 0;
  std::size_t snapshot_size = 0;
  std::vector<jit::FaultSite> sites;
  std::vector<PathBatch::Overlap> overlaps;
  std::deque<Curve> curves;
};

/// Defines the function "kernel" in the module; `Kernel::run` is left for after it is compiled.
void emit_kernel(jit::Module& module, const KernelSpec& spec, Kernel& kernel);

}  // namespace cosmos::sim
