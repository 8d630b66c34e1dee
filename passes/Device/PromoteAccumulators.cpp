//===- PromoteAccumulators.cpp - Sums in registers ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/PromoteAccumulators.h"
#include "Analysis/Selection.h"
#include "Device/Memory/OverlapCheck.h"
#include "OpenMP/Kernel.h"
#include "Support/Remarks.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace slipstream;

#define DEBUG_TYPE "slip-promote-accumulators"
/// This many stores to each accumulator suggest an unrolled loop.
static constexpr unsigned UnrolledStores = 4;

namespace {
struct Accumulator {
  /// A store that every trip executes.
  StoreInst *Store;
  /// What is true of all its accesses.
  AAMDNodes Tags;

  Value *getAddress() const { return Store->getPointerOperand(); }
};

class LoopPromoter {
public:
  LoopPromoter(Loop &L, FunctionAnalysisManager &FAM) : L(L), Check(L, FAM) {}

  /// Whether to rewrite the loop. Changes nothing.
  bool decide();
  /// Moves each accumulator to a stack slot, which it adds to \p Slots.
  void rewrite(SmallVectorImpl<AllocaInst *> &Slots);
  OptimizationRemark describe() const;

private:
  bool findAccumulators(ArrayRef<Instruction *> Accesses);

  Loop &L;
  OverlapCheck Check;
  SmallVector<Accumulator, 2> Accumulators;
  /// Which accumulator an access is to, if any.
  SmallMapVector<Instruction *, unsigned, 4> Owners;
};
} // namespace

bool LoopPromoter::findAccumulators(ArrayRef<Instruction *> Accesses) {
  auto Find = [&](Instruction *I) {
    return find_if(Accumulators, [&](const Accumulator &A) {
      return Check.haveSameAddress(*A.Store, *I);
    });
  };
  for (Instruction *I : Accesses)
    if (auto *Store = dyn_cast<StoreInst>(I);
        Store && L.isLoopInvariant(Store->getPointerOperand()) &&
        Check.runsEveryTrip(*I) && Find(I) == Accumulators.end())
      Accumulators.push_back({Store, I->getAAMetadata()});
  for (Instruction *I : Accesses)
    if (Accumulator *A = Find(I); A != Accumulators.end()) {
      if (getLoadStoreType(I) != getLoadStoreType(A->Store))
        return false;
      A->Tags = A->Tags.merge(I->getAAMetadata());
      Owners[I] = A - Accumulators.begin();
    }
  return !Accumulators.empty() &&
         Accumulators.size() <= OverlapCheck::MaxLocations;
}

bool LoopPromoter::decide() {
  SmallVector<Instruction *> Accesses = OverlapCheck::findAccesses(L);
  if (!findAccumulators(Accesses))
    return false;
  for (const Accumulator &A : Accumulators)
    Check.addLocation(*A.Store, A.Tags);
  // Two accumulators need to be compared only once.
  for (Instruction *I : Accesses)
    if (!Check.keepApart(*I,
                         Owners.contains(I) ? Owners[I] : Accumulators.size()))
      return false;
  return Check.isWorthwhile(Owners.size());
}

void LoopPromoter::rewrite(SmallVectorImpl<AllocaInst *> &Slots) {
  Check.create();
  IRBuilder<> B(L.getHeader()->getContext());
  size_t FirstSlot = Slots.size();
  for (const Accumulator &A : Accumulators) {
    Type *Ty = getLoadStoreType(A.Store);
    B.SetInsertPointPastAllocas(A.Store->getFunction());
    AllocaInst *Slot = Slots.emplace_back(B.CreateAlloca(Ty, nullptr, "sum"));
    B.SetInsertPoint(L.getLoopPreheader()->getTerminator());
    LoadInst *First =
        B.CreateAlignedLoad(Ty, A.getAddress(), A.Store->getAlign());
    B.CreateStore(First, Slot);
    B.SetInsertPoint(L.getExitBlock(), L.getExitBlock()->getFirstInsertionPt());
    B.SetCurrentDebugLocation(A.Store->getDebugLoc());
    StoreInst *Last = B.CreateAlignedStore(B.CreateLoad(Ty, Slot),
                                           A.getAddress(), First->getAlign());
    // Alias scopes may hold for one trip only; types hold everywhere.
    First->setMetadata(LLVMContext::MD_tbaa, A.Tags.TBAA);
    Last->setMetadata(LLVMContext::MD_tbaa, A.Tags.TBAA);
  }
  size_t Stores = 0;
  for (auto [I, N] : Owners) {
    setAddress(*I, Slots[FirstSlot + N]);
    Stores += isa<StoreInst>(I);
  }
  // A link meets loops that the compile has unrolled. Without their stores they
  // would look small enough to unroll again, and take more registers.
  if (Stores >= UnrolledStores * Accumulators.size())
    L.setLoopAlreadyUnrolled();
}

OptimizationRemark LoopPromoter::describe() const {
  return OptimizationRemark(DEBUG_TYPE, "PromotedAccumulators", L.getStartLoc(),
                            L.getHeader())
         << "kept " << ore::NV("Count", Accumulators.size())
         << " location(s) that the loop updates in registers"
         << (Check.isProved() ? "" : ", if a run-time check finds no overlap")
         << " [PromotedAccumulators]";
}

PreservedAnalyses PromoteAccumulatorsPass::run(Function &F,
                                               FunctionAnalysisManager &FAM) {
  if (!isLowered(F) || isOffLimits(F))
    return PreservedAnalyses::all();
  auto &Remarks = FAM.getResult<OptimizationRemarkEmitterAnalysis>(F);
  SmallVector<AllocaInst *> Slots;
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    LoopPromoter Promoter(*L, FAM);
    if (!Promoter.decide())
      continue;
    Remarks.emit([&] { return Promoter.describe(); });
    Promoter.rewrite(Slots);
  }
  if (Slots.empty())
    return PreservedAnalyses::all();
  // Once for all loops, because it takes time for each block of the function.
  PromoteMemToReg(Slots, FAM.getResult<DominatorTreeAnalysis>(F));
  return PreservedAnalyses::none();
}
