//===- PackArguments.h - Add packed entries ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Stock clang pays for a kernel's arguments at each launch and in each thread:
/// a closure is allocated and uploaded, a reduction takes three transfers, and
/// all threads divide by the same number.
///
/// This pass adds an entry to such a kernel: a copy that takes objects by
/// value, arithmetic from the host and lasting scratch space, and no unused
/// argument. It publishes the entry's signature, for slip-pack-launches. The
/// kernel itself stays, for launches that cannot meet the signature.
///
/// Entries cost build time, so a module gets only as many as lowering has paid
/// for, the smallest first.
///
///   opt -load-pass-plugin=P -passes=slip-pack-arguments -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ARGUMENTS_PACKARGUMENTS_H
#define SLIPSTREAM_ARGUMENTS_PACKARGUMENTS_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

class PackArgumentsPass : public llvm::PassInfoMixin<PackArgumentsPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_ARGUMENTS_PACKARGUMENTS_H
