//===- FoldQueries.h - Queries without the runtime --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Replaces each query of the device runtime whose answer RuntimeAnswers knows,
/// and tells the runtime which kernels never nest regions.
///
///   opt -load-pass-plugin=P -passes=slip-fold-queries -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_GENERAL_FOLDQUERIES_H
#define SLIPSTREAM_DEVICE_GENERAL_FOLDQUERIES_H

#include "Support/Parameters.h"
#include "llvm/IR/PassManager.h"

namespace slipstream {

struct FoldQueriesOptions {
  bool VerboseRemarks = false;

  ParameterTable parameters();
};

struct FoldQueriesPass : PassWithOptions<FoldQueriesPass, FoldQueriesOptions> {
  using PassWithOptions::PassWithOptions;
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_GENERAL_FOLDQUERIES_H
