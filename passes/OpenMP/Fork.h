//===- Fork.h - A parallel region on the host -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A typed view of a call to `__kmpc_fork_call`, and what the host runtime's
/// other routines mean to the region that calls them.
///
/// A region's clauses are not operands of its fork. Earlier calls leave them in
/// the thread's state, for whichever region starts next.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_OPENMP_FORK_H
#define SLIPSTREAM_OPENMP_FORK_H

#include "llvm/IR/IRBuilder.h"
#include <vector>

namespace slipstream {

class Fork {
public:
  /// A body's parameters start with the addresses of two thread ids.
  static constexpr unsigned FirstCapture = 2;

  /// The functions of \p M that fork and may be optimized; none on a GPU.
  static std::vector<llvm::Function *> findCallers(llvm::Module &M);

  /// The forks in \p F that have the form that front ends give them, in order.
  static std::vector<Fork> collect(llvm::Function &F);

  llvm::CallInst &getCall() const { return *Call; }
  llvm::Function &getBody() const;

  /// What the body receives as \p Parameter, which is a capture.
  llvm::Value *getCapture(const llvm::Argument &Parameter) const;
  /// The body's parameter that receives \p Operand of the call, or null.
  const llvm::Argument *getParameter(const llvm::Use &Operand) const;

  /// False if a clause may be pending that getClauses does not list, as with
  /// `num_threads` ahead of the branch for `if`.
  bool hasKnownClauses() const { return KnownClauses; }
  /// The calls that request `num_threads` and `proc_bind`.
  llvm::ArrayRef<llvm::CallInst *> getClauses() const { return Clauses; }
  static llvm::Value *getClauseValue(const llvm::CallInst &Clause);
  bool hasSameClauses(const Fork &Other) const;

  /// Erases the call and its clauses.
  void erase() const;

  /// Starts \p Body with the one capture \p Capture, and with this region's
  /// clauses, whose values there are \p ClauseValues.
  void createLike(llvm::IRBuilderBase &B, llvm::Function &Body,
                  llvm::Value *Capture,
                  llvm::ArrayRef<llvm::Value *> ClauseValues) const;

  /// Each has this region's source location. The first is an i32 that is unique
  /// in the process, and the second an i32 that is 0 in a primary thread.
  llvm::Value *createGlobalThreadId(llvm::IRBuilderBase &B) const;
  llvm::Value *createThreadNumber(llvm::IRBuilderBase &B) const;
  void createBarrier(llvm::IRBuilderBase &B, llvm::Value *GlobalThreadId) const;

private:
  llvm::CallInst *Call = nullptr;
  llvm::SmallVector<llvm::CallInst *, 2> Clauses;
  bool KnownClauses = true;
};

/// What a call means to the parallel region that makes it.
enum class RegionCall {
  /// Not a routine of the runtime.
  None,
  /// Answers the same throughout a region.
  Query,
  /// Deals out iterations. It writes only through its pointer operands.
  Schedule,
  Barrier,
  /// Orders or selects threads, and leaves nothing behind in the team.
  Synchronization,
  /// Starts a region that has one thread, because its `if` is false.
  Serialization,
  /// May leave something that only the region's end clears: a task, a control
  /// variable, a request to cancel.
  Other,
};

RegionCall classifyRegionCall(const llvm::CallBase &Call);

/// Whether \p I gets a thread id that serves only to request clauses.
bool isThreadIdForClauses(const llvm::Instruction &I);

} // namespace slipstream

#endif // SLIPSTREAM_OPENMP_FORK_H
