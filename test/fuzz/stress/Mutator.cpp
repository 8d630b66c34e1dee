//===- Mutator.cpp - Random changes to IR ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Mutator.h"
#include "llvm/IR/ConstantFold.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace slipstream;

static bool callsRuntime(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  StringRef Name = Call ? Call->getCalledOperand()->getName() : "";
  return Name.starts_with("__kmpc_") || Name.starts_with("__tgt_") ||
         Name.starts_with("omp_");
}

/// Whether \p I could stand anywhere in a block.
static bool isMovable(const Instruction &I) {
  return !I.isTerminator() && !I.isEHPad() && !isa<PHINode>(I);
}

static void makeDeclaration(Function &F) {
  F.deleteBody();
  F.setComdat(nullptr);
}

void slipstream::slice(Module &M, Dice &Random) {
  constexpr unsigned SmallModule = 300;
  if (M.getInstructionCount() <= SmallModule)
    return;
  SmallVector<Function *> Roots;
  for (Function &F : M)
    if (F.hasFnAttribute("kernel"))
      Roots.push_back(&F);
  if (Roots.empty())
    for (Function &F : M)
      if (any_of(instructions(F), callsRuntime))
        Roots.push_back(&F);
  if (Roots.empty())
    return;
  Function *First = Random.pick(Roots);
  Function *Second = Random.oneIn(4) ? Random.pick(Roots) : First;
  for (bool Changed = true; Changed;) {
    Changed = false;
    for (Function &F : M) {
      F.removeDeadConstantUsers();
      if (&F == First || &F == Second || F.empty() || !F.use_empty())
        continue;
      makeDeclaration(F);
      Changed = true;
    }
  }
  for (Function *Root : {First, Second})
    if (Root->use_empty() && Root->isDiscardableIfUnused())
      Root->setLinkage(GlobalValue::ExternalLinkage);
}

namespace {
/// Each public method is a kind of change, to the given instruction or near it.
class Mutator {
public:
  Mutator(Module &M, Dice &Random) : M(M), C(M.getContext()), Random(Random) {}

  Instruction *pickInstruction(bool PreferRuntime);

  void replaceOperand(Instruction &I);
  void swapOperands(Instruction &I);
  void disguiseOperand(Instruction &I);
  void erase(Instruction &I);
  void duplicate(Instruction &I);
  void move(Instruction &I);
  void changeType(Instruction &I);
  void changeManner(Instruction &I);
  void changeMetadata(Instruction &I);
  void changeCallee(Instruction &I);
  void changeSignature(Instruction &I);
  void changeFunction(Instruction &I);
  void changeVariable(Instruction &I);
  void changeModuleMetadata(Instruction &I);
  void addEdge(Instruction &I);
  void endBlock(Instruction &I);
  void addUnreachableCycle(Instruction &I);

private:
  Type *pickType();
  Constant *pickConstant(Type *Ty);
  /// A value that \p User may use.
  Value *pickValue(Type *Ty, Instruction &User);
  Use *pickOperand(Instruction &I);
  /// One of those that \p I names, if any.
  template <typename GlobalT> GlobalT *pickGlobalOperand(Instruction &I);
  Metadata *pickMetadata();
  Constant *changeElement(Constant &Whole);
  MDNode *changeElement(MDNode &Node);
  /// Replaces what \p I cannot use where it is, and the uses it cannot serve.
  void restoreDominance(Instruction &I);

  Module &M;
  LLVMContext &C;
  Dice &Random;
};
} // namespace

Instruction *Mutator::pickInstruction(bool PreferRuntime) {
  SmallVector<Instruction *> Any, Calls;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      (PreferRuntime && callsRuntime(I) ? Calls : Any).push_back(&I);
  if (!Calls.empty())
    return Random.pick(Calls);
  return Any.empty() ? nullptr : Random.pick(Any);
}

Type *Mutator::pickType() {
  Type *Word = Type::getInt32Ty(C), *Pointer = PointerType::get(C, 0);
  return Random.pick<Type *>(
      {Type::getInt1Ty(C), Type::getInt8Ty(C), Word, Type::getInt64Ty(C),
       Type::getInt128Ty(C), Type::getDoubleTy(C), Pointer,
       PointerType::get(C, 1), PointerType::get(C, 3), StructType::get(C),
       StructType::get(Word, Pointer), ArrayType::get(Pointer, 1),
       FixedVectorType::get(Word, 2), FixedVectorType::get(Pointer, 2)});
}

Constant *Mutator::pickConstant(Type *Ty) {
  if (Ty->isIntegerTy() && !Random.oneIn(6)) {
    unsigned Bits = Ty->getIntegerBitWidth();
    return ConstantInt::get(
        Ty, Random.pick({APInt::getZero(Bits), APInt::getAllOnes(Bits),
                         APInt::getSignedMinValue(Bits),
                         APInt::getSignedMaxValue(Bits),
                         APInt::getOneBitSet(Bits, Random.below(Bits)),
                         APInt(64, Random.below(4)).zextOrTrunc(Bits),
                         APInt(64, Random.below(100)).zextOrTrunc(Bits)}));
  }
  if (Ty->isPointerTy() && Random.oneIn(2))
    return ConstantExpr::getPointerBitCastOrAddrSpaceCast(
        &Random.pick(M.global_values()), Ty);
  return Random.pick<Constant *>(
      {Constant::getNullValue(Ty), PoisonValue::get(Ty), UndefValue::get(Ty)});
}

Value *Mutator::pickValue(Type *Ty, Instruction &User) {
  if (Random.oneIn(2) || !Ty->isSized() || isa<PHINode>(User) || User.isEHPad())
    return pickConstant(Ty);
  Function &F = *User.getFunction();
  DominatorTree DT(F);
  SmallVector<Value *> Values;
  for (Argument &A : F.args())
    if (A.getType() == Ty)
      Values.push_back(&A);
  for (Instruction &I : instructions(F))
    if (I.getType() == Ty && &I != &User && DT.dominates(&I, &User))
      Values.push_back(&I);
  if (!Values.empty() && !Random.oneIn(4))
    return Random.pick(Values);
  return IRBuilder<>(&User).CreateLoad(Ty, M.getOrInsertGlobal("unknown", Ty));
}

Use *Mutator::pickOperand(Instruction &I) {
  SmallVector<Use *> Operands;
  for (Use &U : I.operands())
    if (U->getType()->isSized() &&
        canReplaceOperandWithVariable(&I, U.getOperandNo()) && !I.isEHPad())
      Operands.push_back(&U);
  return Operands.empty() ? nullptr : Random.pick(Operands);
}

template <typename GlobalT>
GlobalT *Mutator::pickGlobalOperand(Instruction &I) {
  SmallVector<GlobalT *> Found;
  for (Value *Operand : I.operand_values())
    if (auto *Global = dyn_cast<GlobalT>(Operand->stripPointerCasts());
        Global && !Global->getName().starts_with("llvm."))
      Found.push_back(Global);
  return Found.empty() ? nullptr : Random.pick(Found);
}

void Mutator::restoreDominance(Instruction &I) {
  DominatorTree DT(*I.getFunction());
  for (Use &U : I.operands()) {
    auto *Definition = dyn_cast<Instruction>(U);
    auto *Parameter = dyn_cast<Argument>(U);
    if (Definition ? Definition->getFunction() != I.getFunction() ||
                         !DT.dominates(Definition, U)
                   : Parameter && Parameter->getParent() != I.getFunction())
      U.set(pickValue(U->getType(), I));
  }
  for (Use &U : make_early_inc_range(I.uses()))
    if (!DT.dominates(&I, U))
      U.set(pickConstant(I.getType()));
}

void Mutator::replaceOperand(Instruction &I) {
  if (Use *U = pickOperand(I))
    U->set(pickValue(U->get()->getType(), I));
}

void Mutator::swapOperands(Instruction &I) {
  if (auto *Branch = dyn_cast<BranchInst>(&I);
      Branch && Branch->isConditional())
    return Branch->swapSuccessors();
  if (Use *A = pickOperand(I))
    for (unsigned Tries = 0; Tries != 8; ++Tries)
      if (Use *B = pickOperand(I);
          A != B && A->get()->getType() == B->get()->getType())
        return A->swap(*B);
}

void Mutator::disguiseOperand(Instruction &I) {
  Use *U = pickOperand(I);
  if (!U || isa<PHINode>(I))
    return;
  Value *Old = U->get();
  IRBuilder<> B(&I);
  if (Random.oneIn(3))
    return U->set(B.CreateFreeze(Old));
  if (Old->getType()->isPointerTy() && Random.oneIn(2))
    return U->set(B.CreatePtrAdd(Old, pickValue(B.getInt64Ty(), I)));
  Value *Condition = pickValue(B.getInt1Ty(), I);
  U->set(B.CreateSelect(Condition, Old, pickValue(Old->getType(), I)));
}

void Mutator::erase(Instruction &I) {
  if (I.isTerminator() || I.isEHPad())
    return;
  if (!I.use_empty())
    I.replaceAllUsesWith(pickValue(I.getType(), I));
  I.eraseFromParent();
}

void Mutator::duplicate(Instruction &I) {
  Instruction *Place =
      Random.oneIn(3) ? &I : pickInstruction(/*PreferRuntime=*/Random.oneIn(2));
  if (!isMovable(I) || isa<PHINode>(Place) || Place->isEHPad())
    return;
  Instruction *Copy = I.clone();
  Copy->insertBefore(*Place->getParent(), Place->getIterator());
  Copy->setDebugLoc(Place->getDebugLoc());
  restoreDominance(*Copy);
}

void Mutator::move(Instruction &I) {
  Instruction &Place = Random.pick(instructions(*I.getFunction()));
  if (!isMovable(I) || &Place == &I || isa<PHINode>(Place) || Place.isEHPad())
    return;
  I.moveBefore(*Place.getParent(), Place.getIterator());
  restoreDominance(I);
}

void Mutator::changeType(Instruction &I) {
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return Store->setOperand(0, pickValue(pickType(), I));
  if (auto *Load = dyn_cast<LoadInst>(&I)) {
    IRBuilder<>(&I).CreateLoad(pickType(), Load->getPointerOperand());
    return;
  }
  Use *U = pickOperand(I);
  auto *Slot = dyn_cast<AllocaInst>(U ? U->get()->stripPointerCasts() : &I);
  if (Slot && Random.oneIn(3))
    Slot->setOperand(0, pickValue(Slot->getArraySize()->getType(), *Slot));
  else if (Slot)
    Slot->setAllocatedType(pickType());
}

void Mutator::changeManner(Instruction &I) {
  auto ChangeAccess = [&](auto &Access) {
    if (Random.oneIn(2))
      Access.setVolatile(true);
    else
      Access.setAtomic(Random.pick(
          {AtomicOrdering::Monotonic, AtomicOrdering::SequentiallyConsistent}));
  };
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return ChangeAccess(*Load);
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return ChangeAccess(*Store);
  if (auto *Compare = dyn_cast<ICmpInst>(&I))
    return Compare->setPredicate(Random.pick(ICmpInst::ICmpPredicates()));
  auto *Call = dyn_cast<CallInst>(&I);
  if (!Call || isa<IntrinsicInst>(Call))
    return;
  if (Function *Callee = Call->getCalledFunction();
      Callee && !Callee->empty() && Random.oneIn(2)) {
    InlineFunctionInfo Info;
    InlineFunction(*Call, Info);
    return;
  }
  Function &F = *I.getFunction();
  if (F.hasPersonalityFn())
    return;
  IRBuilder<> B(BasicBlock::Create(C, "unwind", &F));
  F.setPersonalityFn(cast<Constant>(
      M.getOrInsertFunction("personality", B.getInt32Ty()).getCallee()));
  LandingPadInst *Pad = B.CreateLandingPad(B.getInt32Ty(), /*NumClauses=*/0);
  Pad->setCleanup(true);
  B.CreateResume(Pad);
  changeToInvokeAndSplitBasicBlock(Call, B.GetInsertBlock());
}

Metadata *Mutator::pickMetadata() {
  return Random.pick<Metadata *>(
      {nullptr, MDString::get(C, "other"), MDNode::get(C, {}),
       ConstantAsMetadata::get(pickConstant(pickType()))});
}

MDNode *Mutator::changeElement(MDNode &Node) {
  SmallVector<Metadata *> Elements(Node.operands());
  if (Elements.empty() || Random.oneIn(4)) {
    Elements.push_back(pickMetadata());
  } else if (Random.oneIn(4)) {
    Elements.pop_back();
  } else {
    Metadata *&Element = Random.pick(Elements);
    auto *Inner = dyn_cast_if_present<MDTuple>(Element);
    Element = Inner && Inner != &Node ? changeElement(*Inner) : pickMetadata();
  }
  return MDNode::get(C, Elements);
}

void Mutator::changeMetadata(Instruction &I) {
  SmallVector<std::pair<unsigned, MDNode *>> Attached;
  I.getAllMetadata(Attached);
  if (Attached.empty())
    return;
  unsigned Kind = Random.pick(Attached).first;
  Instruction &Other = Random.pick(instructions(*I.getFunction()));
  MDNode *Node = I.getMetadata(Kind);
  I.setMetadata(Kind, Other.getMetadata(Kind));
  Other.setMetadata(Kind, Node);
}

void Mutator::changeCallee(Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || isa<IntrinsicInst>(Call))
    return;
  SmallVector<Function *> Callees{I.getFunction()};
  for (Function &F : M)
    if (F.getFunctionType() == Call->getFunctionType() && !F.isIntrinsic())
      Callees.push_back(&F);
  Call->setCalledOperand(Random.pick(Callees));
}

void Mutator::changeSignature(Instruction &I) {
  auto *Old = pickGlobalOperand<Function>(I);
  if (!Old || Random.oneIn(6))
    Old = I.getFunction();
  SmallVector<Type *> Types(Old->getFunctionType()->subtypes());
  bool IsVarArg = Old->isVarArg();
  if (Random.oneIn(2))
    Random.pick(Types) = pickType();
  else if (Types.size() > 1 && Random.oneIn(2))
    Types.truncate(1 + Random.below(Types.size() - 1));
  else if (Random.oneIn(3))
    IsVarArg = !IsVarArg;
  else
    Types.push_back(pickType());
  Function *New = Function::Create(
      FunctionType::get(Types.front(), ArrayRef(Types).drop_front(), IsVarArg),
      Old->getLinkage(), Old->getAddressSpace(), "", &M);
  New->copyAttributesFrom(Old);
  New->setAttributes(AttributeList().addFnAttributes(
      C, AttrBuilder(C, Old->getAttributes().getFnAttrs())));
  New->copyMetadata(Old, /*Offset=*/0);
  New->takeName(Old);
  New->splice(New->begin(), Old);

  auto KeepOrPick = [&](Value *V, Type *Ty) {
    return V && V->getType() == Ty ? V : pickConstant(Ty);
  };
  for (auto [Index, A] : enumerate(Old->args()))
    A.replaceAllUsesWith(KeepOrPick(
        Index < New->arg_size() ? New->getArg(Index) : nullptr, A.getType()));
  for (BasicBlock &BB : *New)
    if (isa<ReturnInst>(BB.getTerminator()) &&
        New->getReturnType() != Old->getReturnType())
      ReplaceInstWithInst(BB.getTerminator(),
                          ReturnInst::Create(C, pickConstant(Types.front())));
  Old->replaceAllUsesWith(New);
  Old->eraseFromParent();

  // A call need not have its callee's type.
  if (Random.oneIn(4))
    return;
  SmallSetVector<CallInst *, 8> Calls;
  for (User *U : New->users())
    if (auto *Call = dyn_cast<CallInst>(U);
        Call && Call->getCalledOperand() == New)
      Calls.insert(Call);
  for (CallInst *Call : Calls) {
    SmallVector<Value *> Arguments(Call->args());
    Arguments.resize(New->arg_size());
    for (auto [Given, Parameter] : zip(Arguments, New->args()))
      Given = KeepOrPick(Given, Parameter.getType());
    Value *Result = IRBuilder<>(Call).CreateCall(New, Arguments);
    if (!Call->use_empty())
      Call->replaceAllUsesWith(KeepOrPick(Result, Call->getType()));
    Call->eraseFromParent();
  }
}

void Mutator::changeFunction(Instruction &I) {
  auto *F = pickGlobalOperand<Function>(I);
  if (!F || Random.oneIn(3))
    F = I.getFunction();
  if (F->empty()) {
    IRBuilder<> B(BasicBlock::Create(C, "", F));
    Type *Ty = F->getReturnType();
    B.Insert(
        ReturnInst::Create(C, Ty->isVoidTy() ? nullptr : pickConstant(Ty)));
    return;
  }
  switch (Random.below(6)) {
  case 0:
    return makeDeclaration(*F);
  case 1:
    return F->setLinkage(Random.pick(
        {GlobalValue::ExternalLinkage, GlobalValue::InternalLinkage,
         GlobalValue::WeakAnyLinkage, GlobalValue::LinkOnceODRLinkage,
         GlobalValue::AvailableExternallyLinkage}));
  case 2:
    F->removeFnAttr(Attribute::AlwaysInline);
    F->addFnAttr(Attribute::NoInline);
    return F->addFnAttr(
        Random.pick({Attribute::OptimizeNone, Attribute::ReturnsTwice,
                     Attribute::NoReturn, Attribute::NoDuplicate}));
  case 3:
    return F->addFnAttr(Random.pick({"kernel", "slipstream-lowered"}));
  case 4:
    return F->setName("");
  default:
    if (AttributeSet All = F->getAttributes().getFnAttrs(); All.hasAttributes())
      // LLVM itself stops at an x86 processor that it does not know.
      if (Attribute Chosen = Random.pick(All);
          Chosen.isStringAttribute() && Chosen.getValueAsString() != "x86-64")
        F->addFnAttr(Chosen.getKindAsString(),
                     Random.pick({"", "0", "-1", "4294967296", "2,1", "x"}));
  }
}

Constant *Mutator::changeElement(Constant &Whole) {
  unsigned Count = 0;
  while (Whole.getType()->isAggregateType() && Whole.getAggregateElement(Count))
    if (++Count == 4096)
      return &Whole;
  if (!Count || Random.oneIn(16))
    return pickConstant(Whole.getType());
  unsigned Index = Random.below(Count);
  return ConstantFoldInsertValueInstruction(
      &Whole, changeElement(*Whole.getAggregateElement(Index)), Index);
}

void Mutator::changeVariable(Instruction &I) {
  auto *GV = pickGlobalOperand<GlobalVariable>(I);
  if (!GV && !M.global_empty())
    GV = &Random.pick(M.globals());
  if (!GV || !GV->hasInitializer() || GV->getName().starts_with("llvm."))
    return;
  switch (Random.below(8)) {
  case 0:
    return GV->setConstant(!GV->isConstant());
  case 1:
    return GV->setLinkage(
        Random.pick({GlobalValue::ExternalLinkage, GlobalValue::InternalLinkage,
                     GlobalValue::WeakAnyLinkage}));
  case 2:
    GV->setLinkage(GlobalValue::ExternalLinkage);
    return GV->setInitializer(nullptr);
  case 3: {
    auto *Other = new GlobalVariable(
        M, pickType(), GV->isConstant(), GV->getLinkage(), nullptr, "", GV,
        GV->getThreadLocalMode(), GV->getAddressSpace());
    Other->setInitializer(pickConstant(Other->getValueType()));
    Other->copyAttributesFrom(GV);
    Other->takeName(GV);
    GV->replaceAllUsesWith(Other);
    return GV->eraseFromParent();
  }
  default:
    return GV->setInitializer(changeElement(*GV->getInitializer()));
  }
}

void Mutator::changeModuleMetadata(Instruction &) {
  if (M.named_metadata_empty())
    return;
  NamedMDNode &List = Random.pick(M.named_metadata());
  if (List.getNumOperands() == 0 || List.getName().starts_with("llvm."))
    return;
  unsigned Index = Random.below(List.getNumOperands());
  List.setOperand(Index, changeElement(*List.getOperand(Index)));
}

/// May make a loop, give one a second entry or exit, or skip a call.
void Mutator::addEdge(Instruction &I) {
  Function &F = *I.getFunction();
  if (isa<PHINode>(I) || I.isEHPad() || F.hasPersonalityFn())
    return;
  BasicBlock *From = I.getParent();
  BasicBlock *Rest = From->splitBasicBlock(&I);
  BasicBlock &To = Random.pick(drop_begin(F));

  // Values wait in memory while the edge changes what dominates what.
  SmallVector<Instruction *> Crossing;
  for (Instruction &Definition : instructions(F))
    if (!Definition.getParent()->isEntryBlock() &&
        Definition.isUsedOutsideOfBlock(Definition.getParent()))
      Crossing.push_back(&Definition);
  SmallVector<AllocaInst *> Slots;
  for (Instruction *Definition : Crossing)
    Slots.push_back(DemoteRegToStack(*Definition));
  for (PHINode &Phi : To.phis())
    Phi.addIncoming(pickConstant(Phi.getType()), From);
  Value *Condition = pickValue(Type::getInt1Ty(C), *From->getTerminator());
  ReplaceInstWithInst(From->getTerminator(),
                      BranchInst::Create(&To, Rest, Condition));
  DominatorTree DT(F);
  PromoteMemToReg(Slots, DT);
}

void Mutator::endBlock(Instruction &I) {
  if (!isa<PHINode>(I) && !I.isEHPad())
    changeToUnreachable(&I);
}

/// Where no path leads, an instruction may use its own result.
void Mutator::addUnreachableCycle(Instruction &I) {
  if (!isMovable(I))
    return;
  IRBuilder<> B(BasicBlock::Create(C, "unreachable", I.getFunction()));
  BasicBlock *Block = B.GetInsertBlock();
  Instruction *Copy = I.clone();
  Copy->insertInto(Block, Block->end());
  BasicBlock *Next = Random.oneIn(2) ? Block : I.getParent();
  if (Next->isEntryBlock() || Next->isEHPad())
    Next = Block;
  for (PHINode &Phi : Next->phis())
    Phi.addIncoming(pickConstant(Phi.getType()), Block);
  B.CreateBr(Next);
  Use *U = pickOperand(*Copy);
  if (!U || !U->get()->getType()->isIntOrPtrTy())
    return;
  Value *Old = U->get();
  Instruction *Cycle =
      Old->getType()->isPointerTy()
          ? static_cast<Instruction *>(
                GetElementPtrInst::Create(B.getInt8Ty(), Old, B.getInt64(8)))
          : BinaryOperator::CreateAdd(Old, Old);
  Cycle->insertInto(Block, Block->begin());
  Cycle->setOperand(0, Cycle);
  U->set(Cycle);
}

void slipstream::mutate(Module &M, Dice &Random) {
  static constexpr void (Mutator::*Changes[])(Instruction &) = {
      &Mutator::replaceOperand,  &Mutator::replaceOperand,
      &Mutator::swapOperands,    &Mutator::disguiseOperand,
      &Mutator::erase,           &Mutator::duplicate,
      &Mutator::duplicate,       &Mutator::move,
      &Mutator::changeType,      &Mutator::changeManner,
      &Mutator::changeMetadata,  &Mutator::changeCallee,
      &Mutator::changeSignature, &Mutator::changeFunction,
      &Mutator::changeVariable,  &Mutator::changeModuleMetadata,
      &Mutator::addEdge,         &Mutator::addEdge,
      &Mutator::endBlock,        &Mutator::addUnreachableCycle};
  Mutator Changer(M, Random);
  if (Instruction *I = Changer.pickInstruction(Random.oneIn(2)))
    (Changer.*Random.pick(Changes))(*I);
}
