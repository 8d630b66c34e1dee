//===- ResolveCalls.h - Indirect calls made direct --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An indirect call may do anything, so its kernel keeps all of the runtime. If
/// the pointer is a choice between a few functions, or has `!callees`, this
/// pass tests for each and calls it by name.
///
///   opt -load-pass-plugin=P -passes=slip-resolve-calls -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_GENERAL_RESOLVECALLS_H
#define SLIPSTREAM_DEVICE_GENERAL_RESOLVECALLS_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

struct ResolveCallsPass : llvm::PassInfoMixin<ResolveCallsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_GENERAL_RESOLVECALLS_H
