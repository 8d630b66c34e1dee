//===- TeamLocals.cpp - Locals of a whole team ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/TeamLocals.h"
#include "Device/Lowering/Building.h"
#include "Device/Lowering/Placeholder.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace slipstream;

static constexpr StringLiteral TeamLocal = "team.local";

Value *slipstream::createTeamLocal(IRBuilderBase &B, uint64_t Size,
                                   Align Alignment) {
  return createPlaceholder(B, TeamLocal, B.getPtrTy(),
                           {B.getInt64(Size), B.getInt64(Alignment.value())});
}

static uint64_t getOperand(const CallInst &Local, unsigned Index) {
  return cast<ConstantInt>(Local.getArgOperand(Index))->getZExtValue();
}

static ArrayType *getType(const CallInst &Local) {
  return ArrayType::get(Type::getInt8Ty(Local.getContext()),
                        getOperand(Local, 0));
}

static Align getAlign(const CallInst &Local) {
  return Align(getOperand(Local, 1));
}

bool slipstream::isReplicable(const Value &Object,
                              const SequentialCode &Sequential) {
  return all_of(Object.uses(), [&](const Use &U) {
    auto *I = cast<Instruction>(U.getUser());
    if (isa<GetElementPtrInst, AddrSpaceCastInst>(I))
      return isReplicable(*I, Sequential);
    if (I->isLifetimeStartOrEnd())
      return true;
    if (I->isAtomic() || I->isVolatile())
      return false;
    const auto *Copy = dyn_cast<MemTransferInst>(I);
    if (isa<LoadInst>(I) || (Copy && &U == &Copy->getRawSourceUse()))
      return true;
    if (!Sequential.contains(I))
      return false;
    if (Copy)
      // Of any other source, only the leader may have a valid copy.
      return isa<Argument, GlobalVariable>(
          getUnderlyingObject(Copy->getSource()));
    return isa<MemSetInst>(I) ||
           (isa<StoreInst>(I) &&
            U.getOperandNo() == StoreInst::getPointerOperandIndex());
  });
}

/// Whether clean-up can take \p Object apart, leaving no address to pass on.
static bool hasFixedAccesses(const Value &Object) {
  return all_of(Object.users(), [](const User *U) {
    if (const auto *GEP = dyn_cast<GetElementPtrInst>(U))
      return GEP->hasAllConstantIndices() && hasFixedAccesses(*GEP);
    if (const auto *Fill = dyn_cast<MemIntrinsic>(U))
      return isa<ConstantInt>(Fill->getLength());
    return !isa<AddrSpaceCastInst>(U);
  });
}

bool slipstream::replicateTeamLocals(Function &Kernel) {
  SequentialCode Sequential = findSequentialCode(Kernel);
  SmallVector<CallInst *> Locals = findPlaceholders(Kernel, TeamLocal);
  erase_if(Locals, [&](CallInst *Local) {
    return getType(*Local)->getNumElements() > MaxReplicatedSize ||
           !isReplicable(*Local, Sequential) || !hasFixedAccesses(*Local);
  });
  for (CallInst *Local : Locals) {
    IRBuilder<> B(Local);
    Local->replaceAllUsesWith(createSlot(B, getType(*Local), getAlign(*Local)));
    erasePlaceholder(*Local);
  }
  return !Locals.empty();
}

void slipstream::shareTeamLocals(Function &Kernel) {
  for (CallInst *Local : findPlaceholders(Kernel, TeamLocal)) {
    GlobalVariable *Variable = createSharedVariable(
        *Kernel.getParent(), getType(*Local), "slipstream_team_local");
    Variable->setAlignment(getAlign(*Local));
    Local->replaceAllUsesWith(
        ConstantExpr::getAddrSpaceCast(Variable, Local->getType()));
    erasePlaceholder(*Local);
  }
}
