//===- AdviseSmallLaunches.h - Pair short iterations ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// For a small loop the runtime shrinks blocks down to a warp, and starts a
/// thread for each iteration. If iterations are short, starting the blocks and
/// setting up their loops is then much of the work.
///
/// For such a kernel, this pass adds to the summary that a small launch is to
/// give each thread two iterations. Stock code gives a working thread two or
/// four there, so no fewer threads work than with it.
///
///   opt -load-pass-plugin=P -passes=slip-advise-small-launches -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_ADVISESMALLLAUNCHES_H
#define SLIPSTREAM_DEVICE_ADVISESMALLLAUNCHES_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

class AdviseSmallLaunchesPass
    : public llvm::PassInfoMixin<AdviseSmallLaunchesPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_ADVISESMALLLAUNCHES_H
