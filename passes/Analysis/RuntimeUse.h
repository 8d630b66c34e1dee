//===- RuntimeUse.h - What a function needs of the runtime ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An abstract attribute that sums up, for each function of a device module,
/// what it and everything it calls ask of the OpenMP device runtime. Parallel
/// regions count as calls. The facts are per function, so a helper that many
/// kernels share is examined once.
///
///   opt -load-pass-plugin=P -passes='print<slip-runtime-use>' -disable-output
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ANALYSIS_RUNTIMEUSE_H
#define SLIPSTREAM_ANALYSIS_RUNTIMEUSE_H

#include "Analysis/Obstacle.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/PassManager.h"
#include <optional>

namespace llvm {
class CallGraph;
} // namespace llvm

namespace slipstream {

/// A finite lattice: merging only adds features, and grows or fills fields.
struct RuntimeUse {
  enum Feature : unsigned {
    /// Calls a routine that needs the runtime's state.
    State = 1 << 0,
    /// Starts or ends a kernel, or shares a loop or a reduction among teams.
    Teams = 1 << 1,
    Parallel = 1 << 2,
    /// Shares a loop among threads.
    Worksharing = 1 << 3,
    /// Makes the threads of a team wait for each other.
    Barrier = 1 << 4,
    /// Can order one thread's memory accesses before another's.
    Synchronization = 1 << 5,
    /// Asks which team or thread it is, or can tell how many there are.
    Position = 1 << 6,
    /// May write an address where another thread could read it.
    Publication = 1 << 7,
    /// Changes control variables, or may give a thread its own.
    Settings = 1 << 8,
    /// Starts a region inside a region.
    Nesting = 1 << 9,
    /// Runs code that is not in view, and that may use OpenMP.
    Unknown = 1 << 10,
    /// That code may even start a region.
    HiddenRegion = 1 << 11,
  };

  unsigned Features = 0;
  /// The call that allocates the largest globalized local.
  const llvm::CallBase *LargestLocal = nullptr;
  /// Something that cannot be done without the runtime.
  std::optional<Obstacle> Blocker;

  bool hasAny(unsigned Mask) const { return Features & Mask; }
  /// Returns whether anything changed.
  bool merge(const RuntimeUse &Other);
  static RuntimeUse getWorst();
};

/// The features that \p Call has if its callee is not in view.
unsigned getOpaqueFeatures(const llvm::CallBase &Call);

/// Whether the toolchain supplies \p F on a GPU. A program that uses any more
/// of the C library there has its own definition.
bool isLibraryRoutine(const llvm::Function &F);

/// The functions of \p Calls that may call themselves directly, or by others.
llvm::SmallPtrSet<const llvm::Function *, 8>
findRecursiveFunctions(llvm::CallGraph &Calls);

/// The function whose body \p Call runs, through aliases, or null.
llvm::Function *getDirectCallee(const llvm::CallBase &Call);

class RuntimeUseAnalysis : public llvm::AnalysisInfoMixin<RuntimeUseAnalysis> {
  friend llvm::AnalysisInfoMixin<RuntimeUseAnalysis>;
  static llvm::AnalysisKey Key;

public:
  /// Has no entry for library routines, which ask nothing of the runtime.
  using Result = llvm::DenseMap<const llvm::Function *, RuntimeUse>;
  Result run(llvm::Module &M, llvm::ModuleAnalysisManager &MAM);
};

/// What \p Call, which is not to the runtime, and all that it runs ask of that.
RuntimeUse getCalleeUse(const llvm::CallBase &Call,
                        const RuntimeUseAnalysis::Result &Uses);

class RuntimeUsePrinterPass
    : public llvm::PassInfoMixin<RuntimeUsePrinterPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }
};

} // namespace slipstream

#endif // SLIPSTREAM_ANALYSIS_RUNTIMEUSE_H
