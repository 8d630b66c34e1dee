//===- Pipeline.h - The whole pipeline as one pass --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// `slipstream<...>`: the plugin's passes in their order.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_PLUGIN_PIPELINE_H
#define SLIPSTREAM_PLUGIN_PIPELINE_H

#include "Arguments/LoadArguments.h"
#include "Device/LowerKernels.h"
#include "GeneralPath.h"
#include "Host/ForwardICVs.h"
#include "Host/HideLatency.h"
#include "Host/ReduceTransfers.h"
#include "Support/Parameters.h"
#include "llvm/IR/PassManager.h"

namespace slipstream {

struct PipelineOptions {
  /// Unset: the compiler's own level, or O2 under `opt`.
  std::optional<llvm::OptimizationLevel> Level;
  bool LowerKernels = true;
  LowerKernelsOptions Lowering;
  bool GeneralPath = true;
  GeneralPathOptions General;
  unsigned MaxIterations = 0;
  bool CarryDivisions = true;
  bool SmallLaunches = true;
  bool PackArguments = true;
  bool PackLaunches = true;
  bool ShapeLaunches = true;
  bool ShieldCalls = true;
  bool GlobalPointers = true;
  bool PromoteAccumulators = true;
  bool ReadOnlyLoads = true;
  unsigned PreloadCount = 0;
  bool LoadArguments = true;
  bool ParamArguments = true;
  LoadArgumentsOptions Arguments;
  bool AnnotateRuntime = true;
  bool ForwardICVs = true;
  ForwardICVsOptions Forwarding;
  bool MergeQueries = true;
  bool DeleteRegions = true;
  bool MergeRegions = true;
  ReduceTransfersOptions Transfers;
  /// Not a parameter: whether slip-reduce-transfers runs at this point.
  bool ReducesTransfers = true;
  bool HideLatency = false;
  HideLatencyOptions Latency;
  bool Report = false;
  /// Not a parameter: whether a report ends at this point.
  bool FinishesReport = true;
  bool LinkRecords = false;
  bool Upstream = false;
  bool Help = false;

  ParameterTable parameters();
  /// The flags of the passes that no program needs in order to be right.
  std::vector<bool *> getOptimizations();
  void addGeneralPath(llvm::ModulePassManager &Passes) const;
  /// Adds the passes on memory accesses that the flags and the level ask for.
  void addMemoryPasses(llvm::ModulePassManager &Passes) const;
  /// The same for the host's passes that look across calls, and for those that
  /// gain from inlining. Each leaves other modules alone.
  void addEarlyHostPasses(llvm::ModulePassManager &Passes) const;
  void addLateHostPasses(llvm::FunctionPassManager &Passes) const;
  /// The same for the passes on the host's parallel regions and transfers.
  void addRegionPasses(llvm::ModulePassManager &Passes) const;
  /// The same for the passes on the arguments of any GPU kernel, which go last.
  void addArgumentPasses(llvm::ModulePassManager &Passes) const;
  /// Turns off those, for a pipeline that has a later place for them.
  void dropArgumentPasses();
  /// Turns off all of those, which a compile runs at later extension points.
  void dropLaterPasses();

  bool skipsUpstream() const {
    return !Upstream && Level != llvm::OptimizationLevel::O0;
  }
};

struct SlipstreamPass : PassWithOptions<SlipstreamPass, PipelineOptions> {
  using PassWithOptions::PassWithOptions;
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  /// Like a pass manager: it is the passes inside that may be skipped.
  static bool isRequired() { return true; }
};

} // namespace slipstream

#endif // SLIPSTREAM_PLUGIN_PIPELINE_H
