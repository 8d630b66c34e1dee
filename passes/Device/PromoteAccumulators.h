//===- PromoteAccumulators.h - Sums in registers ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Mapped arrays may overlap, so a sum that a loop builds in one of them is
/// stored at every trip, and no load can start ahead of the store before it.
///
///   for (k = 0; k < n; k++)
///     *c += a[k * s];
///
/// This pass keeps such a location in a register. Where alias analysis cannot
/// show that the rest of the loop stays clear of it, an OverlapCheck does:
///
///   if (n is too small to repay the check || c is in a[0] ... a[(n - 1) * s])
///   {
///     the original loop, never unrolled
///   } else {
///     for (sum = *c, p = a, k = 0; k < n; k++, p += s)
///       sum += *p;
///     *c = sum;
///   }
///
/// Arithmetic keeps its order. Every trip must store the location, so the last
/// store is not a new one, and nothing in the loop may synchronize, so no other
/// thread can miss the earlier ones. Only innermost loops are rewritten.
///
/// The pass finds most after inlining and before unrolling. Only functions that
/// slip-lower-kernels has written are changed.
///
///   opt -load-pass-plugin=P -passes=slip-promote-accumulators -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_PROMOTEACCUMULATORS_H
#define SLIPSTREAM_DEVICE_PROMOTEACCUMULATORS_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

class PromoteAccumulatorsPass
    : public llvm::PassInfoMixin<PromoteAccumulatorsPass> {
public:
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_PROMOTEACCUMULATORS_H
