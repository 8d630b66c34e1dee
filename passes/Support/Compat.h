//===- Compat.h - Differences between LLVM releases -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The only file that tests the LLVM version.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_SUPPORT_COMPAT_H
#define SLIPSTREAM_SUPPORT_COMPAT_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"
#include <string>

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

namespace slipstream::compat {

/// Attributes that the GPUs' back ends did not always know.
constexpr bool HasFlatScratchAttribute = LLVM_VERSION_MAJOR >= 22;
constexpr bool HasGridConstantAttribute = LLVM_VERSION_MAJOR >= 22;
constexpr bool HasHiddenParameters = LLVM_VERSION_MAJOR >= 22;
/// Whether a register is kept for the kernel's number even if it has none.
constexpr bool AlwaysNumbersKernels = LLVM_VERSION_MAJOR < 22;
/// Whether clang calls an OpenCL kernel itself, and not a function with its
/// body.
constexpr bool OpenCLCallsKernels = LLVM_VERSION_MAJOR < 22;

#if LLVM_VERSION_MAJOR >= 22

/// What AbstractAttribute::getName returns.
using AttributeName = llvm::StringRef;
/// What a module and the registry of targets take as a triple.
using TargetName = llvm::Triple;

inline void createNVPTXBarrier(llvm::IRBuilderBase &B, bool Aligned) {
  B.CreateIntrinsic(Aligned ? llvm::Intrinsic::nvvm_barrier_cta_sync_aligned_all
                            : llvm::Intrinsic::nvvm_barrier_cta_sync_all,
                    {}, {B.getInt32(0)});
}

inline llvm::SCEVExpander createExpander(llvm::ScalarEvolution &SE,
                                         const char *Name) {
  return llvm::SCEVExpander(SE, Name, /*PreserveLCSSA=*/false);
}

inline bool mayBeCaptured(const llvm::Value &Pointer) {
  return llvm::PointerMayBeCaptured(&Pointer, /*ReturnCaptures=*/true);
}

#else

using AttributeName = const std::string;
using TargetName = std::string;

inline void createNVPTXBarrier(llvm::IRBuilderBase &B, bool Aligned) {
  if (Aligned)
    B.CreateIntrinsic(llvm::Intrinsic::nvvm_barrier0, {}, {});
  else
    B.CreateIntrinsic(llvm::Intrinsic::nvvm_barrier_sync, {}, {B.getInt32(0)});
}

inline llvm::SCEVExpander createExpander(llvm::ScalarEvolution &SE,
                                         const char *Name) {
  return llvm::SCEVExpander(SE, SE.getDataLayout(), Name,
                            /*PreserveLCSSA=*/false);
}

inline bool mayBeCaptured(const llvm::Value &Pointer) {
  return llvm::PointerMayBeCaptured(&Pointer, /*ReturnCaptures=*/true,
                                    /*StoreCaptures=*/true);
}

#endif

} // namespace slipstream::compat

#endif // SLIPSTREAM_SUPPORT_COMPAT_H
