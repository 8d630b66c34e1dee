//===- Reductions.h - Reductions without the runtime ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Combines private copies as CUDA code does, in an order that depends only on
/// the launch's shape, so that every run gives the same bits:
///
/// - In a warp, by a tree of shuffles.
/// - In a block, each warp leaves its result in shared memory, and after one
///   barrier the first thread combines them. Large results go through
///   shared memory a word at a time.
/// - In the grid, each team leaves its result in a record of the launch's
///   buffer and counts itself. The first warp of the team that counts last
///   combines the records. No team waits, unless there are more teams than
///   records.
///
/// Nothing here knows a type or an operator. The front end's exchange function
/// is inlined at each step, and its shuffles become whatever that step needs: a
/// real shuffle, a store to shared memory, or a load from it.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_REDUCTIONS_H
#define SLIPSTREAM_DEVICE_LOWERING_REDUCTIONS_H

#include "Analysis/KernelModel.h"
#include "Device/Lowering/Team.h"
#include "OpenMP/Runtime.h"
#include "Target/GPUTarget.h"
#include <functional>

namespace slipstream {

/// Emits one reduction call's code at the builder's position.
class ReductionLowering {
public:
  /// \p Model is null unless \p Call is in a kernel.
  ReductionLowering(llvm::IRBuilderBase &B, const GPUTarget &Target,
                    const KernelModel *Model, llvm::CallInst &Call);

  /// Each returns whether the thread's copies hold the result.
  llvm::Value *acrossThreads(const Team &T);
  /// The first \p Size threads of each block reach the call.
  llvm::Value *acrossTeams(llvm::Value *Teams, llvm::Value *Size);

  /// Inlines the exchanges, which splits blocks under the builder. Returns the
  /// calls that the reduction has added to the function.
  llvm::SmallVector<llvm::CallInst *> finish();

private:
  /// Takes an i32 of the thread's copies, and gives the one to combine with it.
  using WordSource =
      std::function<llvm::Value *(llvm::IRBuilderBase &, llvm::Value *)>;

  void exchange(llvm::Value *Combine, WordSource Source);
  void acrossLanes(llvm::Value *Lane, llvm::Value *Lanes);
  void acrossWarps(llvm::Value *Thread, llvm::Value *Size);
  void acrossWarpsByWords(llvm::Value *Buffer, llvm::Value *Thread,
                          llvm::Value *Size);
  /// Gives the addresses of a warp's words in \p Buffer, one after another.
  std::function<llvm::Value *(llvm::IRBuilderBase &)>
  walkWords(llvm::Value *Buffer, llvm::Value *Warp);
  llvm::Value *getWarpBuffer();
  unsigned getMaxWarps() const;

  /// Returns whether the team was the last to do so.
  llvm::Value *publishRecord(llvm::Value *Teams);
  void gatherRecords(llvm::Value *Lane, llvm::Value *Lanes, llvm::Value *Teams);
  void waitForTeams(llvm::Value *Count);
  void callOnRecord(llvm::Function *Helper, llvm::Value *Record);

  llvm::IRBuilderBase &B;
  const GPUTarget &Target;
  const KernelModel *Model;
  llvm::CallInst &Call;
  unsigned WarpSize;
  llvm::SmallVector<std::pair<llvm::CallInst *, WordSource>> Exchanges;
  llvm::SmallVector<llvm::CallInst *> AddedCalls;
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_REDUCTIONS_H
