//===- LatestAssignment.cpp - Conditional lastprivate ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/LatestAssignment.h"
#include "Device/Lowering/Building.h"

using namespace llvm;
using namespace slipstream;

/// A slot with one more than the iteration of the thread's last assignment, or
/// 0.
static Value *trackAssignments(IRBuilderBase &B,
                               const ConditionalLastValue &Variable) {
  Value *When = createSlot(B, B.getInt64Ty());
  IRBuilder<> Start(cast<Instruction>(When)->getNextNode());
  Start.CreateStore(B.getInt64(0), When);
  for (StoreInst *Assignment : Variable.Assignments) {
    IRBuilder<> Here(Assignment);
    Value *Iteration =
        Here.CreateLoad(Variable.Counter->getAllocatedType(), Variable.Counter);
    Here.CreateStore(
        Here.CreateAdd(Here.CreateZExtOrTrunc(Iteration, B.getInt64Ty()),
                       B.getInt64(1)),
        When);
  }
  return When;
}

void slipstream::copyOutLatestAssignment(IRBuilderBase &B,
                                         const GPUTarget &Target,
                                         const KernelModel *Model,
                                         const Team &T,
                                         const ConditionalLastValue &Variable) {
  Type *Ty = Variable.CopyOut->getValueOperand()->getType(),
       *WideTy = B.getInt64Ty();
  Value *When = trackAssignments(B, Variable);
  // The value fills the first bytes of this.
  Value *What = createSlot(B, WideTy);
  B.CreateStore(B.getInt64(0), What);
  B.CreateStore(B.CreateFreeze(B.CreateLoad(Ty, Variable.Private)), What);

  auto KeepLater = [&](Value *Combine, const WordSource &Source) {
    Value *OwnWhen = B.CreateLoad(WideTy, When),
          *OwnWhat = B.CreateLoad(WideTy, What);
    Value *OtherWhen = mapWords(B, OwnWhen, Source);
    Value *OtherWhat = mapWords(B, OwnWhat, Source);
    Value *Takes =
        B.CreateLogicalAnd(Combine, B.CreateICmpUGT(OtherWhen, OwnWhen));
    B.CreateStore(B.CreateSelect(Takes, OtherWhen, OwnWhen), When);
    B.CreateStore(B.CreateSelect(Takes, OtherWhat, OwnWhat), What);
  };
  constexpr uint64_t Words = 4;
  Value *HasResult =
      TeamCombiner(B, Target, Model, Words, KeepLater).acrossThreads(T);
  createIf(
      B, B.CreateAnd(HasResult, B.CreateIsNotNull(B.CreateLoad(WideTy, When))),
      [&] {
        Variable.CopyOut->moveBefore(*B.GetInsertBlock(), B.GetInsertPoint());
        Variable.CopyOut->setOperand(
            0, IRBuilder<>(Variable.CopyOut).CreateLoad(Ty, What));
      });
  // The loop may run again.
  B.CreateStore(B.getInt64(0), When);
}
