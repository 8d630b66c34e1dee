//===- MergeQueries.h - Ask the host's runtime once -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// To LLVM a query such as `omp_get_thread_num()` is an opaque call. It costs a
/// trip into the runtime, and in a loop it also stops vectorization.
///
/// This pass moves a query out of each loop in which its answer cannot change,
/// and replaces one that repeats an earlier one. The global thread id comes
/// from an argument if the function has it there.
///
/// An answer is not constant in a function: the bodies of `parallel if(0)` and
/// `task if(0)` are inlined between two calls that switch the current task. So
/// each part of the runtime's state is numbered, much as MemorySSA numbers
/// memory, and only queries that see the same number agree.
///
///   opt -load-pass-plugin=P -passes=slip-merge-queries -S host.ll
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_HOST_MERGEQUERIES_H
#define SLIPSTREAM_HOST_MERGEQUERIES_H

#include "llvm/IR/PassManager.h"

namespace slipstream {

class MergeQueriesPass : public llvm::PassInfoMixin<MergeQueriesPass> {
public:
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

} // namespace slipstream

#endif // SLIPSTREAM_HOST_MERGEQUERIES_H
