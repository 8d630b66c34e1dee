//===- Regions.cpp - Where regions start and end --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/Regions.h"
#include "Device/Lowering/Placeholder.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;
using namespace slipstream;

static constexpr StringLiteral Start = "region.start", End = "region.end";

void slipstream::markRegionStart(IRBuilderBase &B) {
  createPlaceholder(B, Start, B.getVoidTy(), {});
}

void slipstream::markRegionEnd(IRBuilderBase &B) {
  B.SetInsertPoint(createPlaceholder(B, End, B.getVoidTy(), {}));
}

bool slipstream::startsRegion(const Instruction &I) {
  const Instruction *Mark = &I;
  while (Mark && !isPlaceholder(*Mark, Start) && !isPlaceholder(*Mark, End))
    Mark = Mark->getPrevNode();
  return Mark && isPlaceholder(*Mark, Start);
}

SmallVector<CallInst *> slipstream::findRegionMarks(Function &Kernel) {
  SmallVector<CallInst *> Marks = findPlaceholders(Kernel, Start);
  append_range(Marks, findPlaceholders(Kernel, End));
  return Marks;
}

void slipstream::unmarkCompositeRegion(const Loop &ChunkLoop) {
  SmallVector<CallInst *> Marks =
      findRegionMarks(*ChunkLoop.getHeader()->getParent());
  erase_if(Marks, [&](CallInst *Mark) { return !ChunkLoop.contains(Mark); });
  // With a second region in the loop, the marks keep the two apart.
  if (Marks.size() == 2)
    for (CallInst *Mark : Marks)
      erasePlaceholder(*Mark);
}

SequentialCode slipstream::findSequentialCode(Function &Kernel) {
  SmallVector<Instruction *> Worklist = {&Kernel.getEntryBlock().front()};
  for (CallInst *Mark : findPlaceholders(Kernel, End))
    Worklist.push_back(Mark->getNextNode());

  SequentialCode Code;
  while (!Worklist.empty()) {
    Instruction *I = Worklist.pop_back_val();
    if (isPlaceholder(*I, Start) || !Code.insert(I))
      continue;
    if (!I->isTerminator())
      Worklist.push_back(I->getNextNode());
    else
      for (BasicBlock *Next : successors(I))
        Worklist.push_back(&Next->front());
  }
  return Code;
}
