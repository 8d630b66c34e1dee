//===- FlangBarriers.cpp - Missing and idle barriers ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP/FlangBarriers.h"
#include "OpenMP/Runtime.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace slipstream;

/// The first return, branch or access beyond the stack that follows \p Start.
static const Instruction &findNextEvent(const Instruction &Start) {
  SmallPtrSet<const BasicBlock *, 8> Seen;
  for (const Instruction *I = Start.getNextNode();; I = I->getNextNode()) {
    while (I->isTerminator()) {
      const BasicBlock *Next = I->getParent()->getSingleSuccessor();
      if (!Next || !isa<BranchInst>(I) || !Seen.insert(Next).second)
        return *I;
      I = &Next->front();
    }
    const Value *Address = getLoadStorePointerOperand(I);
    if (I->mayReadOrWriteMemory() && !I->isLifetimeStartOrEnd() &&
        !(Address && isa<AllocaInst>(getUnderlyingObject(Address))))
      return *I;
  }
}

static bool endsRegion(const Instruction &I) {
  const Function &F = *I.getFunction();
  return isa<ReturnInst>(findNextEvent(I)) && F.hasLocalLinkage() &&
         isOnlyOperand(F, Routine::Parallel, ParallelCall::RegionOperand);
}

static constexpr StringLiteral NoBarrierAttribute = "slipstream-no-barrier";

bool slipstream::lacksBarrier(const CallBase &Loop) {
  if (CallbackLoopCall(Loop).spansTeams() || Loop.hasFnAttr(NoBarrierAttribute))
    return false;
  const auto *Next = dyn_cast<CallInst>(&findNextEvent(Loop));
  return Next ? classifyCall(*Next) != Routine::ThreadsReduction
              : !endsRegion(Loop);
}

SmallVector<CallInst *, 2> slipstream::findIdleBarriers(Function &F) {
  SmallVector<CallInst *, 2> Barriers;
  // The user's code is in the body of a `distribute parallel do`, and never
  // beside it.
  bool Reduces = false, IsAroundTeams = false;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallInst>(&I);
    Routine Kind = Call ? classifyCall(*Call) : Routine::None;
    if (Kind == Routine::Barrier)
      Barriers.push_back(Call);
    Reduces |=
        Kind == Routine::ThreadsReduction || Kind == Routine::TeamsReduction;
    IsAroundTeams |=
        Kind == Routine::TeamsReduction ||
        (Kind == Routine::CallbackLoop && CallbackLoopCall(*Call).spansTeams());
  }
  erase_if(Barriers, [&](const CallInst *Barrier) {
    return !Reduces || !(IsAroundTeams || endsRegion(*Barrier));
  });
  return Barriers;
}

void slipstream::settleBarriers(Function &F) {
  for (CallInst *Call : findCalls(F, Routine::CallbackLoop))
    if (!lacksBarrier(*Call))
      Call->addFnAttr(Attribute::get(F.getContext(), NoBarrierAttribute));
  for (CallInst *Barrier : findIdleBarriers(F))
    Barrier->eraseFromParent();
}
