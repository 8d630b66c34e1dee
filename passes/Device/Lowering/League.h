//===- League.h - Which of a launch's threads work --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The host picks the grid. Lowered code may leave blocks and threads of it
/// out, or treat a block's threads as teams, as the kernel's model allows.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_LEAGUE_H
#define SLIPSTREAM_DEVICE_LOWERING_LEAGUE_H

#include "Analysis/KernelModel.h"
#include "Device/Lowering/Schedule.h"
#include "Target/GPUTarget.h"

namespace slipstream {

class League {
public:
  /// \p Model is null in a helper, which can only ask for the block count.
  League(const GPUTarget &Target, const KernelModel *Model)
      : Target(Target), Model(Model) {}

  /// How many blocks run the kernel, and how many threads in each.
  llvm::Value *createBlockCount(llvm::IRBuilderBase &B) const;
  llvm::Value *createRunningThreads(llvm::IRBuilderBase &B) const;
  /// Whether this thread is one of them.
  llvm::Value *createRunsKernel(llvm::IRBuilderBase &B) const;

  /// Lets the teams take the iterations of \p Request, a `distribute`, in turn.
  void dealInTurn(llvm::IRBuilderBase &B, ScheduleRequest &Request) const;

private:
  llvm::Value *createThreadsWanted(llvm::IRBuilderBase &B,
                                   const ScheduleRequest &Request) const;

  const GPUTarget &Target;
  const KernelModel *Model;
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_LEAGUE_H
