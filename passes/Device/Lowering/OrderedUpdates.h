//===- OrderedUpdates.h - Updates in the lanes' order -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Floating-point atomics would give other bits on each run. So a warp has a
/// copy of the array to itself, and its lanes apply their updates together, in
/// an order that follows from the data alone.
///
/// That takes all lanes, wherever their branches have led them. An update is
/// therefore only noted in registers. At the end of each trip of a loop around
/// it, the lane goes to one meeting place, and from there back to where it was:
///
///   do {
///     switch (place) { ...; index = i, value = x; ...; place = 1; break; ... }
///     combine the values of equal indices; the first lane of each writes
///   } while (any lane has a place to go to);
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_ORDEREDUPDATES_H
#define SLIPSTREAM_DEVICE_LOWERING_ORDEREDUPDATES_H

#include "Analysis/RuntimeUse.h"
#include "Device/Lowering/Updates.h"
#include "Target/GPUTarget.h"

namespace slipstream {

/// A store of what a lane contributes to one of the Count numbers at Copy.
struct Contribution {
  llvm::StoreInst *Store;
  ReductionOperator Operator;
  llvm::Value *Copy;
  uint64_t Count;
};

/// Whether a thread may wait for another at \p I, in a kernel being lowered.
bool mayWait(const llvm::Instruction &I,
             const RuntimeUseAnalysis::Result &Uses);

/// Whether the lanes that pass \p Begin all come to \p End, once, and wait for
/// no other thread on the way.
bool canMeetBetween(llvm::Instruction &Begin, llvm::Instruction &End,
                    const RuntimeUseAnalysis::Result &Uses);

/// Applies \p Contributions, which lie between two such instructions. The warp
/// has \p Lanes lanes, of which the thread is \p Lane.
void orderUpdates(llvm::Instruction &Begin, llvm::Instruction &End,
                  llvm::ArrayRef<Contribution> Contributions,
                  const GPUTarget &Target, llvm::Value *Lane,
                  llvm::Value *Lanes);

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_ORDEREDUPDATES_H
