//===- Invariants.cpp - Leave arithmetic to the host ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments/Packing/Invariants.h"
#include "Arguments/Packing/Reciprocal.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include <map>

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace slipstream;

namespace {
/// The values of a kernel that the host can compute.
class Invariants {
public:
  Invariants(Function &Kernel, const FieldLoads &Fields);

  bool contains(const Value *V) const {
    if (isa<ConstantInt>(V))
      return V->getType()->isIntegerTy() &&
             V->getType()->getIntegerBitWidth() <= Step::MaxBits;
    return Known.contains(V);
  }
  /// Each comes after its operands.
  ArrayRef<Instruction *> getInstructions() const { return InOrder; }

private:
  SmallPtrSet<const Value *, 32> Known;
  SmallVector<Instruction *> InOrder;
};

class FormulaWriter {
public:
  FormulaWriter(EntryBuilder &Entry, const FieldLoads &Fields)
      : Entry(Entry), Fields(Fields) {}

  /// A value of the prologue to replace \p I by.
  Value *createSlotFor(Instruction &I);

private:
  uint64_t addStep(const Step &New);
  uint64_t describe(Value &V);
  Value *getSlot(uint64_t Index, Type *Ty);

  EntryBuilder &Entry;
  const FieldLoads &Fields;
  std::map<Step, uint64_t> Numbers;
  DenseMap<Value *, uint64_t> Described;
  DenseMap<uint64_t, Value *> Slots;
};
} // namespace

/// The parameter, if \p V is the number in its slot. flang gives a number the
/// type of a pointer.
static const Argument *getNumberParameter(const Value &V) {
  if (!V.getType()->isIntegerTy(Step::MaxBits))
    return nullptr;
  const auto *Cast = dyn_cast<PtrToIntInst>(&V);
  const auto *Parameter = dyn_cast<Argument>(Cast ? Cast->getOperand(0) : &V);
  return Parameter &&
                 (!Cast || all_of(Parameter->users(), IsaPred<PtrToIntInst>))
             ? Parameter
             : nullptr;
}

Invariants::Invariants(Function &Kernel, const FieldLoads &Fields) {
  for (Argument &Parameter : Kernel.args())
    if (getNumberParameter(Parameter))
      Known.insert(&Parameter);
  for (BasicBlock *BB : ReversePostOrderTraversal(&Kernel))
    for (Instruction &I : *BB) {
      if (getNumberParameter(I)) {
        Known.insert(&I);
        continue;
      }
      std::optional<StepKind> Kind = getStepKind(I);
      if (Kind ? all_of(seq(Kind->Operands),
                        [&](unsigned N) { return contains(I.getOperand(N)); })
               : Fields.contains(&I) && I.getType()->isIntegerTy()) {
        Known.insert(&I);
        InOrder.push_back(&I);
      }
    }
}

static bool dividesByInvariant(const Instruction &I, const Invariants &Known) {
  return I.isIntDivRem() && !isa<Constant>(I.getOperand(1)) &&
         Known.contains(I.getOperand(1)) &&
         (Known.contains(&I) || I.getType()->isIntegerTy(WordBits));
}

unsigned slipstream::countInvariantDivisions(Function &Kernel) {
  Invariants Known(Kernel, {});
  return count_if(instructions(Kernel), [&](const Instruction &I) {
    return dividesByInvariant(I, Known);
  });
}

static void useReciprocals(Function &Kernel, const FieldLoads &Fields,
                           uint64_t MaxDivisors) {
  Invariants Known(Kernel, Fields);
  MapVector<std::pair<Value *, unsigned>, SmallVector<Instruction *>> Groups;
  for (Instruction &I : instructions(Kernel))
    if (dividesByInvariant(I, Known) && !Known.contains(&I))
      Groups[{I.getOperand(1), isSignedDivision(I)}].push_back(&I);
  if (Groups.empty())
    return;
  DominatorTree DT(Kernel);
  AssumptionCache Assumptions(Kernel);
  SimplifyQuery Query(Kernel.getDataLayout(), &DT, &Assumptions);
  for (auto &Divisions : make_second_range(Groups))
    if (MaxDivisors) {
      --MaxDivisors;
      useReciprocal(Divisions, Query);
    }
}

/// Anything else follows from the thread's place, and so is not made poison by
/// an empty loop.
static bool mayDependOnArguments(Value &V, const FieldLoads &Fields,
                                 unsigned Depth = 0) {
  constexpr unsigned MaxSteps = 8;
  auto *I = dyn_cast<Instruction>(&V);
  if (!I)
    return isa<Argument>(V);
  return Fields.contains(I) || Depth == MaxSteps ||
         any_of(I->operands(), [&](Value *Operand) {
           return mayDependOnArguments(*Operand, Fields, Depth + 1);
         });
}

/// A kernel first asks whether its loop has any iterations, and then whether
/// the thread has one. With a bound of 0 for "none", the second test is enough.
static void mergeEntryTests(Function &Kernel, const FieldLoads &Fields) {
  Invariants Known(Kernel, Fields);
  BasicBlock *Start = Kernel.getEntryBlock().getSingleSuccessor();
  Value *HasAny, *HasOwn;
  BasicBlock *Second, *Exit, *Body, *OtherExit;
  if (!match(Start->getTerminator(), m_Br(m_Value(HasAny), Second, Exit)) ||
      !match(Second->getTerminator(), m_Br(m_Value(HasOwn), Body, OtherExit)) ||
      !Known.contains(HasAny) || Exit != OtherExit || Exit == Body ||
      !Second->getSinglePredecessor() || !Exit->phis().empty() ||
      !all_of(drop_end(*Second), [&](Instruction &I) {
        return Fields.contains(&I) || isSafeToSpeculativelyExecute(&I);
      }))
    return;
  Value *TakesPart = nullptr;
  if (auto *Both = dyn_cast<BinaryOperator>(HasOwn);
      Both && Both->getOpcode() == Instruction::And) {
    TakesPart = Both->getOperand(0);
    HasOwn = Both->getOperand(1);
  }
  auto *Test = dyn_cast<ICmpInst>(HasOwn);
  if (!Test || Test->getParent() != Second || !Test->isRelational() ||
      !Test->isUnsigned() || !Test->isStrictPredicate())
    return;
  unsigned Bound = Test->getPredicate() == CmpInst::ICMP_ULT;
  Value *End = Test->getOperand(Bound);
  if (!Known.contains(End) ||
      mayDependOnArguments(*Test->getOperand(!Bound), Fields) ||
      (TakesPart && mayDependOnArguments(*TakesPart, Fields)))
    return;
  for (Instruction &I : drop_end(*Second))
    I.dropUBImplyingAttrsAndMetadata();
  Test->dropPoisonGeneratingFlags();
  Test->setOperand(Bound,
                   IRBuilder<>(Test).CreateSelect(
                       HasAny, End, Constant::getNullValue(End->getType())));
  ReplaceInstWithInst(Start->getTerminator(), BranchInst::Create(Second));
}

uint64_t FormulaWriter::addStep(const Step &New) {
  Formula &Steps = Entry.getSignature().Steps;
  auto [Found, IsNew] = Numbers.try_emplace(New, Steps.size());
  if (IsNew)
    Steps.push_back(New);
  return Found->second;
}

uint64_t FormulaWriter::describe(Value &V) {
  if (auto Found = Described.find(&V); Found != Described.end())
    return Found->second;
  auto *I = dyn_cast<Instruction>(&V);
  Step New{"", V.getType()->getScalarSizeInBits(), {}};
  if (auto *Number = dyn_cast<ConstantInt>(&V)) {
    New.Operation = Step::Constant;
    New.Operands = {Number->getZExtValue()};
  } else if (const Argument *Parameter = getNumberParameter(V)) {
    New.Operation = Step::Input;
    New.Operands = {Parameter->getArgNo()};
  } else if (std::optional<StepKind> Kind = getStepKind(*I)) {
    New.Operation = Kind->Operation;
    for (unsigned Index : seq(Kind->Operands))
      New.Operands.push_back(describe(*I->getOperand(Index)));
  } else {
    New = Fields.lookup(I);
  }
  return Described[&V] = addStep(New);
}

Value *FormulaWriter::getSlot(uint64_t Index, Type *Ty) {
  Value *&Slot = Slots[Index];
  if (!Slot) {
    Entry.getSignature().Values.push_back(Index);
    Slot = Entry.addSlot(Ty, "value");
  }
  return Slot;
}

Value *FormulaWriter::createSlotFor(Instruction &I) {
  IRBuilderBase &B = Entry.getPrologue();
  uint64_t Index = describe(I), Bits = Entry.getSignature().Steps[Index].Bits;
  Type *Ty = I.getType();
  if (Ty->isPointerTy())
    return B.CreateAddrSpaceCast(getSlot(Index, B.getPtrTy()), Ty);
  return B.CreateBitCast(getSlot(Index, B.getIntNTy(Bits)), Ty);
}

/// Whether \p I, an invariant, is better left to the device: a conversion shows
/// the back end how wide its operand is, and a slot has to be tested anyway.
static bool staysOnDevice(const Instruction &I) {
  return isa<CastInst, FreezeInst, ICmpInst>(I) ||
         match(&I, m_And(m_Value(), m_SpecificInt(UINT32_MAX))) ||
         match(&I, m_AShr(m_Value(), m_SpecificInt(WordBits))) ||
         match(&I, m_Shl(m_Value(), m_SpecificInt(WordBits)));
}

void slipstream::passInvariants(EntryBuilder &Entry, const FieldLoads &Fields,
                                uint64_t Room) {
  Function &Copy = Entry.getCopy();
  // A reciprocal and its divisor take four slots. They may fill half the room.
  useReciprocals(Copy, Fields, Room / 8);
  mergeEntryTests(Copy, Fields);

  // Users come first, so it is known which of them are left on the device.
  Invariants Known(Copy, Fields);
  SmallPtrSet<const User *, 32> OnHost;
  SmallSetVector<Instruction *, 16> Results;
  for (Instruction *I : reverse(Known.getInstructions())) {
    bool IsNeeded =
        any_of(I->users(), [&](User *U) { return !OnHost.contains(U); });
    if (IsNeeded && (staysOnDevice(*I) || Results.size() >= Room))
      continue;
    OnHost.insert(I);
    if (IsNeeded)
      Results.insert(I);
  }
  for (Instruction *Load : make_first_range(Fields))
    if (!OnHost.contains(Load))
      Results.insert(Load);

  // All are described before any is replaced.
  FormulaWriter Writer(Entry, Fields);
  SmallVector<Value *> Slots;
  for (Instruction *I : Results)
    Slots.push_back(Writer.createSlotFor(*I));
  for (auto [I, Slot] : zip(Results, Slots))
    I->replaceAllUsesWith(Slot);
}
