// The program as one of several ranks, under mpirun or srun.
#pragma once

#include "cli/options/options.hpp"
#include "cli/supervisor.hpp"
#include "sim/ranks/follower.hpp"
#include "sim/ranks/leader.hpp"

namespace cosmos::cli {

/// From the variables that launchers set. It does not touch MPI.
bool is_one_of_several_ranks();
/// Throws Error if the module is missing or cannot be loaded.
sim::OpenLink* load_mpi();

/// `do_run_job`, with the help of the other ranks. Returns the exit status.
int lead_job(Options options, sim::Leader& leader, Interruption& interruption);
/// Helps with the simulations. It prints nothing, and writes no file.
int follow_job(const Options& options, sim::Follower& follower);

}  // namespace cosmos::cli
