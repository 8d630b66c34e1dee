//===- Placeholder.cpp - Calls that mark a place --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/Placeholder.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace slipstream;

static constexpr StringLiteral Prefix = "slipstream.placeholder.";

CallInst *slipstream::createPlaceholder(IRBuilderBase &B, StringRef Name,
                                        Type *Result,
                                        ArrayRef<Value *> Operands) {
  Module &M = *B.GetInsertBlock()->getModule();
  auto Types = map_to_vector(Operands, [](Value *V) { return V->getType(); });
  // One declaration serves every type that a placeholder is used with.
  Value *Callee =
      M.getOrInsertFunction((Prefix + Name).str(), B.getVoidTy()).getCallee();
  CallInst *Call =
      B.CreateCall(FunctionType::get(Result, Types, false), Callee, Operands);
  Call->setCannotDuplicate();
  Call->setCannotMerge();
  Call->setDoesNotThrow();
  return Call;
}

bool slipstream::isPlaceholder(const Value &V, StringRef Name) {
  const auto *Call = dyn_cast<CallInst>(&V);
  StringRef Callee = Call ? Call->getCalledOperand()->getName() : "";
  return Callee.consume_front(Prefix) && Callee == Name;
}

SmallVector<CallInst *> slipstream::findPlaceholders(Function &F,
                                                     StringRef Name) {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(F))
    if (isPlaceholder(I, Name))
      Calls.push_back(cast<CallInst>(&I));
  return Calls;
}

void slipstream::erasePlaceholder(CallInst &Call) {
  auto *Callee = cast<Function>(Call.getCalledOperand());
  Call.eraseFromParent();
  if (Callee->use_empty())
    Callee->eraseFromParent();
}

void slipstream::erasePlaceholders(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && Call->getCalledOperand()->getName().starts_with(Prefix)) {
      if (!Call->use_empty())
        Call->replaceAllUsesWith(PoisonValue::get(Call->getType()));
      erasePlaceholder(*Call);
    }
}
