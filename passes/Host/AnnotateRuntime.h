//===- AnnotateRuntime.h - Say that the runtime does not throw --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// clang gives attributes to the entry points that it calls itself, but `omp.h`
/// declares the user's routines without any. C++ then invokes them, with a
/// landing pad, and their callers seem able to throw. This pass marks them
/// `nounwind`, as `openmp-opt` would have.
///
///   opt -load-pass-plugin=P -passes=slip-annotate-runtime -S host.ll
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_HOST_ANNOTATERUNTIME_H
#define SLIPSTREAM_HOST_ANNOTATERUNTIME_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

class AnnotateRuntimePass : public llvm::PassInfoMixin<AnnotateRuntimePass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_HOST_ANNOTATERUNTIME_H
