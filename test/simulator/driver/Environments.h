// libomptarget sizes a launch by the kernel's environment, which it reads from
// the cubin in host memory without asking the driver.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SLIPSTREAM_SIMULATOR_DRIVER_ENVIRONMENTS_H
#define SLIPSTREAM_SIMULATOR_DRIVER_ENVIRONMENTS_H

#include "Interface.h"

namespace slipsim {

/// Overwrites the kernel environments in \p Cubin with those of the AMDGPU
/// image \p Image, so that blocks get the sizes that they would on that GPU.
void adoptEnvironments(const void *Cubin, const ImageInfo &Image);

} // namespace slipsim

#endif // SLIPSTREAM_SIMULATOR_DRIVER_ENVIRONMENTS_H
