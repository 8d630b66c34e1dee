//===- KernelInfo.h - Who reaches a function --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// For kernels that keep the runtime. An abstract attribute carries the
/// kernels' modes and the nesting level down to each function, as RuntimeUse
/// carries needs up. From both follow each kernel's regions, and what blocks
/// SPMD mode.
///
///   opt -load-pass-plugin=P -passes='print<slip-kernel-info>' -disable-output
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ANALYSIS_KERNELINFO_H
#define SLIPSTREAM_ANALYSIS_KERNELINFO_H

#include "Analysis/RuntimeUse.h"
#include "OpenMP/Kernel.h"
#include "OpenMP/Runtime.h"
#include "llvm/ADT/MapVector.h"

namespace slipstream {

/// What may hold when a function is called.
struct Situation {
  enum Flag : unsigned {
    /// The kernel's mode, and the number of regions around the call.
    GenericOutside = 1 << 0,
    GenericRegion = 1 << 1,
    GenericNested = 1 << 2,
    SPMDOutside = 1 << 3,
    SPMDRegion = 1 << 4,
    SPMDNested = 1 << 5,
    /// The outermost region leaves some of the block's threads out.
    PartialTeam = 1 << 6,
    /// The kernel changes control variables, or threads have their own.
    OwnSettings = 1 << 7,
    /// The kernel can hand one thread's local to another.
    Sharing = 1 << 8,
    ManyKernels = 1 << 9,
    UnknownCaller = 1 << 10,

    Generic = GenericOutside | GenericRegion | GenericNested,
    SPMD = SPMDOutside | SPMDRegion | SPMDNested,
    Outside = GenericOutside | SPMDOutside,
    Region = GenericRegion | SPMDRegion,
  };

  unsigned Flags = 0;
  /// One of the kernels that reach the function.
  const llvm::Function *Kernel = nullptr;
  /// The greatest of their bounds.
  unsigned MaxBlockSize = 0;

  bool may(unsigned Mask) const { return Flags & Mask; }
  /// Whether some kernel gets here, and all do so in one of these places.
  bool isAlways(unsigned Places) const {
    return may(Places) && !may((Generic | SPMD) & ~Places);
  }
  const llvm::Function *getOnlyKernel() const {
    return may(ManyKernels) ? nullptr : Kernel;
  }

  bool merge(const Situation &Other);
  static Situation getWorst() { return {~0U, nullptr, 1024}; }
};

/// A kernel that still starts the runtime.
struct KernelInfo : KernelStart {
  RuntimeUse Use;
  /// The calls in view that start its regions, at any depth.
  llvm::SmallVector<llvm::CallBase *> Regions;
  /// A call that may start others, or null if there is none.
  const llvm::CallBase *HiddenRegion = nullptr;
  /// Why its sequential code cannot be run by a whole block.
  std::optional<Obstacle> SPMDBlocker;
  /// Whether a region may start after a nested one or a task has run.
  bool HasRegionAfterNesting = false;

  bool isGeneric() const { return Environment.Mode == ExecutionMode::Generic; }
  bool mayStartRegion() const {
    return Use.hasAny(RuntimeUse::Parallel | RuntimeUse::HiddenRegion);
  }
};

class KernelInfoAnalysis : public llvm::AnalysisInfoMixin<KernelInfoAnalysis> {
  friend llvm::AnalysisInfoMixin<KernelInfoAnalysis>;
  static llvm::AnalysisKey Key;

public:
  struct Result {
    llvm::MapVector<llvm::Function *, KernelInfo> Kernels;
    /// The program's functions that call the runtime themselves.
    llvm::SmallVector<llvm::Function *> Callers;
    llvm::DenseMap<const llvm::Function *, Situation> Situations;

    Situation get(const llvm::Function &F) const;
    void print(llvm::Module &M, llvm::raw_ostream &OS) const;
  };
  Result run(llvm::Module &M, llvm::ModuleAnalysisManager &MAM);
};

/// Whether \p F may be called through a pointer, or from another file.
bool hasUnknownCallers(const llvm::Function &F);

} // namespace slipstream

#endif // SLIPSTREAM_ANALYSIS_KERNELINFO_H
