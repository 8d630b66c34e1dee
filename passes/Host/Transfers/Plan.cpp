//===- Plan.cpp - Where data may stay on the device -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/Transfers/Plan.h"
#include "OpenMP/ScratchPool.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/EHPersonalities.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace slipstream;

static constexpr unsigned MaxCallDepth = 32;
/// A larger function that launches nothing is not worth a second copy.
static constexpr unsigned MaxHostHelperSize = 1000;

using BlockSet = SmallPtrSet<BasicBlock *, 32>;

static void makeOpaque(HostStep &S) {
  S.Wants = S.Holds = S.Passes = false;
  S.Helper = nullptr;
  S.Accesses.clear();
}

bool Planner::canKeepData(const Function &F) {
  return !F.isDeclaration() && !F.hasOptNone() && !F.isPresplitCoroutine() &&
         !F.hasFnAttribute(Attribute::Naked) &&
         !F.callsFunctionThatReturnsTwice() &&
         !(F.hasPersonalityFn() &&
           isScopedEHPersonality(classifyEHPersonality(F.getPersonalityFn())));
}

static bool canCopy(const Function &F) {
  auto IsOdd = [](const Instruction &I) {
    const auto *Local = dyn_cast<AllocaInst>(&I);
    const auto *Call = dyn_cast<CallBase>(&I);
    return (Local && !Local->isStaticAlloca()) ||
           (Call && (Call->cannotDuplicate() || Call->isMustTailCall())) ||
           I.getParent()->hasAddressTaken();
  };
  return Planner::canKeepData(F) && !F.isInterposable() && !F.isVarArg() &&
         none_of(instructions(F), IsOdd);
}

void Planner::classifyCall(CallBase &Call, HostStep &S) {
  if (const Launch *L = Launches.find(Call)) {
    S.Launched = L;
    S.Launches = true;
    S.Wants = S.Holds = L->keepsAny();
    if (L->Maps.hasMapper())
      makeOpaque(S);
    return;
  }
  if (Call.isLifetimeStartOrEnd()) {
    if (Call.getIntrinsicID() == Intrinsic::lifetime_end)
      S.Accesses.push_back(
          {Call.getArgOperand(Call.arg_size() - 1), nullptr, /*Writes=*/true});
    return;
  }
  if (auto *Memory = dyn_cast<MemIntrinsic>(&Call);
      Memory && !Memory->isVolatile()) {
    S.Accesses.push_back({Memory->getRawDest(), Memory->getLength(), true});
    if (auto *Copy = dyn_cast<MemTransferInst>(Memory))
      S.Accesses.push_back({Copy->getRawSource(), Copy->getLength(), false});
    return;
  }
  if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call);
      Intrinsic && (Intrinsic->isAssumeLikeIntrinsic() ||
                    Intrinsic->getIntrinsicID() == Intrinsic::prefetch))
    return;
  if (Call.isMustTailCall() || isa<CallBrInst>(Call) ||
      Call.hasOperandBundles())
    return makeOpaque(S);
  if (Call.doesNotAccessMemory() && Call.doesNotThrow() && Call.willReturn())
    return;

  // A `target update` must find only the program's own mappings.
  if (auto Entries = getUpdatedEntries(Call)) {
    auto &DT = FAM.getResult<DominatorTreeAnalysis>(*Call.getFunction());
    for (const MapEntry &Entry : *Entries) {
      if (!DT.dominates(Entry.Begin, &Call) || !DT.dominates(Entry.Size, &Call))
        return makeOpaque(S);
      S.Accesses.push_back({Entry.Begin, Entry.Size, /*Writes=*/true});
    }
    return;
  }

  auto &TLI = FAM.getResult<TargetLibraryAnalysis>(*Call.getFunction());
  if (auto Accesses = Known.getAccesses(Call, TLI)) {
    S.Accesses = std::move(*Accesses);
    S.Unwinds = !Call.doesNotThrow() && !Call.getFunction()->doesNotThrow();
    return;
  }
  Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return makeOpaque(S);
  Summary Inner = summarize(*Callee);
  static_cast<Paths &>(S) = Inner;
  S.Launches = Inner.Launches;
  if (S.isOpaque())
    return;
  // Only a copy of it is sure to be the code that runs.
  if (!Inner.IsInert || !Callee->hasExactDefinition())
    S.Helper = Callee;
  for (auto [I, Argument] : enumerate(Call.args()))
    if (Call.isByValArgument(I))
      S.Accesses.push_back({Argument, nullptr, /*Writes=*/false});
}

HostStep Planner::classify(Instruction &I) {
  HostStep S;
  S.I = &I;
  if (isScratchBookkeeping(I))
    return S;
  if (auto *Call = dyn_cast<CallBase>(&I)) {
    classifyCall(*Call, S);
  } else if (isa<LoadInst, StoreInst>(I) && !I.isAtomic() && !I.isVolatile()) {
    TypeSize Size = I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I));
    Value *Length =
        Size.isScalable()
            ? nullptr
            : ConstantInt::get(Type::getInt64Ty(I.getContext()), Size);
    S.Accesses.push_back(
        {getLoadStorePointerOperand(&I), Length, isa<StoreInst>(I)});
  } else if (I.mayReadOrWriteMemory() || I.mayThrow()) {
    makeOpaque(S);
  }
  if (any_of(S.Accesses, [](const HostAccess &A) {
        return A.Pointer->getType()->getPointerAddressSpace() != 0;
      }))
    makeOpaque(S);
  return S;
}

/// Forgets the accesses to memory that no launch maps, or changes.
static void dropHarmlessAccesses(FunctionPlan &Plan, bool Launches) {
  DenseMap<const Value *, bool> Harmless;
  auto IsHarmless = [&](const Value *Object) {
    if (isStreamState(*Object))
      return true;
    if (const auto *Variable = dyn_cast<GlobalVariable>(Object))
      return Variable->isConstant();
    const auto *Local = dyn_cast<AllocaInst>(Object);
    return Local && (!Launches || describesLaunch(*Local) ||
                     !PointerMayBeCaptured(Local, /*ReturnCaptures=*/true,
                                           /*StoreCaptures=*/true));
  };
  for (auto &[Block, Own] : Plan.Blocks) {
    for (HostStep &S : Own.Steps)
      erase_if(S.Accesses, [&](const HostAccess &A) {
        const Value *Object = getUnderlyingObject(A.Pointer);
        auto [Entry, IsNew] = Harmless.try_emplace(Object);
        if (IsNew)
          Entry->second = IsHarmless(Object);
        return Entry->second;
      });
    erase_if(Own.Steps, [](const HostStep &S) {
      return S.Passes && !S.Launched && !S.Helper && !S.Unwinds &&
             S.Accesses.empty();
    });
  }
}

FunctionPlan Planner::findSteps(Function &F) {
  const LoopInfo &LI = FAM.getResult<LoopAnalysis>(F);
  FunctionPlan Plan;
  SmallVector<BasicBlock *> Fallbacks;
  bool Launches = false;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    std::vector<HostStep> &Steps = Plan.Blocks[Block].Steps;
    for (Instruction &I : *Block) {
      const HostStep &S = Steps.emplace_back(classify(I));
      if (S.Launched)
        append_range(Fallbacks, S.Launched->Maps.getFallbacks());
      Launches |= S.Launches;
      for (Loop *L = LI.getLoopFor(Block);
           S.Launches && L && Plan.LaunchingLoops.insert(L).second;)
        L = L->getParentLoop();
    }
  }
  for (BasicBlock *Block : Fallbacks)
    if (Plan.Blocks.contains(Block))
      Plan.Blocks[Block].IsFallback = true;

  // What is in a frame is gone with it.
  SmallVector<HostAccess> Frame;
  for (Argument &A : F.args())
    if (Launches && A.hasByValAttr())
      Frame.push_back({&A, nullptr, /*Writes=*/true});
  for (Instruction &I : F.getEntryBlock())
    if (isa<AllocaInst>(I))
      Frame.push_back({&I, nullptr, /*Writes=*/true});
  for (auto &[Block, Own] : Plan.Blocks) {
    if (isa<ReturnInst>(Block->getTerminator()))
      append_range(Own.Steps.back().Accesses, Frame);
    // The host's own loops must not pay for a check at each trip.
    for (HostStep &S : Own.Steps)
      if (S.Helper && Plan.getHostLoop(LI, *S.I))
        makeOpaque(S);
  }
  dropHarmlessAccesses(Plan, Launches);
  return Plan;
}

Loop *FunctionPlan::getHostLoop(const LoopInfo &LI,
                                const Instruction &I) const {
  Loop *Outermost = nullptr;
  for (Loop *L = LI.getLoopFor(I.getParent()); L && !LaunchingLoops.contains(L);
       L = L->getParentLoop())
    Outermost = L;
  return Outermost;
}

static Paths getPaths(const BlockPlan &Block) {
  Paths Whole;
  for (const HostStep &S : Block.Steps)
    Whole = {Whole.Wants || (Whole.Passes && S.Wants),
             S.Holds || (S.Passes && Whole.Holds), Whole.Passes && S.Passes};
  if (Block.IsFallback)
    Whole.Wants = Whole.Passes = false;
  return Whole;
}

/// The blocks from whose start a clear path leads to a launch or to a return,
/// as asked for.
static BlockSet findReaching(const FunctionPlan &Plan, bool Launch,
                             bool Return) {
  BlockSet Passing, Reaching;
  SmallVector<BasicBlock *> Worklist;
  for (const auto &[Block, Own] : Plan.Blocks) {
    Paths Whole = getPaths(Own);
    if (Whole.Passes)
      Passing.insert(Block);
    if ((Launch && Whole.Wants) ||
        (Return && Whole.Passes && isa<ReturnInst>(Block->getTerminator())))
      Worklist.push_back(Block);
  }
  while (!Worklist.empty())
    if (BasicBlock *Block = Worklist.pop_back_val();
        Reaching.insert(Block).second)
      for (BasicBlock *Before : predecessors(Block))
        if (Passing.contains(Before))
          Worklist.push_back(Before);
  return Reaching;
}

Planner::Summary Planner::summarize(Function &F) {
  Summary Result;
  Result.Passes = false;
  if (auto [Entry, IsNew] = Summaries.try_emplace(&F, Result);
      !IsNew || Depth == MaxCallDepth || !canCopy(F)) {
    Entry->second.WasAskedFor = true;
    return Entry->second;
  }
  SaveAndRestore Deeper(Depth, Depth + 1);
  FunctionPlan Plan = findSteps(F);
  // A recursive call has found it opaque, so it must stay so.
  if (Summaries[&F].WasAskedFor)
    return Result;
  BlockSet Returning = findReaching(Plan, /*Launch=*/false, /*Return=*/true);
  Result.Passes = Returning.contains(&F.getEntryBlock());
  Result.Wants = findReaching(Plan, /*Launch=*/true, /*Return=*/false)
                     .contains(&F.getEntryBlock());
  Result.IsInert = true;
  for (const auto &[Block, Own] : Plan.Blocks) {
    Result.IsInert &= Own.Steps.empty();
    Result.Launches |= any_of(Own.Steps, [](auto &S) { return S.Launches; });
    Result.Holds |= getPaths(Own).Holds &&
                    (isa<ReturnInst>(Block->getTerminator()) ||
                     any_of(successors(Block), [&](BasicBlock *Next) {
                       return Returning.contains(Next);
                     }));
  }
  if (!Result.Launches && !Result.IsInert &&
      F.getInstructionCount() > MaxHostHelperSize)
    Result.Passes = false;
  return Summaries[&F] = Result;
}

/// Goes through \p Block, and returns whether there may be residents after it.
static bool markHeld(BlockPlan &Block, bool Held, bool Wanted) {
  Block.ReleasesFirst = Held && !Wanted;
  Held &= Wanted;
  for (HostStep &S : Block.Steps) {
    S.HeldBefore = Held;
    Held = S.needsTable() && (S.Holds || S.Passes);
    // After an invoke, each successor releases.
    S.ReleasesAfter = Held && !S.WantedAfter && !S.I->isTerminator();
    Held &= !S.ReleasesAfter;
  }
  return Held;
}

FunctionPlan Planner::plan(Function &F, Role As) {
  FunctionPlan Plan = findSteps(F);
  bool IsHelper = As == Role::Helper;
  BlockSet Wanting = findReaching(Plan, /*Launch=*/true, /*Return=*/IsHelper);
  SmallVector<BasicBlock *> Worklist;
  if (IsHelper)
    Worklist.push_back(&F.getEntryBlock());
  for (auto &[Block, Own] : Plan.Blocks) {
    bool Wanted = (IsHelper && isa<ReturnInst>(Block->getTerminator())) ||
                  any_of(successors(Block), [&](BasicBlock *Next) {
                    return Wanting.contains(Next);
                  });
    for (HostStep &S : reverse(Own.Steps)) {
      S.WantedAfter = Wanted;
      Plan.KeepsData |= S.addsResidents();
      Wanted = S.Wants || (S.Passes && Wanted);
    }
    if (markHeld(Own, /*Held=*/false, Wanting.contains(Block)))
      append_range(Worklist, successors(Block));
  }
  for (BlockSet Holding; !Worklist.empty();)
    if (BasicBlock *Block = Worklist.pop_back_val();
        Holding.insert(Block).second &&
        markHeld(Plan.Blocks[Block], /*Held=*/true, Wanting.contains(Block)))
      append_range(Worklist, successors(Block));
  return Plan;
}
