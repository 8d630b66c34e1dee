//===- HideLatency.h - Copy while the host works ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A data construct waits for its copy, even if the host's next loop has no use
/// for it. This pass lets a large copy to the device run beside such loops:
///
///   target update to(a)          start the update on another thread
///   for (...)                    if (b overlaps a) wait
///     b[i] = ...;         ->     for (...) b[i] = ...;
///   launch                       wait
///                                launch
///
/// docs/transfers.md has the rules.
///
///   opt -load-pass-plugin=P -passes=slip-hide-latency -S host.ll
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_HOST_HIDELATENCY_H
#define SLIPSTREAM_HOST_HIDELATENCY_H

#include "Support/Parameters.h"
#include "llvm/IR/PassManager.h"

namespace slipstream {

struct HideLatencyOptions {
  /// In KiB.
  unsigned Threshold = 8192;

  ParameterTable parameters();
};

struct HideLatencyPass : PassWithOptions<HideLatencyPass, HideLatencyOptions> {
  using PassWithOptions::PassWithOptions;
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_HOST_HIDELATENCY_H
