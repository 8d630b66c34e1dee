//===- Rewrite.h - Run a span of code in one region -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Carries out a MergePlan. The span becomes a function that every thread of
/// one team calls, and that in turn calls the regions' bodies. Those stay as
/// they are, so their loops are optimized as before, and their locals keep
/// their lifetimes.
///
/// The new region has one capture, a frame with the span's inputs, so a fork's
/// limit on arguments does not matter. The primary thread hands back the
/// results.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_HOST_MERGING_REWRITE_H
#define SLIPSTREAM_HOST_MERGING_REWRITE_H

#include "Host/Merging/Plan.h"

namespace slipstream {

/// Leaves the other plans for the same function valid.
void applyMergePlan(const MergePlan &Plan);

} // namespace slipstream

#endif // SLIPSTREAM_HOST_MERGING_REWRITE_H
