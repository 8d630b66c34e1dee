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

/// Whether every thread can read \p Pointer. It might not be so with an alloca.
static bool isReadableByAll(const Value *Pointer) {
  const Value *Object = getUnderlyingObject(Pointer);
  return isa<Argument, GlobalVariable>(Object) ||
         isPlaceholder(*Object, TeamLocal);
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
      return isReadableByAll(Copy->getSource());
    return isa<MemSetInst>(I) ||
           (isa<StoreInst>(I) &&
            U.getOperandNo() == StoreInst::getPointerOperandIndex());
  });
}

bool slipstream::replicateTeamLocals(Function &Kernel) {
  SequentialCode Sequential = findSequentialCode(Kernel);
  SmallVector<CallInst *> Locals = findPlaceholders(Kernel, TeamLocal);
  erase_if(Locals, [&](CallInst *Local) {
    return getType(*Local)->getNumElements() > MaxReplicatedSize ||
           !isReplicable(*Local, Sequential);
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
