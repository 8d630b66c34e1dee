//===- Reciprocal.h - Divide by multiplying ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A GPU has no divider, and takes some 20 instructions for a 32-bit division.
/// Given the divisor's reciprocal, a multiplication and a shift are exact for
/// dividends up to 2^31, and with an addition for all:
///
///   x / d == (x * multiplier + addend) >> shift
///
/// The reciprocal costs more than a division, so this only pays if the host
/// then takes that part over.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ARGUMENTS_PACKING_RECIPROCAL_H
#define SLIPSTREAM_ARGUMENTS_PACKING_RECIPROCAL_H

#include "llvm/Analysis/SimplifyQuery.h"

namespace slipstream {

/// The width of the divisions that get a reciprocal.
constexpr unsigned WordBits = 32;

bool isSignedDivision(const llvm::Instruction &Division);

/// Rewrites and erases \p Divisions, which are quotients or remainders of i32s.
/// They share their signedness and their divisor, an instruction but no phi.
void useReciprocal(llvm::ArrayRef<llvm::Instruction *> Divisions,
                   const llvm::SimplifyQuery &Query);

} // namespace slipstream

#endif // SLIPSTREAM_ARGUMENTS_PACKING_RECIPROCAL_H
