//===- Selection.h - The kernels to work on ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The parameters `kernel` and `skip`. This pass marks the kernels that they
/// leave out, the functions that those reach, and their launches. The passes
/// that optimize pass over what is marked, also in a later link; those that
/// guard against stock LLVM's faults do not.
///
///   opt -load-pass-plugin=P -passes='slip-select-kernels<skip=f:12>' -S
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ANALYSIS_SELECTION_H
#define SLIPSTREAM_ANALYSIS_SELECTION_H

#include "Support/Parameters.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/InstrTypes.h"

namespace slipstream {

struct KernelSelection {
  std::vector<std::string> Include, Skip;

  ParameterTable parameters();
  bool includes(llvm::StringRef Symbol) const;
  bool includesAll() const { return Include.empty() && Skip.empty(); }
};

/// Whether a kernel that is left out may run \p F.
bool isSkipped(const llvm::Function &F);
/// Whether \p Launch starts such a kernel.
bool isSkipped(const llvm::CallBase &Launch);

/// For the copy of a function that only selected kernels run.
void dropSkipMark(llvm::Function &Copy);

/// Whether the source or the selection forbids optimizing \p F.
inline bool isOffLimits(const llvm::Function &F) {
  return F.hasOptNone() || isSkipped(F);
}

struct SelectKernelsPass : PassWithOptions<SelectKernelsPass, KernelSelection> {
  using PassWithOptions::PassWithOptions;
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace slipstream

#endif // SLIPSTREAM_ANALYSIS_SELECTION_H
