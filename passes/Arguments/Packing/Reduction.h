//===- Reduction.h - Reduce in lasting memory -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// For each launch with a reduction across teams, the runtime allocates a
/// buffer and uploads its address with a zeroed counter, and the variables
/// cross both ways. An entry instead works in scratch space that the host
/// keeps. Its first thread does what the uploads did: it clears the next
/// launch's counter, and writes the variables' initial values, which come in
/// slots.
///
/// That thread later counts its team with a release, and the variables are only
/// touched after the last team's acquire.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ARGUMENTS_PACKING_REDUCTION_H
#define SLIPSTREAM_ARGUMENTS_PACKING_REDUCTION_H

#include "Arguments/Packing/EntryBuilder.h"

namespace slipstream {

/// Nothing unless \p Kernel has a buffer that scratch space can replace.
std::optional<Scratch> planScratch(llvm::Function &Kernel);

void useScratch(EntryBuilder &Entry, const Scratch &Space);

} // namespace slipstream

#endif // SLIPSTREAM_ARGUMENTS_PACKING_REDUCTION_H
