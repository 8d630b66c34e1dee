//===- League.cpp - Which of a launch's threads work ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/League.h"
#include "Device/Lowering/Building.h"

using namespace llvm;
using namespace slipstream;

Value *League::createBlockCount(IRBuilderBase &B) const {
  Value *Blocks = Target.createBlockCount(B);
  return Model && Model->MaxTeams
             ? createUMin(B, Blocks, B.getInt32(Model->MaxTeams))
             : Blocks;
}

Value *League::createRunningThreads(IRBuilderBase &B) const {
  if (Model->Mapping == TeamMapping::OneThread)
    return B.getInt32(1);
  Value *Size = Target.createBlockSize(B);
  if (Model->Mapping != TeamMapping::ThreadPerTeam)
    return Size;
  // OMP_NUM_TEAMS=1 makes the loop sequential, and a program may rely on that.
  Value *IsAlone = B.CreateICmpEQ(Target.createBlockCount(B), B.getInt32(1));
  return B.CreateSelect(IsAlone, B.getInt32(1), Size);
}

Value *League::createRunsKernel(IRBuilderBase &B) const {
  Value *Runs = B.getTrue();
  if (Model->MaxTeams)
    Runs =
        B.CreateICmpULT(Target.createBlockId(B), B.getInt32(Model->MaxTeams));
  if (Model->Mapping == TeamMapping::OneThread ||
      Model->Mapping == TeamMapping::ThreadPerTeam)
    Runs = B.CreateAnd(Runs, B.CreateICmpULT(Target.createThreadId(B),
                                             createRunningThreads(B)));
  return Runs;
}

/// Lanes of a warp hold each other up where their paths differ, so a block uses
/// only about as many threads as it has iterations.
Value *League::createThreadsWanted(IRBuilderBase &B,
                                   const ScheduleRequest &Request) const {
  auto LeadingZeros = [&](Value *V) {
    return B.CreateTrunc(
        B.CreateBinaryIntrinsic(Intrinsic::ctlz, V, B.getFalse()),
        B.getInt32Ty());
  };
  Value *LastBlock = B.CreateZExt(B.CreateSub(Request.Members, B.getInt32(1)),
                                  Request.First->getType());
  Value *ForBlocks = LeadingZeros(LastBlock);
  Value *LogRatio = B.CreateBinaryIntrinsic(
      Intrinsic::usub_sat, ForBlocks,
      LeadingZeros(B.CreateSub(Request.Last, Request.First)));
  unsigned MaxLog = Log2_32_Ceil(Model->Environment.MaxBlockSize);
  return B.CreateShl(B.getInt32(1),
                     createUMin(B, LogRatio, B.getInt32(MaxLog)));
}

void League::dealInTurn(IRBuilderBase &B, ScheduleRequest &Request) const {
  Request.IsDistribute = false;
  Request.IsDefault = true;
  if (Model->Mapping != TeamMapping::ThreadPerTeam)
    return;
  Value *Thread = Target.createThreadId(B), *Threads = createRunningThreads(B);
  if (!Model->HasShortIterations) {
    Threads = createUMin(B, createThreadsWanted(B, Request), Threads);
    Request.TakesPart = B.CreateICmpULT(Thread, Threads);
  }
  Value *Block = std::exchange(Request.Member, Thread);
  Value *Blocks = std::exchange(Request.Members, Threads);
  Request.spreadOverGrid(B, Block, Blocks, Model->Environment.MaxBlockSize);
}
