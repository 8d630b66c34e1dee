//===- SimdLoop.h - Whether threads can be the lanes of a loop --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Decides whether threads may run the iterations of a `simd` loop side by
/// side.
///
/// `target loop` and `target simd` give the same IR, and `simd` allows
/// lexically forward dependences such as `a[i + 1] = x; b[i] = a[i]`. So the
/// loop's metadata does not show that its iterations are independent. One of
/// two things must hold:
///
/// - They are independent, by LoopAccessAnalysis and its run-time checks.
/// - The lanes can stay in step: a barrier fits between any two accesses of an
///   iteration that may conflict.
///
/// Either way, each store must go to another address in each iteration, and no
/// access may be to memory that the iterations have private copies of.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ANALYSIS_SIMDLOOP_H
#define SLIPSTREAM_ANALYSIS_SIMDLOOP_H

#include "llvm/Analysis/IVDescriptors.h"
#include "llvm/Analysis/LoopAccessAnalysis.h"
#include <variant>

namespace slipstream {

struct SimdLoop {
  /// In rotated, simplified and LCSSA form, and with one exit.
  llvm::Loop *L;
  /// Holds what has to be checked at run time about the addresses of stores.
  std::unique_ptr<llvm::PredicatedScalarEvolution> Assumptions;
  /// What each iteration adds to a store's address, if that is not constant,
  /// and the least that it may be.
  llvm::SmallVector<std::pair<const llvm::SCEV *, uint64_t>> Strides;

  /// Its loads and stores, in the order of the source.
  llvm::SmallVector<llvm::Instruction *> Accesses;
  /// The header's phis.
  llvm::SmallVector<llvm::PHINode *> Inductions;
  llvm::SmallVector<std::pair<llvm::PHINode *, llvm::RecurKind>> Reductions;

  /// If the lanes can stay in step: the instructions that need a barrier ahead.
  std::optional<llvm::SmallVector<llvm::Instruction *>> Steps;
  /// Not null if the iterations are independent when its checks pass.
  const llvm::LoopAccessInfo *Independence = nullptr;
};

/// Whether the source has marked the loop that \p Latch ends as `simd`.
bool endsSimdLoop(const llvm::Instruction &Latch);

/// Whether \p L is known to be so short that most of a warp would be idle.
bool isTooShortForLanes(const llvm::Loop &L, llvm::ScalarEvolution &SE);

/// Whether any executions of two loads or stores may have to keep their order.
bool mayConflictAnywhere(const llvm::Instruction &A, const llvm::Instruction &B,
                         llvm::AAResults &AA);

/// Gives the loop, or why it has to stay sequential. \p HasPrivateMemory says
/// that the function has allocas or variables in shared memory.
std::variant<SimdLoop, llvm::StringRef>
analyzeSimdLoop(llvm::Loop &L, llvm::FunctionAnalysisManager &FAM,
                bool HasPrivateMemory);

} // namespace slipstream

#endif // SLIPSTREAM_ANALYSIS_SIMDLOOP_H
