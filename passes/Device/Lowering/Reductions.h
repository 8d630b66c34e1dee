//===- Reductions.h - Reductions without the runtime ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Lowers a reduction call. A TeamCombiner combines the copies of a team's
/// threads. Each team then leaves its result in a record of the launch's buffer
/// and counts itself, and the first warp of the team that counts last combines
/// the records. No team waits, unless there are more teams than records. The
/// order depends only on the launch's shape, so every run gives the same bits.
///
/// Nothing here knows a type or an operator. The front end's exchange function
/// is inlined at each step, and its shuffles become whatever that step needs.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_REDUCTIONS_H
#define SLIPSTREAM_DEVICE_LOWERING_REDUCTIONS_H

#include "Device/Lowering/TeamCombiner.h"
#include "OpenMP/Runtime.h"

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
  void exchange(llvm::Value *Combine, WordSource Source);

  /// Returns whether the team was the last to do so.
  llvm::Value *publishRecord(llvm::Value *Teams);
  void gatherRecords(llvm::Value *Lane, llvm::Value *Lanes, llvm::Value *Teams);
  void gatherForLeader(llvm::Value *Lane, llvm::Value *Lanes,
                       llvm::Value *Teams, unsigned Variables);
  void waitForTeams(llvm::Value *Count);
  void callOnRecord(llvm::Function *Helper, llvm::Value *Record);

  llvm::IRBuilderBase &B;
  const GPUTarget &Target;
  const KernelModel *Model;
  llvm::CallInst &Call;
  /// Of the copies that the code being emitted works on.
  llvm::Value *List;
  unsigned WarpSize;
  TeamCombiner Combiner;
  llvm::SmallVector<std::pair<llvm::CallInst *, WordSource>> Exchanges;
  llvm::SmallVector<llvm::CallInst *> AddedCalls;
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_REDUCTIONS_H
