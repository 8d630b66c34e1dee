//===- Barriers.h - Only barriers that order something ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Lowering proposes a barrier wherever the threads that run the code change:
/// at the ends of a region, and around code that one thread runs for all. Of
/// those it keeps the ones that stand between two accesses that may conflict.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_BARRIERS_H
#define SLIPSTREAM_DEVICE_LOWERING_BARRIERS_H

#include "Analysis/KernelModel.h"
#include "Device/Lowering/Regions.h"
#include "Target/GPUTarget.h"

namespace slipstream {

/// With \p Variable, in shared memory, only accesses to that need the barrier.
void proposeBarrier(llvm::IRBuilderBase &B, llvm::Value *Variable = nullptr);

/// The blocks that only a team's first thread runs.
using LeaderBlocks = llvm::SmallPtrSet<const llvm::BasicBlock *, 8>;

/// Turns each proposal and each region mark into a barrier, or erases it.
/// Returns whether any outside the regions is left.
bool placeBarriers(const KernelModel &Model, const GPUTarget &Target,
                   const LeaderBlocks &Leader);

/// The same test for \p Barriers that are in any function already, and which
/// all threads reach together. Returns how many it has erased.
unsigned eraseNeedlessBarriers(llvm::Function &F,
                               llvm::ArrayRef<llvm::CallInst *> Barriers,
                               const LeaderBlocks &Leader);

/// Erases each fence that has no access before it, or none after it.
unsigned eraseNeedlessFences(llvm::Function &F);

/// LLVM takes it that no barrier changes what a `noalias` parameter points to,
/// but here other threads write through their copies of that parameter.
void dropNoAliasIfWritten(llvm::Function &F);

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_BARRIERS_H
