//===- DealChunks.cpp - Dynamic schedules in generic mode -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/General/DealChunks.h"
#include "Analysis/KernelInfo.h"
#include "Device/Lowering/Dispatch.h"
#include "Device/Lowering/Schedule.h"
#include "Support/Remarks.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace slipstream;

#define DEBUG_TYPE "slip-deal-chunks"

/// Empty unless all of them can go, because nothing says which belong together.
static SmallVector<CallInst *> findDispatchCalls(Function &F) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I); Call && isDispatchCall(*Call)) {
      if (classifyCall(*Call) == Routine::Unsupported)
        return {};
      Calls.push_back(cast<CallInst>(Call));
    }
  if (findCalls(F, Routine::DispatchInit).empty() ||
      findCalls(F, Routine::DispatchNext).empty())
    return {};
  return Calls;
}

static void dealChunks(CallInst &Init, IRBuilderBase &B,
                       DispatchExpander &Dispatch) {
  Value *Thread = createThreadNumQuery(B);
  Value *Threads = createNumThreadsQuery(B);
  if (Threads)
    Dispatch.expandInit(DispatchInitCall(Init), Thread, Threads);
  else
    Dispatch.expandInit(DispatchInitCall(Init), B.getInt32(0), B.getInt32(1),
                        B.CreateIsNull(Thread));
  OptimizationRemarkEmitter(Init.getFunction(), nullptr).emit([&] {
    return OptimizationRemark(DEBUG_TYPE, "DealtChunks", &Init)
           << (Threads ? "the threads take this loop's chunks in turn"
                       : "one thread takes all of this loop's chunks")
           << ", because the runtime cannot share them in generic mode "
              "[DealtChunks]";
  });
}

PreservedAnalyses DealChunksPass::run(Module &M, ModuleAnalysisManager &MAM) {
  const auto &Info = MAM.getResult<KernelInfoAnalysis>(M);
  if (Info.Callers.empty() || !canQueryThreadNum(M))
    return PreservedAnalyses::all();
  bool Changed = false;
  for (Function *F : Info.Callers) {
    if (!Info.get(*F).may(Situation::Generic))
      continue;
    IRBuilder<> B(M.getContext());
    DispatchExpander Dispatch(B);
    for (CallInst *Call : findDispatchCalls(*F)) {
      B.SetInsertPoint(Call);
      Routine Kind = classifyCall(*Call);
      if (Kind == Routine::DispatchInit)
        dealChunks(*Call, B, Dispatch);
      else if (Kind == Routine::DispatchNext)
        Call->replaceAllUsesWith(Dispatch.expandNext(DispatchNextCall(*Call)));
      Call->eraseFromParent();
      Changed = true;
    }
    for (Schedule &Loop : Schedule::collect(*F))
      Loop.expand();
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
