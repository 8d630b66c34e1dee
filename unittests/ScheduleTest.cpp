//===- ScheduleTest.cpp - The arithmetic of a share -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// On constant operands the builder folds a share to numbers, which are
/// compared here with what the schedule means.
///
//===----------------------------------------------------------------------===//

#include "Device/Lowering/Schedule.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/Module.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace slipstream;

namespace {
struct Numbers {
  uint64_t Lower, Upper, Stride, IsLast;
};

class ShareTest : public testing::Test {
protected:
  Numbers evaluate(ScheduleKind Kind, bool IsSigned, uint32_t First,
                   uint32_t Last, uint32_t Chunk, uint32_t Member,
                   uint32_t Members) {
    auto *F = Function::Create(FunctionType::get(B.getVoidTy(), false),
                               Function::ExternalLinkage, "f", M);
    B.SetInsertPoint(BasicBlock::Create(Context, "", F));
    Share S = createShare(B, {Kind, IsSigned, false, false, B.getInt32(First),
                              B.getInt32(Last), B.getInt32(Chunk),
                              B.getInt32(Member), B.getInt32(Members)});
    Numbers Result = {fold(S.Lower), fold(S.Upper), fold(S.Stride),
                      fold(S.IsLast)};
    F->eraseFromParent();
    return Result;
  }

private:
  Value *simplify(Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    if (!I)
      return V;
    SmallVector<Value *> Operands;
    for (Value *Operand : I->operands())
      Operands.push_back(simplify(Operand));
    return simplifyInstructionWithOperands(I, Operands, M.getDataLayout());
  }
  uint64_t fold(Value *V) {
    return cast<ConstantInt>(simplify(V))->getZExtValue();
  }

  LLVMContext Context;
  Module M{"", Context};
  IRBuilder<> B{Context};
};
} // namespace

TEST_F(ShareTest, BlocksAreContiguousAndDifferByAtMostOne) {
  for (uint32_t Count : {1U, 5U, 7U, 100U, 0x7fffff00U, 0xffffff00U}) {
    constexpr uint32_t First = 3, Members = 7;
    uint64_t Next = First;
    for (uint32_t Member = 0; Member != Members; ++Member) {
      Numbers N = evaluate(ScheduleKind::Blocked, Count < 0x80000000, First,
                           First + Count - 1, 1, Member, Members);
      uint64_t Size = N.Upper + 1 - N.Lower;
      EXPECT_EQ(N.Lower, Next);
      EXPECT_EQ(Size, Count / Members + (Member < Count % Members));
      Next += Size;
      EXPECT_EQ(N.IsLast, Size && Next == First + Count);
    }
  }
}

TEST_F(ShareTest, ChunksGoRoundRobinWithoutOverflow) {
  constexpr uint64_t First = 2, Members = 3200;
  for (uint64_t Count : {1U, 10U, 100000U, 0x7ffffff0U})
    for (uint64_t Chunk : {1U, 3U, 1000000U, 0x7fffffffU})
      for (uint64_t Member : {0U, 1U, 3U, 2147U, 2148U, 3199U}) {
        Numbers N = evaluate(ScheduleKind::Chunked, true, First,
                             First + Count - 1, Chunk, Member, Members);
        EXPECT_EQ(N.Lower, First + std::min(Member * Chunk, Count));
        EXPECT_EQ(N.Upper + 1, First + std::min((Member + 1) * Chunk, Count));
        EXPECT_EQ(N.Stride, std::min(Members * Chunk, Count));
        EXPECT_EQ(N.IsLast, (Count - 1) / Chunk % Members == Member);
      }
}

TEST_F(ShareTest, AnEmptyRangeGivesNobodyWork) {
  for (ScheduleKind Kind : {ScheduleKind::Blocked, ScheduleKind::Chunked}) {
    Numbers N = evaluate(Kind, true, 10, 4, 1, 0, 32);
    EXPECT_LT(N.Upper, N.Lower);
    EXPECT_FALSE(N.IsLast);
  }
}
