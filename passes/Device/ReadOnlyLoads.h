//===- ReadOnlyLoads.h - Loads that no store can change ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Mapped arrays may overlap, so no load moves past a store, and none takes the
/// GPU's path for constant data. This pass frees loads in two ways.
///
/// A load from memory that no thread of the launch writes becomes
/// `!invariant.load`: `ld.global.nc` on NVPTX and, if all lanes share the
/// address, a scalar load on AMDGPU. Alias analysis speaks of one thread and
/// one iteration, so it is asked only about whole objects, and about types.
/// Types count only in a kernel with no barrier, since a buffer may well be
/// read as one type before a barrier and written as another after it. A kernel
/// with a flush, an ordered atomic or a volatile access may be listening to the
/// host or to another kernel, and gets no marks. That includes reductions
/// across teams.
///
/// Without proof, a load that an inner loop repeats after each store moves
/// ahead of the loop, behind an OverlapCheck:
///
///   for (k = 0; k < n; k++)          if (a is in c[0] ... c[n - 1])
///     c[k] = *a * b[k];                the original loop
///                                    else
///                                      for (x = *a, k = 0; k < n; k++)
///                                        c[k] = x * b[k];
///
/// Other loads get no check. A thread often runs its body once, and comparing
/// the arrays then costs more than the loads that it saves.
///
/// The pass finds most after inlining and before unrolling. Only functions that
/// slip-lower-kernels has written are changed.
///
///   opt -load-pass-plugin=P -passes=slip-read-only-loads -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_READONLYLOADS_H
#define SLIPSTREAM_DEVICE_READONLYLOADS_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

class ReadOnlyLoadsPass : public llvm::PassInfoMixin<ReadOnlyLoadsPass> {
public:
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_READONLYLOADS_H
