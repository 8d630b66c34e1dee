//===- Launches.cpp - Times the launches of a program ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Launches.h"
#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <dlfcn.h>
#include <fstream>
#include <mutex>
#include <vector>

namespace {
struct LaunchLog {
  std::mutex Lock;
  std::vector<uint64_t> Nanoseconds;
};
} // namespace

/// Never destroyed, as a program's own destructors may launch.
static LaunchLog &getLog() {
  static auto *Log = new LaunchLog;
  return *Log;
}

uint64_t takeLaunchTime() {
  std::vector<uint64_t> Times;
  std::lock_guard Guard(getLog().Lock);
  Times.swap(getLog().Nanoseconds);
  std::sort(Times.begin(), Times.end());
  return Times.empty() ? 0 : Times[(Times.size() - 1) / 2];
}

[[gnu::destructor]] static void writeLaunchTime() {
  if (const char *Path = getenv("SLIP_LAUNCH_FILE"))
    if (uint64_t Time = takeLaunchTime())
      std::ofstream(Path) << Time << '\n';
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] int
__tgt_target_kernel(void *Place, int64_t Device, int32_t Teams, int32_t Threads,
                    void *Kernel, void *Arguments) {
  using Clock = std::chrono::steady_clock;
  static auto *Launch = reinterpret_cast<decltype(&__tgt_target_kernel)>(
      dlsym(RTLD_NEXT, "__tgt_target_kernel"));
  Clock::time_point Began = Clock::now();
  int Failed = Launch(Place, Device, Teams, Threads, Kernel, Arguments);
  std::chrono::nanoseconds Time = Clock::now() - Began;
  std::lock_guard Guard(getLog().Lock);
  if (!Failed)
    getLog().Nanoseconds.push_back(Time.count());
  return Failed;
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
