// The options of a run, which slipsim/run.py passes in the environment.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SLIPSTREAM_SIMULATOR_DRIVER_SETTINGS_H
#define SLIPSTREAM_SIMULATOR_DRIVER_SETTINGS_H

#include "llvm/ADT/Twine.h"
#include <cstdint>
#include <string>

namespace slipsim {

enum class Order { Forward, Reverse, Shuffle, Interleave };

struct Settings {
  static Settings fromEnvironment();

  std::string ImagePath;
  std::string ReportPath;
  Order ThreadOrder;
  uint64_t Seed;
  /// How many devices the runtime is told of. They share all state.
  uint64_t Devices;
  /// Whether to count work and memory accesses, which takes time.
  bool Count;
  /// Whether kernels may use any host address.
  bool UnifiedMemory;
};

/// Prints \p Message and ends the process with a failure.
[[noreturn]] void fail(const llvm::Twine &Message);

} // namespace slipsim

#endif // SLIPSTREAM_SIMULATOR_DRIVER_SETTINGS_H
