//===- Outline.cpp - A kernel in one function -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/General/Outline.h"
#include "Device/Lowering/Building.h"
#include "OpenMP/Runtime.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace slipstream;

void slipstream::inlineCalls(
    Function &F, function_ref<bool(CallInst &, Function &)> ShouldInline) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I))
      Calls.push_back(Call);
  while (!Calls.empty()) {
    CallInst *Call = Calls.pop_back_val();
    Function *Callee = Call->getCalledFunction();
    if (!Callee || Callee == &F || Callee->isDeclaration() ||
        Callee->isInterposable() || Callee->hasOptNone() ||
        isRuntimeRoutine(*Callee) || !ShouldInline(*Call, *Callee) ||
        !isInlineViable(*Callee).isSuccess())
      continue;
    append_range(Calls, inlineCall(*Call));
    // What it calls may then have a single use again.
    if (Callee->hasLocalLinkage() && Callee->use_empty()) {
      Callee->dropAllReferences();
      IRBuilder<>(BasicBlock::Create(F.getContext(), "", Callee))
          .CreateUnreachable();
    }
  }
}

void slipstream::eraseUnusedFunctions(Module &M) {
  SetVector<Function *> Candidates;
  for (Function &F : M)
    Candidates.insert(&F);
  while (!Candidates.empty()) {
    Function *F = Candidates.pop_back_val();
    F->removeDeadConstantUsers();
    if (F->isDeclaration() || isRuntimeRoutine(*F) ||
        !F->isDefTriviallyDead() ||
        (F->hasComdat() && F->getComdat()->getUsers().size() > 1))
      continue;
    for (Instruction &I : instructions(*F))
      for (Value *Operand : I.operands())
        if (auto *Used = dyn_cast<Function>(Operand))
          Candidates.insert(Used);
    F->eraseFromParent();
  }
}
