//===- OverlapCheck.cpp - Run-time checks for overlap ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Memory/OverlapCheck.h"
#include "Support/Compat.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace slipstream;

/// Marks the arm that stays as it was, so that it is not checked again.
static constexpr const char *FallbackMark = "slipstream.loop.fallback";
/// Bounds the code that is copied.
static constexpr unsigned MaxLoopSize = 200;
/// Accesses at most this many bytes apart are checked as one.
static constexpr unsigned MaxGap = 256;
static constexpr unsigned MaxAddressDepth = 10;
/// Rough numbers of instructions for the parts of a check.
static constexpr unsigned RangeCost = 6, PairCost = 3;
/// Loops too short to repay a check run rolled, which must not cost much.
static constexpr unsigned MaxShortTrips = 6;

static int64_t getSize(const Instruction &Access) {
  return static_cast<int64_t>(MemoryLocation::get(&Access).Size.getValue());
}

void slipstream::setAddress(Instruction &Access, Value *Address) {
  Access.setOperand(isa<StoreInst>(Access) ? 1 : 0, Address);
}

/// Whether \p Nest is small, has one way in and out, and no operation that
/// threads must reach together.
static bool canCopy(const Loop &Nest) {
  BasicBlock *Latch = Nest.getLoopLatch(), *Before = Nest.getLoopPredecessor();
  if (!Latch || Nest.getExitingBlock() != Latch || !Nest.getExitBlock() ||
      !Before || !isa<BranchInst>(Before->getTerminator()))
    return false;
  unsigned Size = 0;
  for (BasicBlock *BB : Nest.blocks())
    for (Instruction &I : BB->instructionsWithoutDebug())
      if (auto *Call = dyn_cast<CallBase>(&I);
          ++Size > MaxLoopSize || (Call && Call->isConvergent()))
        return false;
  return Nest.isSafeToClone();
}

template <typename AnalysisT>
static auto &getResult(Loop &L, FunctionAnalysisManager &FAM) {
  return FAM.getResult<AnalysisT>(*L.getHeader()->getParent());
}

OverlapCheck::OverlapCheck(Loop &L, FunctionAnalysisManager &FAM)
    : L(L), LI(getResult<LoopAnalysis>(L, FAM)),
      DT(getResult<DominatorTreeAnalysis>(L, FAM)),
      AA(getResult<AAManager>(L, FAM)),
      SE(getResult<ScalarEvolutionAnalysis>(L, FAM)),
      Expander(compat::createExpander(SE, "check")), B(SE.getContext()) {}

SmallVector<Instruction *> OverlapCheck::findAccesses(Loop &L) {
  if (!L.isInnermost() || getBooleanLoopAttribute(&L, FallbackMark) ||
      !canCopy(L))
    return {};
  SmallVector<Instruction *> Accesses;
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB) {
      if (I.isAtomic() || I.isVolatile() ||
          !isGuaranteedToTransferExecutionToSuccessor(&I))
        return {};
      if (isa<LoadInst, StoreInst>(I) && !getLoadStoreType(&I)->isScalableTy())
        Accesses.push_back(&I);
      else if (I.mayReadOrWriteMemory() &&
               !isa<AssumeInst, NoAliasScopeDeclInst>(I))
        return {};
    }
  return Accesses;
}

bool OverlapCheck::runsEveryTrip(const Instruction &I) const {
  return DT.dominates(I.getParent(), L.getLoopLatch());
}

/// Looks through the casts that LLVM 22 puts ahead of each global access.
const SCEV *OverlapCheck::getAddressSCEV(Value *Address) const {
  return SE.getSCEV(Address->stripPointerCasts());
}

bool OverlapCheck::haveSameAddress(Instruction &X, Instruction &Y) const {
  return getAddressSCEV(getLoadStorePointerOperand(&X)) ==
         getAddressSCEV(getLoadStorePointerOperand(&Y));
}

void OverlapCheck::addLocation(Instruction &Access, const AAMDNodes &Tags) {
  assert(Locations.size() < MaxLocations && "too many locations");
  Locations.push_back(
      {getLoadStorePointerOperand(&Access), getSize(Access), Tags});
}

/// What each trip adds to \p V, sign-extended to \p Wide; null if that varies.
/// \p V feeds an address that every trip uses, so its `nsw` flags hold. Scalar
/// evolution cannot rely on that, and gives up on most 32-bit indices.
const SCEV *OverlapCheck::getStep(Value *V, Type *Wide, unsigned Depth) const {
  if (L.isLoopInvariant(V))
    return SE.getZero(Wide);
  if (Depth == MaxAddressDepth || !SE.isSCEVable(V->getType()) ||
      SE.getTypeSizeInBits(V->getType()) > SE.getTypeSizeInBits(Wide))
    return nullptr;
  auto *I = cast<Instruction>(V);
  bool IsNarrow = SE.getEffectiveSCEVType(V->getType()) != Wide;
  auto Widen = [&](Value *X) {
    return SE.getNoopOrSignExtend(SE.getSCEV(X), Wide);
  };
  // Base + Factor * the step of X.
  auto Add = [&](const SCEV *Base, Value *X, const SCEV *Factor) {
    const SCEV *Step = Base ? getStep(X, Wide, Depth + 1) : nullptr;
    return Step ? SE.getAddExpr(Base, SE.getMulExpr(Factor, Step)) : nullptr;
  };
  const SCEV *Zero = SE.getZero(Wide), *One = SE.getOne(Wide);
  Value *X, *Y;

  if (isa<PHINode>(I) && I->getParent() == L.getHeader()) {
    const auto *Walk =
        dyn_cast<SCEVAddRecExpr>(IsNarrow ? Widen(I) : SE.getSCEV(I));
    return Walk && Walk->getLoop() == &L && Walk->isAffine()
               ? Walk->getStepRecurrence(SE)
               : nullptr;
  }
  if (auto *GEP = dyn_cast<GetElementPtrInst>(I)) {
    const SCEV *Step = Add(Zero, GEP->getPointerOperand(), One);
    for (auto It = gep_type_begin(GEP); It != gep_type_end(GEP); ++It)
      if (It.isSequential())
        Step = Add(Step, It.getOperand(),
                   SE.getSizeOfExpr(Wide, It.getSequentialElementStride(
                                              SE.getDataLayout())));
    return Step;
  }
  if (isa<AddrSpaceCastInst>(I))
    return SE.getEffectiveSCEVType(I->getOperand(0)->getType()) == Wide
               ? Add(Zero, I->getOperand(0), One)
               : nullptr;
  if (match(I, m_SExtLike(m_Value(X))) ||
      (match(I, m_ZExt(m_Value(X))) && SE.isKnownNonNegative(SE.getSCEV(X))) ||
      match(I, m_NSWTrunc(m_Value(X))))
    return Add(Zero, X, One);
  if (IsNarrow && isa<OverflowingBinaryOperator>(I) && !I->hasNoSignedWrap())
    return nullptr;
  if (match(I, m_AddLike(m_Value(X), m_Value(Y))))
    return Add(Add(Zero, X, One), Y, One);
  if (match(I, m_Sub(m_Value(X), m_Value(Y))))
    return Add(Add(Zero, X, One), Y, SE.getMinusOne(Wide));
  if (const APInt *Shift; match(I, m_Shl(m_Value(X), m_APInt(Shift))))
    return Add(Zero, X,
               SE.getConstant(APInt(Wide->getIntegerBitWidth(), 1) << *Shift));
  if (!match(I, m_Mul(m_Value(X), m_Value(Y))))
    return nullptr;
  if (L.isLoopInvariant(X))
    std::swap(X, Y);
  return L.isLoopInvariant(Y) ? Add(Zero, X, Widen(Y)) : nullptr;
}

bool OverlapCheck::addToStream(Instruction &I, unsigned Suspects) {
  Value *Address = getLoadStorePointerOperand(&I);
  const SCEV *Step =
      getStep(Address, SE.getEffectiveSCEVType(Address->getType()));
  if (!Step || !runsEveryTrip(I) || !Expander.isSafeToExpand(Step))
    return false;
  int64_t Offset = 0;
  Stream *S = find_if(Streams, [&](const Stream &Other) {
    if (Other.Step != Step || Other.Address->getType() != Address->getType())
      return false;
    const auto *Gap = dyn_cast<SCEVConstant>(SE.getMinusSCEV(
        getAddressSCEV(Address), getAddressSCEV(Other.Address)));
    if (!Gap || Gap->getAPInt().abs().ugt(MaxGap))
      return false;
    Offset = Gap->getAPInt().getSExtValue();
    return true;
  });
  if (S == Streams.end())
    S = &Streams.emplace_back(Stream{Address, Step, 0, 0, 0, {}});
  S->Begin = std::min(S->Begin, Offset);
  S->End = std::max(S->End, Offset + getSize(I));
  S->Suspects |= Suspects;
  S->Accesses.emplace_back(&I, Offset);
  return true;
}

bool OverlapCheck::keepApart(Instruction &Access, unsigned Count) {
  unsigned Suspects = 0;
  for (auto [N, Fixed] : enumerate(ArrayRef(Locations).take_front(Count)))
    if (!AA.isNoAlias(MemoryLocation(Fixed.Address,
                                     LocationSize::precise(Fixed.Size),
                                     Fixed.Tags),
                      MemoryLocation::get(&Access)))
      Suspects |= 1U << N;
  return !Suspects || addToStream(Access, Suspects);
}

bool OverlapCheck::canCheck(const Stream &S, const Location &Fixed) const {
  Type *Ty = S.Address->getType();
  if (Ty != Fixed.Address->getType() ||
      SE.getDataLayout().isNonIntegralPointerType(Ty))
    return false;
  const SCEV *Gap =
      SE.getMinusSCEV(getAddressSCEV(S.Address), getAddressSCEV(Fixed.Address));
  if (isa<SCEVCouldNotCompute>(Gap))
    return true;
  // Within one array, bounds with holes between them would often fail for
  // nothing, as would a fixed distance that alias analysis has not cleared.
  const auto *Step = dyn_cast<SCEVConstant>(S.Step);
  return Step && Step->getAPInt().abs().ule(S.End - S.Begin) &&
         !isa<SCEVConstant>(Gap);
}

/// Whether the check is likely to pay, and from how many trips on.
bool OverlapCheck::weigh(unsigned Saved, unsigned MinTrips) {
  unsigned Cost = 0, Saving = Saved;
  for (const Stream &S : Streams) {
    Cost += PairCost * popcount(S.Suspects);
    if (!S.Step->isZero()) {
      Cost += RangeCost;
      Saving += 2 * S.Accesses.size();
    }
  }
  // Unrolling saves a loop of known, small length its index arithmetic anyway.
  unsigned MaxTrips = SE.getSmallConstantMaxTripCount(&L);
  ShortTrips = divideCeil(Cost, Saving);
  if ((MaxTrips && (MaxTrips <= Cost / Saved || MaxTrips < MinTrips)) ||
      ShortTrips > MaxShortTrips)
    return false;
  ShortTrips = std::max(ShortTrips, MinTrips - 1);

  // A warp whose lanes disagree runs both arms, so a length that differs among
  // them must not choose. If it is read from a table, it is often short too.
  const Loop *Outermost = L.getOutermostLoop();
  LengthVaries = !SE.isLoopInvariant(Backedges, Outermost);
  if (LengthVaries && MinTrips > 1)
    return false;
  if (LengthVaries || isa<SCEVConstant>(Backedges))
    ShortTrips = 0;
  return !SCEVExprContains(Backedges, [&](const SCEV *Part) {
    if (const auto *Division = dyn_cast<SCEVUDivExpr>(Part))
      return !isa<SCEVConstant>(Division->getRHS());
    const auto *Leaf = dyn_cast<SCEVUnknown>(Part);
    auto *Load = Leaf ? dyn_cast<LoadInst>(Leaf->getValue()) : nullptr;
    return Load && !Outermost->hasLoopInvariantOperands(Load);
  });
}

bool OverlapCheck::isWorthwhile(unsigned Saved, unsigned MinTrips) {
  if (isProved())
    return true;
  for (const Stream &S : Streams)
    for (auto [N, Fixed] : enumerate(Locations))
      if ((S.Suspects >> N & 1) && !canCheck(S, Fixed))
        return false;
  Backedges = SE.getBackedgeTakenCount(&L);
  return !isa<SCEVCouldNotCompute>(Backedges) && weigh(Saved, MinTrips);
}

Value *OverlapCheck::expand(const SCEV *S) {
  return Expander.expandCodeFor(S, S->getType(), &*B.GetInsertPoint());
}

/// Computes, ahead of the loop, what \p V is in the first trip.
Value *OverlapCheck::createFirstValue(Value *V) {
  if (L.isLoopInvariant(V))
    return V;
  if (auto *Phi = dyn_cast<PHINode>(V))
    return Phi->getIncomingValueForBlock(L.getLoopPreheader());
  if (Value *Known = FirstValues.lookup(V))
    return Known;
  Instruction *Copy = cast<Instruction>(V)->clone();
  for (Use &Operand : Copy->operands())
    Operand = createFirstValue(Operand);
  return FirstValues[V] = B.Insert(Copy, "first");
}

/// Whether \p Overlaps holds, or a location is in the bounds of \p S.
Value *OverlapCheck::createOverlapTest(const Stream &S, Value *Overlaps) {
  Type *Ty = S.Step->getType();
  Value *Low =
      B.CreateConstGEP1_64(B.getInt8Ty(), createFirstValue(S.Address), S.Begin);
  // A loop of one trip may have a poison step. Every address is used, so the
  // span cannot go round the address space.
  Value *Step = B.CreateFreeze(expand(S.Step));
  Value *Span = B.CreateMul(B.CreateZExtOrTrunc(expand(Backedges), Ty), Step);
  if (!SE.isKnownNonNegative(SE.applyLoopGuards(S.Step, &L))) {
    Low = B.CreatePtrAdd(Low, B.CreateBinaryIntrinsic(Intrinsic::smin, Span,
                                                      ConstantInt::get(Ty, 0)));
    Span = B.CreateBinaryIntrinsic(Intrinsic::abs, Span, B.getFalse());
  }
  for (auto [N, Fixed] : enumerate(Locations)) {
    if (!(S.Suspects >> N & 1))
      continue;
    // One unsigned comparison of the last byte tests both ends.
    int64_t Last = Fixed.Size - 1;
    Value *Byte = B.CreatePtrToInt(
        B.CreateConstGEP1_64(B.getInt8Ty(), Fixed.Address, Last), Ty);
    Value *Distance = B.CreateSub(Byte, B.CreatePtrToInt(Low, Ty));
    Value *Width = ConstantInt::get(Ty, S.End - S.Begin + Last);
    Value *Test = B.CreateICmpULT(Distance, B.CreateAdd(Span, Width));
    Overlaps = Overlaps ? B.CreateOr(Overlaps, Test) : Test;
  }
  return Overlaps;
}

void OverlapCheck::prepare(Loop &Nest) {
  if (!Nest.getLoopPreheader())
    InsertPreheaderForLoop(&Nest, &DT, &LI, nullptr, /*PreserveLCSSA=*/false);
  formDedicatedExitBlocks(&Nest, &DT, &LI, nullptr, /*PreserveLCSSA=*/false);
  formLCSSARecursively(Nest, DT, &LI, &SE);
}

/// Returns the way into a copy of \p Nest, which \p Entry is to dominate.
BasicBlock *OverlapCheck::createFallback(Loop &Nest, BasicBlock *Entry) {
  ValueToValueMapTy Copies;
  SmallVector<BasicBlock *> Blocks;
  Loop *Copy = cloneLoopWithPreheader(Nest.getLoopPreheader(), Entry, &Nest,
                                      Copies, ".fallback", &LI, &DT, Blocks);
  remapInstructionsInBlocks(Blocks, Copies);
  for (PHINode &Phi : Nest.getExitBlock()->phis()) {
    Value *Result = Phi.getIncomingValue(0), *Other = Copies.lookup(Result);
    SE.forgetLcssaPhiWithNewPredecessor(&Nest, &Phi);
    Phi.addIncoming(Other ? Other : Result, Copy->getLoopLatch());
  }
  DT.changeImmediateDominator(Nest.getExitBlock(), Entry);
  SE.forgetLoop(&Nest);

  // Unrolled or vectorized, this arm could set the kernel's register count.
  for (Loop *Fallback : Copy->getLoopsInPreorder())
    if (Fallback->isInnermost()) {
      Fallback->setLoopAlreadyUnrolled();
      addStringMetadataToLoop(Fallback, "llvm.loop.isvectorized", 1);
      addStringMetadataToLoop(Fallback, FallbackMark, 1);
    }
  return Blocks.front();
}

void OverlapCheck::createBranches() {
  // Ends the preheader of a nest with a branch to the fallback, if Test holds.
  auto Divert = [&](Loop &Nest, Value *Test, BasicBlock *Fallback) {
    BasicBlock *Entry = Nest.getLoopPreheader();
    BasicBlock *Next =
        SplitBlock(Entry, Entry->getTerminator(), &DT, &LI, nullptr, "checked");
    if (!Fallback)
      Fallback = createFallback(Nest, Entry);
    ReplaceInstWithInst(Entry->getTerminator(),
                        BranchInst::Create(Fallback, Next, Test));
    prepare(Nest);
    return Fallback;
  };
  BasicBlock *Fallback = nullptr;
  if (ShortTrips) {
    // Where nothing else in it is to be unrolled, the whole nest is copied.
    // Short loops would otherwise pay for what later passes hoist out of the
    // check and the unrolled arm.
    Loop *Nest = L.getOutermostLoop();
    if (!canCopy(*Nest) || any_of(Nest->getLoopsInPreorder(), [&](Loop *Other) {
          return !Other->contains(&L) &&
                 !(hasUnrollTransformation(Other) & TM_Disable);
        }))
      Nest = &L;
    prepare(*Nest);
    B.SetInsertPoint(Nest->getLoopPreheader()->getTerminator());
    const SCEV *Trips =
        SE.getAddExpr(Backedges, SE.getOne(Backedges->getType()));
    // Up here, the count of a loop that is not reached may be poison.
    Value *Count = B.CreateFreeze(expand(Trips));
    Value *IsShort =
        B.CreateICmpULE(Count, ConstantInt::get(Count->getType(), ShortTrips));
    if (BasicBlock *Copy = Divert(*Nest, IsShort, nullptr); Nest == &L)
      Fallback = Copy;
  }
  B.SetInsertPoint(L.getLoopPreheader()->getTerminator());
  Value *Overlaps = nullptr;
  for (const Stream &S : Streams)
    Overlaps = createOverlapTest(S, Overlaps);
  Divert(L, Overlaps, Fallback);
}

/// Walks on from the address that the check has computed, instead of deriving
/// each from its index again.
void OverlapCheck::stepAddresses(const Stream &S) {
  B.SetInsertPoint(L.getLoopPreheader()->getTerminator());
  Value *First = createFirstValue(S.Address), *Step = expand(S.Step);
  B.SetInsertPoint(L.getHeader(), L.getHeader()->begin());
  PHINode *Cursor = B.CreatePHI(First->getType(), 2, "cursor");
  B.SetInsertPoint(L.getLoopLatch()->getTerminator());
  Cursor->addIncoming(First, L.getLoopPreheader());
  Cursor->addIncoming(B.CreatePtrAdd(Cursor, Step), L.getLoopLatch());
  for (auto [I, Offset] : S.Accesses) {
    B.SetInsertPoint(I);
    setAddress(*I, B.CreateConstGEP1_64(B.getInt8Ty(), Cursor, Offset));
  }
}

void OverlapCheck::create() {
  prepare(L);
  if (!isProved())
    createBranches();
  for (const Stream &S : Streams)
    if (!S.Step->isZero())
      stepAddresses(S);
  // Lanes of different lengths would wait for each other's leftover trips.
  if (LengthVaries && hasUnrollTransformation(&L) == TM_Unspecified)
    addStringMetadataToLoop(&L, "llvm.loop.unroll.runtime.disable", 1);
  SE.forgetLoop(&L);
}
