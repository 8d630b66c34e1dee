//===- Advice.h - How the host should launch a kernel -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Works out a lowered kernel's part of the summary. If the host launches it
/// with one thread or team and it can use more, that takes a second kernel: the
/// linker may pick another file's copy of the first, which would repeat its
/// work on each thread.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_ADVICE_H
#define SLIPSTREAM_DEVICE_LOWERING_ADVICE_H

#include "Analysis/KernelModel.h"
#include "OpenMP/Summary.h"

namespace slipstream {

/// Copies a widened kernel that is not lowered yet. Null if the name is taken.
llvm::Function *createWideEntry(const KernelModel &Model, bool AnyGrid);

/// Nothing, if the front end's launch will do. \p Grid is set if the kernel's
/// one team has been spread over the grid.
std::optional<LaunchAdvice> adviseLaunch(const KernelModel &Model,
                                         const std::optional<GridAdvice> &Grid);

/// Whether the kernel is a combined construct that leaves its grid open.
bool hasFreeLoop(const KernelModel &Model);

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_ADVICE_H
