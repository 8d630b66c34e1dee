//===- ShieldCalls.h - Keep calls that write global variables ---*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// In a device link, stock openmp-opt deletes a call that touches only what its
/// arguments point to, if those are constant addresses of global variables:
///
///   fill(A, n); // lost, unless fill has been inlined
///
/// Lowering exposes more calls to that than stock has. This pass adds an
/// offset, which is 0 but cannot be seen to be, to such arguments in lowered
/// code. It runs after inlining, so that only the calls that remain pay for
/// loading it.
///
///   opt -load-pass-plugin=P -passes=slip-shield-calls -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_SHIELDCALLS_H
#define SLIPSTREAM_DEVICE_SHIELDCALLS_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

class ShieldCallsPass : public llvm::PassInfoMixin<ShieldCallsPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  /// It is no optimization, but keeps programs right.
  static bool isRequired() { return true; }
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_SHIELDCALLS_H
