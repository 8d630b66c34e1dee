//===- WarpTeams.h - A warp for each team -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A block is too wide a team for a short inner loop: most of its threads wait
/// at barriers for the few that work. Where the program cannot tell, a kernel
/// with many more outer iterations than blocks makes each warp a team of its
/// own.
///
/// A finished kernel gets a second copy of its body in which a warp plays the
/// part of a block. It has a warp's ids, a warp's barriers, and its own slice
/// of each shared variable. A test at the kernel's start picks the copy:
///
///   if (rows >= 2 * blocks && columns <= 4 * threads)
///     body(lane, 32, warp, warps);
///   else
///     body(thread, threads, block, blocks);
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_WARPTEAMS_H
#define SLIPSTREAM_DEVICE_LOWERING_WARPTEAMS_H

#include "Analysis/KernelModel.h"
#include "Device/Lowering/Team.h"
#include "Target/GPUTarget.h"

namespace slipstream {

/// A function of the kernel's arguments that says whether the trip counts of
/// its Schedules call for warps. Null if they are not known at its start.
llvm::Function *createWarpTeamsTest(const KernelModel &Model,
                                    const GPUTarget &Target);

/// Adds the copy for warps, under \p Test. Returns false if the kernel does not
/// allow that, and is then unchanged.
bool addWarpTeams(const KernelModel &Model, const GPUTarget &Target,
                  const TeamPassingClones &Clones, llvm::Function &Test);

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_WARPTEAMS_H
