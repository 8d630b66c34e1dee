//===- Printer.h - Passes that print an analysis ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ANALYSIS_PRINTER_H
#define SLIPSTREAM_ANALYSIS_PRINTER_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

/// `print<...>` for an analysis whose result has `print(Module &, OS)`.
template <typename AnalysisT>
struct PrinterPass : llvm::PassInfoMixin<PrinterPass<AnalysisT>> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM) {
    MAM.getResult<AnalysisT>(M).print(M, llvm::errs());
    return llvm::PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

} // namespace slipstream

#endif // SLIPSTREAM_ANALYSIS_PRINTER_H
