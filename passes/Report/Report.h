//===- Report.h - A line for each kernel ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Prints where each kernel stands, how it runs, and what is left of the
/// runtime and of its transfers. Each device's compile leaves its half of the
/// line in its image, as a text beside the kernel summary that nothing else
/// reads. The host's compile adds the other half and prints it.
///
///   opt -load-pass-plugin=P -passes='slipstream<report>' -disable-output
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_REPORT_REPORT_H
#define SLIPSTREAM_REPORT_REPORT_H

#include "Support/Parameters.h"
#include "llvm/IR/PassManager.h"

namespace slipstream {

/// Whether -Rpass or -pass-remarks asks for the report. clang then also records
/// places and the names of variables, which it otherwise does only with -g.
bool isReportRequested(const llvm::Module &M);

/// Notes each kernel as the front end made it.
struct StartReportPass : llvm::PassInfoMixin<StartReportPass> {
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }
};

struct FinishReportOptions {
  bool Defer = false, Linked = false;

  ParameterTable parameters();
};

/// Does nothing unless a report has been started.
struct FinishReportPass
    : PassWithOptions<FinishReportPass, FinishReportOptions> {
  using PassWithOptions::PassWithOptions;
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace slipstream

#endif // SLIPSTREAM_REPORT_REPORT_H
