//===- Building.cpp - Control flow and stack slots ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/Building.h"
#include "OpenMP/Kernel.h"
#include "Support/HelperBuilder.h"
#include "Target/GPUTarget.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/OptBisect.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LCSSA.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace slipstream;

Value *slipstream::createSlot(IRBuilderBase &B, Type *Ty,
                              MaybeAlign Alignment) {
  BasicBlock &EntryBlock = B.GetInsertBlock()->getParent()->getEntryBlock();
  IRBuilder<> Entry(&EntryBlock, EntryBlock.begin());
  AllocaInst *Slot = Entry.CreateAlloca(Ty);
  if (Alignment)
    Slot->setAlignment(*Alignment);
  return Entry.CreateAddrSpaceCast(Slot, Entry.getPtrTy());
}

void slipstream::dropTailMarks(Function &F) {
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && Call->getTailCallKind() == CallInst::TCK_Tail)
      Call->setTailCall(false);
}

static constexpr StringLiteral OwnAttribute = "slipstream-own";

GlobalVariable *slipstream::createSharedVariable(Module &M, Type *Ty,
                                                 const Twine &Name) {
  auto *Variable = new GlobalVariable(
      M, Ty, /*isConstant=*/false, GlobalValue::InternalLinkage,
      UndefValue::get(Ty), Name, nullptr, GlobalValue::NotThreadLocal,
      GPUTarget::SharedAddressSpace);
  Variable->addAttribute(OwnAttribute);
  return Variable;
}

SmallSetVector<GlobalVariable *, 4>
slipstream::findSharedVariables(Function &Kernel) {
  SmallSetVector<GlobalVariable *, 4> Variables;
  for (Instruction &I : instructions(Kernel))
    for (Value *Operand : I.operands())
      if (GlobalVariable *Variable = getSharedVariable(*Operand))
        Variables.insert(Variable);
  return Variables;
}

void slipstream::protectSharedVariables(Module &M) {
  SetVector<GlobalValue *> Used;
  for (Function &F : make_filter_range(M, isLowered))
    for (GlobalVariable *Variable : findSharedVariables(F))
      Used.insert(Variable);
  for (GlobalVariable &Variable : make_early_inc_range(M.globals())) {
    if (!Variable.hasAttribute(OwnAttribute))
      continue;
    Variable.setAttributes({});
    Variable.removeDeadConstantUsers();
    if (Variable.use_empty())
      Variable.eraseFromParent();
    else
      Used.insert(&Variable);
  }
  if (!Used.empty())
    appendToCompilerUsed(M, Used.getArrayRef());
}

static constexpr StringLiteral ZeroAttribute = "slipstream-zero";

Value *slipstream::createOpaqueZero(IRBuilderBase &B) {
  const GPUTarget &Target = *GPUTarget::get(*B.GetInsertBlock()->getModule());
  Value *Block = Target.createBlockId(B);
  CallInst *Zero = B.CreateIntrinsic(B.getInt32Ty(), Intrinsic::usub_sat,
                                     {Block, Target.createBlockCount(B)});
  Zero->addFnAttr(Attribute::get(B.getContext(), ZeroAttribute));
  return Zero;
}

bool slipstream::isOpaqueZero(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->hasFnAttr(ZeroAttribute);
}

Value *slipstream::createUMin(IRBuilderBase &B, Value *X, Value *Y) {
  return B.CreateBinaryIntrinsic(Intrinsic::umin, X, Y);
}

Value *slipstream::createDivideCeil(IRBuilderBase &B, Value *X, Value *Y) {
  return B.CreateUDiv(B.CreateNUWAdd(X, B.CreateSub(Y, B.getInt32(1))), Y);
}

void slipstream::guardBy(IRBuilderBase &B, Value *Condition) {
  if (!match(Condition, m_One()))
    B.SetInsertPoint(SplitBlockAndInsertIfThen(Condition, B.GetInsertPoint(),
                                               /*Unreachable=*/false));
}

void slipstream::createIf(IRBuilderBase &B, Value *Condition,
                          function_ref<void()> Then) {
  Instruction *After = &*B.GetInsertPoint();
  guardBy(B, Condition);
  Then();
  B.SetInsertPoint(After);
}

void slipstream::createIfElse(IRBuilderBase &B, Value *Condition,
                              function_ref<void()> Then,
                              function_ref<void()> Else) {
  Instruction *After = &*B.GetInsertPoint(), *ThenEnd, *ElseEnd;
  SplitBlockAndInsertIfThenElse(Condition, After, &ThenEnd, &ElseEnd);
  B.SetInsertPoint(ThenEnd);
  Then();
  B.SetInsertPoint(ElseEnd);
  Else();
  B.SetInsertPoint(After);
}

void slipstream::createReturnIf(IRBuilderBase &B, Value *Condition) {
  Instruction *After = &*B.GetInsertPoint();
  ReplaceInstWithInst(
      SplitBlockAndInsertIfThen(Condition, After, /*Unreachable=*/true),
      ReturnInst::Create(B.getContext()));
  B.SetInsertPoint(After);
}

void slipstream::createDoWhile(IRBuilderBase &B, function_ref<Value *()> Body) {
  Instruction *After = &*B.GetInsertPoint();
  BasicBlock *Header = SplitBlock(After->getParent(), After);
  BasicBlock *Exit = SplitBlock(Header, After);
  Instruction *Latch = Header->getTerminator();
  B.SetInsertPoint(Latch);
  Value *Again = Body();
  B.CreateCondBr(Again, Header, Exit);
  Latch->eraseFromParent();
  B.SetInsertPoint(After);
}

void slipstream::createWhile(IRBuilderBase &B,
                             function_ref<Value *()> Condition,
                             function_ref<void()> Body) {
  DebugLoc Location = B.getCurrentDebugLocation();
  BasicBlock *Header = SplitBlock(B.GetInsertBlock(), B.GetInsertPoint());
  B.SetInsertPoint(Header, Header->begin());
  B.SetCurrentDebugLocation(Location);
  Instruction *BackEdge = nullptr;
  createIf(B, Condition(), [&] {
    BackEdge = B.GetInsertBlock()->getTerminator();
    Body();
  });
  BackEdge->setSuccessor(0, Header);
}

void slipstream::createFor(IRBuilderBase &B, Value *First, Value *End,
                           Value *Step, function_ref<void(Value *)> Body) {
  Value *Counter = createSlot(B, First->getType());
  B.CreateStore(First, Counter);
  createIf(B, B.CreateICmpULT(First, End), [&] {
    createDoWhile(B, [&] {
      Value *Index = B.CreateLoad(First->getType(), Counter);
      Body(Index);
      Value *Next = B.CreateNUWAdd(Index, Step);
      B.CreateStore(Next, Counter);
      return B.CreateICmpULT(Next, End);
    });
  });
}

void slipstream::runSteps(FunctionPassManager &Steps, Function &F,
                          FunctionAnalysisManager &FAM) {
  LLVMContext &Context = F.getContext();
  OptPassGate Open, &Outer = Context.getOptPassGate();
  Context.setOptPassGate(Open);
  Steps.run(F, FAM);
  Context.setOptPassGate(Outer);
}

LoopInfo &slipstream::simplifyLoops(Function &F, FunctionAnalysisManager &FAM) {
  FunctionPassManager Passes;
  Passes.addPass(LoopSimplifyPass());
  Passes.addPass(LCSSAPass());
  runSteps(Passes, F, FAM);
  return FAM.getResult<LoopAnalysis>(F);
}

SmallVector<CallInst *> slipstream::inlineCall(CallInst &Call) {
  ensureLocation(Call);
  InlineFunctionInfo Info;
  if (!InlineFunction(Call, Info, /*MergeAttributes=*/true).isSuccess())
    report_fatal_error("slipstream: cannot inline " +
                       Call.getCalledOperand()->getName());
  SmallVector<CallInst *> Calls;
  for (CallBase *Inlined : Info.InlinedCallSites)
    if (auto *Plain = dyn_cast<CallInst>(Inlined))
      Calls.push_back(Plain);
  return Calls;
}
