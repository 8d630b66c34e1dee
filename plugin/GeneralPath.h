//===- GeneralPath.h - For kernels that keep the runtime --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// `slip-general<...>`: the passes that replace openmp-opt on a GPU, in order.
/// Until the runtime is linked in, they keep to what does not stop that link
/// from lowering a kernel directly, and to what stock LLVM would get wrong
/// there.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_PLUGIN_GENERALPATH_H
#define SLIPSTREAM_PLUGIN_GENERALPATH_H

#include "Device/Lowering/Limits.h"

namespace slipstream {

struct GeneralPathOptions {
  bool Internalize = true, ResolveCalls = true, Deglobalize = true;
  bool ConvertSPMD = true, PinRegions = true, StateMachines = true;
  bool Fold = true, RemoveBarriers = true;
  bool InlineDevice = false, VerboseRemarks = false;
  unsigned SharedLimit = DefaultSharedLimit;
  /// The pipeline sets these. The last says that openmp-opt will not follow.
  unsigned StackLimit = DefaultStackLimit;
  unsigned MaxInstructions = DefaultMaxInstructions;
  bool Linked = false, IsAlone = true;

  /// What `slipstream<...>` passes on as it is.
  ParameterTable getSwitches();
  ParameterTable parameters();
};

struct GeneralPathPass : PassWithOptions<GeneralPathPass, GeneralPathOptions> {
  using PassWithOptions::PassWithOptions;
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  /// Like a pass manager: it is the passes inside that may be skipped.
  static bool isRequired() { return true; }
};

} // namespace slipstream

#endif // SLIPSTREAM_PLUGIN_GENERALPATH_H
