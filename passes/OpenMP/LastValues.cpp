//===- LastValues.cpp - Conditional lastprivate ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP/LastValues.h"
#include "OpenMP/Runtime.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace slipstream;

/// The call that fills \p IsLastSlot, and its slot for the lower bound.
static std::pair<CallInst *, Value *> findLoopStart(Value &IsLastSlot) {
  for (User *U : IsLastSlot.users()) {
    auto *Call = dyn_cast<CallInst>(U);
    Routine Kind = Call ? classifyCall(*Call) : Routine::None;
    if (Kind == Routine::ForInit)
      return {Call, StaticInitCall(*Call).getLowerSlot()};
    if (Kind == Routine::DispatchNext)
      return {Call, DispatchNextCall(*Call).getLowerSlot()};
  }
  return {};
}

/// The local that starts at the lower bound.
static AllocaInst *findCounter(Value &LowerSlot) {
  for (User *Load : LowerSlot.users())
    for (User *U : Load->users())
      if (auto *Store = dyn_cast<StoreInst>(U); Store && isa<LoadInst>(Load))
        if (auto *Counter = dyn_cast<AllocaInst>(
                Store->getPointerOperand()->stripPointerCasts());
            Counter && Counter->getAllocatedType()->isIntegerTy())
          return Counter;
  return nullptr;
}

/// Adds the stores to the first field of \p Address. Fails if it escapes.
static bool collectAssignments(Value &Address,
                               SmallVectorImpl<StoreInst *> &Stores) {
  return all_of(Address.users(), [&](User *U) {
    // The second field is a flag for inner regions, which get the address.
    if (auto *Field = dyn_cast<GetElementPtrInst>(U))
      return !Field->hasAllZeroIndices() || collectAssignments(*Field, Stores);
    if (isa<AddrSpaceCastInst>(U))
      return collectAssignments(*U, Stores);
    if (auto *Store = dyn_cast<StoreInst>(U)) {
      Stores.push_back(Store);
      return Store->getValueOperand() != &Address;
    }
    return isa<LoadInst>(U) || cast<Instruction>(U)->isLifetimeStartOrEnd();
  });
}

/// The private variable, if \p Store copies out a conditional number.
static Value *getConditionalSource(StoreInst &Store) {
  auto *Load = dyn_cast<LoadInst>(Store.getValueOperand());
  if (!Load ||
      !(Load->getType()->isIntegerTy() ||
        Load->getType()->isFloatingPointTy() ||
        Load->getType()->isPointerTy()) ||
      Store.getDataLayout().getTypeSizeInBits(Load->getType()) > 64)
    return nullptr;
  auto *Slot =
      dyn_cast<AllocaInst>(Load->getPointerOperand()->stripPointerCasts());
  auto *Ty = Slot ? dyn_cast<StructType>(Slot->getAllocatedType()) : nullptr;
  return Ty && Ty->hasName() &&
                 Ty->getName().starts_with("struct.lasprivate.conditional")
             ? Load->getPointerOperand()
             : nullptr;
}

SmallVector<ConditionalLastValue, 1>
slipstream::findConditionalLastValues(CallInst &Barrier) {
  auto *Branch = dyn_cast<BranchInst>(Barrier.getNextNode());
  auto *Test = Branch && Branch->isConditional()
                   ? dyn_cast<ICmpInst>(Branch->getCondition())
                   : nullptr;
  Value *IsLastSlot;
  if (!Test || Test->getPredicate() != CmpInst::ICMP_NE ||
      !match(Test->getOperand(0), m_Load(m_Value(IsLastSlot))) ||
      !isa<Instruction>(IsLastSlot) || !match(Test->getOperand(1), m_Zero()))
    return {};
  auto [Start, LowerSlot] = findLoopStart(*IsLastSlot);
  AllocaInst *Counter =
      Start && isa<Instruction>(LowerSlot) ? findCounter(*LowerSlot) : nullptr;
  if (!Counter || !Counter->isStaticAlloca())
    return {};

  SmallVector<ConditionalLastValue, 1> Found;
  DominatorTree DT(*Barrier.getFunction());
  for (Instruction &I : *Branch->getSuccessor(0)) {
    auto *CopyOut = dyn_cast<StoreInst>(&I);
    Value *Private = CopyOut ? getConditionalSource(*CopyOut) : nullptr;
    SmallVector<StoreInst *, 2> Stores;
    if (!Private || !DT.dominates(Private, &Barrier) ||
        !DT.dominates(CopyOut->getPointerOperand(), &Barrier) ||
        !collectAssignments(*Private->stripPointerCasts(), Stores))
      continue;
    // `firstprivate` stores ahead of the loop.
    erase_if(Stores,
             [&](StoreInst *Store) { return !DT.dominates(Start, Store); });
    Found.push_back({CopyOut, Private, std::move(Stores), Counter});
  }
  return Found;
}
