//===- SimdLoop.cpp - Whether threads can be the lanes of a loop ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/SimdLoop.h"
#include "Support/Compat.h"
#include "Support/Lookup.h"
#include "Target/GPUTarget.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace slipstream;

static constexpr unsigned MinTrips = 16;
/// Every two accesses are compared.
static constexpr unsigned MaxAccesses = 256;

bool slipstream::endsSimdLoop(const Instruction &Latch) {
  // clang also calls the chunks of a plain `distribute` parallel, although one
  // team runs each in order.
  MDNode *ID = Latch.getMetadata(LLVMContext::MD_loop);
  MDNode *Wanted = findOptionMDForLoopID(ID, "llvm.loop.vectorize.enable");
  return findOptionMDForLoopID(ID, "llvm.loop.parallel_accesses") && Wanted &&
         Wanted->getNumOperands() == 2 &&
         mdconst::hasa<ConstantInt>(Wanted->getOperand(1)) &&
         mdconst::extract<ConstantInt>(Wanted->getOperand(1))->isOne();
}

bool slipstream::isTooShortForLanes(const Loop &L, ScalarEvolution &SE) {
  unsigned Trips = SE.getSmallConstantMaxTripCount(&L);
  return Trips && Trips < MinTrips;
}

bool slipstream::mayConflictAnywhere(const Instruction &A, const Instruction &B,
                                     AAResults &AA) {
  // Offsets and alias scopes hold within one iteration only.
  auto Anywhere = [](const Instruction &I) {
    AAMDNodes Tags;
    Tags.TBAA = I.getAAMetadata().TBAA;
    return MemoryLocation::getBeforeOrAfter(getLoadStorePointerOperand(&I),
                                            Tags);
  };
  return (isa<StoreInst>(A) || isa<StoreInst>(B)) &&
         !AA.isNoAlias(Anywhere(A), Anywhere(B));
}

namespace {
class SimdAnalyzer {
public:
  SimdAnalyzer(Loop &L, Function &F, FunctionAnalysisManager &FAM)
      : L(L), LI(FAM.getResult<LoopAnalysis>(F)),
        DT(FAM.getResult<DominatorTreeAnalysis>(F)),
        AA(FAM.getResult<AAManager>(F)),
        SE(FAM.getResult<ScalarEvolutionAnalysis>(F)),
        LAA(FAM.getResult<LoopAccessAnalysis>(F)) {
    Result.L = &L;
  }

  std::variant<SimdLoop, StringRef> run(bool HasPrivateMemory);

private:
  bool isCounted() const;
  /// A division may be safe only under a condition of the loop.
  bool canComputeAhead(const SCEV *S) const {
    return compat::createExpander(SE, "").isSafeToExpand(S);
  }
  bool canComputeAddress(Instruction *Access) const {
    return canComputeAhead(SE.getSCEV(getLoadStorePointerOperand(Access)));
  }
  bool findAccesses();
  bool classify(PHINode &Phi);
  bool classifyPhis();
  bool leavesOnlyResults() const;
  void findSteps();
  void proveIndependence();
  bool storesApart();

  Loop &L;
  LoopInfo &LI;
  DominatorTree &DT;
  AAResults &AA;
  ScalarEvolution &SE;
  LoopAccessInfoManager &LAA;
  SimdLoop Result;
  SmallVectorImpl<Instruction *> &Accesses = Result.Accesses;
};
} // namespace

bool SimdAnalyzer::isCounted() const {
  return L.isLoopSimplifyForm() && L.getExitingBlock() == L.getLoopLatch() &&
         isa<BranchInst>(L.getLoopLatch()->getTerminator()) &&
         SE.hasLoopInvariantBackedgeTakenCount(&L) &&
         SE.getTypeSizeInBits(SE.getBackedgeTakenCount(&L)->getType()) <= 64 &&
         canComputeAhead(SE.getBackedgeTakenCount(&L));
}

/// Fails if the loop has an effect other than plain loads and stores.
bool SimdAnalyzer::findAccesses() {
  LoopBlocksRPO Blocks(&L);
  Blocks.perform(&LI);
  for (BasicBlock *BB : Blocks)
    for (Instruction &I : *BB) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (I.isAtomic() || I.isVolatile() || (Call && Call->isConvergent()))
        return false;
      if (isa<LoadInst, StoreInst>(I))
        Accesses.push_back(&I);
      else if ((I.mayReadOrWriteMemory() || I.mayHaveSideEffects()) &&
               !isAssumeLikeIntrinsic(&I))
        return false;
    }
  return Accesses.size() <= MaxAccesses && L.isAnnotatedParallel();
}

static bool isSupported(const RecurrenceDescriptor &Reduction, Type *Ty) {
  using K = RecurKind;
  return Reduction.getRecurrenceType() == Ty && !Reduction.IntermediateStore &&
         !Ty->isVectorTy() && Ty->getPrimitiveSizeInBits() <= 64 &&
         is_contained({K::Add, K::Mul, K::Or, K::And, K::Xor, K::SMin, K::SMax,
                       K::UMin, K::UMax, K::FAdd, K::FMul, K::FMulAdd, K::FMin,
                       K::FMax},
                      Reduction.getRecurrenceKind());
}

/// Only a `reduction` clause lets a `simd` loop carry a sum from one iteration
/// to the next, and that clause allows any order.
bool SimdAnalyzer::classifyPhis() {
  // LLVM sees a floating-point minimum or maximum only if these allow any
  // order.
  Function &F = *L.getHeader()->getParent();
  AttributeList Attributes = F.getAttributes();
  F.addFnAttr("no-nans-fp-math", "true");
  F.addFnAttr("no-signed-zeros-fp-math", "true");
  bool AreKnown = all_of(L.getHeader()->phis(),
                         [&](PHINode &Phi) { return classify(Phi); });
  F.setAttributes(Attributes);
  return AreKnown;
}

bool SimdAnalyzer::classify(PHINode &Phi) {
  const auto *Walk = SE.isSCEVable(Phi.getType())
                         ? dyn_cast<SCEVAddRecExpr>(SE.getSCEV(&Phi))
                         : nullptr;
  if (Walk && Walk->getLoop() == &L && Walk->isAffine()) {
    Result.Inductions.push_back(&Phi);
    return true;
  }
  RecurrenceDescriptor Reduction;
  if (!RecurrenceDescriptor::isReductionPHI(&Phi, &L, Reduction) ||
      !isSupported(Reduction, Phi.getType()))
    return false;
  Result.Reductions.emplace_back(&Phi, Reduction.getRecurrenceKind());
  return true;
}

/// Whether the code after the loop uses only reductions, and values that follow
/// from the trip count.
bool SimdAnalyzer::leavesOnlyResults() const {
  return all_of(L.getExitBlock()->phis(), [&](PHINode &Phi) {
    Value *Last = Phi.getIncomingValue(0);
    auto Reduces = [&](PHINode *Sum) {
      return Sum->getIncomingValueForBlock(L.getLoopLatch()) == Last;
    };
    return any_of(make_first_range(Result.Reductions), Reduces) ||
           (SE.isSCEVable(Last->getType()) &&
            SE.isLoopInvariant(SE.getSCEVAtScope(Last, L.getParentLoop()), &L));
  });
}

void SimdAnalyzer::findSteps() {
  // The last place ahead of an access that every iteration passes once.
  auto GetPlace = [&](Instruction *I) {
    BasicBlock *BB = I->getParent();
    while (LI.getLoopFor(BB) != &L || !DT.dominates(BB, L.getLoopLatch()))
      BB = DT[BB]->getIDom()->getBlock();
    return BB == I->getParent() ? I : BB->getTerminator();
  };
  SmallVector<Instruction *> Steps, Unordered;
  for (Instruction *I : Accesses) {
    Instruction *Place = GetPlace(I);
    auto Conflicts = [&](Instruction *Other) {
      return mayConflictAnywhere(*I, *Other, AA);
    };
    if (any_of(Unordered, Conflicts)) {
      erase_if(Unordered,
               [&](Instruction *Other) { return GetPlace(Other) != Place; });
      if (any_of(Unordered, Conflicts))
        return;
      Steps.push_back(Place);
    }
    Unordered.push_back(I);
  }
  Result.Steps = std::move(Steps);
}

void SimdAnalyzer::proveIndependence() {
  if (!all_of(Accesses, [&](Instruction *I) { return canComputeAddress(I); }))
    return;
  // With the metadata, the analysis would take the loop's word for it.
  MDNode *ID = L.getLoopID();
  L.setLoopID(nullptr);
  const LoopAccessInfo &Info = LAA.getInfo(L);
  L.setLoopID(ID);
  // It guesses that a stride which is not constant is 1.
  if (!Info.canVectorizeMemory() || !Info.getSymbolicStrides().empty())
    return;
  const MemoryDepChecker &Checker = Info.getDepChecker();
  auto StaysInIteration = [&](const MemoryDepChecker::Dependence &D) {
    Instruction *A = D.getSource(Checker), *B = D.getDestination(Checker);
    return getLoadStoreType(A) == getLoadStoreType(B) &&
           SE.getSCEV(getLoadStorePointerOperand(A)) ==
               SE.getSCEV(getLoadStorePointerOperand(B));
  };
  if (Checker.getDependences() &&
      all_of(*Checker.getDependences(), StaysInIteration))
    Result.Independence = &Info;
}

/// Of two iterations that store to one address, the later would have to win.
bool SimdAnalyzer::storesApart() {
  Result.Assumptions = std::make_unique<PredicatedScalarEvolution>(SE, L);
  for (Instruction *I : make_filter_range(Accesses, IsaPred<StoreInst>)) {
    const SCEVAddRecExpr *Walk =
        Result.Assumptions->getAsAddRec(getLoadStorePointerOperand(I));
    if (!Walk || Walk->getLoop() != &L || !Walk->isAffine() ||
        !canComputeAddress(I))
      return false;
    const SCEV *Stride = Walk->getStepRecurrence(SE);
    uint64_t Size = MemoryLocation::get(I).Size.getValue();
    if (const auto *Known = dyn_cast<SCEVConstant>(Stride); !Known)
      Result.Strides.emplace_back(Stride, Size);
    else if (Known->getAPInt().abs().ult(Size))
      return false;
  }
  return true;
}

static bool mayBePrivate(Instruction *Access) {
  Value *Object =
      getUnderlyingObject(getLoadStorePointerOperand(Access), FullLookup);
  return !isa<Argument, GlobalVariable>(Object) || getSharedVariable(*Object);
}

std::variant<SimdLoop, StringRef> SimdAnalyzer::run(bool HasPrivateMemory) {
  if (!isCounted())
    return "its iterations cannot be counted ahead";
  if (isTooShortForLanes(L, SE))
    return "it has too few iterations";
  if (!findAccesses())
    return "it has a call, an atomic or too many accesses";
  if (HasPrivateMemory && any_of(Accesses, mayBePrivate))
    return "it may access a local array";
  if (!classifyPhis() || !leavesOnlyResults())
    return "it passes on a value that is not a simple reduction";
  if (!storesApart())
    return "two of its iterations may store to one address";
  findSteps();
  if (!Result.Steps || !Result.Steps->empty())
    proveIndependence();
  if (!Result.Steps && !Result.Independence)
    return "an iteration may depend on an earlier one";
  return std::move(Result);
}

std::variant<SimdLoop, StringRef>
slipstream::analyzeSimdLoop(Loop &L, FunctionAnalysisManager &FAM,
                            bool HasPrivateMemory) {
  return SimdAnalyzer(L, *L.getHeader()->getParent(), FAM)
      .run(HasPrivateMemory);
}
