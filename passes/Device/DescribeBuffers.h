//===- DescribeBuffers.h - Tell the host of reads and writes ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Publishes what each kernel does with its buffers, for
/// `slip-reduce-transfers` in the host's compile. It runs ahead of lowering, on
/// any device. It changes no code, but makes the inline functions that it has
/// looked into internal.
///
///   opt -load-pass-plugin=P -passes=slip-describe-buffers -S device.ll
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_DESCRIBEBUFFERS_H
#define SLIPSTREAM_DEVICE_DESCRIBEBUFFERS_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

class DescribeBuffersPass : public llvm::PassInfoMixin<DescribeBuffersPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_DESCRIBEBUFFERS_H
