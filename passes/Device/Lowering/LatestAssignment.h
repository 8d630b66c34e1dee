//===- LatestAssignment.h - Conditional lastprivate -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Gives `lastprivate(conditional: x)` its meaning. Each thread notes the
/// iteration in which it last assigned its copy, and the team reduces to the
/// latest of those.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_LATESTASSIGNMENT_H
#define SLIPSTREAM_DEVICE_LOWERING_LATESTASSIGNMENT_H

#include "Device/Lowering/TeamCombiner.h"
#include "OpenMP/LastValues.h"

namespace slipstream {

/// Copies \p Variable out at \p B, where all of the team \p T meets.
void copyOutLatestAssignment(llvm::IRBuilderBase &B, const GPUTarget &Target,
                             const KernelModel *Model, const Team &T,
                             const ConditionalLastValue &Variable);

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_LATESTASSIGNMENT_H
