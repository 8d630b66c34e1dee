//===- Extent.cpp - The memory that the host touches ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/Transfers/Extent.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace slipstream;

using Bounds = std::pair<const SCEV *, const SCEV *>;

static const SCEV *widen(const SCEV *S, ScalarEvolution &SE) {
  return SE.getZeroExtendExpr(S, Type::getInt128Ty(SE.getContext()));
}

static const SCEV *getAddress(Value &Pointer, ScalarEvolution &SE) {
  return SE.getPtrToIntExpr(SE.getSCEV(&Pointer),
                            Type::getInt64Ty(SE.getContext()));
}

/// The least and the greatest value of \p S during \p L.
static Bounds getBounds(const SCEV *S, const Loop &L, ScalarEvolution &SE) {
  if (isa<SCEVCouldNotCompute>(S))
    return {};
  if (SE.isLoopInvariant(S, &L))
    return {widen(S, SE), widen(S, SE)};
  const auto *Series = dyn_cast<SCEVAddRecExpr>(S);
  if (!Series || !Series->isAffine())
    return {};
  const SCEV *Step = Series->getStepRecurrence(SE);
  const SCEV *Steps = SE.getSymbolicMaxBackedgeTakenCount(Series->getLoop());
  auto [Low, High] = getBounds(Series->getStart(), L, SE);
  if (!Low || isa<SCEVCouldNotCompute>(Steps) ||
      SE.getTypeSizeInBits(Steps->getType()) > 64 ||
      !SE.isLoopInvariant(Steps, &L) || !SE.isLoopInvariant(Step, &L))
    return {};
  const SCEV *Zero = SE.getZero(Low->getType());
  const SCEV *Way = SE.getMulExpr(SE.getSignExtendExpr(Step, Low->getType()),
                                  widen(Steps, SE));
  return {SE.getAddExpr(Low, SE.getSMinExpr(Way, Zero)),
          SE.getAddExpr(High, SE.getSMaxExpr(Way, Zero))};
}

static const SCEV *getObjectSize(Value &Object, ScalarEvolution &SE) {
  const DataLayout &DL = SE.getDataLayout();
  Type *Wide = Type::getInt128Ty(SE.getContext());
  std::optional<TypeSize> Size;
  if (auto *Local = dyn_cast<AllocaInst>(&Object))
    Size = Local->getAllocationSize(DL);
  else if (auto *Variable = dyn_cast<GlobalVariable>(&Object);
           Variable && Variable->hasInitializer() &&
           !Variable->isInterposable())
    Size = DL.getTypeAllocSize(Variable->getValueType());
  else if (auto *A = dyn_cast<Argument>(&Object); A && A->hasByValAttr())
    Size = DL.getTypeAllocSize(A->getParamByValType());
  if (Size && !Size->isScalable())
    return SE.getConstant(Wide, *Size);

  auto *Call = dyn_cast<CallBase>(&Object);
  if (!Call || !Call->hasFnAttr(Attribute::AllocSize))
    return nullptr;
  auto [Each, Count] = Call->getFnAttr(Attribute::AllocSize).getAllocSizeArgs();
  const SCEV *Bytes = widen(SE.getSCEV(Call->getArgOperand(Each)), SE);
  return Count ? SE.getMulExpr(
                     Bytes, widen(SE.getSCEV(Call->getArgOperand(*Count)), SE))
               : Bytes;
}

Extent::Extent(const HostAccess &Access, const Loop *L, ScalarEvolution &SE) {
  const SCEV *Address = getAddress(*Access.Pointer, SE);
  auto IsFixed = [&](const SCEV *S) {
    return !isa<SCEVCouldNotCompute>(S) && (!L || SE.isLoopInvariant(S, L));
  };
  if (L)
    std::tie(Low, High) = getBounds(Address, *L, SE);
  else if (IsFixed(Address))
    Low = High = widen(Address, SE);
  const SCEV *Length = Access.Length ? SE.getSCEV(Access.Length) : nullptr;
  if (Low && Length && IsFixed(Length)) {
    High = SE.getAddExpr(High, widen(Length, SE));
    return;
  }
  High = nullptr;
  Value *Object = getUnderlyingObject(Access.Pointer);
  const SCEV *Start = getAddress(*Object, SE);
  if (const SCEV *Size = getObjectSize(*Object, SE); Size && IsFixed(Start)) {
    Low = widen(Start, SE);
    High = SE.getAddExpr(Low, Size);
  }
}

/// The expander itself turns down what is defined earlier in the same block.
static bool isAvailable(const SCEV *S, const SCEVExpander &Expander,
                        const Instruction &Before) {
  return Expander.isSafeToExpandAt(S, Before.getParent()->getTerminator()) &&
         !SCEVExprContains(S, [&](const SCEV *Part) {
           const auto *Unknown = dyn_cast<SCEVUnknown>(Part);
           const auto *I =
               Unknown ? dyn_cast<Instruction>(Unknown->getValue()) : nullptr;
           return I && I->getParent() == Before.getParent() &&
                  !I->comesBefore(&Before);
         });
}

AddressRange Extent::expand(SCEVExpander &Expander, Instruction &Before) const {
  IRBuilder<> B(&Before);
  AddressRange All{B.getInt64(0), B.getInt64(UINT64_MAX)};
  auto Expand = [&](const SCEV *S) -> Value * {
    // The bounds of an access that does not happen may be poison.
    return S && isAvailable(S, Expander, Before)
               ? B.CreateFreeze(
                     Expander.expandCodeFor(S, S->getType(), &Before))
               : nullptr;
  };
  Value *Begin = Expand(Low);
  if (!Begin)
    return All;
  Value *End = Expand(High);
  if (!End)
    End = B.getIntN(128, UINT64_MAX);
  // An address that wraps around may be anywhere.
  Value *Wraps = B.CreateIsNotNull(B.CreateLShr(B.CreateOr(Begin, End), 64));
  return {
      B.CreateSelect(Wraps, All.Begin, B.CreateTrunc(Begin, B.getInt64Ty())),
      B.CreateSelect(Wraps, All.End, B.CreateTrunc(End, B.getInt64Ty()))};
}
