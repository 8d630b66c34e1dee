// The simulated device's memory: one range of addresses, so that a kernel's use
// of a host pointer can be told apart with one comparison.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SLIPSTREAM_SIMULATOR_DRIVER_MEMORY_H
#define SLIPSTREAM_SIMULATOR_DRIVER_MEMORY_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <array>
#include <cstdint>

namespace slipsim {

struct AddressRange {
  char *Begin = nullptr;
  uint64_t Bytes = 0;

  bool contains(const void *Address) const {
    return reinterpret_cast<uintptr_t>(Address) -
               reinterpret_cast<uintptr_t>(Begin) <
           Bytes;
  }
  char *end() const { return Begin + Bytes; }
};

/// Maps \p Bytes of memory that costs nothing until it is touched.
AddressRange reserveMemory(uint64_t Bytes);

class DeviceMemory {
public:
  static constexpr uint64_t Capacity = uint64_t(64) << 30;

  DeviceMemory() : Arena(reserveMemory(Capacity)) {}

  /// Returns poisoned memory, or null if there is too little left.
  void *allocate(uint64_t Bytes);
  /// Returns false if \p Address is not a live allocation.
  bool release(void *Address);
  bool contains(const void *Address) const { return Arena.contains(Address); }

private:
  AddressRange Arena;
  uint64_t Used = 0;
  /// Sizes are rounded up to powers of two and known by their logarithm.
  llvm::DenseMap<void *, unsigned> SizeClasses;
  std::array<llvm::SmallVector<void *, 0>, 64> Released;
};

} // namespace slipsim

#endif // SLIPSTREAM_SIMULATOR_DRIVER_MEMORY_H
