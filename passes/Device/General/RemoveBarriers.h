//===- RemoveBarriers.h - Barriers that order nothing -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The runtime has barriers around each change of its state, which outlive the
/// changes. In code that keeps the runtime, this pass deletes each aligned
/// barrier with no conflict between the accesses on its two sides, and each
/// fence with no access on one side. Lowered kernels have placed their own.
///
///   opt -load-pass-plugin=P -passes=slip-remove-barriers -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_GENERAL_REMOVEBARRIERS_H
#define SLIPSTREAM_DEVICE_GENERAL_REMOVEBARRIERS_H

#include "Device/Lowering/Limits.h"
#include "llvm/IR/PassManager.h"

namespace slipstream {

struct RemoveBarriersOptions {
  unsigned MaxInstructions = DefaultMaxInstructions;

  ParameterTable parameters() {
    return {createMaxInstructions(MaxInstructions)};
  }
};

struct RemoveBarriersPass
    : PassWithOptions<RemoveBarriersPass, RemoveBarriersOptions> {
  using PassWithOptions::PassWithOptions;
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_GENERAL_REMOVEBARRIERS_H
