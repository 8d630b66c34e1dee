//===- PackLaunches.h - Launch packed entries -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The host's half of slip-pack-arguments. Where every device image offers an
/// entry, and the launch can meet its signature, this pass fills the entry's
/// slots and launches it instead. The code that runs if the launch fails is
/// unchanged.
///
///   opt -load-pass-plugin=P -passes=slip-pack-launches -S host.ll
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ARGUMENTS_PACKLAUNCHES_H
#define SLIPSTREAM_ARGUMENTS_PACKLAUNCHES_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

class PackLaunchesPass : public llvm::PassInfoMixin<PackLaunchesPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_ARGUMENTS_PACKLAUNCHES_H
