//===- KernelModel.cpp - The structure of a kernel ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/KernelModel.h"
#include "OpenMP/Kernel.h"
#include "OpenMP/Runtime.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace slipstream;

namespace {
class Recognizer {
public:
  Recognizer(Function &Kernel, const RuntimeUseAnalysis::Result &Uses)
      : Uses(Uses) {
    Model.Kernel = &Kernel;
  }

  std::variant<KernelModel, Obstacle> run();

private:
  void scanOutline(Function &F);
  void scanCall(CallInst &Call);
  void noteUnfamiliar(const Instruction &I) {
    if (!Unfamiliar)
      Unfamiliar = &I;
  }

  const RuntimeUseAnalysis::Result &Uses;
  KernelModel Model;
  SmallVector<const CallInst *, 1> Inits;
  SmallVector<const CallInst *, 1> TeamsReductions;
  bool HasDistribute = false, UsesReductionBuffer = false;
  /// The sum over the regions and the helpers that the outline calls.
  RuntimeUse BelowOutline;
  const Instruction *Unfamiliar = nullptr;
};
} // namespace

void Recognizer::scanOutline(Function &F) {
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I))
      scanCall(*Call);
}

void Recognizer::scanCall(CallInst &Call) {
  switch (classifyCall(Call)) {
  case Routine::KernelInit:
    return Inits.push_back(&Call);
  case Routine::Parallel: {
    ParallelCall Parallel(Call);
    Function *Region = Parallel.getRegion();
    RuntimeUse Use = Uses.lookup(Region);
    if (Use.hasAny(RuntimeUse::Teams))
      noteUnfamiliar(Call);
    Model.Regions.push_back(&Call);
    Model.HasIdleThreads |= Parallel.mayLeaveThreadsIdle();
    BelowOutline.merge(Use);
    return;
  }
  case Routine::DistributeInit:
    HasDistribute = true;
    return;
  case Routine::TeamsReduction:
    TeamsReductions.push_back(&Call);
    return;
  case Routine::ReductionBuffer:
    UsesReductionBuffer = true;
    return;
  case Routine::Barrier:
    return noteUnfamiliar(Call);
  case Routine::None:
    break;
  default:
    return;
  }

  Function *Callee = getDirectCallee(Call);
  RuntimeUse Use = Uses.lookup(Callee);
  if (!Use.hasAny(KernelModel::OutlineFeatures)) {
    BelowOutline.merge(Use);
    return;
  }
  if (Callee != Call.getCalledFunction() || !Callee->hasLocalLinkage() ||
      !Callee->hasOneUse() || Callee == Model.Kernel ||
      !isInlineViable(*Callee).isSuccess())
    return noteUnfamiliar(Call);
  Model.OutlineCalls.push_back(&Call);
}

std::variant<KernelModel, Obstacle> Recognizer::run() {
  Function &Kernel = *Model.Kernel;
  auto Found = Uses.find(&Kernel);
  if (Found == Uses.end())
    return Obstacle{Obstacle::OptNone, nullptr, Kernel.getName()};
  const RuntimeUse &Whole = Found->second;

  scanOutline(Kernel);
  // The scan appends to the list.
  for (size_t Index = 0; Index != Model.OutlineCalls.size(); ++Index)
    scanOutline(*Model.OutlineCalls[Index]->getCalledFunction());

  std::optional<KernelEnvironment> Environment;
  if (Inits.size() == 1)
    Environment = KernelEnvironment::read(
        *KernelInitCall(*Inits.front()).getEnvironment());
  if (Environment && Environment->Mode == ExecutionMode::Generic)
    return Obstacle{Obstacle::SequentialCode};
  if (Whole.Blocker)
    return *Whole.Blocker;
  if (!Environment || Unfamiliar)
    return Obstacle{Obstacle::UnfamiliarKernel, Unfamiliar};

  // A launch has one buffer and one counter.
  if ((UsesReductionBuffer || !TeamsReductions.empty()) &&
      (TeamsReductions.size() != 1 || !Environment->ReductionRecords ||
       Kernel.arg_empty() || !Kernel.getArg(0)->getType()->isPointerTy()))
    return Obstacle{Obstacle::UnfamiliarKernel};

  // An idle thread skips a region's barriers, so it would reach a later region
  // too soon.
  if (Model.HasIdleThreads && Whole.hasAny(RuntimeUse::Barrier) &&
      Model.Regions.size() > 1)
    return Obstacle{Obstacle::UnfamiliarKernel, Model.Regions.back()};

  // A thread can only use another's local if something orders the two. The
  // outline's locals are exempt: those already are one copy a thread.
  if (const CallBase *Local = BelowOutline.LargestLocal;
      Local && Whole.hasAny(RuntimeUse::Synchronization))
    return Obstacle{Obstacle::SharedLocal, Local,
                    Local->getFunction()->getName()};

  Model.Environment = *Environment;
  Model.ObservesMapping = Whole.hasAny(RuntimeUse::Position);
  // Outside its `distribute`, an SPMD kernel runs none of the user's
  // statements.
  if (!TeamsReductions.empty() && HasDistribute && !Model.ObservesMapping)
    Model.MaxTeams = Environment->ReductionRecords;
  Model.LargestLocal = Whole.LargestLocal;
  return Model;
}

std::variant<KernelModel, Obstacle>
slipstream::recognizeKernel(Function &Kernel,
                            const RuntimeUseAnalysis::Result &Uses) {
  return Recognizer(Kernel, Uses).run();
}

PreservedAnalyses KernelPrinterPass::run(Module &M,
                                         ModuleAnalysisManager &MAM) {
  const auto &Uses = MAM.getResult<RuntimeUseAnalysis>(M);
  for (Function *Kernel : getKernels(M)) {
    errs() << getSourceName(*Kernel) << ": ";
    auto Result = recognizeKernel(*Kernel, Uses);
    if (const auto *Model = std::get_if<KernelModel>(&Result))
      errs() << "outline=" << Model->OutlineCalls.size() + 1
             << " regions=" << Model->Regions.size()
             << (Model->HasIdleThreads ? " idle-threads\n" : "\n");
    else
      errs() << std::get<Obstacle>(Result).getId() << '\n';
  }
  return PreservedAnalyses::all();
}
