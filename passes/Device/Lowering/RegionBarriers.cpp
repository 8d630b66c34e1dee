//===- RegionBarriers.cpp - Barriers around regions -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/RegionBarriers.h"
#include "Device/Lowering/Placeholder.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace slipstream;

static constexpr StringLiteral Start = "region.start", End = "region.end";

void slipstream::markRegion(IRBuilderBase &B) {
  createPlaceholder(B, Start, B.getVoidTy(), {});
  B.SetInsertPoint(createPlaceholder(B, End, B.getVoidTy(), {}));
}

void slipstream::unmarkCompositeRegion(const Loop &ChunkLoop) {
  Function &F = *ChunkLoop.getHeader()->getParent();
  SmallVector<CallInst *> Marks = findPlaceholders(F, Start);
  append_range(Marks, findPlaceholders(F, End));
  erase_if(Marks, [&](CallInst *Mark) { return !ChunkLoop.contains(Mark); });
  // With a second region in the loop, the marks keep the two apart.
  if (Marks.size() == 2)
    for (CallInst *Mark : Marks)
      erasePlaceholder(*Mark);
}

static bool isPrivate(const Value *Pointer) {
  return isa<AllocaInst>(getUnderlyingObject(Pointer));
}

static bool mayTouchSharedMemory(const Instruction &I) {
  if (!I.mayReadOrWriteMemory() || isAssumeLikeIntrinsic(&I))
    return false;
  if (const Value *Pointer = getLoadStorePointerOperand(&I))
    return !isPrivate(Pointer) &&
           !I.hasMetadata(LLVMContext::MD_invariant_load);
  // A copy of an argument is `firstprivate`, and OpenMP leaves it to the
  // program to order that read with writes to the original.
  if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
    return !isPrivate(Copy->getDest()) ||
           !isa<AllocaInst, Argument>(getUnderlyingObject(Copy->getSource()));
  return true;
}

/// Whether shared memory is touched on some path from \p Mark, which goes
/// through the rest of its block, \p Near, and on along \p GraphT.
template <typename GraphT, typename RangeT>
static bool reachesSharedAccess(Instruction &Mark, RangeT Near) {
  if (any_of(Near, mayTouchSharedMemory))
    return true;
  df_iterator_default_set<BasicBlock *> Visited;
  for (BasicBlock *Next : children<GraphT>(Mark.getParent()))
    for (BasicBlock *BB : depth_first_ext(GraphT(Next), Visited))
      if (any_of(*BB, mayTouchSharedMemory))
        return true;
  return false;
}

void slipstream::placeRegionBarriers(Function &Kernel, const GPUTarget &Target,
                                     bool Aligned) {
  SmallVector<std::pair<CallInst *, bool>> Marks;
  for (CallInst *Mark : findPlaceholders(Kernel, Start))
    Marks.push_back({Mark, reachesSharedAccess<Inverse<BasicBlock *>>(
                               *Mark, make_range(Mark->getParent()->begin(),
                                                 Mark->getIterator()))});
  for (CallInst *Mark : findPlaceholders(Kernel, End))
    Marks.push_back({Mark, reachesSharedAccess<BasicBlock *>(
                               *Mark, make_range(std::next(Mark->getIterator()),
                                                 Mark->getParent()->end()))});
  for (auto [Mark, IsNeeded] : Marks) {
    IRBuilder<> B(Mark);
    if (IsNeeded)
      Target.createBarrier(B, Aligned);
    erasePlaceholder(*Mark);
  }
}
