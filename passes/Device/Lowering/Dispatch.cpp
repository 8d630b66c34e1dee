//===- Dispatch.cpp - Dynamic schedules as plain code ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/Dispatch.h"
#include "Device/Lowering/Building.h"
#include "Device/Lowering/Schedule.h"

using namespace llvm;
using namespace slipstream;

const DispatchExpander::Chunk &DispatchExpander::getChunk(Type *IndexTy) {
  Chunk &State = Chunks[IndexTy];
  if (!State.Lower)
    State = {createSlot(B, IndexTy), createSlot(B, IndexTy),
             createSlot(B, IndexTy), createSlot(B, IndexTy),
             createSlot(B, B.getInt32Ty())};
  return State;
}

void DispatchExpander::expandInit(const DispatchInitCall &Init, Value *Thread,
                                  Value *Threads, Value *TakesPart) {
  ScheduleRequest Request;
  Request.Kind = ScheduleKind::Chunked;
  Request.IsSigned = Init.isSigned();
  Request.First = Init.getLower();
  Request.Last = Init.getUpper();
  Request.Chunk = Init.getChunk();
  Request.Member = Thread;
  Request.Members = Threads;
  Request.TakesPart = TakesPart;

  Share S = Schedule::create(B, Request);
  const Chunk &State = getChunk(Request.Chunk->getType());
  B.CreateStore(S.Lower, State.Lower);
  B.CreateStore(S.Upper, State.Upper);
  B.CreateStore(S.Stride, State.Stride);
  B.CreateStore(Request.Last, State.Last);
  B.CreateStore(S.IsLast, State.IsLast);
}

/// Has the form of the front end's own loop over static chunks.
Value *DispatchExpander::expandNext(const DispatchNextCall &Next) {
  Type *Ty = Next.getIndexType();
  const Chunk &State = getChunk(Ty);
  Value *Lower = B.CreateLoad(Ty, State.Lower);
  Value *Upper = B.CreateBinaryIntrinsic(
      Next.isSigned() ? Intrinsic::smin : Intrinsic::umin,
      B.CreateLoad(Ty, State.Upper), B.CreateLoad(Ty, State.Last));
  Value *Stride = B.CreateLoad(Ty, State.Stride);
  B.CreateStore(Lower, Next.getLowerSlot());
  B.CreateStore(Upper, Next.getUpperSlot());
  B.CreateStore(ConstantInt::get(Ty, 1), Next.getStrideSlot());
  B.CreateStore(B.CreateLoad(B.getInt32Ty(), State.IsLast),
                Next.getIsLastSlot());
  B.CreateStore(B.CreateAdd(Lower, Stride), State.Lower);
  B.CreateStore(B.CreateAdd(Upper, Stride), State.Upper);
  Value *More = B.CreateICmp(
      Next.isSigned() ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE, Lower, Upper);
  return B.CreateZExt(More, B.getInt32Ty());
}
