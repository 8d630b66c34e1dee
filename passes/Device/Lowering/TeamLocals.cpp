//===- TeamLocals.cpp - Locals of a whole team ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/TeamLocals.h"
#include "Analysis/KernelModel.h"
#include "Device/Lowering/Building.h"
#include "Device/Lowering/Placeholder.h"
#include "OpenMP/FlangLocals.h"
#include "OpenMP/Runtime.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace slipstream;

static constexpr StringLiteral TeamLocal = "team.local", Hold = "team.hold";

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

/// The values that are stored anywhere in \p Object.
static void collectStoredValues(Value &Object,
                                SmallVectorImpl<Value *> &Values) {
  for (User *U : Object.users()) {
    if (isa<GetElementPtrInst, AddrSpaceCastInst>(U))
      collectStoredValues(*U, Values);
    else if (auto *Store = dyn_cast<StoreInst>(U);
             Store && Store->getPointerOperand() == &Object)
      Values.push_back(Store->getValueOperand());
  }
}

/// Has the users of \p Old, an address on the stack, use the generic \p New.
static void redirectUses(Instruction &Old, Value *New) {
  for (Use &U : make_early_inc_range(Old.uses())) {
    auto *I = cast<Instruction>(U.getUser());
    if (auto *GEP = dyn_cast<GetElementPtrInst>(I);
        GEP && Old.getType() != New->getType()) {
      redirectUses(*GEP, IRBuilder<>(GEP).CreateGEP(
                             GEP->getSourceElementType(), New,
                             SmallVector<Value *>(GEP->indices())));
      continue;
    }
    if (isa<AddrSpaceCastInst>(I))
      I->replaceAllUsesWith(New);
    if (isa<AddrSpaceCastInst>(I) || I->isLifetimeStartOrEnd())
      I->eraseFromParent();
    else
      U.set(New);
  }
  Old.eraseFromParent();
}

static void adopt(AllocaInst &Slot, uint64_t Size) {
  IRBuilder<> B(&Slot);
  redirectUses(Slot, createTeamLocal(B, Size, Slot.getAlign()));
}

void slipstream::holdTeamAllocas(iterator_range<BasicBlock::iterator> Code) {
  SmallVector<AllocaInst *> Slots;
  for (Instruction &I : Code)
    if (auto *Slot = dyn_cast<AllocaInst>(&I);
        Slot && !isAllocaPromotable(Slot))
      Slots.push_back(Slot);
  for (AllocaInst *Slot : Slots) {
    IRBuilder<> B(Slot->getNextNode());
    createPlaceholder(B, Hold, B.getVoidTy(), {Slot});
  }
}

bool slipstream::adoptCapturedAllocas(ArrayRef<Value *> Captures,
                                      ArrayRef<Value *> Addresses,
                                      function_ref<bool(uint64_t)> TakeRoom) {
  SmallVector<Value *> Worklist(Addresses);
  for (Value *Array : Captures)
    if (auto *Slots = dyn_cast<AllocaInst>(getUnderlyingObject(Array)))
      collectStoredValues(*Slots, Worklist);
  SetVector<AllocaInst *> Captured;
  SmallPtrSet<const Value *, 16> Followed;
  while (!Worklist.empty()) {
    Value *Object = getUnderlyingObject(Worklist.pop_back_val());
    if (auto *Slot = dyn_cast<AllocaInst>(Object))
      Captured.insert(Slot);
    // A reference is loaded from a slot of its own.
    if (auto *Load = dyn_cast<LoadInst>(Object))
      Object = getUnderlyingObject(Load->getPointerOperand());
    if ((isa<AllocaInst>(Object) || isPlaceholder(*Object, TeamLocal)) &&
        Followed.insert(Object).second)
      collectStoredValues(*Object, Worklist);
  }

  bool AllFit = true;
  for (AllocaInst *Slot : Captured) {
    std::optional<TypeSize> Size =
        Slot->getAllocationSize(Slot->getDataLayout());
    auto TakesGeneric = [&](const User *U) {
      if (isa<AddrSpaceCastInst>(U))
        return U->getType()->getPointerAddressSpace() == 0;
      return Slot->getAddressSpace() == 0 ||
             cast<Instruction>(U)->isLifetimeStartOrEnd();
    };
    if (Size && all_of(Slot->users(), TakesGeneric) && TakeRoom(*Size))
      adopt(*Slot, *Size);
    else
      AllFit = false;
  }
  return AllFit;
}

bool slipstream::isReplicable(const Value &Object,
                              const SequentialCode &Sequential) {
  return all_of(Object.uses(), [&](const Use &U) {
    auto *I = cast<Instruction>(U.getUser());
    if (isa<GetElementPtrInst, AddrSpaceCastInst>(I))
      return isReplicable(*I, Sequential);
    if (I->isLifetimeStartOrEnd() || isPlaceholder(*I, Hold))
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

/// Whether regions write \p Object only with all threads at once, and nothing
/// else reads it. That is a race unless they agree, and a copy for each thread
/// is what the author of `parallel { p += offset; ... }` has in mind.
static bool isUsedAsPrivate(Value &Object, const SequentialCode &Sequential) {
  return all_of(Object.users(), [&](User *U) {
    auto *I = cast<Instruction>(U);
    if (const auto *Load = dyn_cast<LoadInst>(I))
      return Load->isSimple() && !Sequential.contains(I);
    const auto *Store = dyn_cast<StoreInst>(I);
    return Store && Store->isSimple() && Store->getValueOperand() != &Object &&
           (Sequential.contains(I) || startsRegion(*I));
  });
}

/// Whether clean-up can take \p Object apart, leaving no address to pass on.
static bool hasFixedAccesses(const Value &Object) {
  return all_of(Object.users(), [&](const User *U) {
    if (const auto *GEP = dyn_cast<GetElementPtrInst>(U))
      return GEP->hasAllConstantIndices() && hasFixedAccesses(*GEP);
    if (const auto *Fill = dyn_cast<MemIntrinsic>(U))
      return isa<ConstantInt>(Fill->getLength());
    return !isa<AddrSpaceCastInst>(U) ||
           (isa<AllocaInst>(Object) && hasFixedAccesses(*U));
  });
}

bool slipstream::replicateTeamLocals(Function &Kernel) {
  SequentialCode Sequential = findSequentialCode(Kernel);
  SmallVector<CallInst *> Locals = findPlaceholders(Kernel, TeamLocal);
  erase_if(Locals, [&](CallInst *Local) {
    return getType(*Local)->getNumElements() > MaxReplicatedSize ||
           !hasFixedAccesses(*Local) ||
           !(isReplicable(*Local, Sequential) ||
             isUsedAsPrivate(*Local, Sequential));
  });
  for (CallInst *Local : Locals) {
    IRBuilder<> B(Local);
    Local->replaceAllUsesWith(createSlot(B, getType(*Local), getAlign(*Local)));
    erasePlaceholder(*Local);
  }
  bool Released = false;
  for (CallInst *Holder : findPlaceholders(Kernel, Hold))
    if (Value &Slot = *Holder->getArgOperand(0);
        hasFixedAccesses(Slot) && isReplicable(Slot, Sequential)) {
      erasePlaceholder(*Holder);
      Released = true;
    }
  return Released || !Locals.empty();
}

/// Whether \p Address may end up as the argument of a call.
static bool isPassedOn(const Value &Address) {
  return any_of(Address.uses(), [](const Use &U) {
    const User *I = U.getUser();
    if (isa<GetElementPtrInst>(I))
      return isPassedOn(*I);
    if (const auto *Store = dyn_cast<StoreInst>(I))
      return Store->getValueOperand() == U;
    return !isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst, IntrinsicInst>(I);
  });
}

void slipstream::shareTeamLocals(Function &Kernel) {
  for (CallInst *Holder : findPlaceholders(Kernel, Hold)) {
    auto *Slot = cast<AllocaInst>(Holder->getArgOperand(0));
    erasePlaceholder(*Holder);
    if (canBeGeneric(*Slot, /*BeforeInlining=*/false))
      adopt(*Slot, *Slot->getAllocationSize(Kernel.getDataLayout()));
  }
  for (CallInst *Local : findPlaceholders(Kernel, TeamLocal)) {
    GlobalVariable *Variable = createSharedVariable(
        *Kernel.getParent(), getType(*Local), "slipstream_team_local");
    Variable->setAlignment(getAlign(*Local));
    IRBuilder<> B(Local);
    Value *Address = B.CreateAddrSpaceCast(Variable, Local->getType());
    // A later link may run stock openmp-opt, which deletes a call that only
    // touches what its arguments point to, if those are global variables. An
    // offset that it cannot see to be 0 keeps it from finding that out.
    if (isPassedOn(*Local) && !isRuntimeLinked(*Kernel.getParent()))
      Address = B.CreatePtrAdd(
          Address, B.CreateShl(createOpaqueZero(B), Log2(getAlign(*Local))));
    Local->replaceAllUsesWith(Address);
    erasePlaceholder(*Local);
  }
}
