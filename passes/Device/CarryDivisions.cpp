//===- CarryDivisions.cpp - Indices without division ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/CarryDivisions.h"
#include "Analysis/Selection.h"
#include "OpenMP/Kernel.h"
#include "Support/Remarks.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace slipstream;

#define DEBUG_TYPE "slip-carry-divisions"
static constexpr unsigned WideBits = 64, NarrowBits = 32;
/// The largest divisor whose remainders leave room for a step in 32 bits.
static constexpr uint64_t MaxSmallDivisor = 1ULL << 31;

namespace {
/// A divisor that does not change in the loop.
struct Divisor {
  /// The magnitude, at least 1. An i32 if it is sure to be small, else an i64.
  Value *Size;
  /// An i64: -1 if the divisor is negative, else 0.
  Value *SignMask;
  /// Whether each remainder is sure to fit 32 bits.
  bool HasNarrowRemainders;
};

struct Digits {
  /// An i64, and a value of the type of the divisor's size.
  Value *Quotient = nullptr, *Remainder = nullptr;
};

class LoopRewriter {
public:
  LoopRewriter(Loop &L, const SimplifyQuery &Query, ScalarEvolution &SE)
      : L(L), Query(Query), SE(SE),
        B(L.getHeader()->getContext(), InstSimplifyFolder(Query.DL)) {}

  /// Returns whether \p Division, which it may erase, was rewritten.
  bool rewrite(BinaryOperator &Division);

private:
  bool fits(Value *V, unsigned Bits) const {
    return MaskedValueIsZero(V, APInt::getBitsSetFrom(WideBits, Bits), Query);
  }
  /// The step of \p Index, if \p Division of it is to be carried.
  Value *getStep(PHINode &Index, BinaryOperator &Division) const;
  bool cancelsOut(Instruction &Quotient) const;
  bool isPositive(Value *V) const;
  Divisor createDivisor(BinaryOperator &Division);
  Value *createSigned(Value *Magnitude, const Divisor &D);
  /// \p X is below 2^32, or below twice a divisor that is not small.
  Digits createDivision(Value *X, const Divisor &D);
  Digits createCarried(PHINode &Index, Value *Step, const Divisor &D);
  /// Makes the remainder an i64, and notes it if it is narrow.
  Digits widen(const Digits &Result, const Divisor &D);

  Loop &L;
  const SimplifyQuery &Query;
  ScalarEvolution &SE;
  IRBuilder<InstSimplifyFolder> B;
  /// By index, divisor and signedness: `/` and `%` share the digits.
  SmallDenseMap<std::tuple<Value *, Value *, unsigned>, Digits> Carried;
  /// What the narrow remainders have become, for the next level of a nest.
  SmallPtrSet<Value *, 4> NarrowRemainders;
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

/// The tests around a nest usually show this of its levels' trip counts.
bool LoopRewriter::isPositive(Value *V) const {
  Value *X, *Y;
  if (match(V, m_SExt(m_Value(X))))
    return isPositive(X);
  if (match(V, m_NSWMul(m_Value(X), m_Value(Y))))
    return isPositive(X) && isPositive(Y);
  return SE.isLoopEntryGuardedByCond(&L, CmpInst::ICMP_SGT, SE.getSCEV(V),
                                     SE.getZero(V->getType()));
}

Divisor LoopRewriter::createDivisor(BinaryOperator &Division) {
  B.SetInsertPoint(L.getLoopPreheader()->getTerminator());
  Value *D = Division.getOperand(1);
  bool HasNarrowRemainders = fits(D, NarrowBits);
  bool MayBeNegative =
      isSigned(Division) && !HasNarrowRemainders && !isPositive(D);
  if (fits(D, NarrowBits - 1) ||
      (isSigned(Division) &&
       ComputeMaxSignificantBits(D, Query.DL) <= NarrowBits)) {
    D = B.CreateTrunc(D, B.getInt32Ty());
    HasNarrowRemainders = true;
  }

  // The loop may never divide, and then any divisor is allowed.
  D = B.CreateFreeze(D);
  Value *SignMask = B.getInt64(0);
  if (MayBeNegative) {
    SignMask = B.CreateSExt(B.CreateIsNeg(D), B.getInt64Ty());
    D = B.CreateBinaryIntrinsic(Intrinsic::abs, D, B.getFalse());
  }
  return {B.CreateBinaryIntrinsic(Intrinsic::umax, D,
                                  ConstantInt::get(D->getType(), 1)),
          SignMask, HasNarrowRemainders};
}

Value *LoopRewriter::createSigned(Value *Magnitude, const Divisor &D) {
  Value *Wide = B.CreateZExt(Magnitude, B.getInt64Ty());
  return B.CreateSub(B.CreateXor(Wide, D.SignMask), D.SignMask);
}

Digits LoopRewriter::createDivision(Value *X, const Divisor &D) {
  Type *Ty = D.Size->getType();
  X = B.CreateZExtOrTrunc(X, Ty);
  Value *IsSmall =
      Ty->isIntegerTy(NarrowBits)
          ? B.getTrue()
          : B.CreateICmpULE(D.Size, B.getInt64(MaxSmallDivisor), "is.small");
  Value *Small = B.CreateSelect(IsSmall, B.CreateTrunc(D.Size, B.getInt32Ty()),
                                B.getInt32(1));
  Value *Quotient = B.CreateSelect(
      IsSmall, B.CreateUDiv(B.CreateTrunc(X, B.getInt32Ty()), Small),
      B.CreateZExt(B.CreateICmpUGE(X, D.Size), B.getInt32Ty()));
  return {createSigned(Quotient, D),
          B.CreateSub(X, B.CreateMul(B.CreateZExt(Quotient, Ty), D.Size))};
}

Digits LoopRewriter::createCarried(PHINode &Index, Value *Step,
                                   const Divisor &D) {
  BasicBlock *Preheader = L.getLoopPreheader(), *Latch = L.getLoopLatch();
  Type *Ty = D.Size->getType();
  Digits First = {B.getInt64(0), Index.getIncomingValueForBlock(Preheader)};
  // A chunk may start anywhere.
  if (!fits(First.Remainder, NarrowBits)) {
    Value *Size = B.CreateZExt(D.Size, B.getInt64Ty());
    Value *Quotient = B.CreateUDiv(First.Remainder, Size);
    First = {createSigned(Quotient, D),
             B.CreateSub(First.Remainder, B.CreateMul(Quotient, Size))};
  }
  First.Remainder = B.CreateTrunc(First.Remainder, Ty);
  Step = B.CreateTrunc(Step, Ty);

  B.SetInsertPoint(L.getHeader(), L.getHeader()->begin());
  PHINode *Base = B.CreatePHI(B.getInt64Ty(), 2, "quotient.before");
  PHINode *Rest = B.CreatePHI(Ty, 2, "undivided");
  B.SetInsertPoint(L.getHeader(), L.getHeader()->getFirstInsertionPt());
  Digits Result = createDivision(Rest, D);
  Result.Quotient = B.CreateAdd(Base, Result.Quotient, "quotient");
  Value *NextRest = B.CreateAdd(Result.Remainder, Step);

  Base->addIncoming(First.Quotient, Preheader);
  Base->addIncoming(Result.Quotient, Latch);
  Rest->addIncoming(First.Remainder, Preheader);
  Rest->addIncoming(NextRest, Latch);
  return Result;
}

Digits LoopRewriter::widen(const Digits &Result, const Divisor &D) {
  Value *Remainder =
      B.CreateZExt(Result.Remainder, B.getInt64Ty(), "remainder");
  if (D.HasNarrowRemainders)
    NarrowRemainders.insert(Remainder);
  return {Result.Quotient, Remainder};
}

static void replace(BinaryOperator &Division, const Digits &Result) {
  if (isRemainder(Division)) {
    Division.replaceAllUsesWith(Result.Remainder);
  } else {
    // The front end spells a remainder `x - x / d * d`.
    auto Spelled = m_Sub(
        m_Specific(Division.getOperand(0)),
        m_c_Mul(m_Specific(&Division), m_Specific(Division.getOperand(1))));
    for (User *Product : Division.users())
      for (User *Difference : make_early_inc_range(Product->users()))
        if (match(Difference, Spelled)) {
          Difference->replaceAllUsesWith(Result.Remainder);
          cast<Instruction>(Difference)->eraseFromParent();
        }
    Division.replaceAllUsesWith(Result.Quotient);
  }
  Division.eraseFromParent();
}

/// Whether the loop only puts the index together again, as in `a[i * n + j]`.
/// Later passes then drop the division, which they could not do once carried.
bool LoopRewriter::cancelsOut(Instruction &Quotient) const {
  const SCEV *Term = SE.getSCEV(&Quotient);
  SmallSetVector<Instruction *, 16> Dependents;
  Dependents.insert(&Quotient);
  for (size_t Index = 0; Index != Dependents.size(); ++Index)
    for (User *U : Dependents[Index]->users()) {
      auto *I = cast<Instruction>(U);
      if (I->isIntDivRem()) {
        if (isRemainder(*I) || !cancelsOut(*I))
          return false;
      } else if (!I->getType()->isIntegerTy() ||
                 !isa<BinaryOperator, CastInst>(I) ||
                 isa<SCEVUnknown>(SE.getSCEV(I))) {
        return false;
      } else if (SCEVExprContains(SE.getSCEV(I),
                                  [&](const SCEV *S) { return S == Term; })) {
        Dependents.insert(I);
      }
    }
  return true;
}

Value *LoopRewriter::getStep(PHINode &Index, BinaryOperator &Division) const {
  BinaryOperator *Next;
  Value *Start, *Step;
  if (Index.getParent() != L.getHeader() ||
      !matchSimpleRecurrence(&Index, Next, Start, Step) ||
      !match(Next, m_NUWAdd(m_Value(), m_Value())) ||
      !L.isLoopInvariant(Step) || !fits(Step, NarrowBits - 1))
    return nullptr;
  // Every iteration will divide, so each should have done so before.
  if (!Query.DT->dominates(Division.getParent(), L.getLoopLatch()))
    return nullptr;
  if (isSigned(Division) &&
      !isKnownNonNegative(&Index, Query.getWithInstruction(&Division)))
    return nullptr;
  return Step;
}

bool LoopRewriter::rewrite(BinaryOperator &Division) {
  Value *X = stripFreeze(Division.getOperand(0)), *By = Division.getOperand(1);
  if (!L.isLoopInvariant(By))
    return false;

  if (NarrowRemainders.contains(X)) {
    Divisor D = createDivisor(Division);
    B.SetInsertPoint(&Division);
    // The remainder by a small divisor has a bit to spare for a reciprocal.
    if (Value *Narrow; match(X, m_ZExt(m_Value(Narrow))))
      B.CreateAssumption(B.CreateIsNotNeg(Narrow));
    replace(Division, widen(createDivision(X, D), D));
    return true;
  }

  auto *Index = dyn_cast<PHINode>(X);
  Value *Step = Index ? getStep(*Index, Division) : nullptr;
  if (!Step || any_of(Division.getOperand(0)->users(), [&](User *U) {
        return match(U, m_IDiv(m_Value(), m_Specific(By))) &&
               cancelsOut(*cast<Instruction>(U));
      }))
    return false;
  Digits &Result = Carried[{Index, By, isSigned(Division)}];
  if (!Result.Quotient) {
    Divisor D = createDivisor(Division);
    Result = widen(createCarried(*Index, Step, D), D);
  }
  replace(Division, Result);
  return true;
}

/// Where an index now only ends \p L, counts down what is left of it instead,
/// which frees the registers of its bound.
static void countDown(Loop &L) {
  auto *Exit = dyn_cast<BranchInst>(L.getLoopLatch()->getTerminator());
  if (!Exit || !Exit->isConditional() ||
      Exit->getSuccessor(0) != L.getHeader() ||
      L.contains(Exit->getSuccessor(1)))
    return;
  Value *Stay = Exit->getCondition(), *Start, *Step;
  match(Stay, m_And(m_Value(Stay), m_Value()));
  auto *Test = dyn_cast<ICmpInst>(Stay);
  if (!Test || Test->getPredicate() != CmpInst::ICMP_ULT)
    return;
  auto *Next = dyn_cast<BinaryOperator>(Test->getOperand(0));
  Value *End = Test->getOperand(1);
  PHINode *Index;
  if (!Next || !match(Next, m_NUWAdd(m_Value(), m_Value())) ||
      !matchSimpleRecurrence(Next, Index, Start, Step) ||
      Index->getParent() != L.getHeader() || !Index->hasOneUse() ||
      !Next->hasNUses(2) || !L.isLoopInvariant(End))
    return;

  IRBuilder<> B(L.getLoopPreheader()->getTerminator());
  Value *All = B.CreateBinaryIntrinsic(Intrinsic::usub_sat, End, Start);
  B.SetInsertPoint(Index);
  PHINode *Left = B.CreatePHI(End->getType(), 2, "left");
  B.SetInsertPoint(Test);
  Left->addIncoming(All, L.getLoopPreheader());
  Left->addIncoming(B.CreateSub(Left, Step), L.getLoopLatch());
  Test->replaceAllUsesWith(B.CreateICmpUGT(Left, Step));
  Test->eraseFromParent();
  RecursivelyDeleteDeadPHINode(Index);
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
  if (!isLowered(F) || isOffLimits(F))
    return PreservedAnalyses::all();
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  auto &Remarks = FAM.getResult<OptimizationRemarkEmitterAnalysis>(F);
  SimplifyQuery Query(F.getDataLayout(),
                      &FAM.getResult<DominatorTreeAnalysis>(F),
                      &FAM.getResult<AssumptionAnalysis>(F));

  bool Changed = false;
  for (Loop *L : LI.getLoopsInPreorder()) {
    if (!L->getLoopPreheader() || !L->getLoopLatch())
      continue;
    LoopRewriter Rewriter(*L, Query, FAM.getResult<ScalarEvolutionAnalysis>(F));
    unsigned Count = count_if(findWideDivisions(*L, LI), [&](auto *Division) {
      return Rewriter.rewrite(*Division);
    });
    if (!Count)
      continue;
    countDown(*L);
    Changed = true;
    Remarks.emit([&] {
      return OptimizationRemark(DEBUG_TYPE, "CarriedDivisions",
                                L->getStartLoc(), L->getHeader())
             << "replaced " << ore::NV("Count", Count)
             << " 64-bit division(s) of the loop's index by cheaper arithmetic "
                "[CarriedDivisions]";
    });
  }

  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
