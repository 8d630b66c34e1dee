//===- IdleThreads.cpp - Barriers for a part of a block -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/IdleThreads.h"
#include "Device/Lowering/Building.h"

using namespace llvm;
using namespace slipstream;

static Value *createIsPartial(IRBuilderBase &B, const GPUTarget &Target,
                              Value *Size) {
  return B.CreateICmpULT(Size, Target.createBlockSize(B), "is.partial");
}

void slipstream::createTeamBarrier(IRBuilderBase &B, const GPUTarget &Target,
                                   const KernelModel *Model, Value *Size) {
  bool Aligned = Model && !Model->HasIdleThreads;
  Target.createBarrier(B, Aligned);
  if (!Model || Model->IdleThreadsWait)
    createIf(B, createIsPartial(B, Target, Size),
             [&] { Target.createBarrier(B, Aligned); });
}

void slipstream::guardRegionWithBarriers(IRBuilderBase &B,
                                         const GPUTarget &Target, Value *Size,
                                         bool OnlyReduces) {
  Function &Kernel = *B.GetInsertBlock()->getParent();
  Value *Done = createSharedVariable(*Kernel.getParent(), B.getInt8Ty(),
                                     "slipstream_region_done");
  Value *Thread = Target.createThreadId(B);
  Value *Width = B.getInt32(Target.getWarpSize(Kernel));
  Value *IsPartial = createIsPartial(B, Target, Size);
  if (OnlyReduces)
    IsPartial = B.CreateAnd(IsPartial, B.CreateICmpUGT(Size, Width));
  auto Barrier = [&] { Target.createBarrier(B, /*Aligned=*/false); };
  auto Announce = [&](bool IsDone) {
    createIf(B, B.CreateIsNull(Thread),
             [&] { B.CreateStore(B.getInt8(IsDone), Done); });
  };

  Instruction *AfterRegion = nullptr;
  auto RunRegion = [&] {
    createIf(B, IsPartial, [&] { Announce(false); });
    BasicBlock *Region = B.GetInsertBlock();
    createIf(B, IsPartial, [&] {
      Announce(true);
      Barrier();
      Barrier();
    });
    AfterRegion = Region->getTerminator();
  };
  auto Attend = [&] {
    guardBy(B, IsPartial);
    // Lanes that run in step with the team's cannot take another path.
    if (Target.barrierCountsWarps()) {
      Value *Lane = B.CreateURem(Thread, Width);
      guardBy(B, B.CreateICmpUGE(B.CreateSub(Thread, Lane), Size));
    }
    createDoWhile(B, [&] {
      Barrier();
      Value *Stop = B.CreateLoad(B.getInt8Ty(), Done);
      Barrier();
      return B.CreateIsNull(Stop);
    });
  };
  createIfElse(B, B.CreateICmpULT(Thread, Size, "in.team"), RunRegion, Attend);
  B.SetInsertPoint(AfterRegion);
}
