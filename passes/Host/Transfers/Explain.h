//===- Explain.h - Remarks on transfers -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Says which copies go, which buffers stay on the device, and for each that a
/// loop still copies, what in the loop makes it do so.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_HOST_TRANSFERS_EXPLAIN_H
#define SLIPSTREAM_HOST_TRANSFERS_EXPLAIN_H

#include "Host/ReduceTransfers.h"
#include "Host/Transfers/Describe.h"
#include "Host/Transfers/Plan.h"
#include <map>

namespace slipstream {

class TransferExplainer {
public:
  /// \p Notes is null unless a report is being made.
  TransferExplainer(Planner &Plans, llvm::FunctionAnalysisManager &FAM,
                    TransferNotes *Notes)
      : Plans(Plans), FAM(FAM), Notes(Notes) {}

  static bool isWanted(const llvm::Module &M);

  /// Call these before any function is rewritten.
  void explainNarrowing(const Launch &L);
  void explainSkipped(const LaunchSite &Site);
  void explainResidents(const FunctionPlan &Plan);
  void explainLoops(llvm::Function &F, const FunctionPlan &Plan);

  /// For the report alone. Note every launch before anything else.
  void noteLaunch(const Launch &L, const ReduceTransfersOptions &Options);
  void noteResidents(llvm::Function &F, const FunctionPlan &Plan);

  void explainUnreadable(llvm::Function &F, llvm::StringRef Reason);

private:
  /// A buffer that a step copies, and its address in the step's function.
  struct Transfer {
    const Launch *Of;
    const Buffer *What;
    const llvm::Value *Address;
  };
  /// What in a loop can take data off the device.
  struct Causes {
    const HostStep *Opaque = nullptr, *Unbounded = nullptr;
    /// By the object, with a write in preference to a read.
    llvm::DenseMap<const llvm::Value *, std::pair<const HostStep *, bool>>
        Accesses;
  };

  const FunctionPlan *getCalleePlan(const HostStep &S);
  void collectTransfers(const HostStep &S, unsigned Depth,
                        llvm::SmallVectorImpl<Transfer> &Found);
  /// Those of \p L, or of all \p F, that run unless a launch or the program
  /// fails.
  llvm::SmallVector<const HostStep *> getUsualSteps(llvm::Function &F,
                                                    const FunctionPlan &Plan,
                                                    const llvm::Loop *L);
  void collectCauses(llvm::Function &F, const FunctionPlan &Plan,
                     const llvm::Loop *L, unsigned Depth, Causes &Found);
  static bool mayKeep(const Transfer &T) {
    return !T.Of->Maps.hasMapper() && T.What->isKeepable();
  }
  static std::string getWhyInLoop(const Transfer &T, const Causes &Around);
  void explain(const HostStep &S, const Transfer &T, const Causes &Around);

  Planner &Plans;
  llvm::FunctionAnalysisManager &FAM;
  TransferNotes *Notes;
  std::map<const llvm::Function *, FunctionPlan> Callees;
};

} // namespace slipstream

#endif // SLIPSTREAM_HOST_TRANSFERS_EXPLAIN_H
