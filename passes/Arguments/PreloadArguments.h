//===- PreloadArguments.h - Arguments in registers --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Some AMD GPUs can start a wave with the first words of the argument segment
/// in scalar registers, which saves the wait for its first load. `inreg` on
/// leading parameters asks for that. If all of them fit, so may the sizes of
/// the grid, which follow in the segment; they then become parameters too.
///
/// The firmware has to support it, or else LLVM 19's kernels trap. So nothing
/// is preloaded unless `count` or an existing `inreg` asks.
///
///   opt -load-pass-plugin=P -passes='slip-preload-arguments<count=16>' -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ARGUMENTS_PRELOADARGUMENTS_H
#define SLIPSTREAM_ARGUMENTS_PRELOADARGUMENTS_H

#include "Support/Parameters.h"
#include "llvm/IR/PassManager.h"

namespace slipstream {

struct PreloadArgumentsOptions {
  /// No more fit, even if each is a byte.
  static constexpr unsigned MaxCount = 64;
  unsigned Count = 0;

  ParameterTable parameters() {
    return {{"count", Parameter::Number{&Count, 0, MaxCount},
             "the most arguments to preload"}};
  }
};

struct PreloadArgumentsPass
    : PassWithOptions<PreloadArgumentsPass, PreloadArgumentsOptions> {
  using PassWithOptions::PassWithOptions;
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_ARGUMENTS_PRELOADARGUMENTS_H
