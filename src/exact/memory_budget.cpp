#include "exact/memory_budget.hpp"

#include <fmt/core.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>

#include "exact/bounds.hpp"
#include "exact/state_set.hpp"

namespace cosmos::exact {
namespace {

constexpr double megabyte = 1 << 20;

/// The line "key: N kB" of a file of /proc, in bytes.
double proc_bytes(const char* path, std::string_view key, double otherwise) {
  std::ifstream file(path);
  for (std::string word; file >> word;) {
    if (double kilobytes = 0; word == key && file >> kilobytes) return 1024 * kilobytes;
  }
  return otherwise;
}

/// The least limit of the control group and of those above it, in either version.
double control_group_limit() {
  double least = infinity;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool is_unified = line.starts_with("0::");
    if (!is_unified && line.find(":memory:") == std::string::npos) continue;
    const std::filesystem::path root = is_unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    std::filesystem::path group = line.substr(line.find(':', line.find(':') + 1) + 1);
    for (group = group.relative_path();; group = group.parent_path()) {
      std::ifstream file(root / group / (is_unified ? "memory.max" : "memory.limit_in_bytes"));
      if (double limit = 0; file >> limit) least = std::min(least, limit);
      if (group.empty()) break;
    }
  }
  return least;
}

double resource_limit(int resource) {
  rlimit limit{};
  const bool is_set = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  return is_set ? static_cast<double>(limit.rlim_cur) : infinity;
}

double held_by_process() { return proc_bytes("/proc/self/status", "RssAnon:", 0); }

constexpr const char* memory_advice =
    "--simulate needs no state space, and --max-memory raises the limit";

}  // namespace

MemoryBudget::MemoryBudget(std::uint64_t bytes) : held_before_(held_by_process()) {
  constexpr double share = 0.8;
  const auto used = [](std::string_view key) { return proc_bytes("/proc/self/status", key, 0); };
  const double installed =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  const double addresses = std::min(resource_limit(RLIMIT_AS) - used("VmSize:"),
                                    resource_limit(RLIMIT_DATA) - used("VmData:"));
  const double available = std::min({proc_bytes("/proc/meminfo", "MemAvailable:", installed),
                                     control_group_limit() - used("VmRSS:"), addresses});
  bytes_ = bytes != 0 ? static_cast<double>(bytes) : std::max(0.0, share * available);
  free_addresses_ = std::isinf(addresses) ? std::min(bytes_, installed) / 2 : 0;
}

double MemoryBudget::share_for(double states, std::size_t words_in_state,
                               double transitions) const {
  constexpr double bytes_of_transition = 16;
  const double bytes_of_state = 64 + 8 * static_cast<double>(words_in_state);
  return (states * bytes_of_state + transitions * bytes_of_transition) / bytes_;
}

void MemoryBudget::require(double states, std::size_t words_in_state, double transitions) const {
  if (share_for(states, words_in_state, transitions) > 1) {
    throw exceeded(fmt::format("{:.0f} states and {:.0f} transitions so far", states, transitions));
  }
  constexpr StateId most_states = no_state / 2;
  if (states > most_states) {
    throw Error(
        fmt::format("the state space has more than {} states, the most that the exact "
                    "engine can number; --simulate needs no state space",
                    most_states));
  }
}

Error MemoryBudget::exceeded(const std::string& size) const {
  return Error(
      fmt::format("the state space is too large or infinite: with {}, it passes the memory limit "
                  "of {:.0f} MB; {}",
                  size, bytes_ / megabyte, memory_advice));
}

Error MemoryBudget::exhausted() const {
  return Error(
      fmt::format("the state space and its solution pass the memory limit of {:.0f} MB; {}",
                  bytes_ / megabyte, memory_advice));
}

/// What was freed may still count.
double MemoryBudget::unused() const {
  constexpr double for_the_compiler = 32 * megabyte;
  return bytes_ + for_the_compiler + held_before_ - held_by_process();
}

double MemoryBudget::spare() const {
  if (unused() < bytes_ / 2) malloc_trim(0);
  return unused();
}

void MemoryBudget::require_spare(double bytes) const {
  if (bytes > megabyte && unused() < bytes && spare() < bytes) throw exhausted();
}

void MemoryBudget::check_now_and_then() const {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_check_) return;
  next_check_ = now + std::chrono::milliseconds(10);
  if (unused() < 0 && spare() < 0) throw exhausted();
}

std::size_t MemoryBudget::next_capacity(std::size_t needed, double share) const {
  constexpr double telling_share = 1.0 / 16;
  const auto bytes = static_cast<double>(needed);
  if (bytes < megabyte) return needed + needed / 2;
  if (free_addresses_ == 0 && share > telling_share) {
    return static_cast<std::size_t>(bytes * std::max(1.25, 1.05 / share));
  }
  return static_cast<std::size_t>(std::max(1.5 * bytes, free_addresses_));
}

}  // namespace cosmos::exact
