//===- Deglobalize.h - Locals without the runtime ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The runtime serves globalized locals from a small stack in shared memory,
/// and then from the device's heap. This pass moves each to the thread's stack
/// if no other thread sees it, or else to a variable in shared memory if a team
/// has one.
///
///   opt -load-pass-plugin=P -passes=slip-deglobalize -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_GENERAL_DEGLOBALIZE_H
#define SLIPSTREAM_DEVICE_GENERAL_DEGLOBALIZE_H

#include "Device/Lowering/Limits.h"
#include "llvm/IR/PassManager.h"

namespace slipstream {

struct DeglobalizeOptions {
  unsigned StackLimit = DefaultStackLimit;
  unsigned SharedLimit = DefaultSharedLimit;
  /// Off while a link follows, which may still lower the kernels directly.
  bool UseShared = true;

  ParameterTable parameters();
};

struct DeglobalizePass : PassWithOptions<DeglobalizePass, DeglobalizeOptions> {
  using PassWithOptions::PassWithOptions;
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_GENERAL_DEGLOBALIZE_H
