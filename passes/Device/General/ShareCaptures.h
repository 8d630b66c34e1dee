//===- ShareCaptures.h - Team locals left on a stack ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The front end leaves some of a team's locals on the initial thread's stack,
/// such as the private copies of a `distribute`, where the workers of a generic
/// kernel cannot reach them. This pass moves those that a region captures to
/// shared memory.
///
///   opt -load-pass-plugin=P -passes=slip-share-captures -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_GENERAL_SHARECAPTURES_H
#define SLIPSTREAM_DEVICE_GENERAL_SHARECAPTURES_H

#include "Device/Lowering/Limits.h"
#include "llvm/IR/PassManager.h"

namespace slipstream {

struct ShareCapturesOptions {
  unsigned SharedLimit = DefaultSharedLimit;

  ParameterTable parameters() { return {createSharedLimit(SharedLimit)}; }
};

struct ShareCapturesPass
    : PassWithOptions<ShareCapturesPass, ShareCapturesOptions> {
  using PassWithOptions::PassWithOptions;
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  /// It is no optimization, but keeps programs right.
  static bool isRequired() { return true; }
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_GENERAL_SHARECAPTURES_H
