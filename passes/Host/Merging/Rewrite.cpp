//===- Rewrite.cpp - Run a span of code in one region ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/Merging/Rewrite.h"
#include "Support/HelperBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"

using namespace llvm;
using namespace slipstream;

namespace {
/// A variable of which each thread has a copy.
struct Copy {
  /// The operand of the span's call that is its address.
  unsigned Operand;
  /// The frame's field for its first value. Threads cannot read the variable
  /// itself, because the primary thread may already have written it back.
  unsigned Field;
  AllocaInst *Original;
};

/// What the threads get: the operands of the span's call in their order, then
/// the first values of the copies, then room for the call's result, if any.
struct Frame {
  StructType *Ty = nullptr;
  SmallVector<Copy> Copies;
};
} // namespace

static SmallVector<BasicBlock *> isolateSpan(const MergePlan &Plan) {
  if (!Plan.LoopBlocks.empty())
    return Plan.LoopBlocks;
  CallInst &First = Plan.Regions.front().getCall();
  BasicBlock *Span = First.getParent()->splitBasicBlock(&First, "regions");
  Span->splitBasicBlock(Plan.Regions.back().getCall().getNextNode(), "joined");
  return {Span};
}

/// Threads drift apart, so a local that starts or ends its life in the span
/// has to live throughout.
static void extendLifetimes(ArrayRef<BasicBlock *> Span) {
  SmallSetVector<Instruction *, 8> Markers;
  for (BasicBlock *Block : Span)
    for (Instruction &I : *Block) {
      if (!I.isLifetimeStartOrEnd() || Markers.contains(&I))
        continue;
      auto &Marker = cast<CallInst>(I);
      for (User *U : Marker.getArgOperand(Marker.arg_size() - 1)->users())
        if (auto *Other = dyn_cast<Instruction>(U))
          if (Other->isLifetimeStartOrEnd())
            Markers.insert(Other);
    }
  for (Instruction *Marker : Markers)
    Marker->eraseFromParent();
}

static void createCopy(IRBuilderBase &B, Value *To, Value *From,
                       const Copy &Variable) {
  const DataLayout &DL = Variable.Original->getModule()->getDataLayout();
  B.CreateMemCpy(To, Align(), From, Align(),
                 DL.getTypeStoreSize(Variable.Original->getAllocatedType())
                     .getFixedValue());
}

/// The operands of \p Call from \p FirstOutput on receive the span's values.
static Frame layOutFrame(CallInst &Call, unsigned FirstOutput,
                         const MergePlan &Plan) {
  Frame Layout;
  SmallVector<Type *> Fields(Call.getFunctionType()->params());
  for (auto [Index, Operand] : enumerate(Call.args()))
    if (Index >= FirstOutput || Plan.Copied.contains(Operand)) {
      auto *Original = cast<AllocaInst>(Operand);
      Layout.Copies.push_back(
          {unsigned(Index), unsigned(Fields.size()), Original});
      Fields.push_back(Original->getAllocatedType());
    }
  if (!Call.getType()->isVoidTy())
    Fields.push_back(Call.getType());
  Layout.Ty = StructType::get(Call.getContext(), Fields);
  return Layout;
}

/// The new region's body, which unpacks the frame and calls \p Span.
static Function *createBody(Function &Span, const Frame &Layout,
                            const Fork &Model) {
  IRBuilder<> B(Span.getContext());
  SmallVector<Type *> Parameters(Fork::FirstCapture + 1, B.getPtrTy());
  Function *Body = Function::Create(
      FunctionType::get(B.getVoidTy(), Parameters, /*isVarArg=*/false),
      GlobalValue::InternalLinkage, Span.getName() + ".team", Span.getParent());
  Body->addFnAttrs(
      AttrBuilder(B.getContext(), Span.getAttributes().getFnAttrs()));
  Body->addFnAttr(MergedAttribute);
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "entry", Body));
  auto GetField = [&](unsigned Index) {
    return B.CreateStructGEP(Layout.Ty, Body->getArg(Fork::FirstCapture),
                             Index);
  };

  SmallVector<Value *> Shared;
  for (Argument &Parameter : Span.args())
    Shared.push_back(
        B.CreateLoad(Parameter.getType(), GetField(Parameter.getArgNo())));
  SmallVector<Value *> Own = Shared;
  for (const Copy &Variable : Layout.Copies) {
    AllocaInst *Local = B.CreateAlloca(Variable.Original->getAllocatedType());
    Local->setAlignment(Variable.Original->getAlign());
    createCopy(B, Local, GetField(Variable.Field), Variable);
    Own[Variable.Operand] = Local;
  }
  Value *Result = B.CreateCall(&Span, Own);
  B.SetInsertPoint(B.CreateRetVoid());
  if (Layout.Ty->getNumElements() == Span.arg_size())
    return Body;

  Value *IsPrimary = B.CreateIsNull(Model.createThreadNumber(B));
  B.SetInsertPoint(SplitBlockAndInsertIfThen(IsPrimary, B.GetInsertPoint(),
                                             /*Unreachable=*/false));
  for (const Copy &Variable : Layout.Copies)
    createCopy(B, Shared[Variable.Operand], Own[Variable.Operand], Variable);
  if (!Result->getType()->isVoidTy())
    B.CreateStore(Result, GetField(Layout.Ty->getNumElements() - 1));
  return Body;
}

/// Replaces \p Call, of the span, by a fork.
static void forkSpan(CallInst &Call, const Frame &Layout, const Fork &Model,
                     ArrayRef<Value *> ClauseValues) {
  IRBuilder<> B(&*Call.getFunction()->getEntryBlock().begin());
  Value *Memory = B.CreateAlloca(Layout.Ty, nullptr, "frame");
  B.SetInsertPoint(&Call);
  auto GetField = [&](unsigned Index) {
    return B.CreateStructGEP(Layout.Ty, Memory, Index);
  };
  for (Use &Operand : Call.args())
    B.CreateStore(Operand, GetField(Operand.getOperandNo()));
  for (const Copy &Variable : Layout.Copies)
    createCopy(B, GetField(Variable.Field), Variable.Original, Variable);
  Model.createLike(B, *createBody(*Call.getCalledFunction(), Layout, Model),
                   Memory, ClauseValues);
  if (!Call.getType()->isVoidTy())
    Call.replaceAllUsesWith(B.CreateLoad(
        Call.getType(), GetField(Layout.Ty->getNumElements() - 1)));
  Call.eraseFromParent();
}

/// Makes \p Span right for a whole team to run.
static void shareSpan(Function &Span, const MergePlan &Plan) {
  const Fork &Model = Plan.Regions.front();
  IRBuilder<> B(&*Span.getEntryBlock().begin());
  Value *Ids[] = {B.CreateAlloca(B.getInt32Ty(), nullptr, "global.id"),
                  B.CreateAlloca(B.getInt32Ty(), nullptr, "number")};
  Value *GlobalId = Model.createGlobalThreadId(B);
  B.CreateStore(GlobalId, Ids[0]);
  B.CreateStore(Model.createThreadNumber(B), Ids[1]);

  for (Instruction *I : Plan.AfterBarrier) {
    B.SetInsertPoint(I);
    Model.createBarrier(B, GlobalId);
  }
  for (Instruction *I : Plan.Guarded) {
    // Volatile, or later passes could give the primary thread its own copy of
    // the arithmetic, which might round differently and so branch differently.
    B.SetInsertPoint(I);
    Value *IsPrimary = B.CreateIsNull(
        B.CreateLoad(B.getInt32Ty(), Ids[1], /*isVolatile=*/true), "primary");
    Instruction *End =
        SplitBlockAndInsertIfThen(IsPrimary, I, /*Unreachable=*/false);
    I->moveBefore(*End->getParent(), End->getIterator());
  }
  for (const Fork &Region : Plan.Regions) {
    Function &Body = Region.getBody();
    SmallVector<Value *> Operands(std::begin(Ids), std::end(Ids));
    for (Argument &Parameter : drop_begin(Body.args(), Fork::FirstCapture))
      Operands.push_back(Region.getCapture(Parameter));
    ensureLocation(Region.getCall());
    B.SetInsertPoint(&Region.getCall());
    B.CreateCall(&Body, Operands)->setCallingConv(Body.getCallingConv());
  }
  for (const Fork &Region : Plan.Regions)
    Region.erase();
}

void slipstream::applyMergePlan(const MergePlan &Plan) {
  const Fork &Model = Plan.Regions.front();
  SmallVector<Value *> ClauseValues;
  for (CallInst *Clause : Model.getClauses())
    ClauseValues.push_back(Fork::getClauseValue(*Clause));
  SmallVector<BasicBlock *> Blocks = isolateSpan(Plan);
  extendLifetimes(Blocks);

  // A cache of the caller's locals would let the extractor move them into the
  // span, where threads could not share them.
  CodeExtractorAnalysisCache NoLocals(*Model.getCall().getCalledFunction());
  SetVector<Value *> Inputs, Outputs;
  Function *Span =
      CodeExtractor(Blocks).extractCodeRegion(NoLocals, Inputs, Outputs);
  if (!Span)
    return;
  auto &Call = *cast<CallInst>(Span->user_back());
  Span->setName(Call.getFunction()->getName() + ".merged");
  Span->setDoesNotThrow();
  forkSpan(Call, layOutFrame(Call, Inputs.size(), Plan), Model, ClauseValues);
  shareSpan(*Span, Plan);
}
