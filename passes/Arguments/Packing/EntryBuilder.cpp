//===- EntryBuilder.cpp - Give a copy new slots ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments/Packing/EntryBuilder.h"
#include "Analysis/KernelNotes.h"
#include "OpenMP/Kernel.h"
#include "Target/GPUTarget.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace slipstream;

EntryBuilder::EntryBuilder(Function &Kernel)
    : Kernel(Kernel), B(Kernel.getContext()) {
  ValueToValueMapTy Map;
  Copy = CloneFunction(&Kernel, Map);
  // A block of its own, so that no rewrite can erase the builder's position.
  BasicBlock &Entry = Copy->getEntryBlock();
  BasicBlock *Rest = Entry.splitBasicBlock(Entry.getFirstNonPHIOrDbgOrAlloca());
  // Anywhere else, a local would be allocated at run time.
  for (Instruction &I : make_early_inc_range(*Rest))
    if (auto *Local = dyn_cast<AllocaInst>(&I);
        Local && isa<ConstantInt>(Local->getArraySize()))
      Local->moveBefore(Entry, Entry.getTerminator()->getIterator());
  B.SetInsertPoint(Entry.getTerminator());
  Contract.Parameters = Kernel.arg_size();
}

Value *EntryBuilder::addParameter(Type *Ty, const Twine &Name,
                                  AttributeSet Attributes) {
  StandIns.push_back(std::make_unique<Argument>(Ty, Name));
  StandInAttributes.push_back(Attributes);
  return StandIns.back().get();
}

Value *EntryBuilder::addSlot(Type *Ty, const Twine &Name) {
  if (Ty->isPointerTy())
    return addParameter(Ty, Name);
  if (Ty->getIntegerBitWidth() > 32)
    return B.CreateTrunc(addParameter(B.getInt64Ty(), Name), Ty);
  // As a parameter of its own, the low half needs no masking.
  Value *Low = addParameter(B.getInt32Ty(), Name);
  addParameter(B.getInt32Ty(), "padding");
  return Ty->isIntegerTy(1) ? B.CreateIsNotNull(Low) : B.CreateTrunc(Low, Ty);
}

Value *EntryBuilder::addObject(uint64_t Bytes, const Twine &Name) {
  LLVMContext &Context = B.getContext();
  auto [Ty, InPlace] = GPUTarget::getInPlaceParameter(
      Kernel, ArrayType::get(B.getInt64Ty(), countSlots(Bytes)));
  AttributeSet Attributes = AttributeSet::get(
      Context,
      {InPlace, Attribute::getWithAlignment(Context, Align(SlotBytes))});
  return B.CreateAddrSpaceCast(addParameter(Ty, Name, Attributes),
                               B.getPtrTy());
}

static void eraseDeadCode(Function &F) {
  SmallVector<WeakTrackingVH> Dead;
  for (BasicBlock &BB : F)
    for (Instruction &I : BB)
      if (isInstructionTriviallyDead(&I))
        Dead.push_back(&I);
  RecursivelyDeleteTriviallyDeadInstructions(Dead);
}

Function *EntryBuilder::finish() {
  eraseDeadCode(*Copy);
  dropNotes(*Copy);
  AttributeList Old = Copy->getAttributes();
  SmallVector<Argument *> Sources;
  SmallVector<AttributeSet> Attributes;
  for (Argument &Parameter : Copy->args()) {
    unsigned Number = Parameter.getArgNo();
    if (Number && Parameter.use_empty()) {
      // For debug info.
      Parameter.replaceAllUsesWith(PoisonValue::get(Parameter.getType()));
      continue;
    }
    if (Number)
      Contract.Kept.push_back(Number);
    Sources.push_back(&Parameter);
    Attributes.push_back(Old.getParamAttrs(Number));
  }
  for (const auto &StandIn : StandIns)
    Sources.push_back(StandIn.get());
  Attributes.append(StandInAttributes);

  Module &M = *Kernel.getParent();
  std::string Name = Contract.getEntryName(Kernel.getName());
  if (M.getNamedValue(Name)) {
    Copy->eraseFromParent();
    return nullptr;
  }
  SmallVector<Type *> Types;
  for (const Argument *Source : Sources)
    Types.push_back(Source->getType());
  Function *Entry =
      Function::Create(FunctionType::get(B.getVoidTy(), Types, false),
                       Kernel.getLinkage(), Kernel.getAddressSpace(), Name, &M);
  Entry->copyAttributesFrom(Copy);
  Entry->setAttributes(
      AttributeList::get(B.getContext(), Old.getFnAttrs(), {}, Attributes));
  Entry->copyMetadata(Copy, /*Offset=*/0);
  Entry->splice(Entry->begin(), Copy);
  for (auto [Source, Parameter] : zip(Sources, Entry->args())) {
    Parameter.takeName(Source);
    Source->replaceAllUsesWith(&Parameter);
  }
  Copy->eraseFromParent();
  GPUTarget::declareKernel(*Entry);
  copyEnvironmentWithoutBuffer(Kernel, *Entry);
  return Entry;
}
