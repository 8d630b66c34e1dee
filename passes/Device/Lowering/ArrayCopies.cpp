//===- ArrayCopies.cpp - A block's copies of arrays -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/Lowering/ArrayCopies.h"
#include "Device/Lowering/Building.h"
#include "Device/Lowering/League.h"
#include "Device/Lowering/OrderedUpdates.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;
using namespace slipstream;

/// The launch's counter has a byte for each group of teams, and one for groups.
static constexpr unsigned Groups = 7, CounterBits = 8;
static_assert(ArrayPlan::MaxTeams <= Groups * ((1U << CounterBits) - 1));

namespace {
struct Variable : PlannedVariable {
  /// The block's copies, the one that the thread uses, and all teams' records.
  Value *Copies = nullptr, *Own = nullptr, *Records = nullptr;

  bool hasCopies() const { return IsInSharedMemory || !isAtomic(); }
  uint64_t countNumbers() const {
    return getSize() * 8 / Updated->Operator.getType()->getScalarSizeInBits();
  }
};

class ArrayLowering {
public:
  ArrayLowering(CallInst &Call, const ArrayPlan &Plan, const KernelModel &Model,
                const GPUTarget &Target)
      : Call(Call), Plan(Plan), Model(Model), Target(Target), B(&Call) {
    for (const PlannedVariable &V : Plan.Variables)
      Variables.push_back({V});
  }

  void emit();

private:
  void createCopies();
  void redirectUpdates();
  void combineLanes();
  void combineBlock();
  Value *combineTeams();

  using Sink = function_ref<void(Value *Element, Value *Result)>;
  /// Combines each element over the arrays \p First, \p First + \p Step and so
  /// on, up to \p End, of those at \p Arrays.
  void fold(const Variable &V, Value *Arrays, Value *First, Value *End,
            unsigned Step, Sink Deliver);
  void foldIntoOriginal(const Variable &V, Value *Arrays, Value *End,
                        unsigned Step);
  /// Returns whether the team is the last of \p Expected to count in \p Field.
  Value *arrive(Value *Field, Value *Expected);

  void forElements(uint64_t Count, Value *First, Value *Step,
                   function_ref<void(Value *)> Body);
  Value *advance(Value *Base, Value *Index, uint64_t Bytes) {
    return B.CreateInBoundsGEP(ArrayType::get(B.getInt8Ty(), Bytes), Base,
                               B.CreateZExt(Index, B.getInt64Ty()));
  }
  void copy(const Variable &V, Value *To, Value *From) {
    B.CreateMemCpy(To, V.getElementAlign(), From, V.getElementAlign(),
                   V.ElementSize);
  }
  void barrier() {
    Target.createBarrier(B, Model.Mapping == TeamMapping::AllThreads);
  }
  void createAtomic(const Variable &V, Value *Address, Value *Amount) {
    B.CreateAtomicRMW(*V.Updated->Operator.getAtomic(), Address, Amount, {},
                      AtomicOrdering::Monotonic,
                      Target.getDeviceScope(B.getContext()));
  }
  bool hasCopies() const {
    return any_of(Variables, [](const Variable &V) { return V.hasCopies(); });
  }
  auto getWarpVariables() {
    return make_filter_range(Variables,
                             [](const Variable &V) { return !V.isAtomic(); });
  }

  CallInst &Call;
  const ArrayPlan &Plan;
  const KernelModel &Model;
  const GPUTarget &Target;
  IRBuilder<> B;
  SmallVector<Variable, 2> Variables;
  Value *Thread = nullptr, *Size = nullptr, *Warp = nullptr, *Warps = nullptr,
        *Lane = nullptr, *Lanes = nullptr;
};
} // namespace

void ArrayLowering::forElements(uint64_t Count, Value *First, Value *Step,
                                function_ref<void(Value *)> Body) {
  // A constant index lets a scalar stay in a register.
  if (Count == 1)
    return createIf(B, B.CreateIsNull(First), [&] { Body(B.getInt32(0)); });
  createFor(B, First, B.getInt32(Count), Step, Body);
}

void ArrayLowering::createCopies() {
  B.SetInsertPointPastAllocas(Model.Kernel);
  Value *Width = B.getInt32(Target.getWarpSize(*Model.Kernel));
  Thread = Target.createThreadId(B);
  Size = League(Target, &Model).createRunningThreads(B);
  Warp = B.CreateUDiv(Thread, Width, "warp");
  Warps = createDivideCeil(B, Size, Width);
  Lane = B.CreateURem(Thread, Width, "lane");
  Lanes = createUMin(B, B.CreateSub(Size, B.CreateSub(Thread, Lane)), Width);

  // The buffer holds all records of one variable, then those of the next.
  for (Variable &V : Variables) {
    if (V.RecordsPerTeam)
      V.Records = advance(createReductionBuffer(B), B.getInt32(V.RecordOffset),
                          Model.Environment.ReductionRecords);
    if (V.IsInSharedMemory) {
      GlobalVariable *Copies = createSharedVariable(
          *Call.getModule(),
          ArrayType::get(B.getInt8Ty(),
                         V.getSize() * (V.isAtomic() ? 1 : Plan.MaxWarps)),
          "slipstream_copies");
      Copies->setAlignment(V.Copy->getAlign());
      V.Copies = B.CreateAddrSpaceCast(Copies, B.getPtrTy());
    } else {
      V.Copies = V.isAtomic() ? V.Final->Dest
                              : advance(V.Records, Target.createBlockId(B),
                                        V.getSize() * Plan.MaxWarps);
    }
    V.Own = V.isAtomic() ? V.Copies : advance(V.Copies, Warp, V.getSize());
  }
}

void ArrayLowering::redirectUpdates() {
  SmallVector<Contribution> Ordered;
  for (Variable &V : Variables) {
    if (!V.Updated)
      continue;
    const ReductionOperator &Operator = V.Updated->Operator;
    V.Init->erase();
    for (Use *U : getAddressUses(*V.Copy))
      U->set(V.Own);
    B.SetInsertPoint(Plan.Begin);
    if (V.hasCopies())
      forElements(V.countNumbers(), V.isAtomic() ? Thread : Lane,
                  V.isAtomic() ? Size : Lanes, [&](Value *Index) {
                    B.CreateStore(
                        Operator.Initial,
                        B.CreateInBoundsGEP(Operator.getType(), V.Own, Index));
                  });

    for (auto [Load, Store] : V.Updated->Updates) {
      Load->replaceAllUsesWith(Operator.Initial);
      Load->eraseFromParent();
      if (!V.isAtomic()) {
        Ordered.push_back({Store, Operator, V.Own, V.countNumbers()});
        continue;
      }
      B.SetInsertPoint(Store);
      createAtomic(V, Store->getPointerOperand(), Store->getValueOperand());
      Store->eraseFromParent();
    }
  }
  B.SetInsertPoint(Plan.Begin);
  if (hasCopies())
    barrier();
  if (!Ordered.empty())
    orderUpdates(*Plan.Begin, Call, Ordered, Target, Lane, Lanes);
}

/// In each round a lane has other elements of its warp's copy to itself.
void ArrayLowering::combineLanes() {
  auto OnStack = make_filter_range(
      Variables, [](const Variable &V) { return !V.Updated; });
  if (OnStack.empty())
    return;
  auto CreateRound = [&](Value *First, bool Combines) {
    for (const Variable &V : OnStack)
      forElements(V.Count, First, Lanes, [&](Value *Element) {
        Value *To = advance(V.Own, Element, V.ElementSize);
        Value *From = advance(B.CreateAddrSpaceCast(V.Copy, B.getPtrTy()),
                              Element, V.ElementSize);
        if (Combines)
          B.CreateCall(V.Combine, {To, From});
        else
          copy(V, To, From);
      });
  };
  CreateRound(Lane, /*Combines=*/false);
  createFor(B, B.getInt32(1), Lanes, B.getInt32(1), [&](Value *Round) {
    Target.createWarpBarrier(B, Lanes);
    Value *Sum = B.CreateAdd(Lane, Round);
    CreateRound(createUMin(B, Sum, B.CreateSub(Sum, Lanes)), /*Combines=*/true);
  });
}

void ArrayLowering::fold(const Variable &V, Value *Arrays, Value *First,
                         Value *End, unsigned Step, Sink Deliver) {
  // Unrolled, a loop has this many loads under way.
  constexpr unsigned UnrollCount = 8;
  Value *Result = createSlot(B, ArrayType::get(B.getInt8Ty(), V.ElementSize),
                             V.getElementAlign());
  Value *Stride = B.getInt32(Step);
  forElements(V.Count, Thread, Size, [&](Value *Element) {
    Value *Column = advance(Arrays, Element, V.ElementSize);
    copy(V, Result, advance(Column, First, V.getSize()));
    BasicBlock *Latch = nullptr;
    createFor(B, B.CreateAdd(First, Stride), End, Stride, [&](Value *Array) {
      B.CreateCall(V.Combine, {Result, advance(Column, Array, V.getSize())});
      Latch = B.GetInsertBlock();
    });
    LLVMContext &Context = B.getContext();
    if (Arrays == V.Records)
      Latch->getTerminator()->setMetadata(
          LLVMContext::MD_loop,
          makePostTransformationMetadata(
              Context, nullptr, {},
              {MDNode::get(
                  Context,
                  {MDString::get(Context, "llvm.loop.unroll.count"),
                   ConstantAsMetadata::get(B.getInt32(UnrollCount))})}));
    Deliver(Element, Result);
  });
}

/// The front end's code takes a scalar from the first thread's copy.
void ArrayLowering::foldIntoOriginal(const Variable &V, Value *Arrays,
                                     Value *End, unsigned Step) {
  fold(V, Arrays, B.getInt32(0), End, Step, [&](Value *Element, Value *Result) {
    if (V.Final)
      B.CreateCall(V.Combine,
                   {advance(V.Final->Dest, Element, V.ElementSize), Result});
    else
      copy(V, V.Copy, Result);
  });
}

void ArrayLowering::combineBlock() {
  barrier();
  for (const Variable &V : Variables) {
    if (V.isAtomic() && V.IsInSharedMemory) {
      const ReductionOperator &Operator = V.Updated->Operator;
      Type *Ty = Operator.getType();
      forElements(V.countNumbers(), Thread, Size, [&](Value *Index) {
        Value *Part = B.CreateLoad(Ty, B.CreateInBoundsGEP(Ty, V.Own, Index));
        createIf(B, B.CreateICmpNE(Part, Operator.Initial), [&] {
          createAtomic(V, B.CreateInBoundsGEP(Ty, V.Final->Dest, Index), Part);
        });
      });
    } else if (V.Records) {
      Value *Record = advance(V.Records, Target.createBlockId(B),
                              V.getSize() * V.RecordsPerTeam);
      fold(V, V.Copies, B.getInt32(0), Warps, 1,
           [&](Value *Element, Value *Result) {
             copy(V, advance(Record, Element, V.ElementSize), Result);
           });
    } else if (!V.isAtomic()) {
      foldIntoOriginal(V, V.Copies, Warps, 1);
    }
  }
}

/// The barriers extend the first thread's release and acquire to its block.
Value *ArrayLowering::arrive(Value *Field, Value *Expected) {
  Value *IsLast = createSharedVariable(*Call.getModule(), B.getInt8Ty(),
                                       "slipstream_is_last");
  barrier();
  createIf(B, B.CreateIsNull(Thread), [&] {
    Value *Shift = B.CreateZExt(B.CreateMul(Field, B.getInt32(CounterBits)),
                                B.getInt64Ty());
    Target.createDeviceFence(B);
    Value *Before = B.CreateAtomicRMW(
        AtomicRMWInst::Add, createReductionCounter(B),
        B.CreateShl(B.getInt64(1), Shift), {}, AtomicOrdering::Monotonic,
        Target.getDeviceScope(B.getContext()));
    Target.createDeviceFence(B);
    Type *FieldTy = B.getIntNTy(CounterBits);
    Value *Last = B.CreateICmpEQ(
        B.CreateTrunc(B.CreateLShr(Before, Shift), FieldTy),
        B.CreateTrunc(B.CreateSub(Expected, B.getInt32(1)), FieldTy));
    B.CreateStore(B.CreateZExt(Last, B.getInt8Ty()), IsLast);
  });
  barrier();
  return B.CreateIsNotNull(B.CreateLoad(B.getInt8Ty(), IsLast));
}

/// Returns whether the team has the result.
Value *ArrayLowering::combineTeams() {
  Value *HasResult = createSlot(B, B.getInt1Ty());
  B.CreateStore(B.getFalse(), HasResult);
  Value *Teams = League(Target, &Model).createBlockCount(B);
  Value *Count = B.getInt32(Groups);
  Value *Group = B.CreateURem(Target.createBlockId(B), Count, "group");
  Value *Members = createDivideCeil(B, B.CreateSub(Teams, Group), Count);
  createIf(B, arrive(Group, Members), [&] {
    for (const Variable &V : getWarpVariables()) {
      Value *Stride = B.getInt32(V.RecordsPerTeam);
      Value *First = B.CreateMul(Group, Stride);
      Value *Record = advance(V.Records, First, V.getSize());
      fold(V, V.Records, First, B.CreateMul(Teams, Stride),
           Groups * V.RecordsPerTeam, [&](Value *Element, Value *Result) {
             copy(V, advance(Record, Element, V.ElementSize), Result);
           });
    }
    Value *Used = createUMin(B, Teams, Count);
    createIf(B, arrive(Count, Used), [&] {
      for (const Variable &V : getWarpVariables())
        foldIntoOriginal(V, V.Records,
                         B.CreateMul(Used, B.getInt32(V.RecordsPerTeam)),
                         V.RecordsPerTeam);
      B.CreateStore(B.getTrue(), HasResult);
    });
  });
  return B.CreateLoad(B.getInt1Ty(), HasResult);
}

void ArrayLowering::emit() {
  for (const Variable &V : Variables)
    if (V.Final)
      V.Final->erase();
  createCopies();
  if (Plan.Begin)
    redirectUpdates();
  B.SetInsertPoint(&Call);
  combineLanes();
  if (hasCopies())
    combineBlock();
  Value *HasResult = B.CreateIsNull(Thread);
  if (any_of(Variables, [](const Variable &V) { return V.Records; }))
    HasResult = B.CreateAnd(HasResult, combineTeams());
  Call.replaceAllUsesWith(B.CreateZExt(HasResult, Call.getType()));
  Call.eraseFromParent();
}

void slipstream::emitArrayReduction(CallInst &Call, const ArrayPlan &Plan,
                                    const KernelModel &Model,
                                    const GPUTarget &Target) {
  ArrayLowering(Call, Plan, Model, Target).emit();
}
