//===- Launches.h - Times the launches of a program -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Stands in front of libomptarget's launch routine, and so sees what a launch
/// costs the host in all: mapping, transfers, the kernel and the wait for it.
///
/// Preloaded by itself, it writes the median to the file SLIP_LAUNCH_FILE at
/// exit.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_TIMER_LAUNCHES_H
#define SLIPSTREAM_TIMER_LAUNCHES_H

#include <cstdint>

/// The median nanoseconds of the launches since the last call, or 0.
uint64_t takeLaunchTime();

#endif // SLIPSTREAM_TIMER_LAUNCHES_H
