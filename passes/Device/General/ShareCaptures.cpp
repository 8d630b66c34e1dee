//===- ShareCaptures.cpp - Team locals left on a stack --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/General/ShareCaptures.h"
#include "Device/General/SharedBudget.h"
#include "Device/Lowering/Building.h"
#include "Device/Lowering/TeamLocals.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace slipstream;

/// The arguments that \p F hands to the program's functions that start regions.
static SmallVector<Value *>
findHandedToRegions(Function &F, const RuntimeUseAnalysis::Result &Uses) {
  SmallVector<Value *> Arguments;
  // A kernel gives the outline of `teams` the address of its thread's id.
  if (!findCalls(F, Routine::KernelInit).empty())
    return Arguments;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call ? getDirectCallee(*Call) : nullptr;
    if (Callee && !Callee->isDeclaration() && !isRuntimeRoutine(*Callee) &&
        Uses.lookup(Callee).hasAny(RuntimeUse::Parallel))
      append_range(Arguments, Call->args());
  }
  return Arguments;
}

PreservedAnalyses ShareCapturesPass::run(Module &M,
                                         ModuleAnalysisManager &MAM) {
  const auto &Info = MAM.getResult<KernelInfoAnalysis>(M);
  SmallVector<Function *> Sequential(
      make_filter_range(Info.Callers, [&](const Function *F) {
        return Info.get(*F).isAlways(Situation::GenericOutside);
      }));
  if (Sequential.empty())
    return PreservedAnalyses::all();

  const auto &Uses = MAM.getResult<RuntimeUseAnalysis>(M);
  auto Recursive = findRecursiveFunctions(MAM.getResult<CallGraphAnalysis>(M));
  SharedBudget Budget(M, Info, Options.SharedLimit);
  bool Changed = false;
  for (Function *F : Sequential) {
    if (Recursive.contains(F))
      continue;
    SmallVector<Value *> Arrays;
    for (CallInst *Call : findCalls(*F, Routine::Parallel))
      Arrays.push_back(ParallelCall(*Call).getCaptures());
    adoptCapturedAllocas(Arrays, findHandedToRegions(*F, Uses),
                         [&](uint64_t Size) {
                           bool Fits = Budget.take(*F, Size);
                           Changed |= Fits;
                           return Fits;
                         });
    shareTeamLocals(*F);
  }
  if (!Changed)
    return PreservedAnalyses::all();
  protectSharedVariables(M);
  return PreservedAnalyses::none();
}
