//===- Plan.h - Where data may stay on the device ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Data stays on the device at the points that lie on a path from one launch to
/// another with nothing opaque on it: no unknown call, no synchronization and
/// no data construct. That covers neighbouring launches and loops alike. An
/// opaque step on a side path costs only the trips that take it.
///
/// A function of this file is seen through, by a summary of the paths in it.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_HOST_TRANSFERS_PLAN_H
#define SLIPSTREAM_HOST_TRANSFERS_PLAN_H

#include "Host/Transfers/Launches.h"
#include "Host/Transfers/Library.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/PassManager.h"

namespace slipstream {

/// What the paths through some code are like. A clear path has nothing opaque.
struct Paths {
  /// A clear path leads from its start to a launch, and from one to its end.
  bool Wants = false, Holds = false;
  /// A clear path leads all the way through.
  bool Passes = true;
};

/// An instruction that matters.
struct HostStep : Paths {
  llvm::Instruction *I = nullptr;
  const Launch *Launched = nullptr;
  /// A callee that must know of the residents.
  llvm::Function *Helper = nullptr;
  llvm::SmallVector<HostAccess, 2> Accesses;
  /// Whether it, or its callee, launches anything.
  bool Launches = false;
  /// A library call by which an exception may leave the function, past
  /// any handlers for other types.
  bool Unwinds = false;

  /// Whether there may be residents just ahead of it, and whether a launch
  /// after it can use any.
  bool HeldBefore = false, WantedAfter = false;
  bool ReleasesAfter = false;

  bool isOpaque() const { return !Passes && !Wants && !Holds; }
  bool addsResidents() const { return Holds && WantedAfter; }
  bool needsTable() const { return HeldBefore || addsResidents(); }
};

struct BlockPlan {
  std::vector<HostStep> Steps;
  /// It runs a region on the host because its launch failed.
  bool IsFallback = false;
  bool ReleasesFirst = false;
};

struct FunctionPlan {
  /// The reachable blocks, in reverse post-order.
  llvm::MapVector<llvm::BasicBlock *, BlockPlan> Blocks;
  /// The loops that launch something.
  llvm::SmallPtrSet<const llvm::Loop *, 4> LaunchingLoops;
  bool KeepsData = false;

  /// The outermost loop around \p I that launches nothing, or null.
  llvm::Loop *getHostLoop(const llvm::LoopInfo &LI,
                          const llvm::Instruction &I) const;
};

class Planner {
public:
  Planner(llvm::Module &M, const LaunchIndex &Launches,
          llvm::FunctionAnalysisManager &FAM)
      : Launches(Launches), FAM(FAM), Known(M) {}

  /// A helper shares its caller's table, and may leave residents in it.
  enum class Role { Owner, Helper };
  FunctionPlan plan(llvm::Function &F, Role As);

  /// What \p I does, whatever is around it.
  HostStep classify(llvm::Instruction &I);

  const Library &getLibrary() const { return Known; }

  /// Whether \p F is plain enough to have a table.
  static bool canKeepData(const llvm::Function &F);

private:
  struct Summary : Paths {
    bool Launches = false;
    /// It does nothing that matters.
    bool IsInert = false;
    bool WasAskedFor = false;
  };

  Summary summarize(llvm::Function &F);
  FunctionPlan findSteps(llvm::Function &F);
  void classifyCall(llvm::CallBase &Call, HostStep &S);

  const LaunchIndex &Launches;
  llvm::FunctionAnalysisManager &FAM;
  Library Known;
  llvm::DenseMap<const llvm::Function *, Summary> Summaries;
  unsigned Depth = 0;
};

} // namespace slipstream

#endif // SLIPSTREAM_HOST_TRANSFERS_PLAN_H
