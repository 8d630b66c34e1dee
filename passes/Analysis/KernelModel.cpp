//===- KernelModel.cpp - The structure of a kernel ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/KernelModel.h"
#include "Analysis/SimdLoop.h"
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
  void scanHelperCall(CallInst &Call);
  bool readEnvironment();
  bool hasReductionBuffer() const;
  bool isJustDistribute() const;
  bool isOneThreadSPMD() const;
  bool canUseMoreThreads() const;
  bool hasFreeLeague() const;
  bool hasShortIterations() const;
  bool mayUseLanes() const;
  uint64_t getTeamLocalBytes() const;
  TeamMapping chooseMapping() const;
  bool isFollowedByRegion(const CallInst &Call) const;
  std::optional<Obstacle> checkMapping() const;

  const RuntimeUseAnalysis::Result &Uses;
  const RuntimeUse Whole;
  bool MayWiden;
  KernelModel Model;
  /// Once for each place where it will be inlined.
  SmallVector<Function *> Outline;
  /// The call to each of them but the first.
  SmallVector<CallInst *> OutlineCalls;
  /// The outline's calls to the runtime.
  SmallDenseMap<Routine, SmallVector<CallInst *, 1>, 16> Calls;
  /// The sum over the regions and the helpers that the outline calls.
  RuntimeUse BelowOutline;
  SmallPtrSet<const Function *, 8> Helpers;
  const Instruction *Unfamiliar = nullptr;
};
} // namespace

void Recognizer::scanCall(CallInst &Call) {
  Routine Kind = classifyCall(Call);
  if (Kind == Routine::None)
    return scanHelperCall(Call);
  Calls[Kind].push_back(&Call);
  if (Kind == Routine::Parallel)
    BelowOutline.merge(Uses.lookup(ParallelCall(Call).getRegion()));
}

void Recognizer::scanHelperCall(CallInst &Call) {
  Function *Callee = getDirectCallee(Call);
  RuntimeUse Use = Uses.lookup(Callee);
  if (!Use.hasAny(KernelModel::OutlineFeatures)) {
    BelowOutline.merge(Use);
    if (Uses.contains(Callee))
      Helpers.insert(Callee);
    return;
  }
  if (Callee != Call.getCalledFunction() ||
      Outline.size() == MaxOutlineFunctions ||
      !isInlineViable(*Callee).isSuccess()) {
    Unfamiliar = &Call;
    return;
  }
  Outline.push_back(Callee);
  OutlineCalls.push_back(&Call);
}

bool Recognizer::readEnvironment() {
  std::optional<KernelStart> Start = KernelStart::find(*Model.Kernel);
  if (!Start || Start->Environment.IsConverted ||
      Calls[Routine::KernelInit].size() != 1)
    return false;
  Model.Init = Start->Init;
  Model.Environment = Start->Environment;
  Model.EnvironmentVariable = Start->Variable;
  return true;
}

/// A launch has one buffer and one counter.
bool Recognizer::hasReductionBuffer() const {
  return Calls.lookup(Routine::TeamsReduction).size() == 1 &&
         Model.Environment.ReductionRecords && !Model.Kernel->arg_empty() &&
         Model.Kernel->getArg(0)->getType()->isPointerTy();
}

/// Whether the outline is a `distribute` with the default schedule, and around
/// it nothing that could count how often it runs.
bool Recognizer::isJustDistribute() const {
  auto Starts = Calls.lookup(Routine::DistributeInit);
  if (Starts.size() != 1)
    return false;
  CallInst *Start = Starts.front();
  // The front end's default is chunks for `distribute simd`, and else blocks.
  if (StaticInitCall Init(*Start);
      isOneThreadSPMD() ? !Init.hasDefaultChunk()
                        : Init.getKind() != ScheduleKind::Blocked)
    return false;
  DominatorTree DT(*Start->getFunction());
  auto Ends = Calls.lookup(Routine::DistributeEnd);
  auto IsInLoop = [&](const Instruction &I) {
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
           (Kind == Routine::None &&
            !is_contained(Outline, Call->getCalledFunction()));
  };
  // Callers come first.
  SmallSetVector<Function *, 4> Around;
  Around.insert(Model.Kernel);
  for (CallInst *Call : OutlineCalls)
    if (Around.contains(Call->getFunction()) && !IsInLoop(*Call))
      Around.insert(Call->getCalledFunction());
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
  size_t Allowed = isOneThreadSPMD() ? 2 : 1, Loops = 0;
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
  return Bytes;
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
         any_of(OutlineCalls, [&](const CallInst *Other) {
           return Follows(Other) ||
                  (Other->getCalledFunction() == Call.getFunction() &&
                   isFollowedByRegion(*Other));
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
                 Calls.contains(Routine::ReductionBuffer);
  if (Unfamiliar || BelowOutline.hasAny(RuntimeUse::Teams) ||
      !readEnvironment() || (Reduces && !hasReductionBuffer()))
    return Obstacle{Obstacle::UnfamiliarKernel, Unfamiliar};

  Model.ObservesMapping = Whole.hasAny(RuntimeUse::Position);
  Model.HasIdleThreads = any_of(Calls[Routine::Parallel], [&](CallInst *Call) {
    return ParallelCall(*Call).mayLeaveThreadsIdle(
        Model.Environment.MaxBlockSize);
  });
  Model.HasDistribute = Calls.contains(Routine::DistributeInit);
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
