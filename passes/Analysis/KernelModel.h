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
/// `teams`, under -g a wrapper around each, and helpers that start regions.
///
///   opt -load-pass-plugin=P -passes='print<slip-kernels>' -disable-output
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ANALYSIS_KERNELMODEL_H
#define SLIPSTREAM_ANALYSIS_KERNELMODEL_H

#include "Analysis/Obstacle.h"
#include "Analysis/RuntimeUse.h"
#include "OpenMP/Kernel.h"
#include <variant>

namespace slipstream {

/// How a block's threads run the code outside parallel regions.
enum class TeamMapping {
  /// Each runs it, with locals of its own: the front end's SPMD mode.
  AllThreads,
  /// They go through it together, and the first has its effects.
  Leader,
  /// There is no region, and the first runs the kernel alone.
  OneThread,
  /// There is no region, and each counts as a team of its own.
  ThreadPerTeam,
};

/// The outermost parallel regions have the block as their team.
struct KernelModel {
  /// Outside parallel regions, a callee with one of these is in the outline.
  static constexpr unsigned OutlineFeatures =
      RuntimeUse::Teams | RuntimeUse::Parallel;

  /// The threads that a kernel gets if the front end has given it only one.
  static constexpr unsigned WideBlockSize = 256;

  llvm::Function *Kernel = nullptr;
  /// Starts the kernel; under -g, in a function that only the kernel calls.
  llvm::CallInst *Init = nullptr;
  llvm::GlobalVariable *EnvironmentVariable = nullptr;
  KernelEnvironment Environment;
  TeamMapping Mapping = TeamMapping::AllThreads;
  /// The largest globalized local that has to move to the stack.
  const llvm::CallBase *LargestLocal = nullptr;
  /// Whether a clause may leave some of a block's threads out of a region.
  bool HasIdleThreads = false;
  /// Whether they are needed later, and so must attend the region's barriers.
  bool IdleThreadsWait = false;
  /// Whether the code can tell which team or thread runs an iteration.
  bool ObservesMapping = true;
  /// If not 0, only this many blocks are to run. The program cannot tell, and
  /// each of them has a record of its own for a reduction.
  unsigned MaxTeams = 0;
  /// The kernel is marked SPMD, but only makes sense as a generic one.
  bool IsMislabelled = false;
  /// The outline's allocas are the team's. Neither such a kernel nor flang
  /// allocates them through the runtime.
  bool SharesStack = false;
  bool HasDistribute = false, HasBarriers = false;
  /// The source has a barrier, a flush or an ordered atomic.
  bool Synchronizes = false;
  /// The kernel is one `distribute`, which any number of teams may share in any
  /// way.
  bool HasFreeLeague = false;
  /// Its iterations have no loops of their own, and so take about equally long.
  bool HasShortIterations = false;
  /// The league is free, and a team may have as few threads as a warp.
  bool MayUseWarpTeams = false;
  /// There is no region, and `simd` loops could use a team's other threads.
  bool MayUseLanes = false;
  /// They do, under a leader.
  bool UsesLanes = false;
  /// There is one team, and they could use the whole grid.
  bool MayUseGrid = false;
  /// The code needs a launch of its own, with blocks of WideBlockSize.
  bool IsWidened = false;

  /// The model for when a team's threads run its `simd` loops.
  KernelModel withLanes() const;
  void widen();
};

/// \p MayWiden says that the host can be told to launch more threads.
std::variant<KernelModel, Obstacle>
recognizeKernel(llvm::Function &Kernel, const RuntimeUseAnalysis::Result &Uses,
                bool MayWiden);

class KernelPrinterPass : public llvm::PassInfoMixin<KernelPrinterPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }
};

} // namespace slipstream

#endif // SLIPSTREAM_ANALYSIS_KERNELMODEL_H
