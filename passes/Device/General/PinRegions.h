//===- PinRegions.h - Keep kernels in generic mode --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A device link without the plugin runs stock openmp-opt, which converts
/// generic kernels to SPMD mode even where that makes a race. This pass puts an
/// empty piece of assembly ahead of each region that a generic kernel may
/// start. Stock LLVM then leaves such a kernel generic, and only specializes
/// its state machine.
/// The pass also keeps it from moving a recursive function's locals to shared
/// memory, and from aborting on the layout of an AMDGPU kernel's.
///
///   opt -load-pass-plugin=P -passes=slip-pin-regions -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_GENERAL_PINREGIONS_H
#define SLIPSTREAM_DEVICE_GENERAL_PINREGIONS_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

struct PinRegionsPass : llvm::PassInfoMixin<PinRegionsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  /// It is no optimization, but keeps programs right.
  static bool isRequired() { return true; }
};

/// Takes out the pins, and all else that only guards against stock openmp-opt.
struct UnpinRegionsPass : llvm::PassInfoMixin<UnpinRegionsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_GENERAL_PINREGIONS_H
