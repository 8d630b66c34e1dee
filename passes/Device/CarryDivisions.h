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
/// This pass divides the start and the step once, and carries the quotient and
/// the remainder along as one adds two-digit numbers:
///
///   q = start / d, r = start % d;
///   for (i = start; i < end; i += step) {
///     use(q, r);
///     q += step / d, r += step % d;
///     if (r >= d) ++q, r -= d;
///   }
///
/// That is exact for every index and divisor, so there is one loop for all trip
/// counts. A thread's start and step fit 32 bits, and so does a remainder by an
/// `int`: their divisions, which cover the deeper levels of a nest, are 32-bit.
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
