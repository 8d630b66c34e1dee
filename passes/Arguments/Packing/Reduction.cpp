//===- Reduction.cpp - Reduce in lasting memory ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments/Packing/Reduction.h"
#include "Analysis/KernelNotes.h"
#include "Analysis/PointerUses.h"
#include "OpenMP/Kernel.h"
#include "Target/GPUTarget.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace slipstream;

/// Scratch space is never freed, and the program may need that memory later.
static constexpr uint64_t MaxRecordBytes = 32 << 20;

/// Optimization may have moved an access, and a parameter's promise not to
/// alias would let it do so again.
static bool isStillTouchedLast(Argument &Variable) {
  Function &Kernel = *Variable.getParent();
  return !Variable.hasNoAliasAttr() &&
         allEventualUses(Variable, [&](const Use &U) {
           auto *I = cast<Instruction>(U.getUser());
           return I->getFunction() == &Kernel &&
                  allEventualUses(*Kernel.getArg(0), [&](const Use &Counter) {
                    auto *Count = cast<Instruction>(Counter.getUser());
                    return !Count->isAtomic() ||
                           !isPotentiallyReachable(I, Count);
                  });
         });
}

std::optional<Scratch> slipstream::planScratch(Function &Kernel) {
  Scratch Space;
  Space.RecordBytes = getReductionBufferBytes(Kernel).value_or(0);
  if (!Space.RecordBytes || Space.RecordBytes > MaxRecordBytes ||
      !findReductionBufferLoads(Kernel))
    return std::nullopt;
  for (Argument &Parameter : Kernel.args()) {
    if (!isReducedByLastTeam(Parameter) || Parameter.use_empty() ||
        Parameter.getParamAlign().valueOrOne() > Scratch::VariableAlign ||
        !isStillTouchedLast(Parameter))
      continue;
    uint64_t Bytes = Parameter.getDereferenceableBytes();
    if (Space.getOffset(Space.Variables.size()) + Bytes <=
        Scratch::RecordsOffset)
      Space.Variables.push_back({Parameter.getArgNo(), Bytes});
  }
  return Space;
}

/// Under -g, the front end declares that nothing aliases a variable.
static void dropAliasScopes(Argument &Variable) {
  allEventualUses(Variable, [](const Use &U) {
    cast<Instruction>(U.getUser())
        ->setMetadata(LLVMContext::MD_alias_scope, nullptr);
    return true;
  });
}

void slipstream::useScratch(EntryBuilder &Entry, const Scratch &Space) {
  Function &Copy = Entry.getCopy();
  IRBuilderBase &B = Entry.getPrologue();
  Entry.getSignature().Reduction = Space;
  Value *Base = Entry.addSlot(B.getPtrTy(), "scratch");
  Value *Turn = Entry.addSlot(B.getInt64Ty(), "turn");

  Value *Records = B.CreatePtrAdd(Base, B.getInt64(Scratch::RecordsOffset));
  for (LoadInst *Load :
       findReductionBufferLoads(Copy).value_or(SmallVector<LoadInst *>()))
    Load->replaceAllUsesWith(B.CreateAddrSpaceCast(Records, Load->getType()));
  Argument &Counter = *Copy.getArg(0);
  Counter.replaceAllUsesWith(
      B.CreateAddrSpaceCast(B.CreatePtrAdd(Base, Turn), Counter.getType()));

  const GPUTarget &Target = *GPUTarget::get(*Copy.getParent());
  Value *IsFirst = B.CreateIsNull(
      B.CreateOr(Target.createBlockId(B), Target.createThreadId(B)));
  Instruction *End = &*B.GetInsertPoint();
  B.SetInsertPoint(
      SplitBlockAndInsertIfThen(IsFirst, End, /*Unreachable=*/false));
  B.CreateStore(B.getInt64(0),
                B.CreatePtrAdd(Base, B.CreateXor(Turn, Scratch::CounterBytes)));
  for (auto [Index, Variable] : enumerate(Space.Variables)) {
    dropAliasScopes(*Copy.getArg(Variable.Parameter));
    for (uint64_t Word : seq(countSlots(Variable.Bytes)))
      B.CreateStore(Entry.addSlot(B.getInt64Ty(), "initial"),
                    B.CreatePtrAdd(Base, B.getInt64(Space.getOffset(Index) +
                                                    Word * SlotBytes)));
  }
  B.SetInsertPoint(End);
}
