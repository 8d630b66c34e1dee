// The cost model: how much work each basic block stands for. docs/simulator.md
// says where the weights come from.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "retarget/Retarget.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/CodeMetrics.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BypassSlowDivision.h"
#include "llvm/Transforms/Utils/LowerMemIntrinsics.h"

using namespace llvm;
using namespace slipsim;

namespace {
/// The weights of one operation on narrow and on 64-bit operands.
struct Weights {
  unsigned Narrow, Wide;

  unsigned of(const Value &V) const {
    return V.getType()->getScalarSizeInBits() > 32 ? Wide : Narrow;
  }
};

struct DivisionWeights {
  Weights ByVariable, ByConstant;
};
} // namespace

static constexpr DivisionWeights UnsignedDivision{{18, 72}, {2, 11}};
static constexpr DivisionWeights SignedDivision{{24, 88}, {3, 15}};
static constexpr unsigned DivisionByPowerOfTwo = 3;
static constexpr Weights FloatDivision{9, 15};
static constexpr Weights SquareRoot{9, 17};
/// A multiplication and a subtraction, given the quotient.
static constexpr unsigned RemainderFromQuotient = 2;
/// From this size on, the back end copies and fills memory with a loop.
static constexpr uint64_t MinLoopBytes = 128;

static void expandLargeMemoryIntrinsics(Function &F) {
  TargetTransformInfo TTI(F.getDataLayout());
  SmallVector<MemIntrinsic *> Large;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<MemIntrinsic>(&I)) {
      auto *Bytes = dyn_cast<ConstantInt>(Call->getLength());
      if (!Bytes || Bytes->getZExtValue() >= MinLoopBytes)
        Large.push_back(Call);
    }
  for (MemIntrinsic *Call : Large) {
    if (auto *Copy = dyn_cast<MemCpyInst>(Call))
      expandMemCpyAsLoop(Copy, TTI);
    else if (auto *Set = dyn_cast<MemSetInst>(Call))
      expandMemSetAsLoop(Set);
    else if (!expandMemMoveAsLoop(cast<MemMoveInst>(Call), TTI))
      continue;
    Call->eraseFromParent();
  }
}

/// A GPU divides in 32 bits whenever both 64-bit operands turn out to fit.
/// Charging the full price for those would flatter any pass that removes them.
static void bypassWideDivisions(Function &F) {
  const DenseMap<unsigned, unsigned> Widths{{64, 32}};
  for (BasicBlock *BB : to_vector(make_pointer_range(F)))
    bypassSlowDivision(BB, Widths);
}

static bool hasQuotientBeside(const Instruction &Remainder) {
  unsigned Opcode = Remainder.getOpcode() == Instruction::SRem
                        ? Instruction::SDiv
                        : Instruction::UDiv;
  return any_of(*Remainder.getParent(), [&](const Instruction &I) {
    return I.getOpcode() == Opcode &&
           equal(I.operand_values(), Remainder.operand_values());
  });
}

static unsigned weighDivision(const Instruction &I, const DivisionWeights &W) {
  using namespace PatternMatch;
  if (match(I.getOperand(1), m_Power2()))
    return DivisionByPowerOfTwo;
  return (isa<Constant>(I.getOperand(1)) ? W.ByConstant : W.ByVariable).of(I);
}

static unsigned weighRemainder(const Instruction &I, const DivisionWeights &W) {
  return hasQuotientBeside(I) ? RemainderFromQuotient : weighDivision(I, W);
}

static unsigned weighMemoryIntrinsic(const MemIntrinsic &Call) {
  auto *Bytes = dyn_cast<ConstantInt>(Call.getLength());
  if (!Bytes)
    return 1;
  auto CountPieces = [&](MaybeAlign Alignment) {
    return divideCeil(Bytes->getZExtValue(),
                      std::min<uint64_t>(Alignment.valueOrOne().value(), 8));
  };
  auto *Copy = dyn_cast<MemTransferInst>(&Call);
  return CountPieces(Call.getDestAlign()) +
         (Copy ? CountPieces(Copy->getSourceAlign()) : 0);
}

static unsigned weighIntrinsic(const IntrinsicInst &Call) {
  if (Call.isAssumeLikeIntrinsic())
    return 0;
  if (auto *Memory = dyn_cast<MemIntrinsic>(&Call))
    return weighMemoryIntrinsic(*Memory);
  StringRef Name = Call.getCalledFunction()->getName();
  Name.consume_front("llvm.");
  Name.consume_front("nvvm.");
  if (Name.contains(".approx"))
    return 1;
  if (Name.starts_with("sqrt."))
    return SquareRoot.of(Call);
  if (Name.starts_with("div.") || Name.starts_with("rcp."))
    return FloatDivision.of(Call);
  return 1;
}

static unsigned weigh(const Instruction &I) {
  switch (I.getOpcode()) {
  // These only rename registers, or fold into their users.
  case Instruction::AddrSpaceCast:
  case Instruction::Alloca:
  case Instruction::BitCast:
  case Instruction::ExtractElement:
  case Instruction::ExtractValue:
  case Instruction::Freeze:
  case Instruction::InsertElement:
  case Instruction::InsertValue:
  case Instruction::IntToPtr:
  case Instruction::PHI:
  case Instruction::PtrToInt:
  case Instruction::Trunc:
    return 0;
  case Instruction::GetElementPtr:
    return count_if(cast<GetElementPtrInst>(I).indices(),
                    [](const Use &Index) { return !isa<Constant>(Index); });
  case Instruction::Br:
    return cast<BranchInst>(I).isConditional();
  case Instruction::UDiv:
    return weighDivision(I, UnsignedDivision);
  case Instruction::SDiv:
    return weighDivision(I, SignedDivision);
  case Instruction::URem:
    return weighRemainder(I, UnsignedDivision);
  case Instruction::SRem:
    return weighRemainder(I, SignedDivision);
  case Instruction::FDiv:
  case Instruction::FRem:
    return FloatDivision.of(I);
  default:
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    return Call ? weighIntrinsic(*Call) : 1;
  }
}

BlockWork slipsim::weighBlocks(Module &M) {
  BlockWork Work;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    expandLargeMemoryIntrinsics(F);
    bypassWideDivisions(F);
    AssumptionCache Assumptions(F);
    SmallPtrSet<const Value *, 32> OnlyAssumed;
    CodeMetrics::collectEphemeralValues(&F, &Assumptions, OnlyAssumed);
    for (Instruction &I : instructions(F))
      Work[I.getParent()] += OnlyAssumed.contains(&I) ? 0 : weigh(I);
  }
  return Work;
}
