//===- KernelSize.h - What a kernel would grow to ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Lowering and conversion make one function of a kernel's parts. On that they
/// use dominators, loop utilities and walks between barriers, whose time grows
/// with the square of its size. So they first hold that size against a budget.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ANALYSIS_KERNELSIZE_H
#define SLIPSTREAM_ANALYSIS_KERNELSIZE_H

#include "Analysis/RuntimeUse.h"

namespace slipstream {

enum class KernelParts { Outline, OutlineAndRegions };

/// Whether \p Parts of \p Kernel, with the local functions that they alone
/// call, have more than \p Budget instructions. Stops counting there.
bool exceedsBudget(const llvm::Function &Kernel, KernelParts Parts,
                   unsigned Budget, const RuntimeUseAnalysis::Result &Uses);

} // namespace slipstream

#endif // SLIPSTREAM_ANALYSIS_KERNELSIZE_H
