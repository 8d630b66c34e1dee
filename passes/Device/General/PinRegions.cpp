//===- PinRegions.cpp - Keep kernels in generic mode ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/General/PinRegions.h"
#include "Analysis/KernelInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace slipstream;

static constexpr StringLiteral PinAttribute = "slipstream-pin";

static bool isPin(const Instruction *I) {
  const auto *Call = dyn_cast_or_null<CallInst>(I);
  return Call && Call->isInlineAsm() && Call->hasFnAttr(PinAttribute);
}

PreservedAnalyses PinRegionsPass::run(Module &M, ModuleAnalysisManager &MAM) {
  const auto &Info = MAM.getResult<KernelInfoAnalysis>(M);
  bool Changed = false;
  for (Function *F : Info.Callers) {
    if (!Info.get(*F).may(Situation::GenericOutside))
      continue;
    for (CallInst *Region : findCalls(*F, Routine::Parallel)) {
      if (isPin(Region->getPrevNode()))
        continue;
      IRBuilder<> B(Region);
      CallInst *Pin = B.CreateCall(
          InlineAsm::get(FunctionType::get(B.getVoidTy(), /*isVarArg=*/false),
                         "", "", /*hasSideEffects=*/true));
      Pin->addFnAttr(Attribute::get(M.getContext(), PinAttribute));
      Pin->setDoesNotThrow();
      assume(*Pin, Assumption::NoOpenMP);
      Changed = true;
    }
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

PreservedAnalyses UnpinRegionsPass::run(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (isPin(&I)) {
        I.eraseFromParent();
        Changed = true;
      }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
