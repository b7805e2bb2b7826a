#include "cli/launch.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <memory>

#include "api/run/run.hpp"
#include "cli/run/run_job.hpp"
#include "cli/terminal/standard_error.hpp"

namespace cosmos::cli {
namespace {

std::string_view environment_value(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return value == nullptr ? "" : value;
}

/// Beside the program in a build folder, and else where it is installed.
std::filesystem::path find_mpi_module() {
  const std::filesystem::path folder =
      std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const char* place : {".", COSMOS_MODULE_FOLDER}) {
    std::filesystem::path module = folder / place / "libcosmos_mpi.so";
    if (std::filesystem::exists(module)) return module;
  }
  throw Error(
      "this cosmos was built without MPI, so its ranks cannot share a job; build it with Open MPI "
      "installed, or set COSMOS_MPI=0 to have each rank do a job of its own");
}

/// The program's own path may differ between machines.
std::uint64_t digest_of_input(const Options& options) {
  const std::hash<std::string> hash;
  sim::Packer parts;
  parts(hash(COSMOS_VERSION));
  for (std::size_t i = 1; i < options.arguments.size(); ++i) parts(hash(options.arguments[i]));
  for (const std::string& path : {options.request.model.path, options.request.properties.path}) {
    if (!path.empty()) parts(hash(read_source(path)->text));
  }
  return hash(parts.bytes);
}

}  // namespace

bool is_one_of_several_ranks() {
  if (environment_value("COSMOS_MPI") == "0") return false;
  std::string_view size = environment_value("OMPI_COMM_WORLD_SIZE");
  if (size.empty()) size = environment_value("PMI_SIZE");
  if (size.empty() && !environment_value("PMIX_RANK").empty()) {
    size = environment_value("SLURM_STEP_NUM_TASKS");
  }
  return !size.empty() && size != "1";
}

sim::OpenLink* load_mpi() {
  // Open MPI's own modules need its symbols to be global.
  void* module = dlopen(find_mpi_module().c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* entry = module == nullptr ? nullptr : dlsym(module, "cosmos_open_link");
  if (entry == nullptr) {
    throw Error(fmt::format("cannot load MPI: {}", dlerror()));  // NOLINT(concurrency-mt-unsafe)
  }
  return reinterpret_cast<sim::OpenLink*>(entry);
}

int lead_job(Options options, sim::Leader& leader, Interruption& interruption) {
  leader.relay_interrupts_to(&interruption.requested);
  const auto stop_relaying = [](sim::Leader* relay) { relay->relay_interrupts_to(nullptr); };
  const std::unique_ptr<sim::Leader, decltype(stop_relaying)> relaying(&leader, stop_relaying);
  leader.greet(digest_of_input(options), options.settings.threads);
  options.settings.ranks = &leader;
  const int status = do_run_job(options, interruption);
  if (options.verbosity >= 3) print_to_stderr(leader.account() + '\n');
  return interruption.requested ? signalled + SIGINT : status;
}

int follow_job(const Options& options, sim::Follower& follower) {
  follower.greet(digest_of_input(options), options.settings.threads);
  api::Settings settings = options.settings;
  if (options.task != Task::answer) return answered;
  if (!options.answers || (settings.use_exact && !settings.use_simulation)) return answered;
  settings.ranks = &follower;
  settings.interrupt = &follower.is_behind();
  settings.time_limit.reset();
  settings.illustrated.reset();
  api::Watcher silent;
  api::run(options.request, settings, silent);
  return answered;
}

}  // namespace cosmos::cli
