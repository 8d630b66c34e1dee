// The state of the one simulated GPU.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SLIPSTREAM_SIMULATOR_DRIVER_DEVICE_H
#define SLIPSTREAM_SIMULATOR_DRIVER_DEVICE_H

#include "Interface.h"
#include "driver/Counters.h"
#include "driver/Fiber.h"
#include "driver/Memory.h"
#include "driver/Report.h"
#include "driver/Settings.h"
#include <deque>
#include <mutex>
#include <random>

namespace slipsim {

/// Keeps objects that are dear to make. The last one returned is the next one
/// taken, so that it is still in the cache.
template <typename T> class Pool {
public:
  template <typename... Arguments> T *take(Arguments &&...Args) {
    return Idle.empty() ? &All.emplace_back(std::forward<Arguments>(Args)...)
                        : Idle.pop_back_val();
  }
  void giveBack(T *Object) { Idle.push_back(Object); }

private:
  std::deque<T> All;
  llvm::SmallVector<T *, 0> Idle;
};

/// What a thread needs only between its start and its end.
struct ThreadResources {
  ThreadResources(void (*Body)(), uint64_t NumSites)
      : Stack(Body), Visits(NumSites) {}

  Fiber Stack;
  VisitCounts Visits;
  /// The address and the value that the thread last polled at each site.
  llvm::SmallDenseMap<uint32_t, std::pair<const void *, uint64_t>> LastPolled;
  /// In AMDGPU code, the thread's progress; see retarget/Positions.cpp.
  llvm::SmallVector<uint64_t> Position;
};

struct Device {
  const Settings Options = Settings::fromEnvironment();
  /// Host threads take turns: every driver call finishes before it returns.
  std::mutex Lock;
  const ImageInfo *Image = nullptr;
  DeviceMemory Memory;
  Report Counts;
  std::mt19937_64 Random{Options.Seed};
  Pool<ThreadResources> Resources;
  Pool<WarpCounter> WarpCounters;
};

} // namespace slipsim

#endif // SLIPSTREAM_SIMULATOR_DRIVER_DEVICE_H
