//===- CarryDivisions.h - Indices without division --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// `collapse` numbers the points of a loop nest with one 64-bit index, and gets
/// the source's indices back by dividing it at every point. GPUs have no
/// divider, and a 64-bit division is a subroutine that takes many registers.
///
///   for (i = start; i < end; i += step)
///     use(i / d, i % d);
///
/// This pass carries the quotient and the remainder from one iteration to the
/// next, so that only a remainder plus a step is left to divide:
///
///   q = 0, r = start;
///   for (i = start; i < end; i += step, r += step) {
///     q += r / d, r %= d;
///     use(q, r);
///   }
///
/// A grid has fewer than 2^31 threads, so that sum fits 32 bits unless d is
/// larger still, and then the quotient is 0 or 1. The result is exact for every
/// index and divisor, so one loop serves all trip counts. Deeper levels of a
/// nest divide a remainder, which also takes 32 bits if its divisor does.
///
/// Dividing the step once, ahead of the loop, would leave only additions. But
/// threads run few iterations, often one, and would lose more than they gain.
///
/// Only functions that slip-lower-kernels has written are changed.
///
///   opt -load-pass-plugin=P -passes=slip-carry-divisions -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_CARRYDIVISIONS_H
#define SLIPSTREAM_DEVICE_CARRYDIVISIONS_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

class CarryDivisionsPass : public llvm::PassInfoMixin<CarryDivisionsPass> {
public:
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_CARRYDIVISIONS_H
