//===- GlobalPointers.h - Global instead of generic -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// OpenMP's pointers are generic, and such an access has to find out at run
/// time whether it is to the stack, to shared or to global memory. The back
/// ends know that of a kernel's arguments, but seldom of a pointer that the
/// kernel reads from a mapped struct or a closure.
///
///   %p = load ptr, ptr %closure
///   %x = load float, ptr %p
///
/// becomes
///
///   %p = load ptr, ptr addrspace(1) %closure.global
///   %p.global = addrspacecast ptr %p to ptr addrspace(1)
///   %x = load float, ptr addrspace(1) %p.global
///
/// A stack or shared address means nothing outside its launch, so whatever the
/// host or an earlier launch left in memory is global. So is every pointer that
/// a kernel loads or makes from an integer, unless the kernel itself lets such
/// an address escape. A constant's address outlives the launch, so on NVPTX,
/// where it is not global, one escape anywhere in the module counts for all.
///
/// Only a pointer that is used as an address is cast, which leaves null and
/// flang's literals alone. InferAddressSpaces then carries the casts to the
/// accesses. The pass finds most after inlining. It serves the kernels of any
/// language, but of OpenMP's only those that slip-lower-kernels has written.
///
///   opt -load-pass-plugin=P -passes=slip-global-pointers -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_GLOBALPOINTERS_H
#define SLIPSTREAM_DEVICE_GLOBALPOINTERS_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

class GlobalPointersPass : public llvm::PassInfoMixin<GlobalPointersPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_GLOBALPOINTERS_H
