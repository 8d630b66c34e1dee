//===- WarpTeams.cpp - A warp for each team -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/WarpTeams.h"
#include "Device/Lowering/Building.h"
#include "Device/Lowering/Regions.h"
#include "Device/Lowering/Schedule.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace slipstream;

/// With fewer outer iterations for each block, too many warps would have none.
static constexpr unsigned MinTripsPerBlock = 2;
/// An inner loop with more iterations for each thread keeps a block busy.
static constexpr unsigned MaxTripsPerThread = 4;
/// Keeps the number of warps within 31 bits.
static constexpr unsigned MaxBlocks = 1 << 24;
/// More shared memory than this would cost a multiprocessor resident blocks.
static constexpr uint64_t MaxWarpTeamBytes = 12 * 1024;
/// These bound the code that is copied.
static constexpr unsigned MaxKernelSize = 4000, MaxCountDepth = 24;

namespace {
/// Recomputes values of a kernel in a function that has the same parameters.
class EarlyValues {
public:
  EarlyValues(Function &Kernel, IRBuilderBase &B);

  /// Null unless \p V follows from the arguments, and from memory as it is when
  /// the kernel starts.
  Value *get(Value *V, unsigned Depth = 0);

private:
  IRBuilderBase &B;
  /// What the kernel runs before its first branch and its first effect.
  SmallPtrSet<const Instruction *, 32> Prologue;
  DenseMap<Value *, Value *> Copies;
};
} // namespace

EarlyValues::EarlyValues(Function &Kernel, IRBuilderBase &B) : B(B) {
  for (auto [Old, New] :
       zip(Kernel.args(), B.GetInsertBlock()->getParent()->args()))
    Copies[&Old] = &New;
  for (Instruction &I : Kernel.getEntryBlock()) {
    if (I.mayHaveSideEffects() && !isAssumeLikeIntrinsic(&I))
      break;
    Prologue.insert(&I);
  }
}

Value *EarlyValues::get(Value *V, unsigned Depth) {
  if (isa<Constant>(V))
    return V;
  if (auto Found = Copies.find(V); Found != Copies.end())
    return Found->second;
  auto *I = cast<Instruction>(V);
  if (Depth == MaxCountDepth || isa<PHINode, AllocaInst>(I) ||
      !(Prologue.contains(I) ||
        (!I->mayReadFromMemory() && isSafeToSpeculativelyExecute(I))))
    return nullptr;
  SmallVector<Value *, 4> Operands;
  for (Value *Operand : I->operands())
    if (!Operands.emplace_back(get(Operand, Depth + 1)))
      return Copies[V] = nullptr;
  Instruction *Copy = I->clone();
  for (auto [Use, Operand] : zip(Copy->operands(), Operands))
    Use = Operand;
  Copy->dropPoisonGeneratingAnnotations();
  Copy->setDebugLoc({});
  return Copies[V] = B.Insert(Copy);
}

Function *slipstream::createWarpTeamsTest(const KernelModel &Model,
                                          const GPUTarget &Target) {
  Function &Kernel = *Model.Kernel;
  IRBuilder<> B(Kernel.getContext());
  Function *Test = Function::Create(
      FunctionType::get(B.getInt1Ty(), Kernel.getFunctionType()->params(),
                        /*isVarArg=*/false),
      GlobalValue::PrivateLinkage, "", Kernel.getParent());
  // Inlining keeps only those attributes that both functions have.
  Test->addFnAttrs(
      AttrBuilder(B.getContext(), Kernel.getAttributes().getFnAttrs()));
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", Test));
  Value *Blocks = Target.createBlockCount(B), *Size = Target.createBlockSize(B);
  auto Scale = [&](Value *Count, unsigned Factor) {
    return B.CreateMul(B.CreateZExt(Count, B.getInt64Ty()), B.getInt64(Factor));
  };
  // A single block means that OMP_NUM_TEAMS asks for one team.
  Value *Suits =
      B.CreateAnd(B.CreateICmpULT(B.CreateSub(Blocks, B.getInt32(2)),
                                  B.getInt32(MaxBlocks)),
                  B.CreateIsNull(B.CreateURem(
                      Size, B.getInt32(Target.getWarpSize(Kernel)))));

  EarlyValues Early(Kernel, B);
  SequentialCode Sequential = findSequentialCode(Kernel);
  bool KnowsOuterTrips = false;
  for (const Schedule &S : Schedule::collect(Kernel)) {
    ScheduleRequest Request = S.getRequest();
    Value *Last = Early.get(Request.Last);
    if (!Last)
      continue;
    Last = B.CreateIntCast(Last, B.getInt64Ty(), Request.IsSigned);
    bool IsOuter = Sequential.contains(S.getCall());
    KnowsOuterTrips |= IsOuter;
    Suits = B.CreateAnd(
        Suits, IsOuter ? B.CreateICmpSGE(B.CreateAdd(Last, B.getInt64(1)),
                                         Scale(Blocks, MinTripsPerBlock))
                       : B.CreateICmpSLT(Last, Scale(Size, MaxTripsPerThread)));
  }
  B.CreateRet(Suits);
  if (KnowsOuterTrips)
    return Test;
  Test->eraseFromParent();
  return nullptr;
}

static uint64_t getSliceSize(const GlobalVariable &Variable) {
  const DataLayout &DL = Variable.getDataLayout();
  return alignTo(DL.getTypeAllocSize(Variable.getValueType()),
                 DL.getPreferredAlign(&Variable));
}

/// Turns the ids and the barriers of a block into those of a warp.
static void narrow(Instruction &I, const GPUTarget &Target, unsigned Width) {
  IRBuilder<> B(&I);
  auto InWarps = [&](Value *Threads) {
    return B.CreateUDiv(Threads, B.getInt32(Width));
  };
  auto FirstWarpOf = [&](Value *Block) {
    return B.CreateNUWMul(Block, InWarps(Target.createBlockSize(B)));
  };
  Value *Answer = nullptr;
  switch (Target.getGridQuery(I)) {
  case GPUTarget::GridQuery::None:
    if (!isa<FenceInst>(I))
      Target.createWarpBarrier(B, B.getInt32(Width));
    break;
  case GPUTarget::GridQuery::ThreadId:
    Answer = B.CreateURem(Target.createThreadId(B), B.getInt32(Width), "lane");
    break;
  case GPUTarget::GridQuery::BlockSize:
    Answer = ConstantInt::get(I.getType(), Width);
    break;
  case GPUTarget::GridQuery::BlockId: {
    Value *First = FirstWarpOf(Target.createBlockId(B));
    Answer = B.CreateNUWAdd(First, InWarps(Target.createThreadId(B)), "warp");
    break;
  }
  case GPUTarget::GridQuery::BlockCount:
    Answer = FirstWarpOf(Target.createBlockCount(B));
    break;
  }
  if (Answer)
    I.replaceAllUsesWith(Answer);
  I.eraseFromParent();
}

/// Leaves only the allocas in the entry block, and returns the rest of it.
static BasicBlock *splitOffAllocas(Function &Kernel) {
  BasicBlock &Entry = Kernel.getEntryBlock();
  SmallVector<Instruction *> Allocas;
  for (Instruction &I : Entry)
    if (auto *Slot = dyn_cast<AllocaInst>(&I); Slot && Slot->isStaticAlloca())
      Allocas.push_back(Slot);
  BasicBlock *Body = SplitBlock(&Entry, Entry.begin());
  for (Instruction *Slot : Allocas)
    Slot->moveBefore(Entry, Entry.getTerminator()->getIterator());
  return Body;
}

bool slipstream::addWarpTeams(const KernelModel &Model, const GPUTarget &Target,
                              const TeamPassingClones &Clones, Function &Test) {
  Function &Kernel = *Model.Kernel;
  unsigned Width = Target.getWarpSize(Kernel);
  unsigned Warps = Model.Environment.MaxBlockSize / Width;
  auto Variables = findSharedVariables(Kernel);
  uint64_t Bytes = 0;
  for (const GlobalVariable *Variable : Variables)
    Bytes += (Warps + 1) * getSliceSize(*Variable);
  auto NeedsBlock = [&](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    return Call &&
           (Call->cannotDuplicate() ||
            (Model.HasBarriers && Clones.contains(Call->getCalledFunction())));
  };
  if (Warps < 2 || Bytes > MaxWarpTeamBytes ||
      Kernel.getInstructionCount() > MaxKernelSize ||
      any_of(instructions(Kernel), NeedsBlock))
    return false;

  convertUsersOfConstantsToInstructions(
      SmallVector<Constant *>(Variables.begin(), Variables.end()), &Kernel);
  BasicBlock *Body = splitOffAllocas(Kernel);
  ValueToValueMapTy Copies;
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock *BB : to_vector(make_pointer_range(drop_begin(Kernel))))
    Copies[BB] =
        Blocks.emplace_back(CloneBasicBlock(BB, Copies, ".warp", &Kernel));

  Instruction *Start = Kernel.getEntryBlock().getTerminator();
  IRBuilder<> B(Start);
  Value *Warp = B.CreateUDiv(Target.createThreadId(B), B.getInt32(Width));
  for (GlobalVariable *Variable : Variables) {
    Type *SliceTy = ArrayType::get(B.getInt8Ty(), getSliceSize(*Variable));
    GlobalVariable *Slices = createSharedVariable(
        *Kernel.getParent(), ArrayType::get(SliceTy, Warps),
        Variable->getName() + "_warps");
    Slices->setAlignment(Kernel.getDataLayout().getPreferredAlign(Variable));
    Copies[Variable] = B.CreateInBoundsGEP(SliceTy, Slices, Warp);
  }
  remapInstructionsInBlocks(Blocks, Copies);

  SmallVector<Instruction *> OfBlock;
  for (BasicBlock *BB : Blocks)
    for (Instruction &I : *BB)
      if (GPUTarget::isPartOfBarrier(I) ||
          Target.getGridQuery(I) != GPUTarget::GridQuery::None)
        OfBlock.push_back(&I);
  for (Instruction *I : OfBlock)
    narrow(*I, Target, Width);

  CallInst *Suits = B.CreateCall(
      &Test, SmallVector<Value *>(make_pointer_range(Kernel.args())));
  B.CreateCondBr(Suits, Blocks.front(), Body);
  Start->eraseFromParent();
  inlineCall(*Suits);
  return true;
}
