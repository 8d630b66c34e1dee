//===- IterationLimit.h - A budget for analyses -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ANALYSIS_ITERATIONLIMIT_H
#define SLIPSTREAM_ANALYSIS_ITERATIONLIMIT_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

/// Holds a pipeline's `max-iterations`, as analyses take no parameters.
struct IterationLimit : llvm::AnalysisInfoMixin<IterationLimit> {
  struct Result {
    /// 0 allows as many as the longest chain of calls needs.
    unsigned Value = 0;

    bool invalidate(llvm::Module &, const llvm::PreservedAnalyses &,
                    llvm::ModuleAnalysisManager::Invalidator &) {
      return false;
    }
  };
  Result run(llvm::Module &, llvm::ModuleAnalysisManager &) { return {}; }

  static inline llvm::AnalysisKey Key;
};

} // namespace slipstream

#endif // SLIPSTREAM_ANALYSIS_ITERATIONLIMIT_H
