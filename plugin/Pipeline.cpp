//===- Pipeline.cpp - The whole pipeline as one pass ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Pipeline.h"
#include "Device/CarryDivisions.h"
#include "Device/GlobalPointers.h"
#include "Device/PromoteAccumulators.h"
#include "Device/ReadOnlyLoads.h"
#include "Host/DeleteRegions.h"
#include "Host/MergeRegions.h"
#include "Host/ShapeLaunches.h"
#include "OpenMP/Kernel.h"

using namespace llvm;
using namespace slipstream;

ParameterTable PipelineOptions::parameters() {
  ParameterTable Table = {{"level", Parameter::Level{&Level},
                           "O0 does nothing; Os and Oz only lower kernels"}};
  Table.append(Lowering.parameters());
  Table.append({{"carry-divisions", Parameter::Flag{&CarryDivisions},
                 "run slip-carry-divisions"},
                {"global-pointers", Parameter::Flag{&GlobalPointers},
                 "run slip-global-pointers"},
                {"promote-accumulators", Parameter::Flag{&PromoteAccumulators},
                 "run slip-promote-accumulators"},
                {"read-only-loads", Parameter::Flag{&ReadOnlyLoads},
                 "run slip-read-only-loads"},
                {"delete-regions", Parameter::Flag{&DeleteRegions},
                 "run slip-delete-regions"},
                {"merge-regions", Parameter::Flag{&MergeRegions},
                 "run slip-merge-regions"},
                {"help", Parameter::Flag{&Help}, "print this list"}});
  return Table;
}

void PipelineOptions::addMemoryPasses(ModulePassManager &Passes) const {
  OptimizationLevel Chosen = Level.value_or(OptimizationLevel::O2);
  if (Chosen == OptimizationLevel::O0 || Chosen.isOptimizingForSize())
    return;
  // First, because a run-time check compares pointers of one address space.
  if (GlobalPointers)
    Passes.addPass(GlobalPointersPass());
  if (PromoteAccumulators)
    Passes.addPass(
        createModuleToFunctionPassAdaptor(PromoteAccumulatorsPass()));
  if (ReadOnlyLoads)
    Passes.addPass(createModuleToFunctionPassAdaptor(ReadOnlyLoadsPass()));
}

void PipelineOptions::addRegionPasses(ModulePassManager &Passes) const {
  OptimizationLevel Chosen = Level.value_or(OptimizationLevel::O2);
  if (Chosen == OptimizationLevel::O0)
    return;
  if (DeleteRegions)
    Passes.addPass(DeleteRegionsPass());
  if (MergeRegions && !Chosen.isOptimizingForSize())
    Passes.addPass(MergeRegionsPass());
}

static void printHelp(raw_ostream &OS) {
  OS << "Slipstream's passes; separate parameters by ';'\n\n";
#define MODULE_PASS_WITH_PARAMS(NAME, CLASS, OPTIONS, HELP)                    \
  OS << NAME "<...>: " HELP "\n";                                              \
  printParameterHelp(OS, OPTIONS().parameters());
#define MODULE_PASS(NAME, CLASS, HELP) OS << NAME ": " HELP "\n";
#define FUNCTION_PASS MODULE_PASS
#include "PassRegistry.def"
}

PreservedAnalyses SlipstreamPass::run(Module &M, ModuleAnalysisManager &MAM) {
  if (Options.Help)
    printHelp(outs());
  OptimizationLevel Level = Options.Level.value_or(OptimizationLevel::O2);
  if (Level == OptimizationLevel::O0)
    return PreservedAnalyses::all();

  ModulePassManager Passes;
  if (getKernels(M).empty()) {
    if (Options.Lowering.Summary)
      Passes.addPass(ShapeLaunchesPass());
    Options.addRegionPasses(Passes);
    return Passes.run(M, MAM);
  }
  Passes.addPass(LowerKernelsPass(Options.Lowering));
  if (Options.CarryDivisions && !Level.isOptimizingForSize())
    Passes.addPass(createModuleToFunctionPassAdaptor(CarryDivisionsPass()));
  Options.addMemoryPasses(Passes);
  return Passes.run(M, MAM);
}
