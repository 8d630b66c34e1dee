// What a run has counted.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SLIPSTREAM_SIMULATOR_DRIVER_REPORT_H
#define SLIPSTREAM_SIMULATOR_DRIVER_REPORT_H

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringRef.h"
#include <array>
#include <cstdint>
#include <map>

namespace slipsim {

using Dim3 = std::array<uint32_t, 3>;

struct KernelCounts {
  /// The number of launches with each grid size and block size.
  std::map<std::pair<Dim3, Dim3>, uint64_t> Shapes;
  uint64_t Launches = 0;
  uint64_t Threads = 0;
  uint64_t Work = 0;
  uint64_t Barriers = 0;
  uint64_t Loads = 0;
  uint64_t Stores = 0;
  uint64_t Atomics = 0;
  uint64_t Sectors = 0;
};

struct Traffic {
  uint64_t Count = 0;
  uint64_t Bytes = 0;

  void add(uint64_t Size) {
    ++Count;
    Bytes += Size;
  }
};

struct Report {
  /// Writes the JSON that slipsim/stats.py reads.
  void write(llvm::StringRef Path) const;

  llvm::MapVector<llvm::StringRef, KernelCounts> Kernels;
  Traffic Allocations, ToDevice, FromDevice, WithinDevice;
  uint64_t Waits = 0;
};

} // namespace slipsim

#endif // SLIPSTREAM_SIMULATOR_DRIVER_REPORT_H
