//===- CarryDivisions.cpp - Indices without division ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/CarryDivisions.h"
#include "OpenMP/Kernel.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BypassSlowDivision.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace slipstream;

static constexpr const char *PassName = "slip-carry-divisions";
static constexpr unsigned WideBits = 64, NarrowBits = 32;

namespace {
/// A divisor that does not change in the loop.
struct Divisor {
  /// The magnitude, at least 1, and 32 bits wide if it is sure to fit.
  Value *Size;
  /// -1 if the divisor is negative, else 0.
  Value *SignMask;
};

struct Digits {
  Value *Quotient = nullptr, *Remainder = nullptr;
};

class LoopRewriter {
public:
  LoopRewriter(Loop &L, const SimplifyQuery &Query,
               SmallVectorImpl<Instruction *> &MostlyNarrow)
      : L(L), Query(Query), MostlyNarrow(MostlyNarrow),
        B(L.getHeader()->getContext(), InstSimplifyFolder(Query.DL)) {}

  /// Returns whether \p Division, which it may erase, was rewritten.
  bool rewrite(BinaryOperator &Division);

private:
  bool fitsNarrow(Value *V) const;
  /// The step of \p Index, if \p Division of it is to be carried.
  Value *getStep(PHINode &Index, BinaryOperator &Division) const;
  Divisor createDivisor(BinaryOperator &Division);
  /// Divides by a magnitude, whose type the remainder has.
  Digits createDivision(Value *X, Value *Size);
  Value *createSigned(Value *Magnitude, const Divisor &D);
  Digits createCarried(PHINode &Index, Value *Step, const Divisor &D);
  void replace(BinaryOperator &Division, const Digits &Result);

  Loop &L;
  const SimplifyQuery &Query;
  /// New 64-bit divisions, whose operands fit 32 bits if the trip count does.
  SmallVectorImpl<Instruction *> &MostlyNarrow;
  IRBuilder<InstSimplifyFolder> B;
  /// By index, divisor and signedness: `/` and `%` share the digits.
  SmallDenseMap<std::tuple<Value *, Value *, unsigned>, Digits> Carried;
  /// What the remainders have become, for the next level of a nest.
  SmallPtrSet<Value *, 4> Remainders;
};
} // namespace

static bool isSigned(const Instruction &Division) {
  return Division.getOpcode() == Instruction::SDiv ||
         Division.getOpcode() == Instruction::SRem;
}

static bool isRemainder(const Instruction &Division) {
  return Division.getOpcode() == Instruction::SRem ||
         Division.getOpcode() == Instruction::URem;
}

static Value *stripFreeze(Value *V) {
  match(V, m_Freeze(m_Value(V)));
  return V;
}

bool LoopRewriter::fitsNarrow(Value *V) const {
  return V->getType()->getIntegerBitWidth() == NarrowBits ||
         MaskedValueIsZero(V, APInt::getBitsSetFrom(WideBits, NarrowBits),
                           Query);
}

Divisor LoopRewriter::createDivisor(BinaryOperator &Division) {
  B.SetInsertPoint(L.getLoopPreheader()->getTerminator());
  bool IsSigned = isSigned(Division);
  Value *D = Division.getOperand(1), *Narrow;
  if (match(D, m_ZExt(m_Value(Narrow))) && fitsNarrow(D)) {
    D = B.CreateZExtOrTrunc(Narrow, B.getIntNTy(NarrowBits));
    IsSigned = false;
  } else if (IsSigned && match(D, m_SExt(m_Value(Narrow))) &&
             Narrow->getType()->getIntegerBitWidth() <= NarrowBits) {
    D = B.CreateSExt(Narrow, B.getIntNTy(NarrowBits));
  }
  // The loop may run no iteration, and then any divisor is allowed.
  D = B.CreateFreeze(D);
  Value *SignMask = B.getIntN(WideBits, 0);
  if (IsSigned) {
    SignMask = B.CreateSExt(B.CreateIsNeg(D), SignMask->getType());
    D = B.CreateBinaryIntrinsic(Intrinsic::abs, D, B.getFalse());
  }
  return {B.CreateBinaryIntrinsic(Intrinsic::umax, D,
                                  ConstantInt::get(D->getType(), 1)),
          SignMask};
}

Digits LoopRewriter::createDivision(Value *X, Value *Size) {
  Type *SizeTy = Size->getType();
  if (!fitsNarrow(X)) {
    Value *Wide = B.CreateZExt(Size, X->getType());
    Value *Quotient = B.CreateUDiv(X, Wide);
    if (auto *Division = dyn_cast<BinaryOperator>(Quotient))
      MostlyNarrow.push_back(Division);
    return {Quotient,
            B.CreateTrunc(B.CreateSub(X, B.CreateMul(Quotient, Wide)), SizeTy)};
  }
  Type *NarrowTy = B.getIntNTy(NarrowBits);
  X = B.CreateTrunc(X, NarrowTy);
  // A divisor past 32 bits goes into X no times.
  Value *Fits = B.CreateICmpULE(Size, ConstantInt::get(SizeTy, UINT32_MAX));
  Value *Low = B.CreateSelect(Fits, B.CreateTrunc(Size, NarrowTy),
                              ConstantInt::get(NarrowTy, 1));
  Value *Quotient =
      B.CreateSelect(Fits, B.CreateUDiv(X, Low), ConstantInt::get(NarrowTy, 0));
  return {Quotient,
          B.CreateZExt(B.CreateSub(X, B.CreateMul(Quotient, Low)), SizeTy)};
}

Value *LoopRewriter::createSigned(Value *Magnitude, const Divisor &D) {
  Value *Wide = B.CreateZExt(Magnitude, D.SignMask->getType());
  return B.CreateSub(B.CreateXor(Wide, D.SignMask), D.SignMask);
}

Digits LoopRewriter::createCarried(PHINode &Index, Value *Step,
                                   const Divisor &D) {
  BasicBlock *Preheader = L.getLoopPreheader(), *Latch = L.getLoopLatch();
  Digits First =
      createDivision(Index.getIncomingValueForBlock(Preheader), D.Size);
  Digits Stride = createDivision(Step, D.Size);
  Value *FirstQuotient = createSigned(First.Quotient, D);
  Value *QuotientStep = createSigned(Stride.Quotient, D);
  Value *Carry = createSigned(B.getInt32(1), D);
  // Testing against this cannot overflow, as adding the remainders could.
  Value *Room = B.CreateSub(D.Size, Stride.Remainder);

  B.SetInsertPoint(L.getHeader(), L.getHeader()->begin());
  PHINode *Quotient = B.CreatePHI(Index.getType(), 2, "quotient");
  PHINode *Remainder = B.CreatePHI(D.Size->getType(), 2, "remainder");

  B.SetInsertPoint(Latch->getTerminator());
  Value *Carries = B.CreateICmpUGE(Remainder, Room, "carries");
  Value *NextQuotient = B.CreateAdd(
      B.CreateAdd(Quotient, QuotientStep),
      B.CreateSelect(Carries, Carry, Constant::getNullValue(Carry->getType())));
  Value *NextRemainder =
      B.CreateSelect(Carries, B.CreateSub(Remainder, Room),
                     B.CreateAdd(Remainder, Stride.Remainder));
  Quotient->addIncoming(FirstQuotient, Preheader);
  Quotient->addIncoming(NextQuotient, Latch);
  Remainder->addIncoming(First.Remainder, Preheader);
  Remainder->addIncoming(NextRemainder, Latch);
  return {Quotient, Remainder};
}

void LoopRewriter::replace(BinaryOperator &Division, const Digits &Result) {
  B.SetInsertPoint(&Division);
  Value *Remainder = B.CreateZExt(Result.Remainder, Division.getType());
  Remainders.insert(Remainder);
  if (isRemainder(Division)) {
    Division.replaceAllUsesWith(Remainder);
  } else {
    // The front end spells a remainder `x - x / d * d`.
    auto Spelled = m_Sub(
        m_Specific(Division.getOperand(0)),
        m_c_Mul(m_Specific(&Division), m_Specific(Division.getOperand(1))));
    for (User *Product : Division.users())
      for (User *Difference : Product->users())
        if (match(Difference, Spelled))
          Difference->replaceAllUsesWith(Remainder);
    Division.replaceAllUsesWith(Result.Quotient);
  }
  Division.eraseFromParent();
}

Value *LoopRewriter::getStep(PHINode &Index, BinaryOperator &Division) const {
  BinaryOperator *Next;
  Value *Start, *Step;
  if (Index.getParent() != L.getHeader() ||
      !matchSimpleRecurrence(&Index, Next, Start, Step) ||
      !match(Next, m_NUWAdd(m_Value(), m_Value())) ||
      !L.isLoopInvariant(Step) || !fitsNarrow(Step))
    return nullptr;
  // Carrying costs every iteration something, so each has to divide.
  if (!Query.DT->dominates(Division.getParent(), L.getLoopLatch()))
    return nullptr;
  if (isSigned(Division) &&
      !isKnownNonNegative(&Index, Query.getWithInstruction(&Division)))
    return nullptr;
  return Step;
}

bool LoopRewriter::rewrite(BinaryOperator &Division) {
  Value *X = stripFreeze(Division.getOperand(0)), *D = Division.getOperand(1);
  if (!L.isLoopInvariant(D))
    return false;

  if (Remainders.contains(X)) {
    Divisor By = createDivisor(Division);
    B.SetInsertPoint(&Division);
    Digits Result = createDivision(X, By.Size);
    replace(Division, {createSigned(Result.Quotient, By), Result.Remainder});
    return true;
  }

  auto *Index = dyn_cast<PHINode>(X);
  Value *Step = Index ? getStep(*Index, Division) : nullptr;
  if (!Step)
    return false;
  Digits &Result = Carried[{Index, D, isSigned(Division)}];
  if (!Result.Quotient)
    Result = createCarried(*Index, Step, createDivisor(Division));
  replace(Division, Result);
  return true;
}

/// In an order that has each level of a nest after the one that feeds it.
static SmallVector<BinaryOperator *> findWideDivisions(Loop &L, LoopInfo &LI) {
  SmallVector<BinaryOperator *> Divisions;
  LoopBlocksRPO Blocks(&L);
  Blocks.perform(&LI);
  for (BasicBlock *BB : Blocks)
    if (LI.getLoopFor(BB) == &L)
      for (Instruction &I : *BB)
        if (I.isIntDivRem() && I.getType()->isIntegerTy(WideBits))
          Divisions.push_back(cast<BinaryOperator>(&I));
  return Divisions;
}

PreservedAnalyses CarryDivisionsPass::run(Function &F,
                                          FunctionAnalysisManager &FAM) {
  if (!isLowered(F) || F.hasOptNone())
    return PreservedAnalyses::all();
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  auto &Remarks = FAM.getResult<OptimizationRemarkEmitterAnalysis>(F);
  SimplifyQuery Query(F.getDataLayout(),
                      &FAM.getResult<DominatorTreeAnalysis>(F),
                      &FAM.getResult<AssumptionAnalysis>(F));

  bool Changed = false;
  SmallVector<Instruction *> MostlyNarrow;
  for (Loop *L : LI.getLoopsInPreorder()) {
    if (!L->getLoopPreheader() || !L->getLoopLatch())
      continue;
    LoopRewriter Rewriter(*L, Query, MostlyNarrow);
    unsigned Count = count_if(findWideDivisions(*L, LI), [&](auto *Division) {
      return Rewriter.rewrite(*Division);
    });
    if (!Count)
      continue;
    Changed = true;
    Remarks.emit([&] {
      return OptimizationRemark(PassName, "CarriedDivisions", L->getStartLoc(),
                                L->getHeader())
             << "replaced " << ore::NV("Count", Count)
             << " 64-bit division(s) of the loop's index by cheaper arithmetic "
                "[CarriedDivisions]";
    });
  }

  // Last, because it splits blocks.
  SmallSetVector<BasicBlock *, 4> Blocks;
  for (Instruction *Division : MostlyNarrow)
    Blocks.insert(Division->getParent());
  for (BasicBlock *BB : Blocks)
    bypassSlowDivision(BB, {{WideBits, NarrowBits}});
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
