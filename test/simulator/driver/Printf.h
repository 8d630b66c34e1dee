// The device's printf.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SLIPSTREAM_SIMULATOR_DRIVER_PRINTF_H
#define SLIPSTREAM_SIMULATOR_DRIVER_PRINTF_H

#include "llvm/ADT/StringRef.h"

namespace slipsim {

/// Prints to stdout with arguments packed at their natural alignment, and
/// returns their number, as the CUDA driver's vprintf does.
int printPacked(llvm::StringRef Format, const char *Arguments);

} // namespace slipsim

#endif // SLIPSTREAM_SIMULATOR_DRIVER_PRINTF_H
