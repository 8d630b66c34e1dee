//===- KernelABI.h - How kernels get their arguments ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What the back ends and the launchers agree on, for the kernels of any
/// language. The back ends keep these facts in private headers.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_TARGET_KERNELABI_H
#define SLIPSTREAM_TARGET_KERNELABI_H

#include "llvm/IR/IRBuilder.h"

namespace slipstream {

/// The kernels that \p M defines for NVPTX or AMDGPU and that may be optimized.
llvm::SmallVector<llvm::Function *> getGPUKernels(llvm::Module &M);

/// Whether the module calls \p Kernel as a function, as OpenCL allows.
bool isCalled(const llvm::Function &Kernel);

namespace amdgpu {

bool isKernel(const llvm::Function &F);

/// The address of the segment that holds the arguments of this launch.
llvm::CallInst *createSegmentPointer(llvm::IRBuilderBase &B);

/// Whether \p V is the address of the arguments that the runtime appends.
bool isImplicitArgumentPointer(const llvm::Value &V);

/// The bytes ahead of the first argument.
unsigned getExplicitOffset(const llvm::Function &Kernel);
/// The room and the alignment of the implicit arguments.
unsigned getImplicitSize(const llvm::Function &Kernel);
llvm::Align getImplicitAlign(const llvm::Function &Kernel);

/// Whether they begin with the sizes of the grid.
bool hasGridArguments(const llvm::Function &Kernel);

/// Marks a parameter that stands for an implicit argument.
constexpr llvm::StringLiteral HiddenAttribute = "amdgpu-hidden-argument";

/// Whether the back end addresses memory better if \p Pointer stays a
/// parameter: the oldest GPUs fold an offset into a shared address only then.
bool needsKnownBits(const llvm::Argument &Pointer);

/// The bytes of scalar registers that are sure to be free for preloading.
unsigned getPreloadCapacity(const llvm::Function &Kernel);

} // namespace amdgpu

namespace nvptx {

constexpr unsigned ParamAddressSpace = 101;

bool isTarget(const llvm::Module &M);

/// Whether a generic pointer can reach the parameters of \p Kernel.
bool canAddressParameters(const llvm::Function &Kernel);

/// The back end never copies a grid constant. Writing one is undefined.
bool isGridConstant(const llvm::Argument &Parameter);
void markGridConstant(llvm::Argument &Parameter);

/// The alignment that the back end gives the `byval` \p Parameter.
llvm::Align getParameterAlign(const llvm::Argument &Parameter, bool OfKernel);

} // namespace nvptx

} // namespace slipstream

#endif // SLIPSTREAM_TARGET_KERNELABI_H
