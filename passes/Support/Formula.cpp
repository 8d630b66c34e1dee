//===- Formula.cpp - Integer arithmetic as data ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Formula.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace slipstream;

namespace {
struct Operation {
  StringLiteral Name;
  unsigned Operands;
  unsigned Opcode;
  /// The predicate or the intrinsic.
  unsigned Detail = 0;
};
} // namespace

static constexpr Operation Operations[] = {
    {"add", 2, Instruction::Add},
    {"sub", 2, Instruction::Sub},
    {"mul", 2, Instruction::Mul},
    {"udiv", 2, Instruction::UDiv},
    {"sdiv", 2, Instruction::SDiv},
    {"urem", 2, Instruction::URem},
    {"srem", 2, Instruction::SRem},
    {"shl", 2, Instruction::Shl},
    {"lshr", 2, Instruction::LShr},
    {"ashr", 2, Instruction::AShr},
    {"and", 2, Instruction::And},
    {"or", 2, Instruction::Or},
    {"xor", 2, Instruction::Xor},
    {"trunc", 1, Instruction::Trunc},
    {"zext", 1, Instruction::ZExt},
    {"sext", 1, Instruction::SExt},
    {"freeze", 1, Instruction::Freeze},
    {"select", 3, Instruction::Select},
    {"eq", 2, Instruction::ICmp, CmpInst::ICMP_EQ},
    {"ne", 2, Instruction::ICmp, CmpInst::ICMP_NE},
    {"ult", 2, Instruction::ICmp, CmpInst::ICMP_ULT},
    {"ule", 2, Instruction::ICmp, CmpInst::ICMP_ULE},
    {"ugt", 2, Instruction::ICmp, CmpInst::ICMP_UGT},
    {"uge", 2, Instruction::ICmp, CmpInst::ICMP_UGE},
    {"slt", 2, Instruction::ICmp, CmpInst::ICMP_SLT},
    {"sle", 2, Instruction::ICmp, CmpInst::ICMP_SLE},
    {"sgt", 2, Instruction::ICmp, CmpInst::ICMP_SGT},
    {"sge", 2, Instruction::ICmp, CmpInst::ICMP_SGE},
    {"umin", 2, Instruction::Call, Intrinsic::umin},
    {"umax", 2, Instruction::Call, Intrinsic::umax},
    {"smin", 2, Instruction::Call, Intrinsic::smin},
    {"smax", 2, Instruction::Call, Intrinsic::smax},
    {"usub.sat", 2, Instruction::Call, Intrinsic::usub_sat},
    {"abs", 1, Instruction::Call, Intrinsic::abs},
    {"ctlz", 1, Instruction::Call, Intrinsic::ctlz}};

static const Operation *findOperation(StringRef Name) {
  for (const Operation &Op : Operations)
    if (Op.Name == Name)
      return &Op;
  return nullptr;
}

std::optional<StepKind> slipstream::getStepKind(const Instruction &I) {
  if (!I.getType()->isIntegerTy() ||
      I.getType()->getIntegerBitWidth() > Step::MaxBits)
    return std::nullopt;
  unsigned Detail = 0;
  if (const auto *Compare = dyn_cast<ICmpInst>(&I))
    Detail = Compare->getPredicate();
  else if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    Detail = Call->getIntrinsicID();
  for (const Operation &Op : Operations)
    if (Op.Opcode == I.getOpcode() && Op.Detail == Detail)
      return StepKind{Op.Name, Op.Operands};
  return std::nullopt;
}

static bool canFollow(const Step &Next, ArrayRef<Step> Earlier) {
  if (!Next.Bits || Next.Bits > Step::MaxBits)
    return false;
  if (Next.Operation == Step::Input)
    return true;
  if (Next.Operation == Step::Constant)
    return Next.Operands.size() == 1 && isUIntN(Next.Bits, Next.Operands[0]);
  const Operation *Op = findOperation(Next.Operation);
  if (!Op || Op->Operands != Next.Operands.size())
    return false;
  SmallVector<uint64_t, 3> Bits;
  for (uint64_t Operand : Next.Operands) {
    if (Operand >= Earlier.size())
      return false;
    Bits.push_back(Earlier[Operand].Bits);
  }
  switch (Op->Opcode) {
  case Instruction::Trunc:
    return Bits[0] > Next.Bits;
  case Instruction::ZExt:
  case Instruction::SExt:
    return Bits[0] < Next.Bits;
  case Instruction::ICmp:
    return Next.Bits == 1 && all_equal(Bits);
  case Instruction::Select:
    return Bits[0] == 1 && all_equal({Bits[1], Bits[2], Next.Bits});
  default:
    return Bits[0] == Next.Bits && all_equal(Bits);
  }
}

bool slipstream::isValidFormula(const Formula &Steps) {
  return all_of(seq(Steps.size()), [&](size_t Index) {
    return canFollow(Steps[Index], ArrayRef(Steps).take_front(Index));
  });
}

static Value *createBinary(IRBuilderBase &B, unsigned Opcode, Value *X,
                           Value *Y) {
  Type *Ty = X->getType();
  unsigned Bits = Ty->getIntegerBitWidth();
  if (Instruction::isShift(Opcode))
    Y = B.CreateURem(Y, ConstantInt::get(Ty, Bits));
  if (Instruction::isIntDivRem(Opcode)) {
    Value *Traps = B.CreateIsNull(Y);
    if (Opcode == Instruction::SDiv || Opcode == Instruction::SRem)
      Traps = B.CreateOr(
          Traps, B.CreateAnd(B.CreateICmpEQ(
                                 X, B.getInt(APInt::getSignedMinValue(Bits))),
                             B.CreateICmpEQ(Y, Constant::getAllOnesValue(Ty))));
    Y = B.CreateSelect(Traps, ConstantInt::get(Ty, 1), Y);
  }
  return B.CreateBinOp(static_cast<Instruction::BinaryOps>(Opcode), X, Y);
}

static Value *createOperation(IRBuilderBase &B, const Operation &Op, Type *Ty,
                              ArrayRef<Value *> Operands) {
  if (Instruction::isCast(Op.Opcode))
    return B.CreateCast(static_cast<Instruction::CastOps>(Op.Opcode),
                        Operands[0], Ty);
  switch (Op.Opcode) {
  case Instruction::Freeze:
    return Operands[0];
  case Instruction::Select:
    return B.CreateSelect(Operands[0], Operands[1], Operands[2]);
  case Instruction::ICmp:
    return B.CreateICmp(static_cast<CmpInst::Predicate>(Op.Detail), Operands[0],
                        Operands[1]);
  case Instruction::Call:
    // Those with one operand take a flag that asks for poison.
    return B.CreateBinaryIntrinsic(
        Op.Detail, Operands[0], Op.Operands == 2 ? Operands[1] : B.getFalse());
  default:
    return createBinary(B, Op.Opcode, Operands[0], Operands[1]);
  }
}

SmallVector<Value *>
slipstream::createFormula(IRBuilderBase &B, const Formula &Steps,
                          function_ref<Value *(const Step &)> CreateInput) {
  SmallVector<Value *> Values;
  for (const Step &Next : Steps) {
    Type *Ty = B.getIntNTy(Next.Bits);
    if (Next.Operation == Step::Input) {
      Values.push_back(B.CreateFreeze(CreateInput(Next)));
    } else if (Next.Operation == Step::Constant) {
      Values.push_back(ConstantInt::get(Ty, Next.Operands[0]));
    } else {
      SmallVector<Value *, 3> Operands;
      for (uint64_t Operand : Next.Operands)
        Operands.push_back(Values[Operand]);
      Values.push_back(
          createOperation(B, *findOperation(Next.Operation), Ty, Operands));
    }
  }
  return Values;
}
