//===- Limits.h - How much memory locals may take ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_LIMITS_H
#define SLIPSTREAM_DEVICE_LOWERING_LIMITS_H

#include "Support/Parameters.h"

namespace slipstream {

constexpr unsigned DefaultStackLimit = 16 * 1024;
/// Of NVPTX's 48 KiB; the runtime needs the rest.
constexpr unsigned DefaultSharedLimit = 44 * 1024;
constexpr unsigned DefaultMaxInstructions = 50000;

inline Parameter createStackLimit(unsigned &Bytes) {
  // A thread's whole stack is at most 512 KiB on NVPTX.
  return {"stack-limit", Parameter::Number{&Bytes, 0, 512 * 1024},
          "bytes of the largest local to move from the runtime to the stack"};
}

inline Parameter createSharedLimit(unsigned &Bytes) {
  return {"shared-limit", Parameter::Number{&Bytes, 0, 256 * 1024},
          "bytes of shared memory that the general path may fill for a kernel"};
}

inline Parameter createMaxInstructions(unsigned &Count) {
  return {"max-instructions", Parameter::Number{&Count, 0, 1U << 30},
          "size past which a kernel would take too long to analyse"};
}

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_LIMITS_H
