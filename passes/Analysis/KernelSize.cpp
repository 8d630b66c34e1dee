//===- KernelSize.cpp - What a kernel would grow to -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/KernelSize.h"
#include "Analysis/KernelModel.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace slipstream;

bool slipstream::exceedsBudget(const Function &Kernel, KernelParts Parts,
                               unsigned Budget,
                               const RuntimeUseAnalysis::Result &Uses) {
  struct Part {
    const Function *F;
    bool IsOutline;
  };
  // Each counts once for each place where it would be inlined.
  SmallVector<Part> Worklist{{&Kernel, /*IsOutline=*/true}};
  for (unsigned Size = 0; !Worklist.empty();) {
    auto [F, IsOutline] = Worklist.pop_back_val();
    for (const Instruction &I : instructions(*F)) {
      if (++Size > Budget)
        return true;
      const auto *Call = dyn_cast<CallBase>(&I);
      if (!Call)
        continue;
      for (const Use &U : Call->operands()) {
        const auto *Other = dyn_cast<Function>(U);
        if (!Uses.contains(Other))
          continue;
        if (IsOutline && !Call->isCallee(&U)) {
          if (Parts == KernelParts::OutlineAndRegions)
            Worklist.push_back({Other, /*IsOutline=*/false});
        } else if (IsOutline &&
                   Uses.at(Other).hasAny(KernelModel::OutlineFeatures)) {
          Worklist.push_back({Other, /*IsOutline=*/true});
        } else if (Other->hasLocalLinkage() && Other->hasOneUse()) {
          Worklist.push_back({Other, /*IsOutline=*/false});
        }
      }
    }
  }
  return false;
}
