//===- ControlVariables.h - What control variables hold ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds, for each query of a control variable on the host, the argument with
/// which the variable was last set, if that is the same on all paths.
///
/// An abstract attribute follows the variables through one function, in terms
/// of their values on entry, and callers use what holds at its returns. What
/// holds on entry then flows down to the functions whose callers are all known.
/// Both steps keep facts per function, so the time is linear in the module.
///
///   opt -load-pass-plugin=P -passes='print<slip-icvs>' -disable-output
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ANALYSIS_CONTROLVARIABLES_H
#define SLIPSTREAM_ANALYSIS_CONTROLVARIABLES_H

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/PassManager.h"

namespace slipstream {

class ICVAnalysis : public llvm::AnalysisInfoMixin<ICVAnalysis> {
  friend llvm::AnalysisInfoMixin<ICVAnalysis>;
  static llvm::AnalysisKey Key;

public:
  /// From a query to the setter's argument, which the runtime may yet clamp.
  /// It is a constant or a value of the query's function, but need not dominate
  /// the query if a path to that has a call that never returns.
  using Result = llvm::MapVector<llvm::CallBase *, llvm::Value *>;
  Result run(llvm::Module &M, llvm::ModuleAnalysisManager &MAM);
};

class ICVPrinterPass : public llvm::PassInfoMixin<ICVPrinterPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }
};

} // namespace slipstream

#endif // SLIPSTREAM_ANALYSIS_CONTROLVARIABLES_H
