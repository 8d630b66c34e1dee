//===- ArrayReductions.cpp - Reductions of arrays -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/ArrayReductions.h"
#include "Device/Lowering/ArrayCopies.h"
#include "Device/Lowering/Building.h"
#include "Device/Lowering/League.h"
#include "Device/Lowering/OrderedUpdates.h"
#include "Device/Lowering/Reductions.h"
#include "Support/Lookup.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace slipstream;

/// Of the 48 KiB that NVPTX allows.
static constexpr uint64_t MaxSharedBytes = 40 * 1024;
/// Keeps the size of its team with a deferred reduction over threads.
static constexpr const char *TeamSizeBundle = "slipstream.team.size";

static unsigned getMaxWarps(const KernelModel &Model, const GPUTarget &Target) {
  return divideCeil(Model.Environment.MaxBlockSize,
                    Target.getWarpSize(*Model.Kernel));
}

KernelModel slipstream::limitTeamsForRecords(KernelModel Model,
                                             const GPUTarget &Target) {
  // Few blocks gather the records, but a large GPU needs this many to be busy.
  constexpr uint64_t RecordBudget = 2 << 20, MinTeams = 256;
  if (!Model.MaxTeams)
    return Model;
  uint64_t Size = Model.Environment.ReductionRecordSize;
  uint64_t Limit = std::max(RecordBudget / Size, MinTeams);
  if (unsigned Warps = getMaxWarps(Model, Target);
      Size * Warps > MaxSharedBytes)
    Limit = std::clamp<uint64_t>(Model.Environment.ReductionRecords / Warps, 1,
                                 Limit);
  Model.MaxTeams = std::min<uint64_t>(Model.MaxTeams, Limit);
  return Model;
}

static bool spansTeams(const CallInst &Call) {
  return ReductionCall(Call).spansTeams();
}

static bool isReduction(const CallInst &Call) {
  return is_contained({Routine::ThreadsReduction, Routine::TeamsReduction},
                      classifyCall(Call));
}

static bool hasLoop(const Function &F) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  return !BackEdges.empty();
}

static bool isWorthSpreading(const ReductionCall &Reduction) {
  // Shuffles do as well on a few registers.
  constexpr uint64_t MinSize = 64;
  const Function *Combiner = Reduction.getCombiner();
  return Reduction.isLarge() ||
         (Reduction.getSize() >= MinSize && Combiner && hasLoop(*Combiner));
}

static bool isArrayReduction(const CallInst &Call, const KernelModel *Model,
                             const Team &T,
                             const RuntimeUseAnalysis::Result &Uses) {
  if (!Model || !isReduction(Call) || !isWorthSpreading(ReductionCall(Call)))
    return false;
  bool IsReachedByBlock =
      Model->Mapping == TeamMapping::AllThreads
          ? match(T.Level, m_SpecificInt(spansTeams(Call) ? 0 : 1))
          : Model->Mapping == TeamMapping::ThreadPerTeam && spansTeams(Call);
  // A helper that needs the Team has to be expanded with its caller.
  return IsReachedByBlock &&
         none_of(ReductionCall(Call).getHelpers(), [&](Function *Helper) {
           return Uses.lookup(Helper).hasAny(RuntimeUse::State);
         });
}

bool slipstream::deferArrayReduction(CallInst &Call, const KernelModel *Model,
                                     const Team &T,
                                     const RuntimeUseAnalysis::Result &Uses) {
  if (!isArrayReduction(Call, Model, T, Uses))
    return false;
  if (!spansTeams(Call)) {
    CallBase *New = CallBase::Create(
        &Call, {OperandBundleDef(TeamSizeBundle, ArrayRef(T.OuterSize))},
        Call.getIterator());
    Call.replaceAllUsesWith(New);
    Call.eraseFromParent();
  }
  return true;
}

/// Whether \p V, whose updates are not atomic, is faster with a copy a thread.
static bool prefersStack(const PlannedVariable &V, const LoopInfo &LI) {
  // Each update takes registers and code of its own.
  constexpr uint64_t MaxUpdates = 32, MaxSize = 768;
  ArrayRef<Update> Updates = V.Updated->Updates;
  // An inner loop tends to update all elements, which repays walking a copy.
  auto IsInInnerLoop = [&](const Update &U) {
    return LI.getLoopDepth(U.Store->getParent()) > 1;
  };
  auto FitsInRegister = [&](const Update &U) {
    return U.Store->getPointerOperand()->stripInBoundsConstantOffsets() ==
           V.Copy;
  };
  return Updates.size() > MaxUpdates ||
         (V.getSize() <= MaxSize &&
          (any_of(Updates, IsInInnerLoop) || all_of(Updates, FitsInRegister)));
}

/// Whether all threads can work on the original of \p V, an array.
static bool hasCommonOriginal(const ReductionVariable &V, CallInst &Call,
                              const DominatorTree &DT) {
  const Value *Object = getUnderlyingObject(V.Final->Dest, FullLookup);
  // Only the program's own code, inside `teams`, stores a stack address.
  return DT.dominates(V.Final->Dest, &Call) &&
         (isa<Argument, GlobalVariable>(Object) ||
          (spansTeams(Call) && isa<LoadInst>(Object)));
}

/// Returns whether there is room for all copies and records.
static bool placeCopies(ArrayPlan &Plan, CallInst &Call,
                        const KernelModel &Model, const DominatorTree &DT) {
  // A kernel whose helpers have shared variables observes the mapping.
  auto Own = findSharedVariables(*Model.Kernel);
  uint64_t Shared = 0, RecordSize = 0;
  for (GlobalVariable &GV : Call.getModule()->globals())
    if ((Model.ObservesMapping || Own.contains(&GV)) &&
        GV.getAddressSpace() == GPUTarget::SharedAddressSpace)
      Shared += Call.getDataLayout().getTypeAllocSize(GV.getValueType());

  for (PlannedVariable &V : Plan.Variables) {
    uint64_t Bytes = V.getSize() * (V.isAtomic() ? 1 : Plan.MaxWarps);
    V.IsInSharedMemory = Shared + Bytes <= MaxSharedBytes;
    Shared += V.IsInSharedMemory ? Bytes : 0;
    if (V.isAtomic()) {
      if (!V.IsInSharedMemory && !all_of(getAddressUses(*V.Copy), [&](Use *U) {
            return DT.dominates(V.Final->Dest, *U);
          }))
        return false;
    } else if (spansTeams(Call)) {
      V.RecordOffset = alignTo(RecordSize, V.getElementAlign());
      V.RecordsPerTeam = V.IsInSharedMemory ? 1 : Plan.MaxWarps;
      RecordSize = V.RecordOffset + V.getSize();
      if (!Model.MaxTeams || Model.MaxTeams > ArrayPlan::MaxTeams ||
          Model.MaxTeams * V.RecordsPerTeam >
              Model.Environment.ReductionRecords ||
          RecordSize > Model.Environment.ReductionRecordSize)
        return false;
    } else if (!V.IsInSharedMemory) {
      return false;
    }
  }
  return true;
}

static std::optional<ArrayPlan>
planReduction(CallInst &Call, const KernelModel &Model, const GPUTarget &Target,
              const RuntimeUseAnalysis::Result &Uses, CleanUpFunction CleanUp) {
  // Each round opens one level of calls.
  constexpr unsigned MaxRounds = 6;
  for (unsigned Round = 0;
       Round != MaxRounds && inlineUpdates(findReductionVariables(Call), Uses);
       ++Round) {
    // The first leaves branches that the second turns into selects.
    CleanUp(*Model.Kernel);
    CleanUp(*Model.Kernel);
  }
  auto Variables = findReductionVariables(Call);
  if (!addCombiners(Variables, Call, CleanUp))
    return std::nullopt;
  DominatorTree DT(*Model.Kernel);
  LoopInfo LI(DT);
  if (LI.getLoopFor(Call.getParent()) ||
      none_of(Variables, [](const ReductionVariable &V) { return V.Final; }))
    return std::nullopt;

  ArrayPlan Plan;
  Plan.MaxWarps = getMaxWarps(Model, Target);
  for (const ReductionVariable &Read : Variables) {
    PlannedVariable V = {Read, matchUpdates(Read)};
    if (V.ElementSize > ReductionCall::MaxSmallSize ||
        (V.Final && !hasCommonOriginal(V, Call, DT)))
      return std::nullopt;
    if (V.Updated && !V.isAtomic() && prefersStack(V, LI))
      V.Updated.reset();
    if (V.Updated && (!Plan.Begin || DT.dominates(Plan.Begin, V.Init->Entry)))
      Plan.Begin = V.Init->Entry;
    Plan.Variables.push_back(V);
  }
  if (Plan.Begin && !canMeetBetween(*Plan.Begin, Call, Uses))
    for (PlannedVariable &V : Plan.Variables)
      if (!V.isAtomic())
        V.Updated.reset();
  if (!placeCopies(Plan, Call, Model, DT))
    return std::nullopt;
  return Plan;
}

/// Unless \p ThreadsAreTeams, only a team's first thread has a part for teams.
static void lowerWhole(CallInst &Call, const KernelModel &Model,
                       const GPUTarget &Target, bool ThreadsAreTeams) {
  IRBuilder<> B(&Call);
  League Grid(Target, &Model);
  ReductionLowering Lowering(B, Target, &Model, Call);
  Value *Size = spansTeams(Call)
                    ? Grid.createRunningThreads(B)
                    : Call.getOperandBundle(TeamSizeBundle)->Inputs.front();
  Value *HasResult = nullptr;
  if (ThreadsAreTeams || !spansTeams(Call))
    HasResult =
        Lowering.acrossThreads({B.getInt32(1), Target.createThreadId(B), Size});
  if (spansTeams(Call))
    HasResult = Lowering.acrossTeams(Grid.createBlockCount(B), Size);
  Call.replaceAllUsesWith(B.CreateZExt(HasResult, Call.getType()));
  Lowering.finish();
  Call.eraseFromParent();
}

static SmallVector<CallInst *, 2> findReductions(Function &Kernel) {
  SmallVector<CallInst *, 2> Calls;
  for (Instruction &I : instructions(Kernel))
    if (auto *Call = dyn_cast<CallInst>(&I); Call && isReduction(*Call))
      Calls.push_back(Call);
  if (Calls.size() == 2 && spansTeams(*Calls.front()))
    std::swap(Calls.front(), Calls.back());
  return Calls;
}

void slipstream::lowerArrayReductions(const KernelModel &Model,
                                      const GPUTarget &Target,
                                      const RuntimeUseAnalysis::Result &Uses,
                                      CleanUpFunction CleanUp) {
  SmallVector<CallInst *, 2> Calls = findReductions(*Model.Kernel);
  if (Calls.empty())
    return;
  bool ThreadsAreTeams = Model.Mapping == TeamMapping::ThreadPerTeam;
  // Idle threads join a fused reduction, and would run ahead into its barriers.
  bool MayRunAhead =
      Model.HasIdleThreads &&
      any_of(instructions(*Model.Kernel), [&](const Instruction &I) {
        return !is_contained(Calls, &I) && mayWait(I, Uses);
      });
  if (Calls.size() == 2 && spansTeams(*Calls.back()) && !MayRunAhead &&
      fuseReductions(*Calls.front(), *Calls.back(), CleanUp)) {
    ThreadsAreTeams = true;
    Calls = findReductions(*Model.Kernel);
  }
  for (CallInst *Call : Calls) {
    bool FromWholeBlock =
        spansTeams(*Call) ? ThreadsAreTeams : !Model.HasIdleThreads;
    // Several reductions would compete for shared memory.
    std::optional<ArrayPlan> Plan;
    if (FromWholeBlock && Calls.size() == 1)
      Plan = planReduction(*Call, Model, Target, Uses, CleanUp);
    if (Plan)
      emitArrayReduction(*Call, *Plan, Model, Target);
    else
      lowerWhole(*Call, Model, Target, ThreadsAreTeams);
  }
  CleanUp(*Model.Kernel);
}
