//===- MoveConstantLocals.h - Locals in constant memory ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// For a local with `allocate(omp_const_mem_alloc: x)`, clang makes a variable
/// in constant memory and then initialises it by a store, which no GPU can do.
/// Such code works only if stock openmp-opt forwards that store. This pass
/// moves the variable to global memory, where clang puts those of
/// `omp_large_cap_mem_alloc`.
///
///   opt -load-pass-plugin=P -passes=slip-move-constant-locals -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_MOVECONSTANTLOCALS_H
#define SLIPSTREAM_DEVICE_MOVECONSTANTLOCALS_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

struct MoveConstantLocalsPass : llvm::PassInfoMixin<MoveConstantLocalsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  /// It is no optimization, but keeps programs right.
  static bool isRequired() { return true; }
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_MOVECONSTANTLOCALS_H
