//===- Steps.cpp - The order of lowering's steps --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/Steps.h"
#include "Analysis/Selection.h"
#include "Analysis/SimdLoop.h"
#include "Device/Lowering/ArrayReductions.h"
#include "Device/Lowering/Barriers.h"
#include "Device/Lowering/Building.h"
#include "Device/Lowering/Leader.h"
#include "Device/Lowering/Placeholder.h"
#include "Device/Lowering/TeamLocals.h"
#include "Device/Lowering/WarpTeams.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/LoopRotation.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace slipstream;

namespace {
/// Rotates a loop and hoists its invariants, if a later step needs that. The
/// front end recomputes the bounds of a nest at each use, which hides that the
/// divisors of `collapse` are invariant. Other loops come out better if
/// InstCombine sees them first.
struct PrepareLoopPass : PassInfoMixin<PrepareLoopPass> {
  PreservedAnalyses run(Loop &L, LoopAnalysisManager &LAM,
                        LoopStandardAnalysisResults &Results,
                        LPMUpdater &Updater) {
    auto Needs = [&](const BasicBlock *BB) {
      return Results.LI.getLoopFor(BB) == &L &&
             any_of(*BB, [](const Instruction &I) {
               return endsSimdLoop(I) ||
                      (I.isIntDivRem() && I.getType()->isIntegerTy(64));
             });
    };
    if (none_of(L.blocks(), Needs))
      return PreservedAnalyses::all();
    PreservedAnalyses Preserved =
        LoopRotatePass().run(L, LAM, Results, Updater);
    Preserved.intersect(LICMPass(LICMOptions()).run(L, LAM, Results, Updater));
    return Preserved;
  }
};
} // namespace

/// A GPU's thread has no vector lanes. If `simd` still forces LLVM to vectorize
/// a loop, the masks that it makes can crash LLVM 19's AMDGPU back end.
static void dropVectorRequests(const LoopInfo &Loops) {
  for (const Loop *L : Loops.getLoopsInPreorder())
    if (hasVectorizeTransformation(L) == TM_ForcedByUser)
      L->setLoopID(makePostTransformationMetadata(
          L->getHeader()->getContext(), L->getLoopID(),
          {"llvm.loop.vectorize."}, {}));
}

ModuleLowering::ModuleLowering(const GPUTarget &Target,
                               const RuntimeUseAnalysis::Result &Uses,
                               FunctionAnalysisManager &FAM, bool Flatten)
    : Context{Target, Uses, {}, {}, {}}, FAM(FAM), Flatten(Flatten) {
  // Brings the front end's stack slots into SSA form, and folds what a step has
  // made constant.
  CleanUp.addPass(SROAPass(SROAOptions::ModifyCFG));
  CleanUp.addPass(InstSimplifyPass());
  CleanUp.addPass(SimplifyCFGPass());
  CleanUp.addPass(EarlyCSEPass());
  CleanUp.addPass(ADCEPass());

  HoistInvariants.addPass(createFunctionToLoopPassAdaptor(
      PrepareLoopPass(), /*UseMemorySSA=*/true));
}

void ModuleLowering::runAfterChange(FunctionPassManager &Passes, Function &F) {
  FAM.invalidate(F, PreservedAnalyses::none());
  runSteps(Passes, F, FAM);
}

void ModuleLowering::expand(const KernelModel &Model) {
  Function &Kernel = *Model.Kernel;
  expandKernel(Model, Context);
  runAfterChange(CleanUp, Kernel);
  if (Model.Mapping != TeamMapping::Leader)
    return;
  // A round frees the locals that only those of the round before referred to.
  constexpr unsigned MaxRounds = 12;
  for (unsigned Round = 0; Round != MaxRounds && replicateTeamLocals(Kernel);
       ++Round)
    runAfterChange(CleanUp, Kernel);
  shareTeamLocals(Kernel);
}

LoopForm ModuleLowering::lowerLoops(Function &F, const KernelModel *Model) {
  markLowered(F);
  dropSkipMark(F);
  LoopForm Form = lowerSchedules(F, Model, FAM, Flatten);
  if (Form != LoopForm::None)
    runAfterChange(CleanUp, F);
  return Form;
}

SimdOutcome ModuleLowering::spreadSimd(const KernelModel &Model,
                                       bool InnerOnly) {
  describeMathCalls(*Model.Kernel);
  // Turns the branches of a minimum or a maximum into selects.
  runAfterChange(CleanUp, *Model.Kernel);
  runAfterChange(HoistInvariants, *Model.Kernel);
  SimdOutcome Outcome = spreadSimdLoops(Model, Context.Target, FAM, InnerOnly);
  runAfterChange(CleanUp, *Model.Kernel);
  return Outcome;
}

/// LLVM 19's NVPTX remembers by address that a function is no kernel, so none
/// may be freed while a kernel can still be made.
void ModuleLowering::discard(Function &Temporary) {
  erasePlaceholders(Temporary);
  Temporary.dropAllReferences();
  Context.Emptied.push_back(&Temporary);
}

/// Whether a loop can have lanes shows only once the kernel is expanded, and
/// the expansion depends on the answer. So it is tried on a copy.
SimdOutcome ModuleLowering::tryLanes(KernelModel Model, bool InnerOnly) {
  ValueToValueMapTy Map;
  Model.Kernel = CloneFunction(Model.Kernel, Map);
  expand(Model);
  lowerLoops(*Model.Kernel, &Model);
  SimdOutcome Outcome = spreadSimd(Model, InnerOnly);
  discard(*Model.Kernel);
  return Outcome;
}

LoweredKernel ModuleLowering::plan(const KernelModel &Model) {
  LoweredKernel Plan;
  Plan.Model = Model;
  Plan.InnerLanesOnly = Model.Mapping == TeamMapping::ThreadPerTeam;
  if (!Model.MayUseLanes)
    return Plan;
  SimdOutcome Trial = tryLanes(Model.withLanes(), Plan.InnerLanesOnly);
  if (Plan.InnerLanesOnly && !(Trial.usesLanes() && Trial.CoversInnerLoops))
    return Plan;
  Plan.Simd = Trial;
  if (Trial.usesLanes())
    Plan.Model = Model.withLanes();
  if (Trial.Grid)
    Plan.Model.widen();
  return Plan;
}

void ModuleLowering::lowerKernel(LoweredKernel &Result) {
  const KernelModel &Model = Result.Model;
  Function &Kernel = *Model.Kernel;
  expand(Model);
  bool HasLeader = Model.Mapping == TeamMapping::Leader;
  Function *WarpTest = HasLeader && Model.MayUseWarpTeams
                           ? createWarpTeamsTest(Model, Context.Target)
                           : nullptr;
  Result.Form = lowerLoops(Kernel, &Model);
  if (Model.UsesLanes)
    Result.Simd = spreadSimd(Model, Result.InnerLanesOnly);
  lowerArrayReductions(Model, Context.Target, Context.Uses,
                       [&](Function &F) { runAfterChange(CleanUp, F); });
  bool IsGuarded = HasLeader && !Result.Simd.Grid;
  bool HasKept = placeBarriers(
      Model, Context.Target,
      IsGuarded ? guardSequentialCode(Kernel, Context.Target) : LeaderBlocks());
  if (HasKept || Model.Synchronizes || (IsGuarded && Model.UsesLanes))
    dropNoAliasIfWritten(Kernel);
  if (WarpTest) {
    Result.HasWarpTeams =
        addWarpTeams(Model, Context.Target, Context.Clones, *WarpTest);
    discard(*WarpTest);
  }
  runAfterChange(HoistInvariants, Kernel);
  dropVectorRequests(FAM.getResult<LoopAnalysis>(Kernel));
}

void ModuleLowering::finish(Module &M) {
  while (Function *Clone = Context.Clones.takePending()) {
    expandClone(*Clone, Context);
    runAfterChange(CleanUp, *Clone);
    lowerLoops(*Clone, nullptr);
    runAfterChange(HoistInvariants, *Clone);
    dropVectorRequests(FAM.getResult<LoopAnalysis>(*Clone));
  }
  for (Function *F : Context.Emptied) {
    FAM.clear(*F, F->getName());
    F->eraseFromParent();
  }
  protectSharedVariables(M);
}
