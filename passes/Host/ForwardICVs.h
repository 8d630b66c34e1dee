//===- ForwardICVs.h - Answer queries from their setters --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Replaces a query of a control variable by the value that the program has
/// set, in this function or another, so that LLVM can fold what depends on it.
///
/// libomp does not always store what it is given. In particular it clamps the
/// number of threads to `KMP_DEVICE_THREAD_LIMIT`, and a program in which only
/// some queries saw the clamp could overrun an array that has a slot for each
/// thread. So a number above 1 is forwarded only if `sure-threads` covers it.
///
///   opt -load-pass-plugin=P -passes='slip-forward-icvs<sure-threads=64>' -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_HOST_FORWARDICVS_H
#define SLIPSTREAM_HOST_FORWARDICVS_H

#include "Support/Parameters.h"
#include "llvm/IR/PassManager.h"

namespace slipstream {

struct ForwardICVsOptions {
  unsigned SureThreads = 1;

  ParameterTable parameters();
};

struct ForwardICVsPass : PassWithOptions<ForwardICVsPass, ForwardICVsOptions> {
  using PassWithOptions::PassWithOptions;
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_HOST_FORWARDICVS_H
