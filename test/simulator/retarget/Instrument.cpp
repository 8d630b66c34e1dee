// Inserts the calls through which the driver counts work, checks addresses and
// switches threads.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Interface.h"
#include "retarget/Retarget.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace slipsim;

/// Whether \p Address may be in global or shared memory, as opposed to a
/// local variable, a parameter or the constant bank.
static bool mayBeVisible(const Value *Address) {
  const Value *Object = getUnderlyingObject(Address);
  if (auto *Parameter = dyn_cast<Argument>(Object);
      Parameter && Parameter->hasByValAttr())
    return false;
  return !isa<AllocaInst>(Object) &&
         Object->getType()->getPointerAddressSpace() != ConstantAddressSpace;
}

/// On AMDGPU, barriers come with fences, which are no sign of a waiting loop.
static bool isPartOfBarrier(const FenceInst &Fence) {
  LLVMContext &Context = Fence.getContext();
  return is_contained({Context.getOrInsertSyncScopeID("workgroup"),
                       Context.getOrInsertSyncScopeID("wavefront")},
                      Fence.getSyncScopeID());
}

static void instrumentAccesses(Instruction &I, unsigned &NumSites) {
  IRBuilder<> B(&I);
  auto Report = [&](Access Kind, Value *Address, Value *Bytes) {
    if (mayBeVisible(Address))
      callHook(B, "Access", B.getVoidTy(),
               {B.getInt32(NumSites++), hookArgument(B, Kind),
                B.CreateAddrSpaceCast(Address, B.getPtrTy()),
                B.CreateZExt(Bytes, B.getInt64Ty())});
  };
  auto SizeOf = [&](Value *V) {
    return B.getInt64(I.getDataLayout().getTypeStoreSize(V->getType()));
  };

  if (auto *Load = dyn_cast<LoadInst>(&I)) {
    Report(Load->isSimple() ? Access::Load : Access::PollingLoad,
           Load->getPointerOperand(), SizeOf(Load));
  } else if (auto *Store = dyn_cast<StoreInst>(&I)) {
    Report(Access::Store, Store->getPointerOperand(),
           SizeOf(Store->getValueOperand()));
  } else if (auto *Update = dyn_cast<AtomicRMWInst>(&I)) {
    Report(Access::Atomic, Update->getPointerOperand(), SizeOf(Update));
  } else if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I)) {
    Report(Access::Atomic, Swap->getPointerOperand(),
           SizeOf(Swap->getNewValOperand()));
  } else if (auto *Call = dyn_cast<MemIntrinsic>(&I)) {
    if (auto *Copy = dyn_cast<MemTransferInst>(Call))
      Report(Access::Load, Copy->getRawSource(), Copy->getLength());
    Report(Access::Store, Call->getRawDest(), Call->getLength());
  } else if (auto *Fence = dyn_cast<FenceInst>(&I);
             Fence && !isPartOfBarrier(*Fence)) {
    callHook(B, "Fence", B.getVoidTy(), {B.getInt32(NumSites++)});
  }
}

static void poison(AllocaInst &Local) {
  IRBuilder<> B(Local.getNextNode());
  Value *Bytes = B.CreateMul(B.CreateZExt(Local.getArraySize(), B.getInt64Ty()),
                             B.getInt64(Local.getDataLayout().getTypeAllocSize(
                                 Local.getAllocatedType())));
  B.CreateMemSet(&Local, B.getInt8(PoisonByte), Bytes, Local.getAlign(),
                 /*isVolatile=*/true);
}

unsigned slipsim::instrument(const BlockWork &Work) {
  unsigned NumSites = 0;
  for (auto [BB, Weight] : Work) {
    for (Instruction &I : make_early_inc_range(*BB)) {
      if (auto *Local = dyn_cast<AllocaInst>(&I))
        poison(*Local);
      else if (I.isLifetimeStartOrEnd())
        I.eraseFromParent(); // Locals that share a slot would lose the poison.
      else
        instrumentAccesses(I, NumSites);
    }
    IRBuilder<> B(BB, BB->getFirstInsertionPt());
    if (Weight)
      callHook(B, "Work", B.getVoidTy(),
               {B.getInt32(NumSites++), B.getInt32(Weight)});
    if (isa<UnreachableInst>(BB->getTerminator())) {
      B.SetInsertPoint(BB->getTerminator());
      callHook(B, "Unreachable", B.getVoidTy());
    }
  }
  return NumSites;
}
