//===- BufferUse.h - Reads and writes through an argument -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A copy to or from the device is needless if the kernel does not read or
/// write the buffer. LLVM's argument attributes cannot tell: they are inferred
/// late, give up on `weak_odr` kernels, and lose a pointer that travels to a
/// region in an array of captures.
///
/// This follows a pointer through the front end's unoptimized IR: through
/// locals, closures and captures, and into callees and regions. It does not
/// mind the order of instructions. Each function is visited once for each way
/// in which one of its arguments carries a buffer.
///
///   opt -load-pass-plugin=P -passes='print<slip-buffer-use>' -disable-output
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_ANALYSIS_BUFFERUSE_H
#define SLIPSTREAM_ANALYSIS_BUFFERUSE_H

#include "OpenMP/UseSummary.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/PassManager.h"
#include <map>

namespace slipstream {

class BufferUseInfo {
public:
  /// How a value leads to the buffer. If empty, it points into it. Otherwise,
  /// what it points to has at the last offset a value with the path before.
  using Path = llvm::SmallVector<int64_t, 4>;

  struct Use {
    bool Reads = false, Writes = false;
    /// The pointer goes out of view, so anything may happen.
    bool Leaks = false;
    /// The ways in which the function's result leads to the buffer.
    llvm::SmallVector<Path, 1> Returned;
  };

  Use getUse(const llvm::Argument &A, const Path &Way = {});

  /// For each parameter of \p Kernel. It may add and erase a function.
  KernelUses describe(llvm::Function &Kernel,
                      llvm::FunctionAnalysisManager &FAM);

  /// Whether the answers may rest on the body of \p F.
  bool mayRelyOn(llvm::Function &F);
  /// The linker may replace an inline function by another file's copy. So the
  /// answers hold only after this, which makes those that they rest on
  /// internal.
  void pinCallees() const;

private:
  /// The inline functions that were asked about, and the answer for each.
  llvm::MapVector<llvm::Function *, bool> Inline;
  std::map<std::pair<const llvm::Argument *, Path>, Use> Known;
  unsigned Depth = 0;
};

class BufferUsePrinterPass : public llvm::PassInfoMixin<BufferUsePrinterPass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &MAM);
  static bool isRequired() { return true; }
};

} // namespace slipstream

#endif // SLIPSTREAM_ANALYSIS_BUFFERUSE_H
