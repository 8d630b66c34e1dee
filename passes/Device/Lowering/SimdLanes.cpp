//===- SimdLanes.cpp - Threads as the lanes of simd loops -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/SimdLanes.h"
#include "Analysis/SimdLoop.h"
#include "Device/Lowering/Building.h"
#include "Device/Lowering/Regions.h"
#include "Device/Lowering/Schedule.h"
#include "Device/Lowering/TeamCombiner.h"
#include "Support/Compat.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace slipstream;

/// The analyses are redone after each loop.
static constexpr unsigned MaxLoops = 32;

namespace {
class LaneSpreader {
public:
  LaneSpreader(SimdLoop &Simd, const KernelModel &Model,
               const GPUTarget &Target, ScalarEvolution &SE, bool OverGrid)
      : Simd(Simd), L(*Simd.L), Model(Model), Target(Target), SE(SE),
        Expander(compat::createExpander(SE, "simd")), OverGrid(OverGrid),
        InStep(Simd.Steps && !(OverGrid || Simd.Steps->empty())),
        Entry(L.getLoopPreheader()), Latch(L.getLoopLatch()),
        Exit(L.getExitBlock()), B(Entry->getTerminator()) {}

  void run();

private:
  Value *expand(const SCEV *S) {
    return Expander.expandCodeFor(S, S->getType(), Entry->getTerminator());
  }
  Value *createFailure();
  void replaceFinalValues();
  void createLanes(Value *Fails);
  void createCounter();
  void keepInStep();
  void combineReductions();

  SimdLoop &Simd;
  Loop &L;
  const KernelModel &Model;
  const GPUTarget &Target;
  ScalarEvolution &SE;
  SCEVExpander Expander;
  bool OverGrid, InStep;
  BasicBlock *Entry, *Latch, *Exit;
  IRBuilder<> B;
  /// The number of the last iteration; the thread's lane; how many lanes work.
  Value *Last = nullptr, *Lane = nullptr, *Lanes = nullptr;
  /// The thread's iteration, and whether it is its own to run.
  Value *Iteration = nullptr, *IsActive = nullptr;
};
} // namespace

/// Whether the loop turns out not to be as the analysis has assumed.
Value *LaneSpreader::createFailure() {
  Instruction *Here = Entry->getTerminator();
  Value *Fails =
      Expander.expandCodeForPredicate(&Simd.Assumptions->getPredicate(), Here);
  for (auto [Stride, Size] : Simd.Strides) {
    Value *Step = B.CreateBinaryIntrinsic(
        Intrinsic::abs, B.CreateFreeze(expand(Stride)), B.getFalse());
    Fails = B.CreateOr(
        Fails, B.CreateICmpULT(Step, ConstantInt::get(Step->getType(), Size)));
  }
  if (InStep || !Simd.Independence)
    return Fails;
  Fails =
      B.CreateOr(Fails, Expander.expandCodeForPredicate(
                            &Simd.Independence->getPSE().getPredicate(), Here));
  Value *Overlaps = addRuntimeChecks(
      Here, &L, Simd.Independence->getRuntimePointerChecking()->getChecks(),
      Expander);
  // LLVM 22 erases what its checks do not use, but still remembers it.
  Expander.clear();
  return Overlaps ? B.CreateOr(Fails, Overlaps) : Fails;
}

/// Leaves only the reductions in the exit's phis.
void LaneSpreader::replaceFinalValues() {
  for (PHINode &Phi : make_early_inc_range(Exit->phis())) {
    Value *Final = Phi.getIncomingValue(0);
    if (any_of(make_first_range(Simd.Reductions), [&](PHINode *Sum) {
          return Sum->getIncomingValueForBlock(Latch) == Final;
        }))
      continue;
    Phi.replaceAllUsesWith(expand(SE.getSCEVAtScope(Final, L.getParentLoop())));
    Phi.eraseFromParent();
  }
}

void LaneSpreader::createLanes(Value *Fails) {
  ScheduleRequest Threads;
  Threads.Member = Target.createThreadId(B);
  Threads.Members = Target.createBlockSize(B);
  if (OverGrid) {
    Value *Block = Target.createBlockId(B);
    Threads.spreadOverGrid(B, Block, Target.createBlockCount(B),
                           Model.Environment.MaxBlockSize);
    Threads.Member =
        B.CreateSelect(Threads.TakesPart, Threads.Member, Threads.Members);
  }
  Lane = B.CreateZExt(Threads.Member, Last->getType(), "lane");
  Lanes = B.CreateZExt(
      B.CreateSelect(B.CreateFreeze(Fails), B.getInt32(1), Threads.Members),
      Last->getType(), "lanes");
}

/// Tests what is left against the step, so that nothing can overflow.
void LaneSpreader::createCounter() {
  Value *Takes = B.CreateICmpULT(Lane, Lanes);
  if (!InStep) {
    Instruction *Branch = Entry->getTerminator();
    B.CreateCondBr(B.CreateAnd(Takes, B.CreateICmpULE(Lane, Last)),
                   L.getHeader(), Exit);
    Branch->eraseFromParent();
  }
  B.SetInsertPoint(L.getHeader(), L.getHeader()->begin());
  PHINode *Counter = B.CreatePHI(Last->getType(), 2, "counter");
  B.SetInsertPoint(L.getHeader(), L.getHeader()->getFirstInsertionPt());
  Value *Left = B.CreateNUWSub(Last, Counter, "left");
  Iteration = Counter;
  if (InStep) {
    // An idle lane has to reach the barriers, and so shadows one that works.
    IsActive = B.CreateAnd(Takes, B.CreateICmpULE(Lane, Left), "is.active");
    Iteration = B.CreateNUWAdd(
        Counter, B.CreateSelect(IsActive, Lane,
                                Constant::getNullValue(Lane->getType())));
  }

  auto *Branch = cast<BranchInst>(Latch->getTerminator());
  IRBuilder<> End(Branch);
  Counter->addIncoming(InStep ? Constant::getNullValue(Lane->getType()) : Lane,
                       Entry);
  Counter->addIncoming(End.CreateAdd(Counter, Lanes), Latch);
  Branch->setCondition(End.CreateICmp(
      Branch->getSuccessor(0) == Exit ? CmpInst::ICMP_ULT : CmpInst::ICMP_UGE,
      Left, Lanes));
}

void LaneSpreader::keepInStep() {
  for (Instruction *Step : *Simd.Steps) {
    B.SetInsertPoint(Step);
    Target.createBarrier(B, /*Aligned=*/true);
  }
  for (Instruction *Store :
       make_filter_range(Simd.Accesses, IsaPred<StoreInst>)) {
    B.SetInsertPoint(Store);
    guardBy(B, IsActive);
    Store->moveBefore(*B.GetInsertBlock(), B.GetInsertPoint());
  }
}

static Value *combine(IRBuilderBase &B, RecurKind Kind, Value *X, Value *Y) {
  if (Kind == RecurKind::FMin || Kind == RecurKind::FMax)
    return Kind == RecurKind::FMin ? B.CreateMinNum(X, Y)
                                   : B.CreateMaxNum(X, Y);
  if (RecurrenceDescriptor::isMinMaxRecurrenceKind(Kind))
    return createMinMaxOp(B, Kind, X, Y);
  return B.CreateBinOp(static_cast<Instruction::BinaryOps>(
                           RecurrenceDescriptor::getOpcode(Kind)),
                       X, Y);
}

/// Partial sums may overflow where the whole does not.
static void dropFlagsFrom(Instruction &Sum, const Loop &L) {
  SmallSetVector<Instruction *, 8> Chain;
  Chain.insert(&Sum);
  for (size_t Index = 0; Index != Chain.size(); ++Index) {
    Chain[Index]->dropPoisonGeneratingFlags();
    for (User *U : Chain[Index]->users())
      if (L.contains(cast<Instruction>(U)))
        Chain.insert(cast<Instruction>(U));
  }
}

/// Ends the region, and leaves each result in shared memory.
void LaneSpreader::combineReductions() {
  Instruction *After = &*Exit->getFirstInsertionPt();
  SmallVector<PHINode *> Finals(make_pointer_range(Exit->phis()));
  SmallVector<Value *> Slots, Totals;
  for (auto [Sum, Kind] : Simd.Reductions) {
    Type *Ty = Sum->getType();
    dropFlagsFrom(*Sum, L);
    B.SetInsertPoint(Entry->getTerminator());
    Value *Start = Sum->getIncomingValueForBlock(Entry);
    if (!RecurrenceDescriptor::isMinMaxRecurrenceKind(Kind))
      Start = B.CreateSelect(B.CreateIsNull(Lane), Start,
                             ConstantExpr::getBinOpIdentity(
                                 RecurrenceDescriptor::getOpcode(Kind), Ty));
    Sum->setIncomingValueForBlock(Entry, Start);
    Value *Slot = Slots.emplace_back(createSlot(B, Ty));
    B.CreateStore(Start, Slot);

    B.SetInsertPoint(Latch->getTerminator());
    Value *Final = Sum->getIncomingValueForBlock(Latch);
    Value *Next = InStep ? B.CreateSelect(IsActive, Final, Sum) : Final;
    Sum->setIncomingValueForBlock(Latch, Next);
    B.CreateStore(Next, Slot);

    Value *Total = Totals.emplace_back(
        createSharedVariable(*Entry->getModule(), Ty, "slipstream_simd_total"));
    B.SetInsertPoint(Exit, Exit->getFirstInsertionPt());
    for (PHINode *Phi : Finals)
      if (Phi->getIncomingValue(0) == Final)
        Phi->replaceAllUsesWith(After = B.CreateLoad(Ty, Total));
  }
  for (PHINode *Phi : Finals)
    Phi->eraseFromParent();
  if (OverGrid)
    return;
  B.SetInsertPoint(After);
  markRegionEnd(B);
  if (Slots.empty())
    return;

  auto Exchange = [&](Value *Combines, const WordSource &Source) {
    for (auto [Reduction, Slot] : zip(Simd.Reductions, Slots)) {
      Type *Ty = Reduction.first->getType();
      unsigned Bits = Ty->getScalarSizeInBits();
      Value *Own = B.CreateLoad(Ty, Slot);
      Value *Piece = B.CreateZExt(B.CreateBitCast(Own, B.getIntNTy(Bits)),
                                  B.getIntNTy(alignTo(Bits, 32)));
      Value *Other = B.CreateBitCast(
          B.CreateTrunc(mapWords(B, Piece, Source), B.getIntNTy(Bits)), Ty);
      B.CreateStore(B.CreateSelect(Combines,
                                   combine(B, Reduction.second, Own, Other),
                                   Own),
                    Slot);
    }
  };
  Value *Thread = Target.createThreadId(B);
  Team Threads = {B.getInt32(1), Thread, Target.createBlockSize(B)};
  guardBy(B, TeamCombiner(B, Target, &Model, 2 * Slots.size(), Exchange)
                 .acrossThreads(Threads));
  for (auto [Reduction, Slot, Total] : zip(Simd.Reductions, Slots, Totals))
    B.CreateStore(B.CreateLoad(Reduction.first->getType(), Slot), Total);
}

void LaneSpreader::run() {
  // Everything that needs the analyses comes before the first change. The
  // checks lead, as LLVM 22's erase what was expanded and has no use yet.
  Value *Fails = createFailure();
  Last = expand(SE.getBackedgeTakenCount(&L));
  if (Last->getType()->getIntegerBitWidth() < 32)
    Last = B.CreateZExt(Last, B.getInt32Ty());
  SmallVector<Value *> Steps;
  for (PHINode *Phi : Simd.Inductions)
    Steps.push_back(
        expand(cast<SCEVAddRecExpr>(SE.getSCEV(Phi))->getStepRecurrence(SE)));
  replaceFinalValues();
  Expander.clear();

  if (!OverGrid)
    markRegionStart(B);
  createLanes(Fails);
  createCounter();
  for (auto [Phi, Step] : zip(Simd.Inductions, Steps)) {
    Value *Start = Phi->getIncomingValueForBlock(Entry);
    Value *Offset =
        B.CreateMul(B.CreateZExtOrTrunc(Iteration, Step->getType()), Step);
    Phi->replaceAllUsesWith(Phi->getType()->isPointerTy()
                                ? B.CreatePtrAdd(Start, Offset)
                                : B.CreateAdd(Start, Offset));
  }
  for (PHINode *Phi : Simd.Inductions)
    Phi->eraseFromParent();
  // The threads are the vector lanes, so a request to vectorize is met.
  L.setLoopID(makePostTransformationMetadata(
      B.getContext(), L.getLoopID(),
      {"llvm.loop.vectorize.", "llvm.loop.parallel_accesses"}, {}));
  combineReductions();
  if (InStep)
    keepInStep();
}

void slipstream::describeMathCalls(Function &Kernel) {
  for (Instruction &I : make_early_inc_range(instructions(Kernel))) {
    if (!isPureMath(I))
      continue;
    auto &Call = cast<CallInst>(I);
    if (Intrinsic::ID ID = getMathIntrinsic(Call)) {
      Call.replaceAllUsesWith(IRBuilder<>(&Call).CreateBinaryIntrinsic(
          ID, Call.getArgOperand(0), Call.getArgOperand(1)));
      Call.eraseFromParent();
      continue;
    }
    Call.setDoesNotAccessMemory();
    Call.setDoesNotThrow();
    Call.addFnAttr(Attribute::WillReturn);
    Call.setNotConvergent();
    if (Function *Callee = Call.getCalledFunction())
      Callee->setNotConvergent();
  }
}

static bool hasPrivateMemory(const Function &Kernel) {
  return any_of(instructions(Kernel), [](const Instruction &I) {
    return isa<AllocaInst>(I) ||
           any_of(I.operands(), [](Value *V) { return getSharedVariable(*V); });
  });
}

/// Blocks cannot wait for each other, so the rest of the kernel must have no
/// effect, and must not read what the loop writes.
static bool isAllOfKernel(const SimdLoop &Simd, Function &Kernel,
                          AAResults &AA) {
  const Loop &L = *Simd.L;
  bool IsIndependent = Simd.Independence || Simd.Steps->empty();
  if (!IsIndependent || !L.isOutermost() || !Simd.Reductions.empty())
    return false;
  return all_of(instructions(Kernel), [&](Instruction &I) {
    if (L.contains(&I) || isAssumeLikeIntrinsic(&I))
      return true;
    if (I.mayHaveSideEffects())
      return false;
    return !I.mayReadFromMemory() ||
           (isa<LoadInst>(I) && none_of(Simd.Accesses, [&](Instruction *Other) {
              return mayConflictAnywhere(I, *Other, AA);
            }));
  });
}

static GridAdvice guessTrips(const Loop &L, ScalarEvolution &SE) {
  // About as many threads as a large GPU holds at once.
  constexpr unsigned FullGPU = 1 << 18;
  unsigned Known = SE.getSmallConstantMaxTripCount(&L);
  GridAdvice Grid{Known ? std::min(Known, FullGPU) : FullGPU};
  // Looks for a parameter, give or take a little.
  const SCEV *Bound = SE.getBackedgeTakenCount(&L);
  unsigned Bits = 64;
  while (!isa<SCEVUnknown>(Bound)) {
    ArrayRef<const SCEV *> Parts = Bound->operands();
    if (isa<SCEVCastExpr>(Bound))
      Bits = std::min(Bits, Bound->getType()->getScalarSizeInBits());
    else if (!isa<SCEVAddExpr, SCEVSMaxExpr, SCEVUMaxExpr>(Bound) ||
             Parts.size() != 2 || !isa<SCEVConstant>(Parts[0]) ||
             !cast<SCEVConstant>(Parts[0])->getAPInt().isSignedIntN(8))
      return Grid;
    Bound = Parts.back();
  }
  if (auto *Parameter =
          dyn_cast<Argument>(cast<SCEVUnknown>(Bound)->getValue()))
    return {FullGPU, Parameter->getArgNo(), Bits};
  return Grid;
}

static bool isSimd(const Loop &L) {
  return L.getLoopLatch() && endsSimdLoop(*L.getLoopLatch()->getTerminator());
}

SimdOutcome slipstream::spreadSimdLoops(const KernelModel &Model,
                                        const GPUTarget &Target,
                                        FunctionAnalysisManager &FAM,
                                        bool InnerOnly) {
  Function &Kernel = *Model.Kernel;
  bool HasPrivateMemory = hasPrivateMemory(Kernel);
  SimdOutcome Outcome;
  // Outermost first, by their headers, which outlast the analyses.
  SetVector<BasicBlock *> Pending;
  for (Loop *L : simplifyLoops(Kernel, FAM).getLoopsInPreorder())
    if (!InnerOnly || !L->isOutermost())
      Pending.insert(L->getHeader());

  for (size_t Index = 0; Index != Pending.size(); ++Index) {
    Loop &L = *FAM.getResult<LoopAnalysis>(Kernel).getLoopFor(Pending[Index]);
    auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(Kernel);
    std::variant<SimdLoop, StringRef> Result = "the kernel has too many loops";
    if (isSimd(L)) {
      if (Outcome.Loops.size() < MaxLoops)
        Result = analyzeSimdLoop(L, FAM, HasPrivateMemory);
      auto *Refusal = std::get_if<StringRef>(&Result);
      Outcome.Loops.push_back({L.getStartLoc(), Refusal ? *Refusal : ""});
    }
    auto *Simd = std::get_if<SimdLoop>(&Result);
    if (!Simd) {
      Outcome.CoversInnerLoops &= !L.isInnermost() || isTooShortForLanes(L, SE);
      continue;
    }
    Pending.remove_if(
        [&](BasicBlock *BB) { return BB != L.getHeader() && L.contains(BB); });
    bool OverGrid =
        Model.MayUseGrid &&
        isAllOfKernel(*Simd, Kernel, FAM.getResult<AAManager>(Kernel));
    if (OverGrid)
      Outcome.Grid = guessTrips(L, SE);
    LaneSpreader(*Simd, Model, Target, SE, OverGrid).run();
    Result = "";
    FAM.invalidate(Kernel, PreservedAnalyses::none());
    if (OverGrid)
      break;
    simplifyLoops(Kernel, FAM);
  }
  // A helper that was not inlined may have loops of its own.
  Outcome.CoversInnerLoops &= none_of(instructions(Kernel), [](Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call ? getDirectCallee(*Call) : nullptr;
    return Callee && !Callee->isDeclaration() && !isPureMath(I);
  });
  return Outcome;
}
