//===- KernelModel.cpp - The structure of a kernel ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/KernelModel.h"
#include "OpenMP/Kernel.h"
#include "OpenMP/Runtime.h"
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
  Recognizer(Function &Kernel, const RuntimeUseAnalysis::Result &Uses)
      : Uses(Uses), Whole(Uses.lookup(&Kernel)), Outline{&Kernel} {
    Model.Kernel = &Kernel;
  }

  std::variant<KernelModel, Obstacle> run();

private:
  void scanCall(CallInst &Call);
  void scanHelperCall(CallInst &Call);
  bool readEnvironment();
  bool hasReductionBuffer() const;
  bool isJustDistribute() const;
  TeamMapping chooseMapping() const;
  std::optional<Obstacle> checkMapping() const;

  const RuntimeUseAnalysis::Result &Uses;
  const RuntimeUse Whole;
  KernelModel Model;
  /// Once for each place where it will be inlined.
  SmallVector<Function *> Outline;
  /// The outline's calls to the runtime.
  SmallDenseMap<Routine, SmallVector<CallInst *, 1>, 16> Calls;
  /// The sum over the regions and the helpers that the outline calls.
  RuntimeUse BelowOutline;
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
  if (!Use.hasAny(KernelModel::OutlineFeatures))
    BelowOutline.merge(Use);
  else if (Callee != Call.getCalledFunction() ||
           Outline.size() == MaxOutlineFunctions ||
           !isInlineViable(*Callee).isSuccess())
    Unfamiliar = &Call;
  else
    Outline.push_back(Callee);
}

bool Recognizer::readEnvironment() {
  if (Calls[Routine::KernelInit].size() != 1)
    return false;
  Model.Init = Calls[Routine::KernelInit].front();
  Function *Holder = Model.Init->getFunction();
  if (Holder != Model.Kernel &&
      !(Holder->hasLocalLinkage() && Holder->hasOneUse()))
    return false;
  Value *Pointer = KernelInitCall(*Model.Init).getEnvironment();
  std::optional<KernelEnvironment> Environment =
      KernelEnvironment::read(*Pointer);
  if (!Environment)
    return false;
  Model.Environment = *Environment;
  // Lowering changes a generic kernel's environment.
  return Environment->Mode == ExecutionMode::SPMD || Pointer->hasOneUse();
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
  if (Starts.size() != 1 ||
      StaticInitCall(*Starts.front()).getKind() != ScheduleKind::Blocked)
    return false;
  CallInst *Start = Starts.front();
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
    return Kind == Routine::Stateless ||
           (Kind == Routine::None &&
            !is_contained(Outline, Call->getCalledFunction()));
  };
  return all_of(Outline, [&](Function *F) {
    return none_of(instructions(*F), [&](const Instruction &I) {
      return MayCount(I) && !IsInLoop(I);
    });
  });
}

TeamMapping Recognizer::chooseMapping() const {
  if (Model.Environment.Mode == ExecutionMode::SPMD)
    return TeamMapping::AllThreads;
  if (Whole.hasAny(RuntimeUse::Parallel))
    return TeamMapping::Leader;
  // Teams that wait for each other could hang as lanes of one warp.
  bool AnyTeamCountWillDo = !Model.Environment.HasTeamCount &&
                            !Model.ObservesMapping &&
                            !Whole.hasAny(RuntimeUse::Synchronization);
  return AnyTeamCountWillDo && isJustDistribute() ? TeamMapping::ThreadPerTeam
                                                  : TeamMapping::OneThread;
}

std::optional<Obstacle> Recognizer::checkMapping() const {
  auto Regions = Calls.lookup(Routine::Parallel);
  bool HasLeader = Model.Mapping == TeamMapping::Leader;
  if (auto Reductions = Calls.lookup(Routine::TeamsReduction);
      !Reductions.empty() &&
      (HasLeader || Model.Mapping == TeamMapping::OneThread))
    return Obstacle{Obstacle::SequentialReduction, Reductions.front()};

  // An idle thread skips a region's barriers, and so would go on too soon.
  if (Model.HasIdleThreads && Whole.hasAny(RuntimeUse::Barrier) &&
      (HasLeader || Regions.size() > 1))
    return Obstacle{Obstacle::PartialTeam};

  if (auto Barriers = Calls.lookup(Routine::Barrier);
      !Barriers.empty() && Model.Mapping == TeamMapping::AllThreads)
    return Obstacle{Obstacle::UnfamiliarKernel, Barriers.front()};

  uint64_t TeamLocalBytes = 0;
  for (const CallInst *Alloc : Calls.lookup(Routine::AllocShared))
    TeamLocalBytes =
        SaturatingAdd(TeamLocalBytes, *AllocSharedCall(*Alloc).getSize());
  if (HasLeader && TeamLocalBytes > MaxTeamLocalBytes)
    return Obstacle{Obstacle::LargeTeamLocals};

  // A thread can only use another's local if it gets the address, and something
  // orders the two. An SPMD outline's locals already are one copy a thread.
  const CallBase *Local = Model.Mapping == TeamMapping::AllThreads
                              ? BelowOutline.LargestLocal
                              : Model.LargestLocal;
  if (Local && Whole.hasAny(RuntimeUse::Synchronization) &&
      Whole.hasAny(RuntimeUse::Publication))
    return Obstacle{Obstacle::SharedLocal, Local,
                    Local->getFunction()->getName()};
  return std::nullopt;
}

std::variant<KernelModel, Obstacle> Recognizer::run() {
  if (!Uses.contains(Model.Kernel))
    return Obstacle{Obstacle::OptNone, nullptr, Model.Kernel->getName()};
  if (Whole.Blocker)
    return *Whole.Blocker;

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
  Model.Mapping = chooseMapping();
  Model.LargestLocal = Model.Mapping == TeamMapping::Leader
                           ? BelowOutline.LargestLocal
                           : Whole.LargestLocal;
  if (std::optional<Obstacle> Blocker = checkMapping())
    return *Blocker;

  // Such a kernel runs none of the user's statements outside its `distribute`.
  if (Reduces && Calls.contains(Routine::DistributeInit) &&
      !Model.ObservesMapping)
    Model.MaxTeams = Model.Environment.ReductionRecords;
  return Model;
}

std::variant<KernelModel, Obstacle>
slipstream::recognizeKernel(Function &Kernel,
                            const RuntimeUseAnalysis::Result &Uses) {
  return Recognizer(Kernel, Uses).run();
}

PreservedAnalyses KernelPrinterPass::run(Module &M,
                                         ModuleAnalysisManager &MAM) {
  static constexpr StringLiteral MappingNames[] = {
      "all-threads", "leader", "one-thread", "thread-per-team"};
  const auto &Uses = MAM.getResult<RuntimeUseAnalysis>(M);
  for (Function *Kernel : getKernels(M)) {
    errs() << getSourceName(*Kernel) << ": ";
    auto Result = recognizeKernel(*Kernel, Uses);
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
