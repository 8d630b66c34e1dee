// The arithmetic intrinsics of libdevice, decoded from their names. An
// approximate operation is computed exactly, which PTX allows.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "retarget/Retarget.h"
#include "llvm/ADT/FloatingPointMode.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace slipsim;

namespace {
/// A name such as fma.rz.ftz.f, taken apart.
struct Operation {
  explicit Operation(StringRef Name) {
    Name.split(Words, '.');
    Rounding = has("rz")   ? RoundingMode::TowardZero
               : has("rm") ? RoundingMode::TowardNegative
               : has("rp") ? RoundingMode::TowardPositive
                           : RoundingMode::NearestTiesToEven;
  }

  StringRef base() const { return Words.front(); }
  bool has(StringRef Modifier) const { return is_contained(Words, Modifier); }

  SmallVector<StringRef, 4> Words;
  RoundingMode Rounding;
};
} // namespace

static Value *flushSubnormal(IRBuilderBase &B, Value *V) {
  if (!V->getType()->isFloatingPointTy())
    return V;
  Value *Zero = B.CreateCopySign(ConstantFP::getZero(V->getType()), V);
  return B.CreateSelect(B.createIsFPClass(V, fcSubnormal), Zero, V);
}

static Value *emitPermute(IRBuilderBase &B, ArrayRef<Value *> Args) {
  Value *Bytes = joinHalves(B, Args[0], Args[1]);
  Value *Result = B.getInt32(0);
  for (unsigned I = 0; I < 4; ++I) {
    Value *Selector = B.CreateLShr(Args[2], 4 * I);
    Value *Shift = B.CreateShl(B.CreateAnd(Selector, 7), 3);
    Value *Byte =
        B.CreateTrunc(B.CreateLShr(Bytes, B.CreateZExt(Shift, B.getInt64Ty())),
                      B.getInt8Ty());
    Byte = B.CreateSelect(B.CreateIsNotNull(B.CreateAnd(Selector, 8)),
                          B.CreateAShr(Byte, 7), Byte);
    Result = B.CreateOr(Result,
                        B.CreateShl(B.CreateZExt(Byte, B.getInt32Ty()), 8 * I));
  }
  return Result;
}

/// Operations that neither round nor flush.
static Value *emitBitwise(IRBuilderBase &B, const Operation &Op,
                          ArrayRef<Value *> Args, Type *Result) {
  StringRef Base = Op.base();
  bool Signed = !Op.Words.back().starts_with("u");
  if (Base == "mulhi")
    return emitHighProduct(B, Args[0], Args[1], Signed);
  if (Base == "sad" && Args.size() == 3) {
    Value *Less = Signed ? B.CreateICmpSLT(Args[0], Args[1])
                         : B.CreateICmpULT(Args[0], Args[1]);
    Value *Difference = B.CreateSub(Args[0], Args[1]);
    return B.CreateAdd(
        B.CreateSelect(Less, B.CreateNeg(Difference), Difference), Args[2]);
  }
  if (Base == "prmt" && Args.size() == 3)
    return emitPermute(B, Args);
  if (Base == "bfind" && Op.has("shiftamt") && Op.has("u32"))
    return B.CreateSelect(
        B.CreateIsNull(Args[0]), B.getInt32(-1),
        B.CreateBinaryIntrinsic(Intrinsic::ctlz, Args[0], B.getFalse()));
  if (Base == "bitcast")
    return B.CreateBitCast(Args[0], Result);
  if (Base == "lohi")
    return B.CreateBitCast(joinHalves(B, Args[0], Args[1]), Result);
  if (Base == "d2i" && (Op.has("lo") || Op.has("hi")))
    return takeHalf(B, Args[0], Op.has("hi"));
  return nullptr;
}

static Value *emitToInteger(IRBuilderBase &B, const Operation &Op, Value *V,
                            Type *Result) {
  Intrinsic::ID Round = Op.has("rz")   ? Intrinsic::trunc
                        : Op.has("rm") ? Intrinsic::floor
                        : Op.has("rp") ? Intrinsic::ceil
                                       : Intrinsic::rint;
  Intrinsic::ID Convert =
      Op.base().contains("2u") ? Intrinsic::fptoui_sat : Intrinsic::fptosi_sat;
  return B.CreateIntrinsic(Convert, {Result, V->getType()},
                           {B.CreateUnaryIntrinsic(Round, V)});
}

/// Emits \p Op in the processor's current rounding mode.
static Value *emitFloating(IRBuilderBase &B, const Operation &Op,
                           ArrayRef<Value *> Args, Type *Result) {
  StringRef Base = Op.base();
  if (Base == "f2h")
    return B.CreateBitCast(B.CreateFPTrunc(Args[0], B.getHalfTy()), Result);
  if (is_contained(
          {"f2i", "f2ui", "f2ll", "f2ull", "d2i", "d2ui", "d2ll", "d2ull"},
          Base))
    return emitToInteger(B, Op, Args[0], Result);
  if (!Result->isFloatingPointTy() || Op.has("sat") || Op.has("nan") ||
      Op.has("xorsign") || Op.has("relu"))
    return nullptr;
  if (Base == "d2f")
    return B.CreateFPTrunc(Args[0], Result);
  if (is_contained({"i2f", "i2d", "ll2f", "ll2d"}, Base))
    return B.CreateSIToFP(Args[0], Result);
  if (is_contained({"ui2f", "ui2d", "ull2f", "ull2d"}, Base))
    return B.CreateUIToFP(Args[0], Result);

  Value *One = ConstantFP::get(Result, 1);
  if (Base == "rcp")
    return B.CreateFDiv(One, Args[0]);
  if (Base == "rsqrt")
    return B.CreateFDiv(One, B.CreateUnaryIntrinsic(Intrinsic::sqrt, Args[0]));
  if (Base == "saturate")
    return B.CreateMinNum(B.CreateMaxNum(Args[0], ConstantFP::getZero(Result)),
                          One);
  if (unsigned Opcode = StringSwitch<unsigned>(Base)
                            .Case("add", Instruction::FAdd)
                            .Case("sub", Instruction::FSub)
                            .Case("mul", Instruction::FMul)
                            .Case("div", Instruction::FDiv)
                            .Default(0))
    return Args.size() == 2 ? B.CreateNAryOp(Opcode, Args) : nullptr;
  Intrinsic::ID Generic = StringSwitch<Intrinsic::ID>(Base)
                              .Case("ceil", Intrinsic::ceil)
                              .Case("cos", Intrinsic::cos)
                              .Case("ex2", Intrinsic::exp2)
                              .Case("fabs", Intrinsic::fabs)
                              .Case("floor", Intrinsic::floor)
                              .Case("fma", Intrinsic::fma)
                              .Case("fmax", Intrinsic::maxnum)
                              .Case("fmin", Intrinsic::minnum)
                              .Case("lg2", Intrinsic::log2)
                              .Case("round", Intrinsic::rint)
                              .Case("sin", Intrinsic::sin)
                              .Case("sqrt", Intrinsic::sqrt)
                              .Case("tanh", Intrinsic::tanh)
                              .Case("trunc", Intrinsic::trunc)
                              .Default(Intrinsic::not_intrinsic);
  return Generic ? B.CreateIntrinsic(Generic, Result, Args) : nullptr;
}

/// Emits \p Op two calls deep. Only a call stays between the two changes of the
/// rounding mode, and only a call keeps the caller's arithmetic out from there.
static Value *emitDirected(IRBuilderBase &B, const Operation &Op,
                           ArrayRef<Value *> Args, Type *Result) {
  auto Types = to_vector(map_range(Args, std::mem_fn(&Value::getType)));
  IRBuilder<> Body(B.getContext());
  SmallVector<Value *> Parameters;
  auto StartFunction = [&] {
    Function *F = Function::Create(FunctionType::get(Result, Types, false),
                                   GlobalValue::InternalLinkage, Op.base(),
                                   B.GetInsertBlock()->getModule());
    Body.SetInsertPoint(BasicBlock::Create(B.getContext(), "", F));
    Parameters = to_vector_of<Value *>(make_pointer_range(F->args()));
    return F;
  };
  auto SetRounding = [&](RoundingMode Mode) {
    Body.CreateIntrinsic(Intrinsic::set_rounding, {}, {hookArgument(B, Mode)});
  };

  Function *Compute = StartFunction();
  Value *Computed = emitFloating(Body, Op, Parameters, Result);
  if (!Computed)
    return nullptr;
  Body.CreateRet(Computed);

  Function *Round = StartFunction();
  SetRounding(Op.Rounding);
  Value *Rounded = Body.CreateCall(Compute, Parameters);
  SetRounding(RoundingMode::NearestTiesToEven);
  Body.CreateRet(Rounded);
  return B.CreateCall(Round, Args);
}

Value *slipsim::joinHalves(IRBuilderBase &B, Value *Low, Value *High) {
  return B.CreateOr(B.CreateZExt(Low, B.getInt64Ty()),
                    B.CreateShl(B.CreateZExt(High, B.getInt64Ty()), 32));
}

Value *slipsim::takeHalf(IRBuilderBase &B, Value *Whole, bool High) {
  Value *Bits = B.CreateBitCast(Whole, B.getInt64Ty());
  return B.CreateTrunc(High ? B.CreateLShr(Bits, 32) : Bits, B.getInt32Ty());
}

Value *slipsim::emitHighProduct(IRBuilderBase &B, Value *X, Value *Y,
                                bool Signed) {
  unsigned Bits = X->getType()->getIntegerBitWidth();
  Type *Wide = B.getIntNTy(2 * Bits);
  Value *Product = B.CreateMul(B.CreateIntCast(X, Wide, Signed),
                               B.CreateIntCast(Y, Wide, Signed));
  return B.CreateTrunc(B.CreateLShr(Product, Bits), X->getType());
}

Value *slipsim::emitMath(IRBuilderBase &B, StringRef Name,
                         ArrayRef<Value *> Args, Type *Result) {
  if (Args.empty())
    return nullptr;
  Operation Op(Name);
  if (Value *V = emitBitwise(B, Op, Args, Result))
    return V;
  auto Flush = [&](Value *V) {
    return V && Op.has("ftz") ? flushSubnormal(B, V) : V;
  };
  auto Flushed = to_vector(map_range(Args, Flush));
  bool Directed = Op.Rounding != RoundingMode::NearestTiesToEven &&
                  Result->isFloatingPointTy();
  return Flush(Directed ? emitDirected(B, Op, Flushed, Result)
                        : emitFloating(B, Op, Flushed, Result));
}
