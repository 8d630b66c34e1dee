//===- Reciprocal.cpp - Divide by multiplying -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments/Packing/Reciprocal.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace slipstream;

namespace {
/// Three i64s, of which the first fits 32 bits. The addend may be null.
struct Reciprocal {
  Value *Multiplier, *Addend, *Shift;
};
} // namespace

bool slipstream::isSignedDivision(const Instruction &Division) {
  return Division.getOpcode() == Instruction::SDiv ||
         Division.getOpcode() == Instruction::SRem;
}

/// The bits that \p V, an i64, needs.
static Value *createBitWidth(IRBuilderBase &B, Value *V) {
  return B.CreateSub(B.getInt64(2 * WordBits),
                     B.CreateBinaryIntrinsic(Intrinsic::ctlz, V, B.getFalse()));
}

/// `(2^Shift - 1) / Divisor`, as an i32.
static Value *createRoundedDown(IRBuilderBase &B, Value *Shift,
                                Value *Divisor) {
  Value *Power = B.CreateShl(B.getInt64(1), Shift);
  return B.CreateTrunc(B.CreateUDiv(B.CreateSub(Power, B.getInt64(1)), Divisor),
                       B.getInt32Ty());
}

/// With a bit to spare in the dividend, rounding up is always close enough.
static Reciprocal createForSmallDividends(IRBuilderBase &B, Value *Divisor) {
  Value *Shift =
      B.CreateAdd(createBitWidth(B, B.CreateSub(Divisor, B.getInt64(1))),
                  B.getInt64(WordBits - 1));
  Value *Up = B.CreateAdd(createRoundedDown(B, Shift, Divisor), B.getInt32(1));
  return {B.CreateZExt(Up, B.getInt64Ty()), nullptr, Shift};
}

/// Where it is not, rounding down is, if the dividend counts as one more.
static Reciprocal createForAllDividends(IRBuilderBase &B, Value *Divisor) {
  Value *One = B.getInt32(1);
  Value *Log = B.CreateSub(createBitWidth(B, Divisor), B.getInt64(1));
  Value *Shift = B.CreateAdd(Log, B.getInt64(WordBits));
  Value *Down = createRoundedDown(B, Shift, Divisor);
  Value *Up = B.CreateAdd(Down, One);
  // The error is 0 only for a power of two, where Up has wrapped.
  Value *Error = B.CreateMul(Up, B.CreateTrunc(Divisor, B.getInt32Ty()));
  Value *RoundsUp =
      B.CreateICmpULT(B.CreateSub(Error, One),
                      B.CreateShl(One, B.CreateTrunc(Log, B.getInt32Ty())));
  return {B.CreateZExt(B.CreateSelect(RoundsUp, Up, Down), B.getInt64Ty()),
          B.CreateSelect(RoundsUp, B.getInt64(0),
                         B.CreateZExt(Down, B.getInt64Ty())),
          Shift};
}

static Value *createMagnitude(IRBuilderBase &B, Value *V) {
  return B.CreateBinaryIntrinsic(Intrinsic::abs, V, B.getFalse());
}

static Value *createQuotient(IRBuilderBase &B, Value *X, const Reciprocal &R) {
  Value *Scaled = B.CreateNUWMul(B.CreateZExt(X, B.getInt64Ty()), R.Multiplier);
  if (R.Addend)
    Scaled = B.CreateNUWAdd(Scaled, R.Addend);
  return B.CreateTrunc(B.CreateLShr(Scaled, R.Shift), X->getType());
}

static void rewrite(Instruction &Division, const Reciprocal &R) {
  IRBuilder<> B(&Division);
  Value *X = Division.getOperand(0), *Divisor = Division.getOperand(1);
  Value *Result;
  if (isSignedDivision(Division)) {
    Value *Sign = B.CreateAShr(B.CreateXor(X, Divisor), WordBits - 1);
    Result = createQuotient(B, createMagnitude(B, X), R);
    Result = B.CreateSub(B.CreateXor(Result, Sign), Sign);
  } else {
    Result = createQuotient(B, X, R);
  }
  if (Division.getOpcode() == Instruction::URem ||
      Division.getOpcode() == Instruction::SRem)
    Result = B.CreateSub(X, B.CreateMul(Result, Divisor));
  Division.replaceAllUsesWith(Result);
  Division.eraseFromParent();
}

void slipstream::useReciprocal(ArrayRef<Instruction *> Divisions,
                               const SimplifyQuery &Query) {
  bool IsSigned = isSignedDivision(*Divisions.front());
  bool AreSmall =
      IsSigned || all_of(Divisions, [&](Instruction *Division) {
        return isKnownNonNegative(Division->getOperand(0),
                                  Query.getWithInstruction(Division));
      });
  Value *Divisor = Divisions.front()->getOperand(1);
  IRBuilder<> B(cast<Instruction>(Divisor)->getNextNode());
  if (IsSigned)
    Divisor = createMagnitude(B, Divisor);
  // The kernel may never divide, and then any divisor is allowed.
  Divisor = B.CreateBinaryIntrinsic(Intrinsic::umax, B.CreateFreeze(Divisor),
                                    B.getInt32(1));
  Divisor = B.CreateZExt(Divisor, B.getInt64Ty());
  Reciprocal R = AreSmall ? createForSmallDividends(B, Divisor)
                          : createForAllDividends(B, Divisor);
  for (Instruction *Division : Divisions)
    rewrite(*Division, R);
}
