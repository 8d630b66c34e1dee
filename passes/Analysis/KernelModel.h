//===- KernelModel.h - The structure of a kernel ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Recognises a kernel that can run without the OpenMP device runtime, or finds
/// why it cannot.
///
/// The front end spreads a kernel over several functions. Those that hold the
/// code outside parallel regions are its outline: the entry, the body of
/// `teams`, and under -g a wrapper around each.
///
///   opt -load-pass-plugin=P -passes='print<slip-kernels>' -disable-output
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ANALYSIS_KERNELMODEL_H
#define SLIPSTREAM_ANALYSIS_KERNELMODEL_H

#include "Analysis/Obstacle.h"
#include "Analysis/RuntimeUse.h"
#include "OpenMP/Kernel.h"
#include "llvm/ADT/SmallVector.h"
#include <variant>

namespace slipstream {

/// An SPMD kernel: each thread runs the outline with its own locals, and enters
/// the parallel regions in it as a member of its block's team.
struct KernelModel {
  /// Outside parallel regions, a callee with one of these is in the outline.
  static constexpr unsigned OutlineFeatures =
      RuntimeUse::Teams | RuntimeUse::Parallel | RuntimeUse::Barrier;

  llvm::Function *Kernel = nullptr;
  KernelEnvironment Environment;
  /// The calls that lead to the outline's other functions, callers first. Each
  /// is the only use of its callee.
  llvm::SmallVector<llvm::CallInst *, 4> OutlineCalls;
  /// The calls that start the outermost parallel regions.
  llvm::SmallVector<llvm::CallInst *, 2> Regions;
  /// The largest globalized local, which has to move to the stack.
  const llvm::CallBase *LargestLocal = nullptr;
  /// Whether a clause may leave some of a block's threads out of a region.
  bool HasIdleThreads = false;
  /// Whether the code can tell which team or thread runs an iteration.
  bool ObservesMapping = true;
  /// If not 0, only this many teams are to run. The program cannot tell, and
  /// each of them has a record of its own for a reduction.
  unsigned MaxTeams = 0;
};

std::variant<KernelModel, Obstacle>
recognizeKernel(llvm::Function &Kernel, const RuntimeUseAnalysis::Result &Uses);

class KernelPrinterPass : public llvm::PassInfoMixin<KernelPrinterPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }
};

} // namespace slipstream

#endif // SLIPSTREAM_ANALYSIS_KERNELMODEL_H
