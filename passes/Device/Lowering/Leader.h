//===- Leader.h - Sequential code on a whole block --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The code between a team's parallel regions is written for one thread, and
/// the runtime parks the others in a state machine meanwhile. Here all threads
/// go through that code together, so that they reach each region with its
/// values in their registers. What must happen only once is left to the first
/// thread, the leader, which hands the others any result that they need:
///
///   barrier?  if (thread == 0) slot = take_ticket();  barrier?  ticket = slot;
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_LEADER_H
#define SLIPSTREAM_DEVICE_LOWERING_LEADER_H

#include "Device/Lowering/Barriers.h"

namespace slipstream {

/// Guards the sequential code of \p Kernel, proposes the barriers around each
/// guard, and returns the guarded blocks.
LeaderBlocks guardSequentialCode(llvm::Function &Kernel,
                                 const GPUTarget &Target);

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_LEADER_H
