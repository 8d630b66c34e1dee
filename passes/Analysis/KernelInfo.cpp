//===- KernelInfo.cpp - Who reaches a function ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/KernelInfo.h"
#include "Analysis/Fixpoint.h"
#include "Analysis/KernelModel.h"
#include "OpenMP/State.h"
#include "Target/GPUTarget.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace slipstream;

/// How many functions are searched for one kernel's regions, or may be inlined
/// into it. This also ends the search of recursive ones.
static constexpr unsigned MaxFunctions = 64;

bool Situation::merge(const Situation &Other) {
  Situation Before = *this;
  Flags |= Other.Flags;
  if (!Kernel)
    Kernel = Other.Kernel;
  else if (Other.Kernel && Other.Kernel != Kernel)
    Flags |= ManyKernels;
  MaxBlockSize = std::max(MaxBlockSize, Other.MaxBlockSize);
  return Flags != Before.Flags || Kernel != Before.Kernel ||
         MaxBlockSize != Before.MaxBlockSize;
}

/// The call that runs the function of \p U itself, or has the runtime run it.
static const CallBase *getRunningCall(const Use &U) {
  const auto *Call = dyn_cast<CallBase>(U.getUser());
  if (!Call)
    return nullptr;
  if (Call->isCallee(&U))
    return Call->getCalledFunction() ? Call : nullptr;
  return is_contained({Routine::Parallel, Routine::ThreadsReduction,
                       Routine::TeamsReduction},
                      classifyCall(*Call))
             ? Call
             : nullptr;
}

bool slipstream::hasUnknownCallers(const Function &F) {
  F.removeDeadConstantUsers();
  return !F.hasLocalLinkage() || !all_of(F.uses(), [](const Use &U) {
    return getRunningCall(U) || isa<ICmpInst>(U.getUser());
  });
}

static Situation enterRegion(Situation S) {
  constexpr unsigned Nested = Situation::GenericNested | Situation::SPMDNested;
  constexpr unsigned Shallower = Situation::Outside | Situation::Region;
  static_assert(Shallower << 1 == (Situation::Region | Nested));
  S.Flags = (S.Flags & ~Shallower) | (S.Flags & Shallower) << 1;
  return S;
}

namespace {
using KernelSituations = DenseMap<const Function *, Situation>;

class AAKernelInfo : public FactAttribute<AAKernelInfo, Situation> {
public:
  using FactAttribute::FactAttribute;

  void initialize(Attributor &A) override {
    const Function &F = *getAnchorScope();
    const auto &Kernels = Solver::getContext<KernelSituations>(A);
    if (Kernels.contains(&F) && none_of(F.uses(), getRunningCall)) {
      Fact = Kernels.at(&F);
      indicateOptimisticFixpoint();
    } else if (hasUnknownCallers(F)) {
      indicatePessimisticFixpoint();
    }
  }

  bool update(Attributor &A) {
    bool Changed = false;
    for (const Use &U : getAnchorScope()->uses()) {
      const CallBase *Call = getRunningCall(U);
      if (!Call)
        continue;
      Situation S = getOrWorst(A, *Call->getFunction());
      if (!Call->isCallee(&U) && classifyCall(*Call) == Routine::Parallel) {
        if (S.may(Situation::Outside) &&
            ParallelCall(*Call).mayLeaveThreadsIdle(S.MaxBlockSize))
          S.Flags |= Situation::PartialTeam;
        S = enterRegion(S);
      } else if (isKernelInit(*Call->getFunction())) {
        // A state machine that calls its regions by name.
        S = enterRegion(S);
      }
      Changed |= Fact.merge(S);
    }
    return Changed;
  }
};
} // namespace

static void findRegions(Function &Kernel,
                        const RuntimeUseAnalysis::Result &Uses,
                        KernelInfo &Info) {
  SmallSetVector<Function *, 8> Searched;
  Searched.insert(&Kernel);
  for (size_t Index = 0; Index != Searched.size(); ++Index)
    for (Instruction &I : instructions(*Searched[Index])) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call)
        continue;
      Routine Kind = classifyCall(*Call);
      Function *Callee = nullptr;
      if (Kind == Routine::Parallel) {
        Info.Regions.push_back(Call);
        Callee = ParallelCall(*Call).getRegion();
      } else if (Kind == Routine::Unsupported || Kind == Routine::CallbackLoop
                     ? getReach(*Call) == Reach::Anything
                     : Kind == Routine::None &&
                           getCalleeUse(*Call, Uses)
                               .hasAny(RuntimeUse::Parallel |
                                       RuntimeUse::HiddenRegion)) {
        Callee = getDirectCallee(*Call);
      } else {
        continue;
      }
      if (Uses.contains(Callee) && !Callee->isInterposable() &&
          Searched.size() != MaxFunctions)
        Searched.insert(Callee);
      else if (!Info.HiddenRegion)
        Info.HiddenRegion = Call;
    }
  // As where routines of the runtime have been inlined.
  if (!Info.HiddenRegion && Info.Use.hasAny(RuntimeUse::HiddenRegion))
    Info.HiddenRegion = Info.Init;
}

static RuntimeUse getUse(const Function *F,
                         const RuntimeUseAnalysis::Result &Uses) {
  auto Found = Uses.find(F);
  return Found == Uses.end() ? RuntimeUse::getWorst() : Found->second;
}

static bool mayChangeSettings(const RuntimeUse &Use,
                              bool UnknownChangesSettings) {
  return Use.hasAny(RuntimeUse::Settings) ||
         (UnknownChangesSettings && Use.hasAny(RuntimeUse::Unknown));
}

static bool mayRepeat(Instruction &I) {
  SmallVector<BasicBlock *> Next(successors(I.getParent()));
  return !Next.empty() &&
         isPotentiallyReachableFromMany(Next, I.getParent(), nullptr);
}

/// Whether the team has nothing left to do after \p Call.
static bool endsKernel(const CallBase &Call) {
  auto IsIdle = [](const Instruction &I) {
    const auto *Other = dyn_cast<CallBase>(&I);
    return !I.mayHaveSideEffects() || I.isLifetimeStartOrEnd() ||
           (Other && is_contained({Routine::FreeShared, Routine::KernelDeinit},
                                  classifyCall(*Other)));
  };
  const BasicBlock *Start = Call.getParent();
  if (!std::all_of(std::next(Call.getIterator()), Start->end(), IsIdle))
    return false;
  for (const BasicBlock *Next : successors(Start))
    for (const BasicBlock *BB : depth_first(Next))
      if (!all_of(*BB, IsIdle))
        return false;
  const Function &F = *Call.getFunction();
  if (isKernel(F) || !F.hasLocalLinkage() || !F.hasOneUse())
    return isKernel(F);
  const auto *Outer = dyn_cast<CallBase>(F.user_back());
  return Outer && Outer->getFunction() != &F && endsKernel(*Outer);
}

/// Whether the threads that \p Call leaves out are whole warps that exit, so
/// that no barrier waits for them.
static bool idleThreadsExit(const CallBase &Call) {
  constexpr unsigned WidestWarp = 64;
  const auto *Wanted =
      dyn_cast_or_null<ConstantInt>(ParallelCall(Call).getNumThreadsClause());
  return Wanted && Wanted->getZExtValue() % WidestWarp == 0 && endsKernel(Call);
}

/// In SPMD mode the runtime has only barriers for the whole block, and runs a
/// region with a false `if` once on each thread.
static std::optional<Obstacle> checkRegion(const CallBase &Call,
                                           const RuntimeUse &Use,
                                           const KernelInfo &Info) {
  ParallelCall Parallel(Call);
  if (Parallel.getIfClause())
    return Obstacle{Obstacle::ConditionalRegion, &Call};
  if (Parallel.mayLeaveThreadsIdle(Info.Environment.MaxBlockSize) &&
              !idleThreadsExit(Call)
          ? Use.hasAny(RuntimeUse::Barrier | RuntimeUse::Unknown)
          : Use.hasAny(RuntimeUse::Barrier) && Use.hasAny(RuntimeUse::Parallel))
    return Obstacle{Obstacle::PartialBarrier, &Call};
  return std::nullopt;
}

static std::optional<Obstacle>
findSPMDBlocker(Function &Kernel, const RuntimeUseAnalysis::Result &Uses,
                KernelInfo &Info, bool UnknownChangesSettings) {
  if (!Info.Init->getFunction()->getReturnType()->isVoidTy())
    return Obstacle{Obstacle::UnfamiliarKernel};
  // The first thread can simply run such a kernel alone.
  if (!Info.mayStartRegion())
    return std::nullopt;
  SmallVector<Function *> Outline = {&Kernel};
  // The calls that start a region, and those that lead to one.
  SmallVector<CallBase *> Regions, Paths;
  for (size_t Index = 0; Index != Outline.size(); ++Index)
    for (Instruction &I : instructions(*Outline[Index])) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call)
        continue;
      if (!isa<CallInst>(Call) || Call->isMustTailCall())
        return Obstacle{Obstacle::UnfamiliarKernel, Call};
      Obstacle Unguardable = {Obstacle::UnguardableCall, Call,
                              getConstructName(*Call)};
      switch (classifyCall(*Call)) {
      case Routine::None:
        break;
      case Routine::Parallel:
        if (auto Blocker = checkRegion(
                *Call, getUse(ParallelCall(*Call).getRegion(), Uses), Info))
          return Blocker;
        Regions.push_back(Call);
        Paths.push_back(Call);
        continue;
      case Routine::TeamsReduction:
        // The runtime calls the combiner on one thread.
        if (any_of(ReductionCall(*Call).getHelpers(), [&](Function *Helper) {
              return getUse(Helper, Uses).hasAny(RuntimeUse::Parallel);
            }))
          return Obstacle{Obstacle::UnguardableCall, Call, "declare reduction"};
        continue;
      case Routine::Unsupported:
      case Routine::CallbackLoop:
      case Routine::Barrier:
      case Routine::ThreadsReduction:
      case Routine::DispatchInit:
        return Unguardable;
      default:
        continue;
      }
      if (isAssumed(*Call, Assumption::SPMDAmenable))
        continue;
      RuntimeUse Use = getCalleeUse(*Call, Uses);
      if (Use.hasAny(KernelModel::OutlineFeatures)) {
        Function *Callee = Call->getCalledFunction();
        if (!Callee || Outline.size() == MaxFunctions ||
            !isInlineViable(*Callee).isSuccess())
          return Unguardable;
        Outline.push_back(Callee);
        if (Use.hasAny(RuntimeUse::Parallel))
          Paths.push_back(Call);
      } else if (GPUTarget::mayReadPosition(*Call) ||
                 Use.hasAny(RuntimeUse::Barrier | RuntimeUse::Worksharing |
                            RuntimeUse::Settings | RuntimeUse::Unknown)) {
        return Unguardable;
      }
    }

  // Once a thread has had a state of its own, the runtime treats each later
  // region of the team as if it had a false `if`.
  const auto *Nesting = find_if(Regions, [&](const CallBase *Call) {
    RuntimeUse Use = getUse(ParallelCall(*Call).getRegion(), Uses);
    return Use.hasAny(RuntimeUse::Parallel) ||
           mayChangeSettings(Use, UnknownChangesSettings);
  });
  Info.HasRegionAfterNesting =
      Nesting != Regions.end() &&
      (Regions.size() > 1 || any_of(make_pointee_range(Paths), mayRepeat));
  // The threads that stay out of it would not come to its barriers.
  if (Info.HasRegionAfterNesting && Info.Use.hasAny(RuntimeUse::Barrier))
    return Obstacle{Obstacle::RegionAfterNesting, *Nesting};
  return std::nullopt;
}

/// Where the state is the module's own, code that is not in view can only
/// change it by calling back.
static bool
mayUnknownCodeChangeSettings(Module &M,
                             const RuntimeUseAnalysis::Result &Uses) {
  return !ownsRuntimeState(M) || any_of(M, [&](const Function &F) {
    if (F.isDeclaration() || isKernel(F) || isLibraryRoutine(F) ||
        !hasUnknownCallers(F))
      return false;
    auto Found = Uses.find(&F);
    return Found == Uses.end() ||
           Found->second.hasAny(RuntimeUse::Settings | RuntimeUse::Parallel);
  });
}

static Situation getSituationAtStart(const Function &Kernel,
                                     const KernelInfo &Info,
                                     bool UnknownChangesSettings) {
  Situation S = {Info.isGeneric() ? Situation::GenericOutside
                                  : Situation::SPMDOutside,
                 &Kernel, Info.Environment.MaxBlockSize};
  if (mayChangeSettings(Info.Use, UnknownChangesSettings))
    S.Flags |= Situation::OwnSettings;
  // A thread can only use another's local if it gets the address, and something
  // orders the two.
  if (Info.Use.hasAny(RuntimeUse::Synchronization) &&
      Info.Use.hasAny(RuntimeUse::Publication))
    S.Flags |= Situation::Sharing;
  return S;
}

static SmallVector<Function *> findRuntimeCallers(Module &M) {
  SmallPtrSet<const Function *, 16> Found;
  for (const Function &Callee : make_filter_range(M, isRuntimeRoutine))
    for (const User *U : Callee.users())
      if (const auto *Call = dyn_cast<CallBase>(U);
          Call && !isStateless(classifyCall(*Call)))
        Found.insert(Call->getFunction());
  SmallVector<Function *> Callers;
  for (Function &F : M)
    if (Found.contains(&F) && !isRuntimeRoutine(F) && !F.hasOptNone() &&
        !F.isDefTriviallyDead())
      Callers.push_back(&F);
  return Callers;
}

AnalysisKey KernelInfoAnalysis::Key;

KernelInfoAnalysis::Result KernelInfoAnalysis::run(Module &M,
                                                   ModuleAnalysisManager &MAM) {
  Result Found;
  if (isDeviceModule(M) && GPUTarget::get(M))
    Found.Callers = findRuntimeCallers(M);
  if (Found.Callers.empty())
    return Found;

  const auto &Uses = MAM.getResult<RuntimeUseAnalysis>(M);
  bool UnknownChangesSettings = mayUnknownCodeChangeSettings(M, Uses);
  KernelSituations Starts;
  for (Function *Kernel : getKernels(M)) {
    std::optional<KernelStart> Start = KernelStart::find(*Kernel);
    if (!Start || !Uses.contains(Kernel) ||
        Start->Init->getFunction()->hasOptNone())
      continue;
    // In a state machine that stock LLVM has built, workers run the kernel too.
    if (Start->Environment.Mode == ExecutionMode::Generic &&
        !Start->Environment.UsesStateMachine &&
        Uses.at(Kernel).hasAny(RuntimeUse::Unknown))
      continue;
    KernelInfo &Info = Found.Kernels[Kernel];
    static_cast<KernelStart &>(Info) = *Start;
    Info.Use = Uses.at(Kernel);
    findRegions(*Kernel, Uses, Info);
    if (Info.isGeneric())
      Info.SPMDBlocker =
          findSPMDBlocker(*Kernel, Uses, Info, UnknownChangesSettings);
    Starts[Kernel] = getSituationAtStart(*Kernel, Info, UnknownChangesSettings);
  }

  Solver A(M, MAM, AAKernelInfo::ID, &Starts);
  for (const Function *F : Found.Callers)
    AAKernelInfo::get(A, *F, nullptr);
  A.run();
  for (const Function &F : M)
    if (const Situation *S = AAKernelInfo::lookUp(A, F))
      Found.Situations[&F] = *S;
  return Found;
}

Situation KernelInfoAnalysis::Result::get(const Function &F) const {
  auto Found = Situations.find(&F);
  return Found == Situations.end() ? Situation::getWorst() : Found->second;
}

void KernelInfoAnalysis::Result::print(Module &M, raw_ostream &OS) const {
  static constexpr StringLiteral FlagNames[] = {
      "generic-0", "generic-1",    "generic-2",    "spmd-0",  "spmd-1",
      "spmd-2",    "partial-team", "own-settings", "sharing", "many-kernels"};
  for (Function &F : M) {
    if (!Situations.contains(&F))
      continue;
    Situation S = get(F);
    OS << F.getName() << ':';
    if (S.may(Situation::UnknownCaller)) {
      OS << " unknown-callers\n";
      continue;
    }
    for (auto [Bit, Name] : enumerate(FlagNames))
      if (S.may(1U << Bit))
        OS << ' ' << Name;
    if (const auto *Kernel = Kernels.find(&F); Kernel != Kernels.end()) {
      const KernelInfo &Info = Kernel->second;
      for (const CallBase *Call : Info.Regions)
        OS << " region=" << ParallelCall(*Call).getRegion()->getName();
      if (Info.HiddenRegion)
        OS << " hidden-region";
      if (Info.SPMDBlocker)
        OS << " spmd-blocker=" << Info.SPMDBlocker->getId();
    } else if (const Function *Only = S.getOnlyKernel()) {
      OS << " kernel=" << Only->getName();
    }
    OS << '\n';
  }
}
