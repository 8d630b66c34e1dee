//===- ShieldCalls.cpp - Keep calls that write global variables -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/ShieldCalls.h"
#include "OpenMP/Kernel.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace slipstream;

static bool isAtRisk(const CallBase &Call, const Use &Argument) {
  const Function *Callee = Call.getCalledFunction();
  const auto *Variable =
      dyn_cast<GlobalVariable>(getUnderlyingObject(Argument));
  return Callee && !Callee->isDeclaration() && isa<Constant>(Argument) &&
         Variable && !Variable->isConstant() && !Call.onlyReadsMemory() &&
         !Call.onlyReadsMemory(Call.getArgOperandNo(&Argument));
}

static GlobalVariable *createOpaqueZero(Module &M) {
  Type *Ty = Type::getInt32Ty(M.getContext());
  auto *Zero = new GlobalVariable(
      M, Ty, /*isConstant=*/false, GlobalValue::InternalLinkage,
      Constant::getNullValue(Ty), "slipstream_zero");
  Zero->setExternallyInitialized(true);
  appendToCompilerUsed(M, Zero);
  return Zero;
}

PreservedAnalyses ShieldCallsPass::run(Module &M, ModuleAnalysisManager &) {
  GlobalVariable *Zero = nullptr;
  for (Function &F : make_filter_range(M, isLowered))
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call)
        continue;
      for (Use &Argument : Call->args()) {
        if (!isAtRisk(*Call, Argument))
          continue;
        if (!Zero)
          Zero = createOpaqueZero(M);
        IRBuilder<> B(Call);
        Argument = B.CreatePtrAdd(Argument, B.CreateLoad(B.getInt32Ty(), Zero));
      }
    }
  return Zero ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
