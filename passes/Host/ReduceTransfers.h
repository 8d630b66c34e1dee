//===- ReduceTransfers.h - Move data once -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A first port maps its arrays at every kernel, both ways, and then spends its
/// time on the bus. This pass drops the copies that a kernel has no use for,
/// and keeps buffers on the device from one launch to the next:
///
///   for (...) {                     for (...) {
///     launch map(u, next)             admit u, next: copy in those not there
///     swap(u, next);          ->      launch
///     if (...) print(u[0]);           swap(u, next);
///   }                                 if (...) { fetch u[0]; print(u[0]); }
///                                   }
///                                   copy back what has been written
///
/// The compiler decides where data may stay; which buffers do is decided at run
/// time, by helpers that it emits. docs/transfers.md has the rules.
///
///   opt -load-pass-plugin=P -passes=slip-reduce-transfers -S host.ll
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_HOST_REDUCETRANSFERS_H
#define SLIPSTREAM_HOST_REDUCETRANSFERS_H

#include "Support/Parameters.h"
#include "llvm/IR/PassManager.h"

namespace slipstream {

struct ReduceTransfersOptions {
  bool NarrowMaps = true;
  bool KeepData = true;
  /// In MiB.
  unsigned ResidentBudget = 32;

  ParameterTable parameters();
  bool doesAnything() const { return NarrowMaps || KeepData; }
};

struct ReduceTransfersPass
    : PassWithOptions<ReduceTransfersPass, ReduceTransfersOptions> {
  using PassWithOptions::PassWithOptions;
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_HOST_REDUCETRANSFERS_H
