//===- RemoveBarriers.cpp - Barriers that order nothing -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/General/RemoveBarriers.h"
#include "Analysis/ExecutionDomain.h"
#include "Analysis/Obstacle.h"
#include "Analysis/Selection.h"
#include "Device/Lowering/Barriers.h"
#include "OpenMP/Kernel.h"
#include "OpenMP/Runtime.h"
#include "Support/Remarks.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace slipstream;

#define DEBUG_TYPE "slip-remove-barriers"

static bool isAlignedBarrier(const CallInst &Call, Domain Threads) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Call.getType()->isVoidTy())
    return false;
  if (Callee->isIntrinsic())
    return GPUTarget::isAlignedBarrier(*Callee) ||
           (Threads.Aligned && GPUTarget::isBlockBarrier(*Callee));
  // The program's own function may do more than wait.
  return (Callee->isDeclaration() || isRuntimeRoutine(*Callee)) &&
         Callee->isConvergent() && isAssumed(Call, Assumption::AlignedBarrier);
}

PreservedAnalyses RemoveBarriersPass::run(Module &M,
                                          ModuleAnalysisManager &MAM) {
  if (!isDeviceModule(M) || !GPUTarget::get(M))
    return PreservedAnalyses::all();
  bool Changed = false;
  for (Function &F : M) {
    if (isOffLimits(F) || isLowered(F) || isRuntimeRoutine(F) ||
        isLibraryRoutine(F) || none_of(instructions(F), [](Instruction &I) {
          const auto *Call = dyn_cast<CallInst>(&I);
          return GPUTarget::isFence(I) ||
                 (Call && isAlignedBarrier(*Call, Domain()));
        }))
      continue;
    // Each barrier or fence may cost a walk through the whole function.
    if (F.getInstructionCount() > Options.MaxInstructions) {
      OptimizationRemarkEmitter(&F, nullptr).emit([&] {
        Obstacle Blocker{Obstacle::OverBudget};
        return Blocker.explain(
            OptimizationRemarkMissed(DEBUG_TYPE, Blocker.getId(),
                                     F.getSubprogram(), &F.getEntryBlock())
            << "'" << ore::NV("Function", getSourceName(F.getName()))
            << "' keeps its barriers");
      });
      continue;
    }
    const auto &Domains = MAM.getResult<ExecutionDomainAnalysis>(M);
    SmallVector<CallInst *> Barriers;
    LeaderBlocks Leader;
    for (BasicBlock &BB : F) {
      Domain Threads = Domains.get(BB);
      if (Threads.InitialThreadOnly)
        Leader.insert(&BB);
      for (Instruction &I : BB)
        if (auto *Call = dyn_cast<CallInst>(&I);
            Call && isAlignedBarrier(*Call, Threads))
          Barriers.push_back(Call);
    }
    // Each kind counts as an access for the other.
    unsigned Count = eraseNeedlessFences(F);
    Count += eraseNeedlessBarriers(F, Barriers, Leader);
    Count += eraseNeedlessFences(F);
    if (!Count)
      continue;
    Changed = true;
    OptimizationRemarkEmitter(&F, nullptr).emit([&] {
      return OptimizationRemark(DEBUG_TYPE, "RemovedBarriers", &F)
             << ore::NV("Count", Count)
             << " barriers or fences order nothing, and are gone (OMP190) "
                "[RemovedBarriers]";
    });
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
