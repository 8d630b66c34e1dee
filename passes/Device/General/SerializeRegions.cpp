//===- SerializeRegions.cpp - Regions without workers ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/General/SerializeRegions.h"
#include "Analysis/KernelInfo.h"
#include "Target/GPUTarget.h"

using namespace llvm;
using namespace slipstream;

PreservedAnalyses SerializeRegionsPass::run(Module &M,
                                            ModuleAnalysisManager &MAM) {
  static constexpr StringLiteral DoneAttribute = "slipstream-serialized";
  const GPUTarget *Target = GPUTarget::get(M);
  if (!Target)
    return PreservedAnalyses::all();
  const auto &Info = MAM.getResult<KernelInfoAnalysis>(M);
  bool Changed = false;
  for (const auto &[Kernel, Facts] : Info.Kernels) {
    unsigned WarpSize = Target->getWarpSize(*Kernel);
    if (!Facts.isGeneric() || Facts.Environment.MaxBlockSize >= WarpSize)
      continue;
    for (CallBase *Region : Facts.Regions) {
      if (Region->hasFnAttr(DoneAttribute) ||
          Info.get(*Region->getFunction()).may(Situation::SPMD))
        continue;
      // Kernels with larger blocks may start this region too.
      IRBuilder<> B(Region);
      Use &Wanted = Region->getArgOperandUse(ParallelCall::NumThreadsOperand);
      Wanted = B.CreateSelect(
          B.CreateICmpULT(Target->createBlockSize(B), B.getInt32(WarpSize)),
          B.getInt32(1), Wanted);
      Region->addFnAttr(Attribute::get(M.getContext(), DoneAttribute));
      Changed = true;
    }
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
