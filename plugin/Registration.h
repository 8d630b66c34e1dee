//===- Registration.h - Hooks into LLVM's pass builder ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_PLUGIN_REGISTRATION_H
#define SLIPSTREAM_PLUGIN_REGISTRATION_H

#include "Pipeline.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace slipstream {

/// Teaches \p PB the plugin's pass names, and puts the pipeline into the
/// default ones. \p Defaults is read when such a pipeline is built, which may
/// be after the command line is parsed, and so has to outlive \p PB.
void registerSlipstream(llvm::PassBuilder &PB, const PipelineOptions &Defaults);

} // namespace slipstream

#endif // SLIPSTREAM_PLUGIN_REGISTRATION_H
