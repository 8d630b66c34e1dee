// One launch of a kernel, and the order in which its blocks run.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SLIPSTREAM_SIMULATOR_DRIVER_LAUNCH_H
#define SLIPSTREAM_SIMULATOR_DRIVER_LAUNCH_H

#include "driver/Device.h"
#include "llvm/ADT/STLExtras.h"

namespace slipsim {

inline uint64_t volume(const Dim3 &Size) {
  return uint64_t(Size[0]) * Size[1] * Size[2];
}

/// The start of HSA's dispatch packet, where AMDGPU code finds its sizes.
struct DispatchPacket {
  uint32_t Header;
  std::array<uint16_t, 3> BlockSize;
  std::array<uint32_t, 3> GridThreads;
};

struct Launch {
  /// Runs every block to its end.
  void run();

  /// Puts \p Items, given in ascending order, in the order of this run.
  template <typename Range> void arrange(Range &&Items) {
    if (GPU.Options.ThreadOrder == Order::Reverse)
      std::reverse(Items.begin(), Items.end());
    else if (GPU.Options.ThreadOrder != Order::Forward)
      llvm::shuffle(Items.begin(), Items.end(), GPU.Random);
  }

  Device &GPU;
  const KernelInfo &Kernel;
  KernelCounts &Counts;
  Dim3 GridSize, BlockSize;
  uint64_t SharedBytes;
  /// Kernels may read these through pointers, and never write them.
  AddressRange Arguments;
  /// Polls that saw nothing new, since any thread last stored or ended.
  uint64_t FutilePolls = 0;
  DispatchPacket Packet{};
};

} // namespace slipsim

#endif // SLIPSTREAM_SIMULATOR_DRIVER_LAUNCH_H
