//===- Schedule.h - A share of a loop's iterations --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The runtime hands out iterations through memory, which hides the loop from
/// analysis. Lowering first turns each request into a Schedule, a placeholder
/// call that works on values, and only picks the arithmetic for it once the
/// loops around it can be seen.
///
//===----------------------------------------------------------------------===//

#ifndef SLIPSTREAM_DEVICE_LOWERING_SCHEDULE_H
#define SLIPSTREAM_DEVICE_LOWERING_SCHEDULE_H

#include "OpenMP/Runtime.h"
#include "llvm/IR/IRBuilder.h"

namespace slipstream {

/// Which iterations one member of a team, or one team of the league, runs.
struct ScheduleRequest {
  ScheduleKind Kind = ScheduleKind::Blocked;
  bool IsSigned = false;
  /// The members are teams, not threads.
  bool IsDistribute = false;
  /// The source leaves the schedule to the implementation.
  bool IsDefault = false;
  /// The first and last iteration and the chunk size, all of one type.
  llvm::Value *First = nullptr, *Last = nullptr, *Chunk = nullptr;
  /// The member's number and the number of members: i32s, neither negative.
  llvm::Value *Member = nullptr, *Members = nullptr;
  /// An i1. Without it the share is empty; null stands for true.
  llvm::Value *TakesPart = nullptr;

  bool hasUnitChunk() const;
  /// Widens the members from the threads of one block to those of all blocks.
  void spreadOverGrid(llvm::IRBuilderBase &B, llvm::Value *Block,
                      llvm::Value *Blocks, unsigned MaxBlockSize);
  /// One past the last iteration, and not before the first.
  llvm::Value *createEnd(llvm::IRBuilderBase &B) const;
};

/// The member's first chunk is [Lower, Upper], and each further one lies Stride
/// on. IsLast, an i32, is 1 if one of them holds the last iteration.
struct Share {
  llvm::Value *Lower, *Upper, *Stride, *IsLast;
};

/// Computes the share that \p Request asks for, without overflow.
Share createShare(llvm::IRBuilderBase &B, const ScheduleRequest &Request);

class Schedule {
public:
  /// Emits a placeholder, and returns its results.
  static Share create(llvm::IRBuilderBase &B, const ScheduleRequest &Request);

  /// The placeholders of \p F, each with one instruction for each result.
  static llvm::SmallVector<Schedule, 2> collect(llvm::Function &F);

  llvm::CallInst *getCall() const { return Call; }
  ScheduleRequest getRequest() const;
  const Share &getResults() const { return Results; }

  /// Replaces the placeholder by \p Values.
  void resolve(const Share &Values);

  /// Replaces the placeholder by its share, leaving the loops as they are.
  void expand();

private:
  explicit Schedule(llvm::CallInst &Call);

  llvm::CallInst *Call;
  Share Results;
};

} // namespace slipstream

#endif // SLIPSTREAM_DEVICE_LOWERING_SCHEDULE_H
