//===- DeleteRegions.h - Delete regions without an effect -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A parallel region that writes nothing and always returns still costs a fork
/// and a join. This pass deletes it, and with it the requests for `num_threads`
/// and `proc_bind`, which the next region would otherwise inherit.
///
///   opt -load-pass-plugin=P -passes=slip-delete-regions -S host.ll
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_HOST_DELETEREGIONS_H
#define SLIPSTREAM_HOST_DELETEREGIONS_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

class DeleteRegionsPass : public llvm::PassInfoMixin<DeleteRegionsPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_HOST_DELETEREGIONS_H
