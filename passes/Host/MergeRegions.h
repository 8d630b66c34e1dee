//===- MergeRegions.h - One fork for several regions ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each parallel region on the host pays for a fork and a join, which outweigh
/// a short body. This pass gives one team a whole sequential loop around
/// regions, or else a run of neighbouring regions, with a barrier only where
/// one orders something. `Merging/Plan.h` has the conditions.
///
/// It runs after inlining and before vectorization, when bodies are simple and
/// their parameters' attributes are inferred.
///
///   opt -load-pass-plugin=P -passes=slip-merge-regions -S host.ll
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_HOST_MERGEREGIONS_H
#define SLIPSTREAM_HOST_MERGEREGIONS_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

class MergeRegionsPass : public llvm::PassInfoMixin<MergeRegionsPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_HOST_MERGEREGIONS_H
