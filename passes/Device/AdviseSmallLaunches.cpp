//===- AdviseSmallLaunches.cpp - Pair short iterations --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/AdviseSmallLaunches.h"
#include "Analysis/KernelNotes.h"
#include "OpenMP/Kernel.h"
#include "OpenMP/Summary.h"
#include "Target/GPUTarget.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace slipstream;

/// A second iteration of this size adds far less than a launch takes.
static constexpr unsigned MaxInstructions = 400;

static bool hasShortIterations(const Function &Kernel) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Backedges;
  FindFunctionBackedges(Kernel, Backedges);
  return Backedges.size() == 1 &&
         Kernel.getInstructionCount() <= MaxInstructions &&
         none_of(instructions(Kernel), [](const Instruction &I) {
           return isa<CallBase>(I) && !isa<IntrinsicInst>(I) && !isPureMath(I);
         });
}

PreservedAnalyses AdviseSmallLaunchesPass::run(Module &M,
                                               ModuleAnalysisManager &) {
  const GPUTarget *Target = GPUTarget::get(M);
  SmallVector<Function *> Kernels = getKernels(M);
  erase_if(Kernels, [](const Function *Kernel) {
    return !getFreeLoopBlockSize(*Kernel) || !hasShortIterations(*Kernel);
  });
  if (!Target || Kernels.empty())
    return PreservedAnalyses::all();

  KernelSummary Summary = getPublishedSummary(M);
  bool Changed = false;
  for (Function *Kernel : Kernels)
    if (auto &Small = Summary[Kernel->getName()].Small; !Small) {
      Small = {Target->getSmallLaunchLimit(), getFreeLoopBlockSize(*Kernel)};
      Changed = true;
    }
  if (!Changed)
    return PreservedAnalyses::all();
  publishSummary(M, Summary);
  PreservedAnalyses Preserved;
  Preserved.preserveSet<AllAnalysesOn<Function>>();
  Preserved.preserve<FunctionAnalysisManagerModuleProxy>();
  return Preserved;
}
