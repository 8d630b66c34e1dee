//===- DealChunks.h - Dynamic schedules in generic mode ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The runtime starts a dynamically scheduled loop with a barrier for the whole
/// block. In generic mode that releases the initial thread, which then runs
/// ahead of its region. This pass has the threads take such a loop's chunks in
/// turn, without the runtime, wherever a generic kernel may reach it.
///
///   opt -load-pass-plugin=P -passes=slip-deal-chunks -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_GENERAL_DEALCHUNKS_H
#define SLIPSTREAM_DEVICE_GENERAL_DEALCHUNKS_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

struct DealChunksPass : llvm::PassInfoMixin<DealChunksPass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  /// It is no optimization, but keeps programs right.
  static bool isRequired() { return true; }
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_GENERAL_DEALCHUNKS_H
