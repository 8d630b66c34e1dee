//===- FlangLocals.cpp - Locals on flang's stack --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP/FlangLocals.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"

using namespace llvm;
using namespace slipstream;

SmallVector<AllocaInst *, 2> slipstream::findLateAllocas(Function &F) {
  SmallVector<AllocaInst *, 2> Late;
  for (auto Blocks = scc_begin(&F); !Blocks.isAtEnd(); ++Blocks)
    if (!Blocks.hasCycle() && !(*Blocks).front()->isEntryBlock())
      for (Instruction &I : *(*Blocks).front())
        if (auto *Slot = dyn_cast<AllocaInst>(&I);
            Slot && isa<ConstantInt>(Slot->getArraySize()))
          Late.push_back(Slot);
  return Late;
}

/// Whether \p Store fills a struct that flang hands to an outlined function.
static bool isInContext(const StoreInst &Store) {
  const auto *Field = dyn_cast<GetElementPtrInst>(Store.getPointerOperand());
  const auto *Ty =
      Field ? dyn_cast<StructType>(Field->getSourceElementType()) : nullptr;
  return Ty && Ty->isLiteral() && Field->hasAllConstantIndices() &&
         isa<AllocaInst>(getUnderlyingObject(Field));
}

bool slipstream::canBeGeneric(const Value &Address, bool BeforeInlining) {
  return !Address.getType()->getPointerAddressSpace() ||
         all_of(Address.uses(), [&](const Use &U) {
           const auto *I = cast<Instruction>(U.getUser());
           if (isa<GetElementPtrInst>(I))
             return canBeGeneric(*I, BeforeInlining);
           if (isa<AddrSpaceCastInst>(I))
             return !I->getType()->getPointerAddressSpace();
           if (const auto *Store = dyn_cast<StoreInst>(I))
             return Store->getValueOperand() != U ||
                    (BeforeInlining && isInContext(*Store));
           if (isa<LoadInst>(I) || I->isLifetimeStartOrEnd())
             return true;
           // flang's `teams` function reads two thread ids.
           const auto *Call = dyn_cast<CallInst>(I);
           const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
           return BeforeInlining && Callee && Callee->hasLocalLinkage() &&
                  U.getOperandNo() < Callee->arg_size() &&
                  all_of(Callee->getArg(U.getOperandNo())->users(),
                         IsaPred<LoadInst>);
         });
}
