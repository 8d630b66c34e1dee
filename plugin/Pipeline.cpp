//===- Pipeline.cpp - The whole pipeline as one pass ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Pipeline.h"
#include "Analysis/IterationLimit.h"
#include "Arguments/PackArguments.h"
#include "Arguments/PackLaunches.h"
#include "Arguments/ParamArguments.h"
#include "Arguments/PreloadArguments.h"
#include "Device/AdviseSmallLaunches.h"
#include "Device/CarryDivisions.h"
#include "Device/DescribeBuffers.h"
#include "Device/General/ConvertSPMD.h"
#include "Device/General/Deglobalize.h"
#include "Device/General/FoldQueries.h"
#include "Device/General/PinRegions.h"
#include "Device/General/ReleaseRuntime.h"
#include "Device/General/RemoveBarriers.h"
#include "Device/GlobalPointers.h"
#include "Device/MoveConstantLocals.h"
#include "Device/PromoteAccumulators.h"
#include "Device/ReadOnlyLoads.h"
#include "Device/ShieldCalls.h"
#include "Host/AnnotateRuntime.h"
#include "Host/DeleteRegions.h"
#include "Host/MergeQueries.h"
#include "Host/MergeRegions.h"
#include "Host/ShapeLaunches.h"
#include "OpenMP/Kernel.h"
#include "OpenMP/Queries.h"
#include "Report/Records.h"
#include "Report/Report.h"
#include "Target/GPUTarget.h"

using namespace llvm;
using namespace slipstream;

std::vector<bool *> PipelineOptions::getOptimizations() {
  return {
      &LowerKernels,         &General.Internalize,    &General.ResolveCalls,
      &General.Deglobalize,  &General.ConvertSPMD,    &General.StateMachines,
      &General.Fold,         &General.RemoveBarriers, &General.InlineDevice,
      &CarryDivisions,       &SmallLaunches,          &PackArguments,
      &PackLaunches,         &ShapeLaunches,          &GlobalPointers,
      &PromoteAccumulators,  &ReadOnlyLoads,          &LoadArguments,
      &ParamArguments,       &AnnotateRuntime,        &ForwardICVs,
      &MergeQueries,         &DeleteRegions,          &MergeRegions,
      &Transfers.NarrowMaps, &Transfers.KeepData,     &HideLatency};
}

ParameterTable PipelineOptions::parameters() {
  ParameterTable Table = {
      {"level", Parameter::Level{&Level},
       "O0 does nothing; Os and Oz leave out the passes that add code"},
      {"lower-kernels", Parameter::Flag{&LowerKernels},
       "run slip-lower-kernels"}};
  Table.append(Lowering.parameters());
  Table.push_back(
      {"general", Parameter::Flag{&GeneralPath}, "run slip-general"});
  Table.append(General.getSwitches());
  Table.push_back({"max-iterations",
                   Parameter::Number{&MaxIterations, 0, 1U << 30},
                   "steps of an analysis before it gives up; 0 for no limit"});
  Table.append(
      {{"carry-divisions", Parameter::Flag{&CarryDivisions},
        "run slip-carry-divisions"},
       {"small-launches", Parameter::Flag{&SmallLaunches},
        "run slip-advise-small-launches"},
       {"pack-arguments", Parameter::Flag{&PackArguments},
        "run slip-pack-arguments"},
       {"pack-launches", Parameter::Flag{&PackLaunches},
        "run slip-pack-launches"},
       {"shape-launches", Parameter::Flag{&ShapeLaunches},
        "run slip-shape-launches"},
       {"shield-calls", Parameter::Flag{&ShieldCalls}, "run slip-shield-calls"},
       {"global-pointers", Parameter::Flag{&GlobalPointers},
        "run slip-global-pointers"},
       {"promote-accumulators", Parameter::Flag{&PromoteAccumulators},
        "run slip-promote-accumulators"},
       {"read-only-loads", Parameter::Flag{&ReadOnlyLoads},
        "run slip-read-only-loads"},
       {"preload",
        Parameter::Number{&PreloadCount, 0, PreloadArgumentsOptions::MaxCount},
        "run slip-preload-arguments with this count"},
       {"load-arguments", Parameter::Flag{&LoadArguments},
        "run slip-load-arguments"},
       {"param-arguments", Parameter::Flag{&ParamArguments},
        "run slip-param-arguments"}});
  Table.append(Arguments.parameters());
  Table.append({{"annotate-runtime", Parameter::Flag{&AnnotateRuntime},
                 "run slip-annotate-runtime"},
                {"forward-icvs", Parameter::Flag{&ForwardICVs},
                 "run slip-forward-icvs"}});
  Table.append(Forwarding.parameters());
  Table.append({{"merge-queries", Parameter::Flag{&MergeQueries},
                 "run slip-merge-queries"},
                {"delete-regions", Parameter::Flag{&DeleteRegions},
                 "run slip-delete-regions"},
                {"merge-regions", Parameter::Flag{&MergeRegions},
                 "run slip-merge-regions"}});
  Table.append(Transfers.parameters());
  Table.push_back(
      {"hide-latency", Parameter::Flag{&HideLatency}, "run slip-hide-latency"});
  Table.append(Latency.parameters());
  Table.append(
      {{"report", Parameter::Flag{&Report}, "print a line for each kernel"},
       {"link-records", Parameter::Flag{&LinkRecords},
        "write the device link's remarks to slipstream-link-*.opt.yaml"},
       {"none", Parameter::Clear{getOptimizations()},
        "turn off every optimization, so that later parameters can pick some"},
       {"upstream", Parameter::Flag{&Upstream},
        "let a default pipeline run openmp-opt too"},
       {"help", Parameter::Flag{&Help}, "print this list"}});
  return Table;
}

void PipelineOptions::addGeneralPath(ModulePassManager &Passes) const {
  if (!GeneralPath || Level == OptimizationLevel::O0)
    return;
  GeneralPathOptions Chosen = General;
  Chosen.StackLimit = Lowering.StackLimit;
  Chosen.MaxInstructions = Lowering.MaxInstructions;
  Chosen.IsAlone = !Upstream;
  Passes.addPass(GeneralPathPass(Chosen));
}

void PipelineOptions::addMemoryPasses(ModulePassManager &Passes) const {
  OptimizationLevel Chosen = Level.value_or(OptimizationLevel::O2);
  if (Chosen == OptimizationLevel::O0)
    return;
  if (ShieldCalls)
    Passes.addPass(ShieldCallsPass());
  if (Chosen.isOptimizingForSize())
    return;
  if (SmallLaunches && Lowering.Summary)
    Passes.addPass(AdviseSmallLaunchesPass());
  if (PackArguments && Lowering.Summary)
    Passes.addPass(PackArgumentsPass());
  // First, because a run-time check compares pointers of one address space.
  if (GlobalPointers)
    Passes.addPass(GlobalPointersPass());
  if (PromoteAccumulators)
    Passes.addPass(
        createModuleToFunctionPassAdaptor(PromoteAccumulatorsPass()));
  if (ReadOnlyLoads)
    Passes.addPass(createModuleToFunctionPassAdaptor(ReadOnlyLoadsPass()));
}

void PipelineOptions::addEarlyHostPasses(ModulePassManager &Passes) const {
  if (Level == OptimizationLevel::O0)
    return;
  if (AnnotateRuntime)
    Passes.addPass(AnnotateRuntimePass());
  if (ForwardICVs)
    Passes.addPass(ForwardICVsPass(Forwarding));
}

void PipelineOptions::addLateHostPasses(FunctionPassManager &Passes) const {
  if (MergeQueries && Level != OptimizationLevel::O0)
    Passes.addPass(MergeQueriesPass());
}

void PipelineOptions::addRegionPasses(ModulePassManager &Passes) const {
  OptimizationLevel Chosen = Level.value_or(OptimizationLevel::O2);
  if (Chosen == OptimizationLevel::O0)
    return;
  if (DeleteRegions)
    Passes.addPass(DeleteRegionsPass());
  if (MergeRegions && !Chosen.isOptimizingForSize())
    Passes.addPass(MergeRegionsPass());
  if (ReducesTransfers && Transfers.doesAnything())
    Passes.addPass(ReduceTransfersPass(Transfers));
  // No data would stay on the device across a deferred copy.
  if (HideLatency && !Chosen.isOptimizingForSize())
    Passes.addPass(HideLatencyPass(Latency));
}

void PipelineOptions::addArgumentPasses(ModulePassManager &Passes) const {
  if (Level == OptimizationLevel::O0)
    return;
  if (PreloadCount)
    Passes.addPass(PreloadArgumentsPass({PreloadCount}));
  if (LoadArguments)
    Passes.addPass(LoadArgumentsPass(Arguments));
  if (ParamArguments)
    Passes.addPass(ParamArgumentsPass(Arguments));
}

void PipelineOptions::dropArgumentPasses() {
  PreloadCount = 0;
  LoadArguments = ParamArguments = false;
}

void PipelineOptions::dropLaterPasses() {
  dropArgumentPasses();
  for (bool *Runs :
       {&GeneralPath, &SmallLaunches, &PackArguments, &ShieldCalls,
        &GlobalPointers, &PromoteAccumulators, &ReadOnlyLoads, &AnnotateRuntime,
        &ForwardICVs, &MergeQueries, &DeleteRegions, &MergeRegions,
        &ReducesTransfers, &HideLatency, &FinishesReport})
    *Runs = false;
}

static void printHelp(raw_ostream &OS) {
  OS << "Slipstream's passes; separate parameters by ';'\n\n";
#define MODULE_PASS_WITH_PARAMS(NAME, CLASS, OPTIONS, HELP)                    \
  OS << NAME "<...>: " HELP "\n";                                              \
  printParameterHelp(OS, OPTIONS().parameters());
#define MODULE_PASS(NAME, CLASS, HELP) OS << NAME ": " HELP "\n";
#define FUNCTION_PASS MODULE_PASS
#define VETO_PASS MODULE_PASS
#include "PassRegistry.def"
}

PreservedAnalyses SlipstreamPass::run(Module &M, ModuleAnalysisManager &MAM) {
  if (Options.Help)
    printHelp(outs());
  OptimizationLevel Level = Options.Level.value_or(OptimizationLevel::O2);
  if (Level == OptimizationLevel::O0)
    return PreservedAnalyses::all();

  MAM.getResult<IterationLimit>(M).Value = Options.MaxIterations;
  ModulePassManager Passes;
  // The host's link has nothing to add to what its compiles have said.
  bool Reports = (Options.Report || isReportRequested(M)) &&
                 (!Options.General.Linked || isDeviceModule(M));
  auto Run = [&] {
    if (Reports && Options.FinishesReport)
      Passes.addPass(
          FinishReportPass({/*Defer=*/false, Options.General.Linked}));
    if (!Options.LinkRecords || !Options.General.Linked || !isDeviceModule(M))
      return Passes.run(M, MAM);
    PreservedAnalyses Preserved;
    recordLink(M, [&] { Preserved = Passes.run(M, MAM); });
    return Preserved;
  };
  if (Reports)
    Passes.addPass(StartReportPass());
  if (!Options.Lowering.Selection.includesAll() || Options.General.Linked)
    Passes.addPass(SelectKernelsPass(Options.Lowering.Selection));
  if (Options.Lowering.Summary && Options.Transfers.doesAnything())
    Passes.addPass(DescribeBuffersPass());
  if (!isDeviceModule(M)) {
    if (Options.Lowering.Summary && Options.ShapeLaunches)
      Passes.addPass(ShapeLaunchesPass());
    if (Options.Lowering.Summary && Options.PackLaunches)
      Passes.addPass(PackLaunchesPass());
    if (isHostModule(M)) {
      Options.addEarlyHostPasses(Passes);
      FunctionPassManager Late;
      Options.addLateHostPasses(Late);
      if (!Late.isEmpty())
        Passes.addPass(createModuleToFunctionPassAdaptor(std::move(Late)));
      Options.addRegionPasses(Passes);
    } else if (GPUTarget::get(M)) {
      Options.addMemoryPasses(Passes);
      Options.addArgumentPasses(Passes);
    }
    return Run();
  }
  if (Options.General.Linked && !Options.Upstream)
    Passes.addPass(UnpinRegionsPass());
  Passes.addPass(MoveConstantLocalsPass());
  if (Options.LowerKernels)
    Passes.addPass(LowerKernelsPass(Options.Lowering));
  Options.addGeneralPath(Passes);
  if (Options.CarryDivisions && !Level.isOptimizingForSize())
    Passes.addPass(createModuleToFunctionPassAdaptor(CarryDivisionsPass()));
  Options.addMemoryPasses(Passes);
  Options.addArgumentPasses(Passes);
  return Run();
}
