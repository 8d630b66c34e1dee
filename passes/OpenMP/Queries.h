//===- Queries.h - Questions to the host's runtime --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What libomp's queries depend on, which calls may change that, and which
/// pairs of routines write and read a control variable (ICV). A routine is
/// recognised by name and signature, and only as a declaration.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_OPENMP_QUERIES_H
#define SLIPSTREAM_OPENMP_QUERIES_H

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include <optional>

namespace slipstream {

/// Whether \p M is OpenMP code for the initial device. That leaves out the
/// x86-64 offload target.
bool isHostModule(const llvm::Module &M);

/// Whether \p F declares a routine of `omp.h` that LLVM knows.
bool isUserRoutine(const llvm::Function &F);

/// The parts of the runtime's state. A call that may change one may also change
/// those before it.
enum class HostState {
  /// Whatever a routine can set, and so any unknown function.
  Settings,
  /// The current task and team. Constructs nest, so a function returns in the
  /// task that called it; only the ends of an inlined construct change this.
  Task,
  /// The thread's identity.
  Thread,
};
constexpr unsigned NumHostStates = 3;

/// If \p Call only asks the runtime for a number, what the answer depends on.
std::optional<HostState> getQueriedState(const llvm::CallBase &Call);

/// Whether \p Call may change \p State, going by its callee's declaration.
bool mayChange(const llvm::CallBase &Call, HostState State);

/// Erases an unused query. If it is an invoke, its block loses the unwind edge.
void eraseQuery(llvm::CallBase &Query);

/// Whether \p Call asks for the number that the runtime knows a thread by.
bool isGlobalThreadIdQuery(const llvm::CallBase &Call);

/// The argument that is that number at every call of \p F, or null. For a
/// parallel or teams region it is a pointer to the number.
llvm::Argument *getGlobalThreadIdArgument(llvm::Function &F);

enum class ICV { Threads, Dynamic, MaxActiveLevels, DefaultDevice };
constexpr ICV AllICVs[] = {ICV::Threads, ICV::Dynamic, ICV::MaxActiveLevels,
                           ICV::DefaultDevice};

/// The name that the specification gives \p Variable.
llvm::StringRef getICVName(ICV Variable);

/// The variable that \p Call sets from its argument, or returns.
std::optional<ICV> getWrittenICV(const llvm::CallBase &Call);
std::optional<ICV> getReadICV(const llvm::CallBase &Call);

/// Whether \p M has both the routine that sets a variable and its query.
bool mayReadWrittenICV(const llvm::Module &M);

} // namespace slipstream

#endif // SLIPSTREAM_OPENMP_QUERIES_H
