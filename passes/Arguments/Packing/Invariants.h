//===- Invariants.h - Leave arithmetic to the host --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Integer arithmetic on a kernel's scalar arguments gives every thread the
/// same result. The host can do it once, and pass that result.
///
/// This pays most for the reciprocal of a divisor, as `collapse` has.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ARGUMENTS_PACKING_INVARIANTS_H
#define SLIPSTREAM_ARGUMENTS_PACKING_INVARIANTS_H

#include "Arguments/Packing/Objects.h"

namespace slipstream {

/// The divisions in \p Kernel that the host would make cheaper, or take over.
unsigned countInvariantDivisions(llvm::Function &Kernel);

/// Gives a slot to each of \p Fields that is needed, and to up to \p Room
/// results of arithmetic on them and on scalar arguments.
void passInvariants(EntryBuilder &Entry, const FieldLoads &Fields,
                    uint64_t Room);

} // namespace slipstream

#endif // SLIPSTREAM_ARGUMENTS_PACKING_INVARIANTS_H
