//===- Steps.cpp - The order of lowering's steps --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/Steps.h"
#include "Device/Lowering/ArrayReductions.h"
#include "Device/Lowering/Barriers.h"
#include "Device/Lowering/Leader.h"
#include "Device/Lowering/TeamLocals.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/InstSimplifyPass.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/LoopRotation.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;
using namespace slipstream;

ModuleLowering::ModuleLowering(const GPUTarget &Target,
                               const RuntimeUseAnalysis::Result &Uses,
                               FunctionAnalysisManager &FAM, bool Flatten)
    : Context{Target, Uses, {}, {}}, FAM(FAM), Flatten(Flatten) {
  // Brings the front end's stack slots into SSA form, and folds what a step has
  // made constant.
  CleanUp.addPass(SROAPass(SROAOptions::ModifyCFG));
  CleanUp.addPass(InstSimplifyPass());
  CleanUp.addPass(SimplifyCFGPass());
  CleanUp.addPass(EarlyCSEPass());
  CleanUp.addPass(ADCEPass());

  // The front end recomputes the bounds of a nest at each use. Hoisting them
  // shows later passes that the divisors of `collapse` are invariant.
  LoopPassManager Loops;
  Loops.addPass(LoopRotatePass());
  Loops.addPass(LICMPass(LICMOptions()));
  HoistInvariants.addPass(
      createFunctionToLoopPassAdaptor(std::move(Loops), /*UseMemorySSA=*/true));
}

void ModuleLowering::runAfterChange(FunctionPassManager &Passes, Function &F) {
  FAM.invalidate(F, PreservedAnalyses::none());
  Passes.run(F, FAM);
}

void ModuleLowering::placeTeamLocals(Function &Kernel) {
  // A round frees the locals that only those of the round before referred to.
  constexpr unsigned MaxRounds = 4;
  for (unsigned Round = 0; Round != MaxRounds && replicateTeamLocals(Kernel);
       ++Round)
    runAfterChange(CleanUp, Kernel);
  shareTeamLocals(Kernel, Context.Target);
}

LoopForm ModuleLowering::lowerLoops(Function &F, const KernelModel *Model) {
  markLowered(F);
  LoopForm Form = lowerSchedules(F, Model, FAM, Flatten);
  if (Form != LoopForm::None)
    runAfterChange(CleanUp, F);
  return Form;
}

LoopForm ModuleLowering::lowerKernel(const KernelModel &Model) {
  Function &Kernel = *Model.Kernel;
  bool HasLeader = Model.Mapping == TeamMapping::Leader;
  expandKernel(Model, Context);
  runAfterChange(CleanUp, Kernel);
  if (HasLeader)
    placeTeamLocals(Kernel);
  LoopForm Form = lowerLoops(Kernel, &Model);
  lowerArrayReductions(Model, Context.Target, Context.Uses,
                       [&](Function &F) { runAfterChange(CleanUp, F); });
  placeBarriers(Model, Context.Target,
                HasLeader ? guardSequentialCode(Kernel, Context.Target)
                          : LeaderBlocks());
  runAfterChange(HoistInvariants, Kernel);
  return Form;
}

void ModuleLowering::finish() {
  while (Function *Clone = Context.Clones.takePending()) {
    expandClone(*Clone, Context);
    runAfterChange(CleanUp, *Clone);
    lowerLoops(*Clone, nullptr);
    runAfterChange(HoistInvariants, *Clone);
  }
  for (Function *F : Context.Emptied) {
    FAM.clear(*F, F->getName());
    F->eraseFromParent();
  }
}
