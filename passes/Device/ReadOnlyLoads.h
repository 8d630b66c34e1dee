//===- ReadOnlyLoads.h - Loads that no store can change ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_READONLYLOADS_H
#define SLIPSTREAM_DEVICE_READONLYLOADS_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

class ReadOnlyLoadsPass : public llvm::PassInfoMixin<ReadOnlyLoadsPass> {
public:
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_READONLYLOADS_H
