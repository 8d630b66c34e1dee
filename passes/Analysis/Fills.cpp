//===- Fills.cpp - Buffers that a kernel overwrites whole -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Fills.h"
#include "OpenMP/Outlined.h"
#include "OpenMP/Runtime.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace slipstream;

static constexpr unsigned MaxInlined = 2000;

static Function *createSerialCopy(Function &Kernel,
                                  FunctionAnalysisManager &FAM,
                                  function_ref<bool(Function &)> MayRelyOn) {
  ValueToValueMapTy Map;
  Function *Copy = CloneFunction(&Kernel, Map);
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(*Copy))
    if (auto *Call = dyn_cast<CallBase>(&I))
      Calls.push_back(Call);
  unsigned Inlined = 0;
  // Outermost first, so that the budget goes to the regions.
  for (size_t I = 0; I != Calls.size() && Inlined <= MaxInlined; ++I) {
    CallBase &Call = *Calls[I];
    Function *Callee = Call.getCalledFunction();
    if (!Callee || Callee->isIntrinsic() || expandForOneThread(Call, Calls) ||
        classifyCall(Call) != Routine::None || !MayRelyOn(*Callee))
      continue;
    Inlined += Callee->getInstructionCount();
    InlineFunctionInfo Info;
    if (Inlined <= MaxInlined && isa<CallInst>(Call) &&
        InlineFunction(Call, Info).isSuccess())
      append_range(Calls, Info.InlinedCallSites);
  }
  auto Run = [&](auto Pass) { FAM.invalidate(*Copy, Pass.run(*Copy, FAM)); };
  Run(SROAPass(SROAOptions::PreserveCFG));
  Run(EarlyCSEPass());
  Run(SimplifyCFGPass());
  return Copy;
}

namespace {
/// Puts given values in, and goes to the first trip of all other loops.
class Substitution : public SCEVRewriteVisitor<Substitution> {
public:
  Substitution(ScalarEvolution &SE, LoopInfo &LI)
      : SCEVRewriteVisitor(SE), LI(LI) {}

  const SCEV *visitUnknown(const SCEVUnknown *S) {
    if (auto *A = dyn_cast<Argument>(S->getValue());
        A && A->getType()->isIntegerTy(64) && (!Parameter || A == Parameter)) {
      Parameter = A;
      return SE.getAddExpr(createSmall(S), SE.getOne(A->getType()));
    }
    auto *Phi = dyn_cast<PHINode>(S->getValue());
    Loop *L = Phi ? LI.getLoopFor(Phi->getParent()) : nullptr;
    if (!L || L->getHeader() != Phi->getParent() || !isOuter(L) ||
        !L->getLoopPredecessor())
      return S;
    return visit(
        SE.getSCEV(Phi->getIncomingValueForBlock(L->getLoopPredecessor())));
  }

  const SCEV *visitAddRecExpr(const SCEVAddRecExpr *S) {
    if (isOuter(S->getLoop()))
      return visit(S->getStart());
    if (S->getLoop() != Inner || !S->isAffine())
      return S;
    const SCEV *Step = visit(S->getStepRecurrence(SE));
    return SE.getAddExpr(
        visit(S->getStart()),
        SE.getMulExpr(Step, SE.getTruncateOrZeroExtend(Trip, Step->getType())));
  }

  /// Any i64 below Fill::MaxCount.
  const SCEV *createSmall(const SCEV *Unknown) {
    LLVMContext &Context = SE.getContext();
    return SE.getZeroExtendExpr(
        SE.getTruncateOrZeroExtend(
            Unknown, Type::getIntNTy(Context, Log2_64(Fill::MaxCount))),
        Type::getInt64Ty(Context));
  }

  const Loop *Inner = nullptr;
  /// Stands for the number of any trip of that loop.
  const SCEV *Trip = nullptr;
  /// The first integer parameter that is met is taken to be a valid count.
  Argument *Parameter = nullptr;

private:
  bool isOuter(const Loop *L) const { return L != Inner && L->contains(Inner); }
  LoopInfo &LI;
};

class FillProver {
public:
  FillProver(Function &F, FunctionAnalysisManager &FAM)
      : F(F), LI(FAM.getResult<LoopAnalysis>(F)),
        DT(FAM.getResult<DominatorTreeAnalysis>(F)),
        PDT(FAM.getResult<PostDominatorTreeAnalysis>(F)),
        SE(FAM.getResult<ScalarEvolutionAnalysis>(F)) {
    findUnaffected();
  }

  std::optional<Fill> prove(StoreInst &Store, Argument &Buffer);

private:
  void findUnaffected();
  const SCEV *countTrips(const Loop &L, ICmpInst &Test, Substitution &Put);
  bool isReached(const Loop &L, Substitution &Put);

  Function &F;
  LoopInfo &LI;
  DominatorTree &DT;
  PostDominatorTree &PDT;
  ScalarEvolution &SE;
  /// The blocks that start, the first time, as they would with many threads.
  SmallPtrSet<BasicBlock *, 16> Unaffected;
};
} // namespace

void FillProver::findUnaffected() {
  SmallPtrSet<const BasicBlock *, 16> Affecting;
  SmallPtrSet<const Loop *, 4> AffectingLoops;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I);
        Call && mayInvolveOtherThreads(*Call)) {
      Affecting.insert(I.getParent());
      for (Loop *L = LI.getLoopFor(I.getParent()); L; L = L->getParentLoop())
        AffectingLoops.insert(L);
    }
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    if (all_of(predecessors(Block), [&](BasicBlock *Before) {
          for (Loop *L = LI.getLoopFor(Before); L && !L->contains(Block);
               L = L->getParentLoop())
            if (AffectingLoops.contains(L))
              return false;
          return DT.dominates(Block, Before) ||
                 (Unaffected.contains(Before) && !Affecting.contains(Before));
        }))
      Unaffected.insert(Block);
}

/// Adds the values that carry over between trips of \p L and lead to \p V.
static void collectCarried(Value *V, const Loop &L,
                           SmallPtrSetImpl<Value *> &Seen,
                           SmallVectorImpl<PHINode *> &Carried) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !L.contains(I) || !Seen.insert(I).second)
    return;
  if (auto *Phi = dyn_cast<PHINode>(I))
    return Carried.push_back(Phi);
  for (Value *Operand : I->operands())
    collectCarried(Operand, L, Seen, Carried);
}

/// A number of trips for which \p Test passes: the count, or a constant.
const SCEV *FillProver::countTrips(const Loop &L, ICmpInst &Test,
                                   Substitution &Put) {
  const SCEV *Counter = Put.visit(SE.getSCEV(Test.getOperand(0)));
  const SCEV *Bound = Put.visit(SE.getSCEV(Test.getOperand(1)));
  ICmpInst::Predicate Predicate = Test.getPredicate();
  Type *Ty = Counter->getType();
  if (!Ty->isIntegerTy(32) && !Ty->isIntegerTy(64))
    return nullptr;
  if (Counter != SE.getTruncateOrNoop(Put.Trip, Ty) ||
      !SE.isLoopInvariant(SE.getSCEV(Test.getOperand(1)), &L))
    return nullptr;
  if (ICmpInst::isLE(Predicate))
    Bound = SE.getAddExpr(Bound, SE.getOne(Ty));
  else if (!ICmpInst::isLT(Predicate))
    return nullptr;
  if (const auto *Constant = dyn_cast<SCEVConstant>(Bound))
    return !Constant->isZero() && Constant->getAPInt().ule(Fill::MaxCount)
               ? Bound
               : nullptr;
  if (!Put.Parameter ||
      Bound != SE.getTruncateOrNoop(Put.visit(SE.getSCEV(Put.Parameter)), Ty))
    return nullptr;
  return Bound;
}

/// Walks from the entry, past what does not decide whether \p L runs.
bool FillProver::isReached(const Loop &L, Substitution &Put) {
  BasicBlock *Header = L.getHeader();
  SmallPtrSet<BasicBlock *, 16> Seen;
  for (BasicBlock *Block = &F.getEntryBlock();
       Block && Seen.insert(Block).second;) {
    if (Block == Header)
      return true;
    auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
    auto *Test = Branch && Branch->isConditional()
                     ? dyn_cast<ICmpInst>(Branch->getCondition())
                     : nullptr;
    std::optional<bool> Outcome;
    if (Test)
      Outcome = SE.evaluatePredicate(
          Test->getPredicate(), Put.visit(SE.getSCEV(Test->getOperand(0))),
          Put.visit(SE.getSCEV(Test->getOperand(1))));
    DomTreeNode *Join = PDT.getNode(Block)->getIDom();
    BasicBlock *Next = Outcome ? Branch->getSuccessor(*Outcome ? 0 : 1)
                       : Join  ? Join->getBlock()
                               : nullptr;
    // A jump may not pass the end of a first trip.
    for (const Loop *Outer = L.getParentLoop(); Outer && Next && !Outcome;
         Outer = Outer->getParentLoop())
      if (Outer->contains(Block) &&
          (!Outer->getLoopLatch() ||
           !DT.dominates(Next, Outer->getLoopLatch())))
        return false;
    Block = Next;
  }
  return false;
}

std::optional<Fill> FillProver::prove(StoreInst &Store, Argument &Buffer) {
  // Front ends test a loop's counter in its header.
  const Loop *L = LI.getLoopFor(Store.getParent());
  BasicBlock *Header = L ? L->getHeader() : nullptr;
  if (!Unaffected.contains(Header) || L->getExitingBlock() != Header ||
      !L->getLoopLatch() || !DT.dominates(Store.getParent(), L->getLoopLatch()))
    return std::nullopt;
  auto *Branch = dyn_cast<BranchInst>(Header->getTerminator());
  auto *Test = Branch ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
  if (!Test || !L->contains(Branch->getSuccessor(0)))
    return std::nullopt;
  SmallPtrSet<Value *, 16> Seen;
  SmallVector<PHINode *> Carried;
  collectCarried(Test, *L, Seen, Carried);
  collectCarried(Store.getPointerOperand(), *L, Seen, Carried);
  if (Carried.size() != 1 || !Carried.front()->getType()->isIntegerTy())
    return std::nullopt;

  Substitution Put(SE, LI);
  Put.Inner = L;
  Put.Trip = Put.createSmall(SE.getUnknown(Carried.front()));
  const SCEV *Trips = countTrips(*L, *Test, Put);
  if (!Trips)
    return std::nullopt;
  const auto *Constant = dyn_cast<SCEVConstant>(Trips);
  uint64_t Size = F.getDataLayout()
                      .getTypeStoreSize(Store.getValueOperand()->getType())
                      .getKnownMinValue();
  const SCEV *Wanted = SE.getAddExpr(
      SE.getSCEV(&Buffer),
      SE.getMulExpr(Put.Trip, SE.getConstant(Put.Trip->getType(), Size)));
  // With a constant bound, the host checks no parameter.
  if (Put.visit(SE.getSCEV(Store.getPointerOperand())) != Wanted ||
      !isReached(*L, Put) || (Constant && Put.Parameter))
    return std::nullopt;
  if (Constant)
    Size *= Constant->getAPInt().getZExtValue();
  if (Size == 0 || Size > UINT32_MAX)
    return std::nullopt;
  return Fill{Constant ? 0 : Put.Parameter->getArgNo(),
              static_cast<uint32_t>(Size)};
}

void slipstream::findFills(Function &Kernel, KernelUses &Uses,
                           FunctionAnalysisManager &FAM,
                           function_ref<bool(Function &)> MayRelyOn) {
  auto IsOpen = [](const ParameterUse &Use) {
    return Use.Writes && !Use.Reads && !Use.Fills;
  };
  if (none_of(Uses, IsOpen))
    return;
  Function *Copy = createSerialCopy(Kernel, FAM, MayRelyOn);
  FillProver Prover(*Copy, FAM);
  for (Instruction &I : instructions(*Copy))
    if (auto *Store = dyn_cast<StoreInst>(&I))
      if (auto *Buffer = dyn_cast<Argument>(
              getUnderlyingObject(Store->getPointerOperand()));
          Buffer && IsOpen(Uses[Buffer->getArgNo()]) &&
          Buffer->getType() == Store->getPointerOperandType())
        Uses[Buffer->getArgNo()].Fills = Prover.prove(*Store, *Buffer);
  // Behind the copy are only the intrinsics that it came to need.
  Module &M = *Kernel.getParent();
  for (Function &F :
       make_early_inc_range(make_range(Copy->getIterator(), M.end()))) {
    FAM.clear(F, F.getName());
    F.eraseFromParent();
  }
}
