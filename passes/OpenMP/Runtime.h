//===- Runtime.h - Calls to the device runtime ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Typed views of calls to the OpenMP device runtime. A routine is recognised
/// by name and signature, whether or not the runtime has been linked in.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_OPENMP_RUNTIME_H
#define SLIPSTREAM_OPENMP_RUNTIME_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Instructions.h"
#include <optional>

namespace slipstream {

enum class Routine {
  /// Not a call to the runtime.
  None,
  /// A routine that has no view here, or a call of an unexpected form.
  Unsupported,
  /// Works whether or not the kernel has set the runtime up.
  Stateless,
  /// Ends a construct and does nothing.
  EndConstruct,
  KernelInit,
  KernelDeinit,
  Parallel,
  DistributeInit,
  DistributeEnd,
  ForInit,
  DispatchInit,
  DispatchNext,
  /// Runs the caller's share of a loop whose body is a function, as flang's is.
  CallbackLoop,
  ThreadsReduction,
  TeamsReduction,
  /// The address of the launch's buffer for a TeamsReduction.
  ReductionBuffer,
  /// Fetches an i32 or i64 from another lane. Stateless, like WarpSize.
  Shuffle,
  WarpSize,
  Barrier,
  Flush,
  /// `master` and `single`: true on the first thread.
  FirstThread,
  Masked,
  AllocShared,
  FreeShared,
  /// A number that the front end only hands back to the runtime.
  GlobalThreadId,
  /// The front end's chunk size for a `distribute` with no `dist_schedule`.
  BlockSize,
  ThreadNum,
  NumThreads,
  ThreadLimit,
  TeamNum,
  NumTeams,
  Level,
  ActiveLevel,
  AncestorThreadNum,
  TeamSize,
};

/// The routine that \p Call enters. Unless that is None or Unsupported, the
/// routine's view below may be constructed.
Routine classifyCall(const llvm::CallBase &Call);

/// The calls of \p F to the runtime's routines of one kind.
llvm::SmallVector<llvm::CallInst *> findCalls(llvm::Function &F, Routine Kind);

/// Whether \p V is used, and only as that operand of such calls, cast or not.
bool isOnlyOperand(const llvm::Value &V, Routine Kind, unsigned Operand);

/// Whether \p Kind works in a kernel that has not set the runtime up.
inline bool isStateless(Routine Kind) {
  return Kind == Routine::Stateless || Kind == Routine::Shuffle ||
         Kind == Routine::WarpSize;
}

/// Whether \p F has a name that belongs to the runtime.
bool isRuntimeRoutine(const llvm::Function &F);

/// The same for flang's library, which has input, output and array intrinsics.
bool isFortranRoutine(const llvm::Function &F);

/// Whether \p F starts kernels. A copy of it, as `NAME.SUFFIX`, does too.
bool isKernelInit(const llvm::Function &F);

/// Whether \p M holds the runtime's code, so that no link will add that.
bool isRuntimeLinked(const llvm::Module &M);

/// What an Unsupported routine may do beyond its own job.
enum class Reach {
  Nothing,
  /// Waits for other threads.
  Barrier,
  /// Writes control variables.
  Settings,
  /// Also calls back into the program.
  Anything,
};
Reach getReach(const llvm::CallBase &Call);

/// The Unsupported routines that only answer a question.
enum class Question { None, IsSPMD, Level, BlockCount };
Question getQuestion(const llvm::CallBase &Call);

/// What the source promises of a call, or of its callee.
enum class Assumption {
  NoOpenMP,
  NoParallelism,
  /// It calls no routine of omp.h, or has no construct: together, NoOpenMP.
  NoRoutines,
  NoConstructs,
  /// Every thread may make the call.
  SPMDAmenable,
  /// It is a barrier that all of a block's threads reach together.
  AlignedBarrier,
  /// Its inline assembly calls nothing.
  NoCallInAssembly,
};
bool isAssumed(const llvm::CallBase &Call, Assumption What);
void assume(llvm::CallBase &Call, Assumption What);

/// Whether \p F is the body of an `ordered simd`, which must run in order.
bool isOrderedRegion(const llvm::Function &F);

/// Whether \p Call starts, continues or ends a dynamically scheduled loop.
bool isDispatchCall(const llvm::CallBase &Call);

/// Once the runtime is linked in, a module has only the routines that it
/// called.
bool canQueryThreadNum(llvm::Module &M);
llvm::Value *createThreadNumQuery(llvm::IRBuilderBase &B);
/// Null if the module cannot have that routine.
llvm::Value *createNumThreadsQuery(llvm::IRBuilderBase &B);

/// The source construct that \p Call stands for, or else its callee's name.
llvm::StringRef getConstructName(const llvm::CallBase &Call);

class RuntimeCallView {
public:
  explicit RuntimeCallView(const llvm::CallBase &Call) : Call(Call) {}

protected:
  llvm::Value *arg(unsigned Index) const { return Call.getArgOperand(Index); }
  /// Whether the routine's name ends in 4 or 8, not in 4u or 8u.
  bool hasSignedSuffix() const;

  const llvm::CallBase &Call;
};

class KernelInitCall : public RuntimeCallView {
public:
  /// What the call returns to threads that run the user's code.
  static constexpr int UserCodeThread = -1;

  using RuntimeCallView::RuntimeCallView;
  llvm::Value *getEnvironment() const { return arg(0); }
};

class ParallelCall : public RuntimeCallView {
public:
  /// The region takes two pointers to thread numbers, then its captures.
  static constexpr unsigned FirstCapture = 2;

  using RuntimeCallView::RuntimeCallView;
  bool isWellFormed() const;

  /// The i32 value of the clause, or null if it cannot limit the team.
  llvm::Value *getIfClause() const;
  llvm::Value *getNumThreadsClause() const;
  /// Whether a clause may leave some of a block's threads out.
  bool mayLeaveThreadsIdle(unsigned MaxBlockSize) const;

  static constexpr unsigned RegionOperand = 5;
  llvm::Function *getRegion() const;
  /// Asks the runtime for the thread's number in its innermost team.
  llvm::Value *createThreadNumber(llvm::IRBuilderBase &B) const;
  /// What a generic kernel's workers are handed: the runtime only passes it on.
  static constexpr unsigned WrapperOperand = 6;
  llvm::Function *getWrapper() const;
  /// flang has no wrappers. Ask only in a generic kernel, where clang does.
  bool isFromFlang() const;
  static constexpr unsigned CapturesOperand = 7;
  /// An array with one pointer-sized slot for each capture.
  llvm::Value *getCaptures() const { return arg(CapturesOperand); }
  unsigned countCaptures() const {
    return getRegion()->arg_size() - FirstCapture;
  }
};

/// How a loop's iterations are dealt out.
enum class ScheduleKind {
  /// One block of about equal size each.
  Blocked,
  /// Chunks of a given size, round robin.
  Chunked,
};

/// Gives the caller its share of a `distribute` or `for` loop. The bounds are
/// inclusive, and go in and come out through their slots.
class StaticInitCall : public RuntimeCallView {
public:
  using RuntimeCallView::RuntimeCallView;
  bool isWellFormed() const;

  bool isSigned() const { return hasSignedSuffix(); }
  ScheduleKind getKind() const;
  static constexpr unsigned FirstSlotOperand = 3;
  llvm::Value *getIsLastSlot() const { return arg(FirstSlotOperand); }
  llvm::Value *getLowerSlot() const { return arg(FirstSlotOperand + 1); }
  llvm::Value *getUpperSlot() const { return arg(FirstSlotOperand + 2); }
  llvm::Value *getStrideSlot() const { return arg(FirstSlotOperand + 3); }
  static constexpr unsigned ChunkOperand = 8;
  llvm::Value *getChunk() const { return arg(ChunkOperand); }

  /// Whether the front end chose the chunk, for want of a `dist_schedule`.
  bool hasDefaultChunk() const;
};

/// Starts a loop whose chunks any thread may take, each at least as large as
/// the chunk size.
class DispatchInitCall : public RuntimeCallView {
public:
  using RuntimeCallView::RuntimeCallView;
  bool isWellFormed() const;

  bool isSigned() const { return hasSignedSuffix(); }
  llvm::Value *getLower() const { return arg(3); }
  llvm::Value *getUpper() const { return arg(4); }
  llvm::Value *getChunk() const { return arg(6); }
};

/// Takes the next chunk of such a loop, and returns 0 when none is left.
class DispatchNextCall : public RuntimeCallView {
public:
  using RuntimeCallView::RuntimeCallView;

  bool isSigned() const { return hasSignedSuffix(); }
  llvm::IntegerType *getIndexType() const;
  llvm::Value *getIsLastSlot() const { return arg(2); }
  llvm::Value *getLowerSlot() const { return arg(3); }
  llvm::Value *getUpperSlot() const { return arg(4); }
  llvm::Value *getStrideSlot() const { return arg(5); }
};

/// Deals single iterations, numbered from 0, round robin to the teams, to the
/// threads of a team, or to the threads of all teams.
class CallbackLoopCall : public RuntimeCallView {
public:
  using RuntimeCallView::RuntimeCallView;
  bool isWellFormed() const;

  bool spansTeams() const;
  bool spansThreads() const;
  /// Takes an iteration's number, and the context.
  llvm::Function *getBody() const;
  static constexpr unsigned ContextOperand = 2, ContextParameter = 1;
  llvm::Value *getContext() const { return arg(ContextOperand); }
  /// Unsigned.
  llvm::Value *getTripCount() const { return arg(3); }
  /// Only where it spans threads.
  static constexpr unsigned TeamSizeOperand = 4;
};

/// Combines a list of pointers to private copies over the threads of a team,
/// and returns 1 to the thread whose copies then hold the result.
class ReductionCall : public RuntimeCallView {
public:
  using RuntimeCallView::RuntimeCallView;
  bool isWellFormed() const;

  bool spansTeams() const { return Call.arg_size() > 5; }
  /// No less than the bytes of all copies together.
  uint64_t getSize() const;
  /// Up to this size, each warp can have room for a copy in shared memory.
  static constexpr uint64_t MaxSmallSize = 256;
  bool isLarge() const { return getSize() > MaxSmallSize; }
  unsigned getListOperand() const { return getFirstCommon() + 1; }
  llvm::Value *getList() const { return arg(getListOperand()); }
  /// Whether that list leads to descriptors, as for Fortran's arrays. The size
  /// is then not that of the data.
  bool hasDescriptors() const;
  /// The length of that list, or 0 if it is not known.
  unsigned countVariables() const;

  /// The front end's function that passes each word of the copies through a
  /// Shuffle, in a fixed order, and may combine what comes back into them.
  llvm::Function *getExchange() const { return getHelper(0); }
  /// Its arguments, to shuffle and then, if \p Combine, an i1, to combine.
  static llvm::SmallVector<llvm::Value *, 4>
  createExchangeArguments(llvm::IRBuilderBase &B, llvm::Value *List,
                          llvm::Value *Combine);

  /// The function that it calls to combine the copies of its second list into
  /// those of its first. Null once LLVM has inlined that.
  llvm::Function *getCombiner() const;

  /// The front end's functions that lowering calls.
  llvm::SmallVector<llvm::Function *, 5> getHelpers() const;

protected:
  llvm::Function *getHelper(unsigned Index) const;

private:
  unsigned getFirstCommon() const { return spansTeams() ? 3 : 1; }
};

/// The same over the first threads of all teams, by way of a buffer of records.
class TeamsReductionCall : public ReductionCall {
public:
  using ReductionCall::ReductionCall;
  llvm::Value *getBuffer() const { return arg(1); }

  /// Each takes the buffer, a record's i32 number, and the list.
  llvm::Function *getCopyToRecord() const { return getHelper(2); }
  llvm::Function *getCombineIntoRecord() const { return getHelper(3); }
  llvm::Function *getCopyFromRecord() const { return getHelper(4); }
  llvm::Function *getCombineFromRecord() const { return getHelper(5); }
};

class ShuffleCall : public RuntimeCallView {
public:
  using RuntimeCallView::RuntimeCallView;
  llvm::Value *getValue() const { return arg(0); }
  /// What was widened to give that value.
  llvm::Value *getPiece() const;
};

class MaskedCall : public RuntimeCallView {
public:
  using RuntimeCallView::RuntimeCallView;
  llvm::Value *getFilter() const { return arg(2); }
};

/// A query about one nesting level: AncestorThreadNum or TeamSize.
class LevelQueryCall : public RuntimeCallView {
public:
  using RuntimeCallView::RuntimeCallView;
  llvm::Value *getLevel() const { return arg(0); }
};

/// Allocates a local that the front end thinks other threads may see.
class AllocSharedCall : public RuntimeCallView {
public:
  using RuntimeCallView::RuntimeCallView;
  /// Whether it is only freed. clang allocates room in a lambda for what that
  /// captures by reference, and then uses the reference.
  bool isUnused() const;
  /// The bytes that are needed, unless that is only known at run time.
  std::optional<uint64_t> getSize() const;
  llvm::Align getAlign() const;
};

} // namespace slipstream

#endif // SLIPSTREAM_OPENMP_RUNTIME_H
