//===- Records.h - A device's optimization records --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Keeps the remarks of a device's compile and link for opt-viewer, where the
/// toolchain would lose them.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_REPORT_RECORDS_H
#define SLIPSTREAM_REPORT_RECORDS_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

/// Such as `sm_90`, or else the triple's architecture.
std::string getDeviceName(const llvm::Module &Device);

/// Without -foffload-lto, clang gives every job the same `.opt.yaml`, and the
/// host's overwrites the devices'. This pass copies a device's records so far
/// to the name that they have with -foffload-lto.
struct SaveRecordsPass : llvm::PassInfoMixin<SaveRecordsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Records the remarks of \p Work in `slipstream-link-<device>.opt.yaml`,
/// unless the link keeps records itself, which LLVM 19's cannot.
void recordLink(llvm::Module &Device, llvm::function_ref<void()> Work);

} // namespace slipstream

#endif // SLIPSTREAM_REPORT_RECORDS_H
