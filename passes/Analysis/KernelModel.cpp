//===- KernelModel.cpp - The structure of a kernel ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/KernelModel.h"
#include "Analysis/SimdLoop.h"
#include "OpenMP/FlangLocals.h"
#include "OpenMP/Kernel.h"
#include "OpenMP/Runtime.h"
#include "Target/GPUTarget.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace slipstream;

/// All of the outline is inlined. This also ends the scan of a recursive one.
static constexpr unsigned MaxOutlineFunctions = 64;
/// Of the 48 KiB that NVPTX allows; the rest is for reductions and results.
static constexpr uint64_t MaxTeamLocalBytes = 40 * 1024;

namespace {
class Recognizer {
public:
  Recognizer(Function &Kernel, const RuntimeUseAnalysis::Result &Uses,
             bool MayWiden)
      : Uses(Uses), Whole(Uses.lookup(&Kernel)), MayWiden(MayWiden),
        Outline{&Kernel} {
    Model.Kernel = &Kernel;
  }

  std::variant<KernelModel, Obstacle> run();

private:
  void scanCall(CallInst &Call);
  void scanCallee(CallInst &Call, Function *Callee);
  void scanRegion(const CallInst &Call, Function &Region);
  bool isMislabelled() const;
  bool hasUnguardedTeamCode() const;
  bool readEnvironment();
  bool hasReductionBuffer() const;
  bool isJustDistribute() const;
  bool isOneThreadSPMD() const;
  bool hasChunkLoop() const { return isOneThreadSPMD() || Model.IsMislabelled; }
  bool canUseMoreThreads() const;
  bool hasFreeLeague() const;
  bool hasShortIterations() const;
  bool mayUseLanes() const;
  uint64_t getTeamLocalBytes() const;
  std::optional<Obstacle> checkSharedStack() const;
  TeamMapping chooseMapping() const;
  bool isFollowedByRegion(const CallInst &Call) const;
  std::optional<Obstacle> checkMapping() const;

  const RuntimeUseAnalysis::Result &Uses;
  const RuntimeUse Whole;
  bool MayWiden;
  KernelModel Model;
  /// Once for each place where it will be inlined.
  SmallVector<Function *> Outline;
  /// Each of them but the first, after the call that runs it.
  SmallVector<std::pair<CallInst *, Function *>> OutlineCalls;
  /// The outline's calls to the runtime.
  SmallDenseMap<Routine, SmallVector<CallInst *, 1>, 16> Calls;
  /// The loops of callbacks that the outline shares among teams.
  SmallVector<CallInst *, 1> TeamLoops;
  /// flang has a `distribute parallel do`, and its reduction across teams,
  /// inside the region.
  bool RegionDistributes = false;
  SmallVector<CallInst *, 1> RegionReductions;
  /// The sum over the regions and the helpers that the outline calls.
  RuntimeUse BelowOutline;
  SmallPtrSet<const Function *, 8> Helpers;
  const Instruction *Unfamiliar = nullptr;
};
} // namespace

void Recognizer::scanCall(CallInst &Call) {
  Routine Kind = classifyCall(Call);
  if (Kind == Routine::None)
    return scanCallee(Call, getDirectCallee(Call));
  Calls[Kind].push_back(&Call);
  if (Kind == Routine::Parallel)
    scanRegion(Call, *ParallelCall(Call).getRegion());
  if (Kind != Routine::CallbackLoop)
    return;
  CallbackLoopCall Loop(Call);
  if (Loop.spansTeams() && Loop.spansThreads())
    Unfamiliar = &Call;
  if (Loop.spansTeams())
    TeamLoops.push_back(&Call);
  scanCallee(Call, Loop.getBody());
}

void Recognizer::scanCallee(CallInst &Call, Function *Callee) {
  RuntimeUse Use = Uses.lookup(Callee);
  if (!Use.hasAny(KernelModel::OutlineFeatures)) {
    BelowOutline.merge(Use);
    if (Uses.contains(Callee))
      Helpers.insert(Callee);
    return;
  }
  if (isa<GlobalAlias>(Call.getCalledOperand()) ||
      Outline.size() == MaxOutlineFunctions ||
      !isInlineViable(*Callee).isSuccess()) {
    Unfamiliar = &Call;
    return;
  }
  Outline.push_back(Callee);
  OutlineCalls.emplace_back(&Call, Callee);
}

/// What a region does across teams is inlined, like the outline.
void Recognizer::scanRegion(const CallInst &Call, Function &Region) {
  RuntimeUse Use = Uses.lookup(&Region);
  auto SpansTeams = [&](Function *F) {
    return Uses.lookup(F).hasAny(RuntimeUse::Teams);
  };
  SmallVector<Function *, 2> Inlined(SpansTeams(&Region), &Region);
  for (size_t Index = 0; Index != Inlined.size() && !Unfamiliar; ++Index) {
    if (Index == MaxOutlineFunctions ||
        !isInlineViable(*Inlined[Index]).isSuccess())
      Unfamiliar = &Call;
    for (Instruction &I : instructions(*Inlined[Index])) {
      auto *Inner = dyn_cast<CallInst>(&I);
      if (!Inner)
        continue;
      bool IsKnown = true;
      switch (classifyCall(*Inner)) {
      case Routine::None:
        if (Function *Callee = getDirectCallee(*Inner); SpansTeams(Callee)) {
          Inlined.push_back(Callee);
          IsKnown = Inner->getCalledFunction();
        }
        break;
      case Routine::CallbackLoop: {
        CallbackLoopCall Loop(*Inner);
        RegionDistributes |= Loop.spansTeams();
        IsKnown = Loop.spansThreads() && !SpansTeams(Loop.getBody());
        break;
      }
      case Routine::TeamsReduction:
        RegionReductions.push_back(Inner);
        [[fallthrough]];
      case Routine::ThreadsReduction:
        IsKnown = none_of(ReductionCall(*Inner).getHelpers(), SpansTeams);
        break;
      case Routine::ReductionBuffer:
        Calls[Routine::ReductionBuffer].push_back(Inner);
        break;
      case Routine::Parallel:
        IsKnown = !SpansTeams(ParallelCall(*Inner).getRegion());
        break;
      case Routine::KernelInit:
      case Routine::KernelDeinit:
      case Routine::DistributeInit:
        IsKnown = false;
        break;
      default:
        break;
      }
      if (!IsKnown)
        Unfamiliar = Inner;
    }
  }
  Use.Features &= ~RuntimeUse::Teams;
  BelowOutline.merge(Use);
}

/// Whether a bound of \p Init's share is handed to a region, as in `distribute
/// parallel for`.
static bool feedsRegion(const StaticInitCall &Init) {
  SmallSetVector<const Value *, 16> Derived;
  Derived.insert(Init.getLowerSlot()->stripPointerCasts());
  for (size_t Index = 0; Index != Derived.size(); ++Index)
    for (const User *U : Derived[Index]->users()) {
      if (isa<IntToPtrInst>(U))
        return true;
      if (isa<LoadInst, CastInst, PHINode, SelectInst, FreezeInst,
              BinaryOperator, MinMaxIntrinsic>(U))
        Derived.insert(U);
    }
  return false;
}

/// clang marks `target` around `teams loop` as SPMD, but shares the loop only
/// among teams, so that with the runtime every thread runs each iteration.
bool Recognizer::isMislabelled() const {
  auto Starts = Calls.lookup(Routine::DistributeInit);
  return Model.Environment.Mode == ExecutionMode::SPMD && !isOneThreadSPMD() &&
         Starts.size() == 1 &&
         KernelInitCall(*Model.Init).getEnvironment()->hasOneUse() &&
         StaticInitCall(*Starts.front()).hasDefaultChunk() &&
         !feedsRegion(StaticInitCall(*Starts.front()));
}

/// flang makes any `target` around a `parallel do` SPMD, even if statements
/// beside that must run once, or the threads share a local.
bool Recognizer::hasUnguardedTeamCode() const {
  return !RegionDistributes &&
         any_of(Calls.lookup(Routine::Parallel), [](const CallInst *Call) {
           return !findCalls(*ParallelCall(*Call).getRegion(),
                             Routine::CallbackLoop)
                       .empty();
         });
}

bool Recognizer::readEnvironment() {
  std::optional<KernelStart> Start = KernelStart::find(*Model.Kernel);
  if (!Start || Calls[Routine::KernelInit].size() != 1)
    return false;
  Model.Init = Start->Init;
  Model.Environment = Start->Environment;
  Model.EnvironmentVariable = Start->Variable;
  // flang gives that mode to a `distribute` around a region, with no guards.
  if (Model.Environment.IsConverted && TeamLoops.empty())
    return false;
  Model.IsMislabelled = isMislabelled();
  if (Model.Environment.IsConverted || Model.IsMislabelled ||
      hasUnguardedTeamCode())
    Model.Environment.Mode = ExecutionMode::Generic;
  Model.SharesStack =
      Model.Environment.Mode == ExecutionMode::Generic &&
      any_of(Calls[Routine::Parallel], [&](CallInst *Call) {
        return Model.IsMislabelled || ParallelCall(*Call).isFromFlang();
      });
  return true;
}

/// A launch has one buffer and one counter.
bool Recognizer::hasReductionBuffer() const {
  // Under a leader, a region may run more than once.
  if (!RegionReductions.empty() &&
      (!RegionDistributes || Model.Environment.Mode != ExecutionMode::SPMD))
    return false;
  return Calls.lookup(Routine::TeamsReduction).size() +
                 RegionReductions.size() ==
             1 &&
         Model.Environment.ReductionRecords && !Model.Kernel->arg_empty() &&
         Model.Kernel->getArg(0)->getType()->isPointerTy();
}

/// Whether the outline is a `distribute` with the default schedule, and around
/// it nothing that could count how often it runs.
bool Recognizer::isJustDistribute() const {
  auto Starts = Calls.lookup(Routine::DistributeInit);
  if (Starts.size() + TeamLoops.size() != 1 || RegionDistributes)
    return false;
  CallInst *Start = Starts.empty() ? TeamLoops.front() : Starts.front();
  // The front end's default is chunks for `distribute simd`, and else blocks.
  if (StaticInitCall Init(*Start);
      !Starts.empty() &&
      (hasChunkLoop() ? !Init.hasDefaultChunk()
                      : Init.getKind() != ScheduleKind::Blocked))
    return false;
  DominatorTree DT(*Start->getFunction());
  auto Ends = Calls.lookup(Routine::DistributeEnd);
  auto IsInLoop = [&](const Instruction &I) {
    if (Starts.empty())
      return &I == Start;
    auto Follows = [&](const CallInst *Call) {
      return Call->getFunction() == I.getFunction() && DT.dominates(Call, &I);
    };
    return I.getFunction() == Start->getFunction() && Follows(Start) &&
           none_of(Ends, Follows);
  };
  auto MayCount = [&](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || isa<IntrinsicInst>(Call))
      return I.isAtomic() || I.isVolatile();
    Routine Kind = classifyCall(*Call);
    return Kind == Routine::Stateless || Kind == Routine::Parallel ||
           Kind == Routine::CallbackLoop ||
           (Kind == Routine::None &&
            !is_contained(Outline, Call->getCalledFunction()));
  };
  // Callers come first.
  SmallSetVector<Function *, 4> Around;
  Around.insert(Model.Kernel);
  for (auto [Call, Callee] : OutlineCalls)
    if (Around.contains(Call->getFunction()) && !IsInLoop(*Call))
      Around.insert(Callee);
  return all_of(Around, [&](Function *F) {
    return none_of(instructions(*F), [&](const Instruction &I) {
      return MayCount(I) && !IsInLoop(I);
    });
  });
}

/// How clang compiles `target simd` and `target teams distribute simd`.
bool Recognizer::isOneThreadSPMD() const {
  return Model.Environment.Mode == ExecutionMode::SPMD &&
         Model.Environment.MaxBlockSize == 1 &&
         !Whole.hasAny(RuntimeUse::Parallel);
}

bool Recognizer::canUseMoreThreads() const {
  return Model.Environment.MaxBlockSize > 1 ||
         (MayWiden && !Model.ObservesMapping);
}

bool Recognizer::hasFreeLeague() const {
  if (Model.ObservesMapping)
    return false;
  // `simd` lets a team run its iterations side by side, whatever `num_teams`.
  if (Model.Environment.Mode == ExecutionMode::SPMD)
    return isOneThreadSPMD() && isJustDistribute();
  return !Model.Environment.HasTeamCount && isJustDistribute();
}

static size_t countLoops(const Function &F) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Backedges;
  FindFunctionBackedges(F, Backedges);
  return Backedges.size();
}

bool Recognizer::hasShortIterations() const {
  // The front end puts a loop over chunks around a `distribute simd`.
  size_t Allowed = hasChunkLoop() ? 2 : 1,
         Loops = Calls.lookup(Routine::CallbackLoop).size();
  for (const Function *F : Outline)
    Loops += countLoops(*F);
  constexpr unsigned MaxHelpers = 32;
  SmallSetVector<const Function *, 8> Reached(Helpers.begin(), Helpers.end());
  for (size_t Index = 0; Index != Reached.size() && Loops <= Allowed; ++Index) {
    if (Reached.size() > MaxHelpers)
      return false;
    Loops += countLoops(*Reached[Index]);
    for (const Instruction &I : instructions(*Reached[Index]))
      if (const auto *Call = dyn_cast<CallBase>(&I);
          Call && Uses.contains(getDirectCallee(*Call)))
        Reached.insert(getDirectCallee(*Call));
  }
  return Loops <= Allowed;
}

bool Recognizer::mayUseLanes() const {
  // Only the front end's form, with the test at the top, is sure to have its
  // accesses in the order of the source.
  auto HasSimdLoop = [](const Function *F) {
    return any_of(*F, [](const BasicBlock &BB) {
      return BB.getSingleSuccessor() && endsSimdLoop(*BB.getTerminator());
    });
  };
  bool IsSequential = Model.Environment.Mode == ExecutionMode::Generic
                          ? !Whole.hasAny(RuntimeUse::Parallel)
                          : isOneThreadSPMD();
  return IsSequential && canUseMoreThreads() && !Model.Synchronizes &&
         getTeamLocalBytes() <= MaxTeamLocalBytes &&
         (any_of(Outline, HasSimdLoop) || any_of(Helpers, HasSimdLoop));
}

uint64_t Recognizer::getTeamLocalBytes() const {
  uint64_t Bytes = 0;
  for (const CallInst *Alloc : Calls.lookup(Routine::AllocShared))
    Bytes = SaturatingAdd(Bytes, *AllocSharedCall(*Alloc).getSize());
  if (!Model.SharesStack)
    return Bytes;
  for (const Function *F : Outline)
    for (const Instruction &I : instructions(*F))
      if (const auto *Slot = dyn_cast<AllocaInst>(&I);
          Slot && isa<ConstantInt>(Slot->getArraySize()))
        Bytes = SaturatingAdd(
            Bytes,
            Slot->getAllocationSize(F->getDataLayout())->getKnownMinValue());
  return Bytes;
}

std::optional<Obstacle> Recognizer::checkSharedStack() const {
  // Inlining dissolves the structs in which locals are handed to a region.
  for (CallInst *Call : Calls.lookup(Routine::Parallel))
    if (!isInlineViable(*ParallelCall(*Call).getRegion()).isSuccess())
      return Obstacle{Obstacle::UnfamiliarKernel, Call};
  for (Function *F : Outline) {
    auto Late = findLateAllocas(*F);
    for (const Instruction &I : instructions(*F)) {
      const auto *Slot = dyn_cast<AllocaInst>(&I);
      if (Slot && !Slot->isStaticAlloca() && !is_contained(Late, Slot))
        return Obstacle{Obstacle::VariableSizeLocal, Slot, F->getName()};
      if (Slot && !canBeGeneric(*Slot, /*BeforeInlining=*/true))
        return Obstacle{Obstacle::UnfamiliarKernel, Slot};
    }
  }
  return std::nullopt;
}

TeamMapping Recognizer::chooseMapping() const {
  bool HasRegion = Whole.hasAny(RuntimeUse::Parallel);
  // Teams that wait for each other could hang as lanes of one warp.
  if (!HasRegion && Model.HasFreeLeague && canUseMoreThreads() &&
      !Model.Synchronizes)
    return TeamMapping::ThreadPerTeam;
  if (Model.Environment.Mode == ExecutionMode::SPMD)
    return TeamMapping::AllThreads;
  return HasRegion ? TeamMapping::Leader : TeamMapping::OneThread;
}

/// Whether a region may start after \p Call, which is in the outline.
bool Recognizer::isFollowedByRegion(const CallInst &Call) const {
  auto Follows = [&](const CallInst *Other) {
    return Other->getFunction() == Call.getFunction() &&
           isPotentiallyReachable(Call.getNextNode(), Other);
  };
  return any_of(Calls.lookup(Routine::Parallel), Follows) ||
         any_of(OutlineCalls, [&](auto Edge) {
           auto [Other, Callee] = Edge;
           return Follows(Other) ||
                  (Callee == Call.getFunction() && isFollowedByRegion(*Other));
         });
}

std::optional<Obstacle> Recognizer::checkMapping() const {
  bool HasLeader = Model.Mapping == TeamMapping::Leader;
  // Only the leader goes on after a reduction across teams.
  for (const CallInst *Reduction : Calls.lookup(Routine::TeamsReduction))
    if (HasLeader && isFollowedByRegion(*Reduction))
      return Obstacle{Obstacle::UnfamiliarKernel, Reduction};

  if (auto Barriers = Calls.lookup(Routine::Barrier);
      !Barriers.empty() && Model.Mapping == TeamMapping::AllThreads)
    return Obstacle{Obstacle::UnfamiliarKernel, Barriers.front()};

  if (Model.SharesStack)
    if (std::optional<Obstacle> Blocker = checkSharedStack())
      return Blocker;
  // Nothing separates such a region from its surroundings.
  if (RegionDistributes && !HasLeader &&
      Calls.lookup(Routine::Parallel).size() != 1)
    return Obstacle{Obstacle::UnfamiliarKernel};
  if (HasLeader && getTeamLocalBytes() > MaxTeamLocalBytes)
    return Obstacle{Obstacle::LargeTeamLocals};

  // A thread can only use another's local if it gets the address, and something
  // orders the two. An SPMD outline's locals already are one copy a thread.
  const CallBase *Local = Model.Mapping == TeamMapping::AllThreads
                              ? BelowOutline.LargestLocal
                              : Model.LargestLocal;
  if (Local && Model.Synchronizes && Whole.hasAny(RuntimeUse::Publication))
    return Obstacle{Obstacle::SharedLocal, Local,
                    Local->getFunction()->getName()};
  return std::nullopt;
}

std::variant<KernelModel, Obstacle> Recognizer::run() {
  if (!Uses.contains(Model.Kernel))
    return Obstacle{Obstacle::OptNone, nullptr, Model.Kernel->getName()};
  if (Whole.Blocker)
    return *Whole.Blocker;
  if (const GPUTarget *Target = GPUTarget::get(*Model.Kernel->getParent());
      Target && !Target->canShuffle(*Model.Kernel))
    return Obstacle{Obstacle::WideWaves};

  // The scan appends to the list.
  for (size_t Index = 0; Index != Outline.size(); ++Index)
    for (Instruction &I : instructions(*Outline[Index]))
      if (auto *Call = dyn_cast<CallInst>(&I))
        scanCall(*Call);
  bool Reduces = Calls.contains(Routine::TeamsReduction) ||
                 !RegionReductions.empty() ||
                 Calls.contains(Routine::ReductionBuffer);
  if (Unfamiliar || !readEnvironment() || (Reduces && !hasReductionBuffer()))
    return Obstacle{Obstacle::UnfamiliarKernel, Unfamiliar};

  Model.ObservesMapping = Whole.hasAny(RuntimeUse::Position);
  Model.HasIdleThreads = any_of(Calls[Routine::Parallel], [&](CallInst *Call) {
    return ParallelCall(*Call).mayLeaveThreadsIdle(
        Model.Environment.MaxBlockSize);
  });
  Model.HasDistribute = Calls.contains(Routine::DistributeInit) ||
                        !TeamLoops.empty() || RegionDistributes;
  Model.HasBarriers = Whole.hasAny(RuntimeUse::Barrier);
  Model.Synchronizes = Whole.hasAny(RuntimeUse::Synchronization);
  Model.HasFreeLeague = hasFreeLeague();
  Model.MayUseWarpTeams = Model.HasFreeLeague && !Model.HasIdleThreads &&
                          !Reduces && !Model.Environment.HasTeamCount &&
                          none_of(Calls[Routine::Parallel], [](CallInst *Call) {
                            return ParallelCall(*Call).getNumThreadsClause();
                          });
  Model.MayUseLanes = !Reduces && mayUseLanes();
  Model.MayUseGrid = MayWiden && Model.Environment.HasOneTeam &&
                     !Model.HasDistribute && !Model.ObservesMapping;
  Model.Mapping = chooseMapping();
  if (Model.Mapping == TeamMapping::ThreadPerTeam) {
    Model.HasShortIterations = hasShortIterations();
    if (Model.Environment.MaxBlockSize == 1)
      Model.widen();
  }
  // Idle lanes of the first warp help to reduce across teams.
  Model.IdleThreadsWait =
      Model.HasIdleThreads && Model.HasBarriers &&
      (Model.Mapping == TeamMapping::Leader ||
       Calls[Routine::Parallel].size() > 1 || (Reduces && Model.Synchronizes));
  Model.LargestLocal = Model.Mapping == TeamMapping::Leader
                           ? BelowOutline.LargestLocal
                           : Whole.LargestLocal;
  if (std::optional<Obstacle> Blocker = checkMapping())
    return *Blocker;

  // An SPMD kernel runs none of the user's statements outside its `distribute`.
  bool IsCombined = Model.Environment.Mode == ExecutionMode::SPMD &&
                    Model.HasDistribute && !Model.ObservesMapping;
  if (Reduces && (IsCombined || Model.HasFreeLeague))
    Model.MaxTeams = Model.Environment.ReductionRecords;
  return Model;
}

std::variant<KernelModel, Obstacle> slipstream::recognizeKernel(
    Function &Kernel, const RuntimeUseAnalysis::Result &Uses, bool MayWiden) {
  return Recognizer(Kernel, Uses, MayWiden).run();
}

void KernelModel::widen() {
  Environment.MaxBlockSize = WideBlockSize;
  IsWidened = true;
}

KernelModel KernelModel::withLanes() const {
  KernelModel Model = *this;
  Model.Mapping = TeamMapping::Leader;
  Model.UsesLanes = true;
  if (Environment.MaxBlockSize == 1)
    Model.widen();
  return Model;
}

PreservedAnalyses KernelPrinterPass::run(Module &M,
                                         ModuleAnalysisManager &MAM) {
  static constexpr StringLiteral MappingNames[] = {
      "all-threads", "leader", "one-thread", "thread-per-team"};
  const auto &Uses = MAM.getResult<RuntimeUseAnalysis>(M);
  for (Function *Kernel : getKernels(M)) {
    errs() << getSourceName(Kernel->getName()) << ": ";
    auto Result = recognizeKernel(*Kernel, Uses, /*MayWiden=*/true);
    const auto *Model = std::get_if<KernelModel>(&Result);
    if (!Model) {
      errs() << std::get<Obstacle>(Result).getId() << '\n';
      continue;
    }
    errs() << MappingNames[static_cast<unsigned>(Model->Mapping)]
           << " max-block=" << Model->Environment.MaxBlockSize;
    if (Model->MaxTeams)
      errs() << " max-teams=" << Model->MaxTeams;
    errs() << (Model->HasIdleThreads ? " idle-threads\n" : "\n");
  }
  return PreservedAnalyses::all();
}
