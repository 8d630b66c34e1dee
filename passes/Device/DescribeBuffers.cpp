//===- DescribeBuffers.cpp - Tell the host of reads and writes ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/DescribeBuffers.h"
#include "Analysis/BufferUse.h"
#include "Analysis/Selection.h"
#include "OpenMP/Kernel.h"
#include "OpenMP/Outlined.h"

using namespace llvm;
using namespace slipstream;

PreservedAnalyses DescribeBuffersPass::run(Module &M,
                                           ModuleAnalysisManager &MAM) {
  SmallVector<Function *> Kernels = getDeviceEntries(M);
  if (Kernels.empty() || hasPublishedUses(M))
    return PreservedAnalyses::all();
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  BufferUseInfo Info;
  UseSummary Summary;
  for (Function *Kernel : Kernels) {
    if (isOffLimits(*Kernel) || isLowered(*Kernel))
      continue;
    KernelUses Uses = Info.describe(*Kernel, FAM);
    if (any_of(Uses, [](auto &Use) {
          return !Use.Reads || !Use.Writes || Use.Leaks;
        }))
      Summary[Kernel->getName()] = std::move(Uses);
  }
  if (Summary.empty())
    return PreservedAnalyses::all();
  Info.pinCallees();
  publishUses(M, Summary);
  return PreservedAnalyses::allInSet<AllAnalysesOn<Function>>();
}
