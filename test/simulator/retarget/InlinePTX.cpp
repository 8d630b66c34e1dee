// Translates the inline PTX found in libdevice: single floating-point
// instructions, and multi-word integer arithmetic with a carry flag.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "retarget/Retarget.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;
using namespace slipsim;

namespace {

class Translator {
public:
  Translator(IRBuilderBase &B, CallInst &Call);
  Value *translate();

private:
  bool translateStatement(StringRef Statement);
  Value *emitInteger(StringRef Opcode, ArrayRef<Value *> Sources);
  Value *read(StringRef Operand);
  static std::string operandName(unsigned N) { return "$" + utostr(N); }

  IRBuilderBase &B;
  CallInst &Call;
  ArrayRef<Type *> Outputs;
  Type *ResultType;
  StringMap<Value *> Registers;
  Value *Carry;
};

} // namespace

Translator::Translator(IRBuilderBase &B, CallInst &Call)
    : B(B), Call(Call), ResultType(Call.getType()), Carry(B.getInt32(0)) {
  if (auto *Struct = dyn_cast<StructType>(ResultType))
    Outputs = Struct->elements();
  else if (!ResultType->isVoidTy())
    Outputs = ResultType;
  for (auto [N, Input] : enumerate(Call.args()))
    Registers[operandName(Outputs.size() + N)] = Input;
}

Value *Translator::read(StringRef Operand) {
  int64_t Number;
  return Operand.getAsInteger(0, Number) ? Registers.lookup(Operand)
                                         : B.getInt32(Number);
}

/// Emits {add,sub,mul,mad}[c][.lo|.hi][.cc].u32.
Value *Translator::emitInteger(StringRef Opcode, ArrayRef<Value *> Sources) {
  StringRef Base = Opcode.split('.').first;
  bool UsesCarry = Base.consume_back("c");
  if (!is_contained({"add", "sub", "mul", "mad"}, Base) ||
      Opcode.contains(".wide") || Sources.size() != (Base == "mad" ? 3 : 2))
    return nullptr;
  Value *Left = Sources[0];
  if (Base == "mul" || Base == "mad")
    Left = Opcode.contains(".hi")
               ? emitHighProduct(B, Left, Sources[1], /*Signed=*/false)
               : B.CreateMul(Left, Sources[1]);
  if (Base == "mul")
    return Left;

  auto Widen = [&](Value *V) { return B.CreateZExt(V, B.getInt64Ty()); };
  auto Combine = Base == "sub" ? Instruction::Sub : Instruction::Add;
  Value *Sum = B.CreateBinOp(Combine, Widen(Left), Widen(Sources.back()));
  if (UsesCarry)
    Sum = B.CreateBinOp(Combine, Sum, Widen(Carry));
  if (Opcode.contains(".cc"))
    Carry = B.CreateAnd(takeHalf(B, Sum, /*High=*/true), 1);
  return takeHalf(B, Sum, /*High=*/false);
}

bool Translator::translateStatement(StringRef Statement) {
  SmallVector<StringRef> Words;
  SplitString(Statement, Words, " \t\n,{}");
  if (Words.empty() || Words[0] == ".reg")
    return true;
  if (Words.size() < 3)
    return false;
  StringRef Opcode = Words[0];
  bool Moves = Opcode == "mov.b64" && Words.size() == 4;
  bool Unpacks = Moves && !Statement.rtrim().ends_with("}");

  SmallVector<Value *> Sources;
  for (StringRef Operand : drop_begin(Words, Unpacks ? 3 : 2))
    Sources.push_back(read(Operand));
  if (is_contained(Sources, nullptr))
    return false;

  Value *Result = nullptr;
  if (Unpacks) {
    Registers[Words[2]] = takeHalf(B, Sources[0], /*High=*/true);
    Result = takeHalf(B, Sources[0], /*High=*/false);
  } else if (Moves) {
    Result = joinHalves(B, Sources[0], Sources[1]);
  } else if (Opcode.ends_with(".u32")) {
    Result = emitInteger(Opcode, Sources);
  }
  if (!Result)
    Result = emitMath(B, Opcode, Sources, Sources[0]->getType());
  Registers[Words[1]] = Result;
  return Result;
}

Value *Translator::translate() {
  StringRef Text = cast<InlineAsm>(Call.getCalledOperand())->getAsmString();
  for (StringRef Statement : split(Text, ';'))
    if (!translateStatement(Statement))
      return nullptr;
  // Without outputs this stands for nothing, as an empty asm statement does.
  Value *Result =
      PoisonValue::get(Outputs.empty() ? B.getInt1Ty() : ResultType);
  for (auto [N, Type] : enumerate(Outputs)) {
    Value *Output = Registers.lookup(operandName(N));
    if (!Output || !CastInst::isBitCastable(Output->getType(), Type))
      return nullptr;
    Output = B.CreateBitCast(Output, Type);
    Result = ResultType->isStructTy() ? B.CreateInsertValue(Result, Output, N)
                                      : Output;
  }
  return Result;
}

Value *slipsim::emitInlinePTX(IRBuilderBase &B, CallInst &Call) {
  return Translator(B, Call).translate();
}
