//===- WidenBlocks.cpp - At least a warp a block --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/General/WidenBlocks.h"
#include "Analysis/KernelInfo.h"
#include "Target/GPUTarget.h"

using namespace llvm;
using namespace slipstream;

PreservedAnalyses WidenBlocksPass::run(Module &M, ModuleAnalysisManager &MAM) {
  const GPUTarget *Target = GPUTarget::get(M);
  if (!Target)
    return PreservedAnalyses::all();
  GPUTarget::BlockSizes Widened;
  for (const auto &[Kernel, Info] :
       MAM.getResult<KernelInfoAnalysis>(M).Kernels) {
    unsigned WarpSize = Target->getWarpSize(*Kernel);
    if (!Info.isGeneric() || !Info.mayStartRegion() ||
        Info.Environment.MaxBlockSize >= WarpSize)
      continue;
    setMaxBlockSize(*Info.Variable, WarpSize);
    GPUTarget::declareCopy(*Kernel, WarpSize);
    Widened[Kernel] = WarpSize;
  }
  if (Widened.empty())
    return PreservedAnalyses::all();
  Target->tuneLaunchBounds(M, Widened);
  return PreservedAnalyses::none();
}
