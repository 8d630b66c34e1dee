//===- FoldState.h - The linked runtime's state -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The runtime's routines read the mode, the nesting level and the team's size
/// from shared memory, and each region writes them between barriers. KernelInfo
/// often knows them. This pass inlines each routine with the known values in
/// place of its loads, and then deletes the stores that a kernel no longer
/// reads.
///
///   opt -load-pass-plugin=P -passes=slip-fold-state -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_GENERAL_FOLDSTATE_H
#define SLIPSTREAM_DEVICE_GENERAL_FOLDSTATE_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

struct FoldStatePass : llvm::PassInfoMixin<FoldStatePass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_GENERAL_FOLDSTATE_H
