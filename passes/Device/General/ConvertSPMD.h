//===- ConvertSPMD.h - Generic kernels as SPMD ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A generic kernel sets a warp aside for its sequential code, and the other
/// threads wait in a state machine. This pass has all threads go through that
/// code instead, with the guards, broadcasts and barriers of direct lowering.
/// The runtime's calls stay, and every thread makes those that need the whole
/// block.
///
///   opt -load-pass-plugin=P -passes=slip-convert-spmd -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_GENERAL_CONVERTSPMD_H
#define SLIPSTREAM_DEVICE_GENERAL_CONVERTSPMD_H

#include "Device/Lowering/Limits.h"
#include "llvm/IR/PassManager.h"

namespace slipstream {

struct ConvertSPMDOptions {
  unsigned SharedLimit = DefaultSharedLimit;
  /// Off while a link follows, which may still spread their iterations.
  bool SequentialKernels = true;
  unsigned MaxInstructions = DefaultMaxInstructions;

  ParameterTable parameters();
};

struct ConvertSPMDPass : PassWithOptions<ConvertSPMDPass, ConvertSPMDOptions> {
  using PassWithOptions::PassWithOptions;
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_GENERAL_CONVERTSPMD_H
