//===- ParamArguments.h - NVPTX's structs without a copy --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An NVPTX kernel's `byval` parameter lies in read-only memory that all
/// threads share. The back end copies it to each thread's stack unless it can
/// see that it is only loaded from. This pass removes the source's own copies,
/// turns the other reads into such loads, and marks what callees read as a grid
/// constant.
///
/// With `final` it also takes the back end's last steps: the loads move to the
/// parameter address space, and a parameter that is written gets its copy. An
/// optimizer must not see that form, because it may join those pointers in a
/// phi, which the back end then miscompiles.
///
///   opt -load-pass-plugin=P -passes='slip-param-arguments<final>' -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ARGUMENTS_PARAMARGUMENTS_H
#define SLIPSTREAM_ARGUMENTS_PARAMARGUMENTS_H

#include "Arguments/Options.h"
#include "llvm/IR/PassManager.h"

namespace slipstream {

struct ParamArgumentsPass
    : PassWithOptions<ParamArgumentsPass, ArgumentOptions> {
  using PassWithOptions::PassWithOptions;
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

} // namespace slipstream

#endif // SLIPSTREAM_ARGUMENTS_PARAMARGUMENTS_H
