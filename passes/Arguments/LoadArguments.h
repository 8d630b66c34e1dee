//===- LoadArguments.h - AMDGPU's arguments as loads ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An AMDGPU kernel finds its arguments in a segment of constant memory. The
/// back end loads them one by one, and takes a slower path for each `noalias`
/// pointer, lest the attribute be lost. This pass fetches neighbours together,
/// and keeps the facts as metadata, scopes and assumptions.
///
///   define amdgpu_kernel void @k(ptr addrspace(1) noalias %p, i16 %n, float
///   %x)
///
/// keeps its signature, and begins
///
///   %arguments = call ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
///   %words = load <4 x i32>, ptr addrspace(4) %arguments, !invariant.load !0
///
/// Other passes know more of a parameter than of a load, so this one runs last.
///
///   opt -load-pass-plugin=P -passes=slip-load-arguments -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ARGUMENTS_LOADARGUMENTS_H
#define SLIPSTREAM_ARGUMENTS_LOADARGUMENTS_H

#include "Arguments/Options.h"
#include "llvm/IR/PassManager.h"

namespace slipstream {

struct LoadArgumentsOptions : ArgumentOptions {
  bool Wide = true;

  ParameterTable parameters();
};

struct LoadArgumentsPass
    : PassWithOptions<LoadArgumentsPass, LoadArgumentsOptions> {
  using PassWithOptions::PassWithOptions;
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

} // namespace slipstream

#endif // SLIPSTREAM_ARGUMENTS_LOADARGUMENTS_H
