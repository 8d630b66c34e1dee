//===- LoopNest.h - The loops around a schedule -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Recognises the loops that the front end writes to walk a Schedule's share,
/// before or after LLVM has optimized them. Nothing here changes the IR.
///
///   for (; lower <= last; lower += stride, upper += stride)  // chunk loop
///     for (i = lower; i <= min(upper, last); ++i)            // iteration loop
///
/// A blocked share has no chunk loop. Neither has the `for` in a `distribute
/// parallel for` with chunks of 1, whose iteration loop steps by the stride.
/// The chunk loop of that `distribute` has the `for`'s Schedule in place of an
/// iteration loop.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_LOOPNEST_H
#define SLIPSTREAM_DEVICE_LOWERING_LOOPNEST_H

#include "Device/Lowering/Schedule.h"
#include "llvm/Analysis/LoopInfo.h"
#include <optional>

namespace slipstream {

/// A loop with one way out, in its header or its latch. Ways out that end in a
/// trap do not count.
struct CountedLoop {
  llvm::Loop *L;
  llvm::BranchInst *Exit;

  bool testsAtBottom() const { return Exit->getParent() == L->getLoopLatch(); }
  bool staysIfTrue() const { return L->contains(Exit->getSuccessor(0)); }
};

using ChunkLoops = llvm::SmallVector<CountedLoop, 1>;

struct LoopNest {
  /// Runs one iteration of the source's loop on each trip.
  CountedLoop Iterations;
  /// That iteration's number. Optimized code may carry it in two widths.
  llvm::SmallVector<llvm::PHINode *, 2> Indices;
  /// The next iteration's number.
  llvm::Instruction *Next;
  ChunkLoops Chunks;
};

/// Recognises the loops of a `for`. Succeeds only if the share does nothing but
/// steer them, so that they stay right when given other iterations.
std::optional<LoopNest> matchForLoops(const Schedule &For,
                                      const llvm::LoopInfo &LI);

/// Whether what \p For shares out is exactly a chunk of \p Distribute.
bool sharesChunkOf(const Schedule &For, const Schedule &Distribute,
                   const llvm::LoopInfo &LI);

/// Recognises the chunk loops of \p Distribute around \p Fors, whose loops are
/// \p Nests, under the same condition as matchForLoops.
std::optional<ChunkLoops>
matchDistributeLoops(const Schedule &Distribute,
                     llvm::ArrayRef<const Schedule *> Fors,
                     llvm::ArrayRef<LoopNest> Nests, const llvm::LoopInfo &LI);

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_LOOPNEST_H
