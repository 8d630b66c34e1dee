//===- Updates.cpp - Accesses that only accumulate ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/Updates.h"
#include "Device/Lowering/Building.h"
#include "Support/Lookup.h"
#include "Target/GPUTarget.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace slipstream;

static bool isMinMax(RecurKind Kind) {
  return RecurrenceDescriptor::isMinMaxRecurrenceKind(Kind);
}

Value *ReductionOperator::create(IRBuilderBase &B, Value *X, Value *Y) const {
  if (isMinMax(Kind))
    return createMinMaxOp(B, Kind, X, Y);
  return B.CreateBinOp(static_cast<Instruction::BinaryOps>(
                           RecurrenceDescriptor::getOpcode(Kind)),
                       X, Y);
}

std::optional<AtomicRMWInst::BinOp> ReductionOperator::getAtomic() const {
  if (!getType()->isIntegerTy(32) && !getType()->isIntegerTy(64))
    return std::nullopt;
  switch (Kind) {
  case RecurKind::Add:
    return AtomicRMWInst::Add;
  case RecurKind::And:
    return AtomicRMWInst::And;
  case RecurKind::Or:
    return AtomicRMWInst::Or;
  case RecurKind::Xor:
    return AtomicRMWInst::Xor;
  case RecurKind::SMin:
    return AtomicRMWInst::Min;
  case RecurKind::SMax:
    return AtomicRMWInst::Max;
  case RecurKind::UMin:
    return AtomicRMWInst::UMin;
  case RecurKind::UMax:
    return AtomicRMWInst::UMax;
  default:
    return std::nullopt;
  }
}

static RecurKind getCalledOperator(const CallInst &Call, unsigned Operand) {
  switch (getMathIntrinsic(Call)) {
  case Intrinsic::fmuladd:
    return Operand == 2 ? RecurKind::FAdd : RecurKind::None;
  case Intrinsic::minnum:
    return RecurKind::FMin;
  case Intrinsic::maxnum:
    return RecurKind::FMax;
  default:
    return RecurKind::None;
  }
}

/// The operator that the user of \p U applies to it.
static RecurKind getArithmetic(const Use &U) {
  const auto *I = cast<Instruction>(U.getUser());
  bool IsFirst = U.getOperandNo() == 0;
  switch (I->getOpcode()) {
  case Instruction::Add:
    return RecurKind::Add;
  case Instruction::Sub:
    return IsFirst ? RecurKind::Add : RecurKind::None;
  case Instruction::Mul:
    return RecurKind::Mul;
  case Instruction::And:
    return RecurKind::And;
  case Instruction::Or:
    return RecurKind::Or;
  case Instruction::Xor:
    return RecurKind::Xor;
  case Instruction::FAdd:
    return RecurKind::FAdd;
  case Instruction::FSub:
    return IsFirst ? RecurKind::FAdd : RecurKind::None;
  case Instruction::FMul:
    return RecurKind::FMul;
  case Instruction::Call:
    return getCalledOperator(*cast<CallInst>(I), U.getOperandNo());
  default:
    return RecurKind::None;
  }
}

/// The operator that gives \p Chosen if \p Test holds, and else \p Other.
static RecurKind getChoice(const CmpInst &Test, const Value *Chosen,
                           const Value *Other) {
  bool IsSwapped = Test.getOperand(0) != Chosen;
  if (Test.getOperand(IsSwapped) != Chosen ||
      Test.getOperand(!IsSwapped) != Other || !Test.hasOneUse())
    return RecurKind::None;
  switch (CmpInst::getStrictPredicate(IsSwapped ? Test.getSwappedPredicate()
                                                : Test.getPredicate())) {
  case CmpInst::ICMP_SLT:
    return RecurKind::SMin;
  case CmpInst::ICMP_SGT:
    return RecurKind::SMax;
  case CmpInst::ICMP_ULT:
    return RecurKind::UMin;
  case CmpInst::ICMP_UGT:
    return RecurKind::UMax;
  case CmpInst::FCMP_OLT:
    return RecurKind::FMin;
  case CmpInst::FCMP_OGT:
    return RecurKind::FMax;
  default:
    return RecurKind::None;
  }
}

namespace {
/// What becomes of a loaded value, if it is only stored again.
struct Outcome {
  RecurKind Kind = RecurKind::None;
  StoreInst *Store = nullptr;
};
} // namespace

/// `a = a + x - y`, possibly in a wider type.
static Outcome followArithmetic(LoadInst &Load) {
  RecurKind Kind = RecurKind::None;
  for (Instruction *I = &Load; I->hasOneUse();) {
    const Use &U = *I->use_begin();
    I = cast<Instruction>(U.getUser());
    if (auto *Store = dyn_cast<StoreInst>(I))
      return {Kind, Store};
    if (isa<ZExtInst, SExtInst, TruncInst, FPExtInst, FPTruncInst>(I) &&
        I->getType()->getScalarSizeInBits() >=
            Load.getType()->getScalarSizeInBits())
      continue;
    RecurKind Step = getArithmetic(U);
    if (Step == RecurKind::None || (Kind != RecurKind::None && Step != Kind))
      break;
    Kind = Step;
  }
  return {};
}

/// `a = x > a ? x : a`
static Outcome followSelect(LoadInst &Load) {
  for (User *U : Load.users()) {
    auto *Select = dyn_cast<SelectInst>(U);
    auto *Test = Select ? dyn_cast<CmpInst>(Select->getCondition()) : nullptr;
    if (Test && Load.hasNUses(2) && Select->hasOneUse())
      return {getChoice(*Test, Select->getTrueValue(), Select->getFalseValue()),
              dyn_cast<StoreInst>(Select->user_back())};
  }
  return {};
}

/// `if (x > a) a = x`
static Outcome followBranch(LoadInst &Load) {
  auto *Branch = dyn_cast<BranchInst>(Load.getParent()->getTerminator());
  auto *Test = Load.hasOneUse() ? dyn_cast<CmpInst>(Load.user_back()) : nullptr;
  if (!Test || !Branch || !Branch->isConditional() ||
      Branch->getCondition() != Test)
    return {};
  BasicBlock *Then = Branch->getSuccessor(0), *After = Branch->getSuccessor(1);
  auto *Store = dyn_cast<StoreInst>(&Then->front());
  if (!Store || Then->size() != 2 || !Then->getSinglePredecessor() ||
      Then->getSingleSuccessor() != After ||
      any_of(After->phis(), [&](PHINode &Phi) {
        return Phi.getIncomingValueForBlock(Then) !=
               Phi.getIncomingValueForBlock(Load.getParent());
      }))
    return {};
  return {getChoice(*Test, Store->getValueOperand(), &Load), Store};
}

/// \p Accesses are all that could write the element.
static Outcome matchUpdate(LoadInst &Load, ArrayRef<Instruction *> Accesses) {
  Outcome Found = followArithmetic(Load);
  if (!Found.Store)
    Found = followSelect(Load);
  if (Found.Store && Found.Store->getParent() != Load.getParent())
    return {};
  if (!Found.Store)
    Found = followBranch(Load);

  const DataLayout &DL = Load.getDataLayout();
  auto GetDistance = [&](StoreInst &Store) {
    return Store.getPointerOperand()->getPointerOffsetFrom(
        Load.getPointerOperand(), DL);
  };
  if (!Found.Store || !Load.isSimple() || !Found.Store->isSimple() ||
      Found.Store->getValueOperand()->getType() != Load.getType() ||
      GetDistance(*Found.Store) != 0)
    return {};
  for (Instruction *I = &Load; I && I != Found.Store; I = I->getNextNode())
    if (auto *Other = dyn_cast<StoreInst>(I);
        Other && is_contained(Accesses, I) &&
        GetDistance(*Other).value_or(0) == 0)
      return {};
  return Found;
}

/// The loads and stores of \p Accesses, if they pair up into updates of \p Ty.
/// All must have the operator \p Kind, which the first sets if it is None.
static std::optional<SmallVector<Update, 2>>
pairUp(ArrayRef<Instruction *> Accesses, Type *Ty, RecurKind &Kind) {
  SmallVector<Update, 2> Updates;
  SmallPtrSet<const Instruction *, 8> Paired;
  for (Instruction *I : Accesses) {
    auto *Load = dyn_cast<LoadInst>(I);
    if (!Load)
      continue;
    Outcome Found = matchUpdate(*Load, Accesses);
    if (Kind == RecurKind::None)
      Kind = Found.Kind;
    if (Kind == RecurKind::None || Found.Kind != Kind ||
        Load->getType() != Ty || !Paired.insert(Found.Store).second ||
        Load->getAlign() < Load->getDataLayout().getTypeStoreSize(Ty))
      return std::nullopt;
    Updates.push_back({Load, Found.Store});
  }
  if (2 * Updates.size() != Accesses.size())
    return std::nullopt;
  return Updates;
}

/// The number that fills \p V. Null for a user's initialiser, which is a call.
static Constant *getInitialValue(const ReductionVariable &V) {
  if (!V.Init)
    return nullptr;
  SmallVector<Constant *, 2> Initials;
  for (BasicBlock *BB : V.Init->Blocks)
    for (Instruction &I : *BB)
      if (I.mayHaveSideEffects())
        Initials.push_back(
            isa<StoreInst>(I) ? dyn_cast<Constant>(I.getOperand(0)) : nullptr);
  if (Initials.empty() || !all_equal(Initials) ||
      !isa_and_nonnull<ConstantInt, ConstantFP>(Initials.front()))
    return nullptr;
  unsigned Bits = Initials.front()->getType()->getScalarSizeInBits();
  return Bits <= 64 && Initials.size() * Bits == V.ElementSize * 8
             ? Initials.front()
             : nullptr;
}

/// Fails for a user's combiner, which is a call too.
static std::optional<ReductionOperator>
matchOperator(const ReductionVariable &V) {
  Constant *Initial = getInitialValue(V);
  if (!Initial)
    return std::nullopt;
  Type *Ty = Initial->getType();
  SmallVector<Instruction *> Accesses;
  for (Instruction &I : instructions(*V.Combine))
    if (I.mayReadOrWriteMemory() &&
        !(isa<LoadInst>(I) &&
          getUnderlyingObject(I.getOperand(0)) == V.Combine->getArg(1)))
      Accesses.push_back(&I);
  RecurKind Kind = RecurKind::None;
  auto Parts = pairUp(Accesses, Ty, Kind);
  if (!Parts || Parts->size() * Ty->getScalarSizeInBits() != V.ElementSize * 8)
    return std::nullopt;
  return ReductionOperator{Kind, Initial};
}

std::optional<ArrayUpdates>
slipstream::matchUpdates(const ReductionVariable &V) {
  std::optional<ReductionOperator> Operator = matchOperator(V);
  if (!Operator)
    return std::nullopt;
  auto Updates = pairUp(V.Accesses, Operator->getType(), Operator->Kind);
  auto MayGoElsewhere = [&](const Update &U) {
    SmallVector<const Value *> Objects;
    getUnderlyingObjects(U.Load->getPointerOperand(), Objects, nullptr,
                         FullLookup);
    return Objects.size() != 1;
  };
  if (!Updates || any_of(*Updates, MayGoElsewhere))
    return std::nullopt;
  return ArrayUpdates{*Operator, *Updates};
}

bool slipstream::inlineUpdates(ArrayRef<ReductionVariable> Variables,
                               const RuntimeUseAnalysis::Result &Uses) {
  constexpr unsigned MaxInstructions = 500;
  SetVector<CallInst *> Calls;
  bool Changed = false;
  auto Consider = [&](User *U) {
    auto *Call = dyn_cast<CallInst>(U);
    // The index of `a[k[i]] = fmax(a[k[i]], x)` is otherwise loaded twice.
    if (Call && isPureMath(*Call) && !Call->doesNotAccessMemory()) {
      Call->setDoesNotAccessMemory();
      Changed = true;
    }
    Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    auto Use = Uses.find(Callee);
    if (Use != Uses.end() && !Use->second.hasAny(RuntimeUse::State) &&
        !Call->isNoInline() &&
        Callee->getInstructionCount() <= MaxInstructions &&
        isInlineViable(*Callee).isSuccess())
      Calls.insert(Call);
  };
  SetVector<Instruction *> Accesses;
  for (const ReductionVariable &V : Variables)
    if (getInitialValue(V))
      Accesses.insert(V.Accesses.begin(), V.Accesses.end());
  for (Instruction *I : Accesses)
    if (isa<LoadInst>(I))
      for_each(I->users(), Consider);
  for (size_t Index = 0; Index != Accesses.size(); ++Index) {
    Consider(Accesses[Index]);
    // A lambda gets the address in a closure, perhaps by reference.
    auto *Store = dyn_cast<StoreInst>(Accesses[Index]);
    if (!Store || !Store->getValueOperand()->getType()->isPointerTy())
      continue;
    if (auto *Holder = dyn_cast<AllocaInst>(
            getUnderlyingObject(Store->getPointerOperand())))
      for (Instruction *I : getAccesses(*Holder))
        Accesses.insert(I);
  }
  for (CallInst *Call : Calls)
    inlineCall(*Call);
  return Changed || !Calls.empty();
}
