//===- HelperBuilder.cpp - Structured code for helpers --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/HelperBuilder.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace slipstream;

AllocaInst *slipstream::createEntryAlloca(Function &F, Type *Ty,
                                          const Twine &Name) {
  BasicBlock &Entry = F.getEntryBlock();
  return IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(Ty, nullptr, Name);
}

HelperBuilder::HelperBuilder(Module &M, const Twine &Name, Type *Result,
                             ArrayRef<Type *> Parameters)
    : IRBuilder(M.getContext()),
      F(Function::createWithDefaultAttr(
          FunctionType::get(Result, Parameters, /*isVarArg=*/false),
          GlobalValue::InternalLinkage, /*AddrSpace=*/0, "slipstream." + Name,
          &M)) {
  F->setDoesNotThrow();
  F->addFnAttr(Attribute::OptimizeForSize);
  SetInsertPoint(createBlock("entry"));
}

BasicBlock *HelperBuilder::createBlock(StringRef Name) {
  return BasicBlock::Create(getContext(), Name, F);
}

Value *HelperBuilder::createVariable(Value *Initial) {
  Variables.push_back(createEntryAlloca(*F, getInt64Ty()));
  set(Variables.back(), Initial);
  return Variables.back();
}

void HelperBuilder::when(Value *Condition, Body Then, Body Otherwise) {
  BasicBlock *Taken = createBlock("then"), *Join = createBlock("join");
  BasicBlock *NotTaken = Otherwise ? createBlock("else") : Join;
  CreateCondBr(Condition, Taken, NotTaken);
  for (auto [Block, Code] : {std::pair(Taken, Then), {NotTaken, Otherwise}}) {
    if (!Code)
      continue;
    SetInsertPoint(Block);
    Code();
    CreateBr(Join);
  }
  SetInsertPoint(Join);
}

void HelperBuilder::repeatWhile(function_ref<Value *()> Condition, Body Each) {
  BasicBlock *Test = createBlock("test"), *Step = createBlock("step"),
             *Done = createBlock("done");
  CreateBr(Test);
  SetInsertPoint(Test);
  Value *GoesOn = Condition();
  CreateCondBr(GoesOn, Step, Done);
  SetInsertPoint(Step);
  Each();
  CreateBr(Test);
  SetInsertPoint(Done);
}

void HelperBuilder::forEach(Value *Count, function_ref<void(Value *)> Each) {
  Value *Left = createVariable(Count);
  repeatWhile([&] { return CreateIsNotNull(get(Left)); },
              [&] {
                add(Left, getInt64(-1));
                Each(get(Left));
              });
}

void HelperBuilder::returnIf(Value *Condition, Value *Result) {
  BasicBlock *Leave = createBlock("leave"), *Stay = createBlock("stay");
  CreateCondBr(Condition, Leave, Stay);
  ReturnInst::Create(getContext(), Result, Leave);
  SetInsertPoint(Stay);
}

Function *HelperBuilder::finish(Value *Result) {
  ReturnInst::Create(getContext(), Result, GetInsertBlock());
  DominatorTree DT(*F);
  PromoteMemToReg(Variables, DT);
  return F;
}

Value *AddressRange::overlaps(IRBuilderBase &B, AddressRange Other) const {
  Value *StartsInTime = B.CreateICmpULT(Begin, Other.End);
  return B.CreateAnd(StartsInTime, B.CreateICmpULT(Other.Begin, End));
}

Value *AddressRange::contains(IRBuilderBase &B, Value *Address) const {
  Value *StartsInTime = B.CreateICmpULE(Begin, Address);
  return B.CreateAnd(StartsInTime, B.CreateICmpULT(Address, End));
}

void slipstream::ensureLocation(Instruction &I) {
  if (DISubprogram *Scope = I.getFunction()->getSubprogram();
      Scope && !I.getDebugLoc())
    I.setDebugLoc(DILocation::get(I.getContext(), 0, 0, Scope));
}
