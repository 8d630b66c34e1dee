//===- Steps.h - The order of lowering's steps ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Rewrites kernels that a KernelModel has accepted, and the helpers that they
/// reach. No step can fail: what a step does not recognise keeps a slower form.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_STEPS_H
#define SLIPSTREAM_DEVICE_LOWERING_STEPS_H

#include "Device/Lowering/ExpandCalls.h"
#include "Device/Lowering/FlattenLoops.h"
#include "Device/Lowering/SimdLanes.h"

namespace slipstream {

struct LoweredKernel {
  KernelModel Model;
  LoopForm Form = LoopForm::None;
  SimdOutcome Simd;
  bool HasWarpTeams = false;
  /// With a thread for each team none is idle, so only inner loops get lanes.
  bool InnerLanesOnly = false;
};

class ModuleLowering {
public:
  ModuleLowering(const GPUTarget &Target,
                 const RuntimeUseAnalysis::Result &Uses,
                 llvm::FunctionAnalysisManager &FAM, bool Flatten);

  /// Settles whether the kernel's `simd` loops get lanes. Changes nothing.
  LoweredKernel plan(const KernelModel &Model);
  void lowerKernel(LoweredKernel &Plan);

  /// Lowers the copies of helpers, and erases what is left of inlined
  /// functions.
  void finish(llvm::Module &M);

private:
  void runAfterChange(llvm::FunctionPassManager &Passes, llvm::Function &F);
  /// Leaves the kernel's schedules and barriers as placeholders.
  void expand(const KernelModel &Model);
  SimdOutcome spreadSimd(const KernelModel &Model, bool InnerOnly);
  SimdOutcome tryLanes(KernelModel Model, bool InnerOnly);
  /// Empties \p Temporary, which finish() erases.
  void discard(llvm::Function &Temporary);
  LoopForm lowerLoops(llvm::Function &F, const KernelModel *Model);

  ExpansionContext Context;
  llvm::FunctionAnalysisManager &FAM;
  bool Flatten;
  llvm::FunctionPassManager CleanUp, HoistInvariants;
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_STEPS_H
