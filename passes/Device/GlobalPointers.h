//===- GlobalPointers.h - Global instead of generic -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_GLOBALPOINTERS_H
#define SLIPSTREAM_DEVICE_GLOBALPOINTERS_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

class GlobalPointersPass : public llvm::PassInfoMixin<GlobalPointersPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_GLOBALPOINTERS_H
