//===- Captures.cpp - What regions get from their team --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/General/Captures.h"
#include "Analysis/HeapToStack.h"
#include "Analysis/KernelInfo.h"
#include "Device/Lowering/TeamLocals.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace slipstream;

using UseVisitor = function_ref<bool(Use &, int64_t Offset)>;

/// Whether \p Visit accepts each use of \p Address or of a constant offset.
static bool allFixedUses(Value &Address, int64_t Offset, UseVisitor Visit) {
  return all_of(Address.uses(), [&](Use &U) {
    auto *I = cast<Instruction>(U.getUser());
    if (isa<AddrSpaceCastInst>(I))
      return allFixedUses(*I, Offset, Visit);
    auto *GEP = dyn_cast<GetElementPtrInst>(I);
    if (!GEP)
      return I->isLifetimeStartOrEnd() || Visit(U, Offset);
    APInt Step(I->getDataLayout().getIndexTypeSizeInBits(I->getType()), 0);
    return GEP->accumulateConstantOffset(I->getDataLayout(), Step) &&
           allFixedUses(*GEP, Offset + Step.getSExtValue(), Visit);
  });
}

/// \p Depth is how many calls may pass \p Parameter on, as one does under -g.
static bool collectReads(Argument &Parameter, int64_t Start, unsigned Depth,
                         SmallVectorImpl<Piece> &Reads) {
  return allFixedUses(Parameter, Start, [&](Use &U, int64_t Offset) {
    if (auto *Load = dyn_cast<LoadInst>(U.getUser())) {
      Reads.push_back({Offset, Load->getType()});
      return Load->isSimple();
    }
    auto *Call = dyn_cast<CallInst>(U.getUser());
    Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    return Depth && Callee && Callee->hasExactDefinition() &&
           !Callee->isVarArg() && Call->isArgOperand(&U) &&
           !Call->isPassPointeeByValueArgument(U.getOperandNo()) &&
           collectReads(*Callee->getArg(U.getOperandNo()), Offset, Depth - 1,
                        Reads);
  });
}

/// Empty unless each slot of the array has one store, and nothing else uses it.
static SmallVector<Capture> readArray(CallInst &Call) {
  ParallelCall Region(Call);
  auto *Array = dyn_cast<AllocaInst>(Region.getCaptures()->stripPointerCasts());
  SmallVector<Capture> Captures(Region.countCaptures());
  int64_t SlotSize = Call.getDataLayout().getPointerSize();
  if (!Array ||
      !allFixedUses(*Array, 0,
                    [&](Use &U, int64_t Offset) {
                      auto *Store = dyn_cast<StoreInst>(U.getUser());
                      size_t Index = Offset / SlotSize;
                      if (!Store || Store->getValueOperand() == U)
                        return U.getUser() == &Call;
                      return Offset % SlotSize == 0 &&
                             Index < Captures.size() &&
                             Store->getParent() == Call.getParent() &&
                             Store->comesBefore(&Call) &&
                             !std::exchange(Captures[Index].Store, Store);
                    }) ||
      !all_of(Captures, [](const Capture &C) { return C.Store; }))
    return {};
  return Captures;
}

static std::optional<uint64_t> getLocalSize(Value &Object) {
  if (auto *Slot = dyn_cast<AllocaInst>(&Object))
    if (std::optional<TypeSize> Size =
            Slot->getAllocationSize(Slot->getDataLayout()))
      return *Size;
  auto *Alloc = dyn_cast<CallInst>(&Object);
  if (Alloc && classifyCall(*Alloc) == Routine::AllocShared &&
      examineLocal(*Alloc).HasFixedPlace)
    return AllocSharedCall(*Alloc).getSize();
  return std::nullopt;
}

/// The loads through \p Parameter, if they are all and lie within \p Size.
static std::optional<SmallVector<Piece, 1>> findReads(Argument &Parameter,
                                                      uint64_t Size) {
  constexpr unsigned MaxDepth = 2, MaxReads = 256;
  const DataLayout &DL = Parameter.getParent()->getDataLayout();
  SmallVector<Piece, 1> Reads;
  if (!Parameter.getType()->isPointerTy() ||
      !collectReads(Parameter, 0, MaxDepth, Reads) || Reads.size() > MaxReads ||
      any_of(Reads, [&](const Piece &P) {
        return P.Offset < 0 || P.Offset + DL.getTypeStoreSize(P.Ty) > Size;
      }))
    return std::nullopt;
  return Reads;
}

KernelCaptures slipstream::findCaptures(Function &Kernel) {
  KernelCaptures Found;
  SmallPtrSet<const User *, 16> ReadingStores;
  for (CallInst *Call : findCalls(Kernel, Routine::Parallel)) {
    SmallVector<Capture> Captures = readArray(*Call);
    for (auto [Index, C] : enumerate(Captures)) {
      Value *Object = C.getValue()->stripPointerCasts();
      std::optional<uint64_t> Size = getLocalSize(*Object);
      if (!Size || *Size > MaxReplicatedSize)
        continue;
      C.Reads = findReads(*ParallelCall(*Call).getRegion()->getArg(
                              ParallelCall::FirstCapture + Index),
                          *Size);
      if (C.Reads) {
        ReadingStores.insert(C.Store);
        Found.ReadOnly[Object] = *Size;
      }
    }
    if (!Captures.empty())
      Found.Regions[Call] = std::move(Captures);
  }

  // No region may get at such a local in any other way.
  Found.ReadOnly.remove_if([&](const auto &Entry) {
    return !allFixedUses(*Entry.first, 0, [&](Use &U, int64_t) {
      User *I = U.getUser();
      if (auto *Store = dyn_cast<StoreInst>(I);
          Store && Store->getValueOperand() != U) {
        Found.Contents.push_back(Store->getValueOperand());
        return true;
      }
      const auto *Call = dyn_cast<CallInst>(I);
      return isa<LoadInst, MemIntrinsic>(I) || ReadingStores.contains(I) ||
             (Call &&
              is_contained({Routine::FreeShared, Routine::DistributeInit},
                           classifyCall(*Call)));
    });
  });
  for (SmallVector<Capture> &Captures : make_second_range(Found.Regions))
    for (Capture &C : Captures)
      if (!Found.ReadOnly.contains(C.getValue()->stripPointerCasts()))
        C.Reads.reset();
  return Found;
}
