//===- Invariants.cpp - Leave arithmetic to the host ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments/Packing/Invariants.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include <map>

using namespace llvm;
using namespace slipstream;

static constexpr unsigned WordBits = 32;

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

/// `X / D` is `(X * Multiplier + Addend) >> Shift`. All three are i64s.
struct Reciprocal {
  Value *Multiplier = nullptr, *Addend = nullptr, *Shift = nullptr;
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

Invariants::Invariants(Function &Kernel, const FieldLoads &Fields) {
  for (Argument &Parameter : Kernel.args())
    if (Parameter.getType()->isIntegerTy(Step::MaxBits))
      Known.insert(&Parameter);
  for (BasicBlock *BB : ReversePostOrderTraversal(&Kernel))
    for (Instruction &I : *BB) {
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

/// The reciprocal is rounded up if the error then stays small enough. If not,
/// it is rounded down, and the dividend counts as one more.
static Reciprocal createReciprocal(IRBuilderBase &B, Value *Divisor) {
  Value *One = B.getInt64(1);
  auto Widen = [&](Value *V) { return B.CreateZExt(V, B.getInt64Ty()); };
  auto Narrow = [&](Value *V) { return B.CreateTrunc(V, B.getInt32Ty()); };
  Divisor = B.CreateBinaryIntrinsic(Intrinsic::umax, Divisor, B.getInt32(1));
  Value *Log = B.CreateSub(
      B.getInt32(WordBits - 1),
      B.CreateBinaryIntrinsic(Intrinsic::ctlz, Divisor, B.getFalse()));
  Value *Shift = Widen(B.CreateAdd(Log, B.getInt32(WordBits)));
  // One less than the power keeps it within 32 bits for a power of two.
  Value *Down = Narrow(
      B.CreateUDiv(B.CreateSub(B.CreateShl(One, Shift), One), Widen(Divisor)));
  Value *Up = B.CreateAdd(Down, B.getInt32(1));
  // The error is 0 only for a power of two, where Up has wrapped.
  Value *Error = B.CreateMul(Up, Divisor);
  Value *RoundsUp = B.CreateICmpULT(B.CreateSub(Error, B.getInt32(1)),
                                    B.CreateShl(B.getInt32(1), Log));
  return {Widen(B.CreateSelect(RoundsUp, Up, Down)),
          B.CreateSelect(RoundsUp, B.getInt64(0), Widen(Down)), Shift};
}

static Value *createQuotient(IRBuilderBase &B, Value *X, const Reciprocal &R) {
  Value *Product =
      B.CreateNUWMul(B.CreateZExt(X, B.getInt64Ty()), R.Multiplier);
  return B.CreateTrunc(B.CreateLShr(B.CreateNUWAdd(Product, R.Addend), R.Shift),
                       X->getType());
}

static bool isSigned(const Instruction &Division) {
  return Division.getOpcode() == Instruction::SDiv ||
         Division.getOpcode() == Instruction::SRem;
}

static Value *createMagnitude(IRBuilderBase &B, Value *V) {
  return B.CreateBinaryIntrinsic(Intrinsic::abs, V, B.getFalse());
}

/// \p R is that of the divisor's magnitude.
static void useReciprocal(Instruction &Division, const Reciprocal &R) {
  IRBuilder<> B(&Division);
  unsigned Opcode = Division.getOpcode();
  Value *X = Division.getOperand(0), *Divisor = Division.getOperand(1);
  Value *Quotient;
  if (isSigned(Division)) {
    Value *Sign = B.CreateAShr(B.CreateXor(X, Divisor), WordBits - 1);
    Quotient = createQuotient(B, createMagnitude(B, X), R);
    Quotient = B.CreateSub(B.CreateXor(Quotient, Sign), Sign);
  } else {
    Quotient = createQuotient(B, X, R);
  }
  Division.replaceAllUsesWith(
      Opcode == Instruction::UDiv || Opcode == Instruction::SDiv
          ? Quotient
          : B.CreateSub(X, B.CreateMul(Quotient, Divisor)));
  Division.eraseFromParent();
}

static void useReciprocals(Function &Kernel, const FieldLoads &Fields,
                           uint64_t MaxDivisors) {
  Invariants Known(Kernel, Fields);
  MapVector<std::pair<Instruction *, unsigned>, SmallVector<Instruction *>>
      Groups;
  for (Instruction &I : instructions(Kernel))
    if (dividesByInvariant(I, Known) && !Known.contains(&I))
      Groups[{cast<Instruction>(I.getOperand(1)), isSigned(I)}].push_back(&I);
  for (auto &[Key, Divisions] : Groups) {
    if (!MaxDivisors--)
      return;
    auto [Divisor, IsSigned] = Key;
    IRBuilder<> B(Divisor->getNextNode());
    Reciprocal R =
        createReciprocal(B, IsSigned ? createMagnitude(B, Divisor) : Divisor);
    for (Instruction *Division : Divisions)
      useReciprocal(*Division, R);
  }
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
  } else if (!I) {
    New.Operation = Step::Input;
    New.Operands = {cast<Argument>(V).getArgNo()};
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
  using namespace PatternMatch;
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
