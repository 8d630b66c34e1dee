//===- ReleaseRuntime.h - The runtime as ordinary code ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Some routines of the device runtime are `noinline` only so that they can
/// still be recognised. This pass, the last to need that, lets LLVM inline
/// them. It also drops an unused client for remote calls, for which the host
/// would run a server.
///
///   opt -load-pass-plugin=P -passes=slip-release-runtime -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_GENERAL_RELEASERUNTIME_H
#define SLIPSTREAM_DEVICE_GENERAL_RELEASERUNTIME_H

#include "Support/Parameters.h"
#include "llvm/IR/PassManager.h"

namespace slipstream {

struct ReleaseRuntimeOptions {
  bool InlineDevice = false;
  bool Linked = false;

  ParameterTable parameters();
};

struct ReleaseRuntimePass
    : PassWithOptions<ReleaseRuntimePass, ReleaseRuntimeOptions> {
  using PassWithOptions::PassWithOptions;
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_GENERAL_RELEASERUNTIME_H
