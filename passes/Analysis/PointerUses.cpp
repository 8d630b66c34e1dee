//===- PointerUses.cpp - What a function does with an object --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/PointerUses.h"

using namespace llvm;
using namespace slipstream;

static bool isOnlyReadBy(const CallBase &Call, const Use &U) {
  if (!Call.isArgOperand(&U))
    return false;
  unsigned Index = Call.getArgOperandNo(&U);
  return Call.isByValArgument(Index) ||
         (Call.doesNotCapture(Index) &&
          !Call.paramHasAttr(Index, Attribute::Returned) &&
          (Call.onlyReadsMemory(Index) || Call.onlyReadsMemory()));
}

static void addUse(PointerUses &Uses, Use &U) {
  auto *I = cast<Instruction>(U.getUser());
  auto *Load = dyn_cast<LoadInst>(I);
  auto *Copy = dyn_cast<MemTransferInst>(I);
  auto *Call = dyn_cast<CallBase>(I);
  if (isa<GetElementPtrInst, AddrSpaceCastInst, BitCastInst, PHINode,
          SelectInst>(I) &&
      I->getType()->isPointerTy())
    Uses.Pointers.insert(I);
  else if (Load && Load->isSimple())
    Uses.Loads.push_back(Load);
  else if (Copy && &U == &Copy->getRawSourceUse() && !Copy->isVolatile() &&
           isa<ConstantInt>(Copy->getLength()))
    Uses.Copies.push_back(Copy);
  else if (auto *Comparison = dyn_cast<ICmpInst>(I))
    Uses.Comparisons.insert(Comparison);
  else if (I->isLifetimeStartOrEnd() || isa<AssumeInst>(I))
    Uses.Hints.push_back(&U);
  else if (Call && isOnlyReadBy(*Call, U))
    Uses.IsShown = true;
  else
    Uses.Writes.push_back(&U);
}

PointerUses::PointerUses(Value &Object) {
  Pointers.insert(&Object);
  for (size_t N = 0; N < Pointers.size(); ++N)
    for (Use &U : Pointers[N]->uses())
      addUse(*this, U);

  auto HasOtherPointer = [&](User *U) {
    return any_of(U->operand_values(), [&](Value *V) {
      return V->getType()->isPointerTy() && !Pointers.contains(V);
    });
  };
  IsMixed = any_of(drop_begin(Pointers),
                   [&](Value *V) { return HasOtherPointer(cast<User>(V)); });
  IsShown |= Comparisons.remove_if(HasOtherPointer);
}
