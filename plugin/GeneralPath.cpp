//===- GeneralPath.cpp - For kernels that keep the runtime ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "GeneralPath.h"
#include "Analysis/Selection.h"
#include "Device/General/ConvertSPMD.h"
#include "Device/General/DealChunks.h"
#include "Device/General/Deglobalize.h"
#include "Device/General/FoldQueries.h"
#include "Device/General/FoldState.h"
#include "Device/General/Internalize.h"
#include "Device/General/PinRegions.h"
#include "Device/General/ReleaseRuntime.h"
#include "Device/General/RemoveBarriers.h"
#include "Device/General/ResolveCalls.h"
#include "Device/General/ShareCaptures.h"
#include "Device/General/StateMachine.h"
#include "Device/General/WidenBlocks.h"
#include "OpenMP/Kernel.h"
#include "OpenMP/Runtime.h"
#include "Target/GPUTarget.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;
using namespace slipstream;

ParameterTable GeneralPathOptions::getSwitches() {
  return {
      {"internalize", Parameter::Flag{&Internalize}, "run slip-internalize"},
      {"resolve-calls", Parameter::Flag{&ResolveCalls},
       "run slip-resolve-calls"},
      {"deglobalize", Parameter::Flag{&Deglobalize}, "run slip-deglobalize"},
      createSharedLimit(SharedLimit),
      {"convert-spmd", Parameter::Flag{&ConvertSPMD}, "run slip-convert-spmd"},
      {"pin-regions", Parameter::Flag{&PinRegions}, "run slip-pin-regions"},
      {"state-machines", Parameter::Flag{&StateMachines},
       "run slip-state-machines"},
      {"fold", Parameter::Flag{&Fold},
       "run slip-fold-queries and slip-fold-state"},
      {"verbose-remarks", Parameter::Flag{&VerboseRemarks},
       "report each query that is folded"},
      {"remove-barriers", Parameter::Flag{&RemoveBarriers},
       "run slip-remove-barriers"},
      {"inline-device", Parameter::Flag{&InlineDevice},
       "inline every device function that is not marked 'noinline'"}};
}

ParameterTable GeneralPathOptions::parameters() {
  ParameterTable Table = getSwitches();
  Table.append(
      {createStackLimit(StackLimit),
       createMaxInstructions(MaxInstructions),
       {"linked", Parameter::Flag{&Linked}, "the module is the whole program"},
       {"alone", Parameter::Flag{&IsAlone},
        "openmp-opt does not run afterwards"}});
  return Table;
}

/// A link's pipeline expects simplified functions, but the kernels have only
/// now been put together.
static void simplifyKernels(Module &M, ModuleAnalysisManager &MAM) {
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  // No more than this: passes that reassociate would spoil the unrolled loops.
  FunctionPassManager Passes;
  Passes.addPass(SROAPass(SROAOptions::ModifyCFG));
  Passes.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
  Passes.addPass(SimplifyCFGPass());
  for (Function *Kernel : getKernels(M))
    if (!isLowered(*Kernel) && !isSkipped(*Kernel))
      Passes.run(*Kernel, FAM);
}

PreservedAnalyses GeneralPathPass::run(Module &M, ModuleAnalysisManager &MAM) {
  if (!isDeviceModule(M) || !GPUTarget::get(M))
    return PreservedAnalyses::all();
  bool IsLast = Options.Linked || isRuntimeLinked(M);
  ModulePassManager Passes;
  if (Options.ResolveCalls)
    Passes.addPass(ResolveCallsPass());
  if (Options.Internalize)
    Passes.addPass(InternalizePass());
  if (Options.Deglobalize)
    Passes.addPass(
        DeglobalizePass({Options.StackLimit, 0, /*UseShared=*/false}));
  if (Options.ConvertSPMD)
    Passes.addPass(ConvertSPMDPass(
        {Options.SharedLimit, IsLast, Options.MaxInstructions}));
  Passes.addPass(ShareCapturesPass({Options.SharedLimit}));
  Passes.addPass(WidenBlocksPass());
  Passes.addPass(DealChunksPass());
  // Conversion has put in registers what regions only read.
  if (Options.Deglobalize && IsLast)
    Passes.addPass(DeglobalizePass({Options.StackLimit, Options.SharedLimit}));
  if (Options.PinRegions && !IsLast)
    Passes.addPass(PinRegionsPass());
  if (Options.StateMachines && IsLast)
    Passes.addPass(StateMachinePass());
  if (Options.Fold && IsLast) {
    Passes.addPass(FoldQueriesPass({Options.VerboseRemarks}));
    Passes.addPass(FoldStatePass());
  }
  if (Options.RemoveBarriers && IsLast)
    Passes.addPass(RemoveBarriersPass({Options.MaxInstructions}));
  if (Options.IsAlone && IsLast)
    Passes.addPass(UnpinRegionsPass());
  Passes.addPass(ReleaseRuntimePass({Options.InlineDevice, Options.Linked}));
  PreservedAnalyses Preserved = Passes.run(M, MAM);
  if (!Options.Linked || !Options.Fold)
    return Preserved;
  simplifyKernels(M, MAM);
  return PreservedAnalyses::none();
}
