//===- WidenBlocks.h - At least a warp a block ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// In generic mode the runtime takes a warp off the block to find a team's
/// size. If `thread_limit` makes the block smaller than a warp, that wraps, and
/// a region is shared among threads that do not exist. This pass lets such a
/// kernel's blocks have a whole warp, so that its regions run on the initial
/// thread.
///
///   opt -load-pass-plugin=P -passes=slip-widen-blocks -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_GENERAL_WIDENBLOCKS_H
#define SLIPSTREAM_DEVICE_GENERAL_WIDENBLOCKS_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

struct WidenBlocksPass : llvm::PassInfoMixin<WidenBlocksPass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  /// It is no optimization, but keeps programs right.
  static bool isRequired() { return true; }
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_GENERAL_WIDENBLOCKS_H
