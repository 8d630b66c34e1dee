//===- SimdLanes.h - Threads as the lanes of simd loops ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Stock LLVM runs a `simd` loop on one thread. In a kernel that has no
/// parallel region, this makes a region of each such loop that SimdLoop
/// accepts, with neighbouring iterations on neighbouring threads:
///
///   for (i = thread; i < n; i += threads)      // independent iterations
///     y[i] += x[i];
///
///   for (base = 0; base < n; base += threads) { // lanes in step
///     i = min(base + thread, n - 1);
///     sum = y[i] + x[i];
///     barrier();
///     if (base + thread < n) y[i] = sum;
///   }
///
/// If a run-time check fails, the same loop runs with one lane. A kernel that
/// has one team, and does nothing but one independent loop, uses the whole
/// grid.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_SIMDLANES_H
#define SLIPSTREAM_DEVICE_LOWERING_SIMDLANES_H

#include "Analysis/KernelModel.h"
#include "OpenMP/Summary.h"
#include "Target/GPUTarget.h"

namespace slipstream {

struct SimdOutcome {
  struct Loop {
    llvm::DebugLoc Location;
    /// Why it stays sequential; empty if it does not.
    llvm::StringRef Refusal;
  };
  llvm::SmallVector<Loop, 1> Loops;
  /// Whether lanes run all the inner loops that are worth sharing.
  bool CoversInnerLoops = true;
  /// Set if the loop is spread over the grid.
  std::optional<GridAdvice> Grid;

  bool usesLanes() const {
    return llvm::any_of(Loops, [](const Loop &L) { return L.Refusal.empty(); });
  }
};

/// Tells LLVM that the math routines which \p Kernel calls have no effects.
void describeMathCalls(llvm::Function &Kernel);

/// The kernel's loops must be rotated, and its schedules lowered. With \p
/// InnerOnly, outermost loops are left alone.
SimdOutcome spreadSimdLoops(const KernelModel &Model, const GPUTarget &Target,
                            llvm::FunctionAnalysisManager &FAM, bool InnerOnly);

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_SIMDLANES_H
