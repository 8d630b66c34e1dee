//===- Fills.h - Buffers that a kernel overwrites whole ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A buffer needs no copy to the device if the kernel never reads it and is
/// sure to write all of it, as in `for (i = 0; i < n; i++) c[i] = ...`.
///
/// However the runtime deals out a loop's iterations, each runs once. So the
/// proof is made on a scratch copy of the kernel in which one thread runs them
/// all. Nothing but the loop's counter may carry over between iterations into
/// the address, because every thread has its own copy of anything else.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ANALYSIS_FILLS_H
#define SLIPSTREAM_ANALYSIS_FILLS_H

#include "OpenMP/UseSummary.h"
#include "llvm/IR/PassManager.h"

namespace slipstream {

/// Sets Fills in those of \p Uses that only write, where it can be proved.
/// It looks into the callees that \p MayRelyOn accepts.
void findFills(llvm::Function &Kernel, KernelUses &Uses,
               llvm::FunctionAnalysisManager &FAM,
               llvm::function_ref<bool(llvm::Function &)> MayRelyOn);

} // namespace slipstream

#endif // SLIPSTREAM_ANALYSIS_FILLS_H
