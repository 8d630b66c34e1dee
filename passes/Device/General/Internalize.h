//===- Internalize.h - Copies with known callers ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Another file may call a function that is not `static`, so nothing is known
/// of its callers. This pass gives the kernels of this file copies of their
/// own.
///
///   opt -load-pass-plugin=P -passes=slip-internalize -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_GENERAL_INTERNALIZE_H
#define SLIPSTREAM_DEVICE_GENERAL_INTERNALIZE_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

struct InternalizePass : llvm::PassInfoMixin<InternalizePass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_GENERAL_INTERNALIZE_H
