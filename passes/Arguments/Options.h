//===- Options.h - What the passes on arguments may assume ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The back end follows these passes, but a link may come between: with
/// `-foffload-lto`, with `-fgpu-rdc`, and always for OpenMP on AMDGPU. A plugin
/// cannot tell, so by default the passes leave IR that can be optimized again.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ARGUMENTS_OPTIONS_H
#define SLIPSTREAM_ARGUMENTS_OPTIONS_H

#include "Support/Parameters.h"

namespace slipstream {

struct ArgumentOptions {
  bool Final = false;

  ParameterTable parameters() {
    return {{"final", Parameter::Flag{&Final},
             "promise that only the back end follows, and no link of IR"}};
  }
};

} // namespace slipstream

#endif // SLIPSTREAM_ARGUMENTS_OPTIONS_H
