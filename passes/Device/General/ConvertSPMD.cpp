//===- ConvertSPMD.cpp - Generic kernels as SPMD --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/General/ConvertSPMD.h"
#include "Analysis/HeapToStack.h"
#include "Analysis/KernelSize.h"
#include "Analysis/RuntimeAnswers.h"
#include "Analysis/Selection.h"
#include "Device/General/Captures.h"
#include "Device/General/Outline.h"
#include "Device/General/SharedBudget.h"
#include "Device/Lowering/Building.h"
#include "Device/Lowering/Leader.h"
#include "Device/Lowering/TeamLocals.h"
#include "Report/Notes.h"
#include "Support/Remarks.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SROA.h"

using namespace llvm;
using namespace slipstream;

#define DEBUG_TYPE "slip-convert-spmd"

ParameterTable ConvertSPMDOptions::parameters() {
  return {createSharedLimit(SharedLimit),
          {"sequential", Parameter::Flag{&SequentialKernels},
           "also convert kernels that have no parallel region"},
          createMaxInstructions(MaxInstructions)};
}

namespace {
class Conversion {
public:
  Conversion(Function &Kernel, FunctionAnalysisManager &FAM)
      : Kernel(Kernel), Target(*GPUTarget::get(*Kernel.getParent())), FAM(FAM) {
  }

  /// Changes nothing that the kernel does, whether or not it is converted.
  void inlineOutline(const KernelInfo &Info,
                     const RuntimeUseAnalysis::Result &Uses);
  /// The same: puts what regions use into shared memory, if it all fits.
  bool shareLocals(SharedBudget &Budget);
  void convert(const KernelInfoAnalysis::Result &Info);

private:
  void cleanUp();
  SmallVector<CallInst *> findCollectiveCalls() const;
  void runOnAll(CallInst &Call);
  void copyCaptures(CallInst &Call, IRBuilderBase &Before,
                    IRBuilderBase &Enter);

  Function &Kernel;
  const GPUTarget &Target;
  FunctionAnalysisManager &FAM;
  KernelCaptures Captures;
};

/// An operand that points to a few values on the caller's stack.
struct Slot {
  unsigned Operand;
  Type *Ty;
  unsigned Count = 1;
  bool IsWritten = false;
};
} // namespace

void Conversion::cleanUp() {
  FAM.invalidate(Kernel, PreservedAnalyses::none());
  FunctionPassManager Passes;
  Passes.addPass(SROAPass(SROAOptions::PreserveCFG));
  Passes.addPass(EarlyCSEPass());
  runSteps(Passes, Kernel, FAM);
}

void Conversion::inlineOutline(const KernelInfo &Info,
                               const RuntimeUseAnalysis::Result &Uses) {
  if (Info.Init->getFunction() != &Kernel)
    GPUTarget::moveLaunchBounds(*Info.Init->getFunction(), Kernel);
  // The leader would have to call a helper alone, between two barriers.
  unsigned Budget = 2000;
  inlineCalls(Kernel, [&](CallInst &Call, Function &Callee) {
    if (isAssumed(Call, Assumption::SPMDAmenable) || !Uses.contains(&Callee))
      return false;
    const RuntimeUse &Use = Uses.at(&Callee);
    if (Use.hasAny(KernelModel::OutlineFeatures))
      return true;
    if (Call.isNoInline() || Use.hasAny(RuntimeUse::Position) ||
        Callee.getInstructionCount() > Budget)
      return false;
    Budget -= Callee.getInstructionCount();
    return true;
  });
  cleanUp();
}

SmallVector<CallInst *> Conversion::findCollectiveCalls() const {
  SmallVector<CallInst *> Calls;
  for (Instruction &I : instructions(Kernel))
    if (auto *Call = dyn_cast<CallInst>(&I))
      if (is_contained({Routine::KernelInit, Routine::KernelDeinit,
                        Routine::Parallel, Routine::DistributeInit,
                        Routine::ReductionBuffer, Routine::TeamsReduction},
                       classifyCall(*Call)) ||
          isAssumed(*Call, Assumption::SPMDAmenable))
        Calls.push_back(Call);
  return Calls;
}

static SmallVector<Slot, 4> getSlots(const CallInst &Call) {
  Type *Pointer = PointerType::getUnqual(Call.getContext());
  switch (classifyCall(Call)) {
  case Routine::Parallel:
    return {{ParallelCall::CapturesOperand, Pointer,
             ParallelCall(Call).countCaptures()}};
  case Routine::TeamsReduction:
    return {{ReductionCall(Call).getListOperand(), Pointer,
             ReductionCall(Call).countVariables()}};
  case Routine::DistributeInit: {
    constexpr unsigned First = StaticInitCall::FirstSlotOperand;
    Type *Index = StaticInitCall(Call).getChunk()->getType();
    return {{First, Type::getInt32Ty(Call.getContext()), 1, true},
            {First + 1, Index, 1, true},
            {First + 2, Index, 1, true},
            {First + 3, Index, 1, true}};
  }
  default:
    return {};
  }
}

static void replaceLocal(CallInst &Alloc, Value *Address) {
  for (CallInst *Free : examineLocal(Alloc).Frees)
    Free->eraseFromParent();
  Alloc.replaceAllUsesWith(Address);
  Alloc.eraseFromParent();
}

bool Conversion::shareLocals(SharedBudget &Budget) {
  Captures = findCaptures(Kernel);
  // Handles, as the loop below replaces some.
  SmallVector<WeakTrackingVH> Contents(Captures.Contents.begin(),
                                       Captures.Contents.end());
  for (CallInst *Alloc : findCalls(Kernel, Routine::AllocShared)) {
    AllocSharedCall View(*Alloc);
    IRBuilder<> B(Alloc);
    if (!Captures.ReadOnly.contains(Alloc) &&
        examineLocal(*Alloc).HasFixedPlace &&
        Budget.take(Kernel, *View.getSize()))
      replaceLocal(*Alloc,
                   createTeamLocal(B, *View.getSize(), View.getAlign()));
  }

  SmallVector<Value *> Arrays, Addresses(Contents.begin(), Contents.end());
  bool IsFamiliar = true;
  for (CallInst *Call : findCollectiveCalls()) {
    if (classifyCall(*Call) == Routine::None)
      append_range(Addresses, Call->args());
    if (classifyCall(*Call) == Routine::TeamsReduction)
      IsFamiliar &= ReductionCall(*Call).countVariables() != 0;
    if (auto Known = Captures.Regions.find(Call);
        Known != Captures.Regions.end()) {
      for (const Capture &C : Known->second)
        if (!C.Reads)
          Addresses.push_back(C.getValue());
      continue;
    }
    for (const Slot &S : getSlots(*Call))
      if (!S.IsWritten)
        Arrays.push_back(Call->getArgOperand(S.Operand));
  }
  bool AllFit = adoptCapturedAllocas(Arrays, Addresses, [&](uint64_t Size) {
    return Budget.take(Kernel, Size);
  });
  shareTeamLocals(Kernel);
  return IsFamiliar && AllFit;
}

void Conversion::copyCaptures(CallInst &Call, IRBuilderBase &Before,
                              IRBuilderBase &Enter) {
  for (auto [Index, C] : enumerate(Captures.Regions.lookup(&Call))) {
    if (!C.Reads)
      continue;
    Value *Original = C.getValue();
    auto *Local = cast<AllocaInst>(Original->stripPointerCasts());
    Align Alignment = Local->getAlign();
    Value *Own = createSlot(
        Before,
        ArrayType::get(Before.getInt8Ty(),
                       *Local->getAllocationSize(Local->getDataLayout())),
        Alignment);
    for (const Piece &P : *C.Reads) {
      Value *Offset = Before.getInt64(P.Offset);
      Align Known = commonAlignment(Alignment, P.Offset);
      Enter.CreateAlignedStore(
          Before.CreateAlignedLoad(P.Ty, Before.CreatePtrAdd(Original, Offset),
                                   Known),
          Enter.CreatePtrAdd(Own, Offset), Known);
    }
    Enter.CreateStore(
        Own, Enter.CreateConstGEP1_32(Own->getType(),
                                      ParallelCall(Call).getCaptures(), Index));
    C.Store->setOperand(0, PoisonValue::get(Original->getType()));
  }
}

/// Marks \p Call as a region, with stack slots that are each thread's own.
void Conversion::runOnAll(CallInst &Call) {
  IRBuilder<> Before(&Call), After(Call.getNextNode());
  IRBuilder<> Enter(&Call), Leave(&Call);
  markRegionStart(Enter);
  Before.SetInsertPoint(Call.getPrevNode());
  Leave.SetInsertPoint(Call.getNextNode());
  markRegionEnd(Leave);
  for (const Slot &S : getSlots(Call)) {
    Value *Original = Call.getArgOperand(S.Operand);
    Value *Own = createSlot(Before, ArrayType::get(S.Ty, S.Count));
    Call.setArgOperand(S.Operand, Own);
    for (unsigned Index = 0; Index != S.Count; ++Index)
      Enter.CreateStore(Before.CreateLoad(S.Ty, Before.CreateConstGEP1_32(
                                                    S.Ty, Original, Index)),
                        Enter.CreateConstGEP1_32(S.Ty, Own, Index));
    if (S.IsWritten)
      After.CreateStore(Leave.CreateLoad(S.Ty, Own), Original);
  }
  copyCaptures(Call, Before, Enter);
  // The others' results may differ, and the threads must go on together.
  Routine Kind = classifyCall(Call);
  if (!Call.use_empty() &&
      (Kind == Routine::TeamsReduction || Kind == Routine::None)) {
    Value *Own = createSlot(After, Call.getType());
    // Only the leader makes a volatile access, and hands the result on.
    Call.replaceAllUsesWith(
        After.CreateLoad(Call.getType(), Own, /*isVolatile=*/true));
    Leave.CreateStore(&Call, Own);
  }
}

/// Once a thread has had a state of its own, the runtime has every thread run
/// each later region as a team of one. Then only the first may enter.
static void admitOneTeam(CallInst &Call) {
  Function &Region = *ParallelCall(Call).getRegion();
  Module &M = *Region.getParent();
  Function *Gate = Function::Create(
      Region.getFunctionType(), GlobalValue::InternalLinkage,
      Region.getAddressSpace(), Region.getName() + ".gate", &M);
  Gate->setCallingConv(Region.getCallingConv());
  Gate->setAttributes(Region.getAttributes());
  IRBuilder<> B(BasicBlock::Create(M.getContext(), "", Gate));
  B.SetInsertPoint(B.CreateRetVoid());
  Value *Number = ParallelCall(Call).createThreadNumber(B);
  guardBy(B, B.CreateICmpEQ(Number, GPUTarget::get(M)->createThreadId(B)));
  B.CreateCall(&Region, to_vector_of<Value *>(make_pointer_range(Gate->args())))
      ->setCallingConv(Region.getCallingConv());
  Call.replaceUsesOfWith(&Region, Gate);
}

void Conversion::convert(const KernelInfoAnalysis::Result &Info) {
  for (Instruction &I : make_early_inc_range(instructions(Kernel))) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (Call && classifyCall(*Call) == Routine::DistributeEnd)
      Call->eraseFromParent();
    else if (auto Found =
                 Call ? findAnswer(*Call, {Situation::SPMDOutside}, Info)
                      : std::nullopt)
      replaceByAnswer(*Call, *Found);
  }
  for (auto [Local, Size] : Captures.ReadOnly)
    if (auto *Alloc = dyn_cast<CallInst>(Local)) {
      IRBuilder<> B(Alloc);
      replaceLocal(*Alloc, createSlot(B, ArrayType::get(B.getInt8Ty(), Size),
                                      AllocSharedCall(*Alloc).getAlign()));
    }
  for (CallInst *Call : findCollectiveCalls())
    runOnAll(*Call);
  if (Info.Kernels.lookup(&Kernel).HasRegionAfterNesting)
    for (CallInst *Call : findCalls(Kernel, Routine::Parallel))
      admitOneTeam(*Call);
  dropTailMarks(Kernel);
  cleanUp();

  KernelModel Model;
  Model.Kernel = &Kernel;
  Model.Mapping = TeamMapping::Leader;
  placeBarriers(Model, Target, guardSequentialCode(Kernel, Target));
  dropNoAliasIfWritten(Kernel);
}

static void leaveToFirstThread(const KernelInfo &Info) {
  IRBuilder<> B(Info.Init->getNextNode());
  const GPUTarget &Target = *GPUTarget::get(*Info.Init->getModule());
  createReturnIf(B, B.CreateIsNotNull(Target.createThreadId(B)));
}

static void remark(Function &Kernel, const std::optional<Obstacle> &Blocker) {
  addNote(*Kernel.getParent(), Kernel.getName(), Topic::Mapping,
          Blocker
              ? "stays in generic mode because " + Blocker->getReasonWithLine()
              : "converted to SPMD mode");
  OptimizationRemarkEmitter Remarks(&Kernel, nullptr);
  ore::NV Name("Kernel", getSourceName(Kernel.getName()));
  if (!Blocker)
    return Remarks.emit(
        OptimizationRemark(DEBUG_TYPE, "ConvertedToSPMD", &Kernel)
        << "kernel '" << Name
        << "' runs in SPMD mode (OMP120) [ConvertedToSPMD]");
  Remarks.emit([&] {
    return Blocker->explain(
        OptimizationRemarkMissed(DEBUG_TYPE, Blocker->getId(),
                                 Blocker->getLocation(Kernel),
                                 &Kernel.getEntryBlock())
            << "kernel '" << Name << "' stays in generic mode",
        "OMP121");
  });
}

PreservedAnalyses ConvertSPMDPass::run(Module &M, ModuleAnalysisManager &MAM) {
  const auto &Info = MAM.getResult<KernelInfoAnalysis>(M);
  SmallVector<Function *> Kernels;
  for (const auto &[Kernel, Facts] : Info.Kernels) {
    if (isSkipped(*Kernel))
      continue;
    if (Facts.SPMDBlocker)
      remark(*Kernel, Facts.SPMDBlocker);
    else if (Facts.isGeneric() &&
             (Options.SequentialKernels || Facts.mayStartRegion()))
      Kernels.push_back(Kernel);
  }
  if (Kernels.empty())
    return PreservedAnalyses::all();

  const auto &Uses = MAM.getResult<RuntimeUseAnalysis>(M);
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  SharedBudget Budget(M, Info, Options.SharedLimit);
  for (Function *Kernel : Kernels) {
    const KernelInfo &Facts = Info.Kernels.find(Kernel)->second;
    if (Facts.mayStartRegion()) {
      if (exceedsBudget(*Kernel, KernelParts::Outline, Options.MaxInstructions,
                        Uses)) {
        remark(*Kernel, Obstacle{Obstacle::OverBudget});
        continue;
      }
      Conversion Steps(*Kernel, FAM);
      Steps.inlineOutline(Facts, Uses);
      if (!Steps.shareLocals(Budget)) {
        remark(*Kernel, Obstacle{Obstacle::CapturedLocal});
        continue;
      }
      Steps.convert(Info);
    } else {
      leaveToFirstThread(Facts);
    }
    dropMainWarp(*Facts.Variable);
    dropStateMachine(*Facts.Variable);
    remark(*Kernel, std::nullopt);
  }
  eraseUnusedFunctions(M);
  protectSharedVariables(M);
  return PreservedAnalyses::none();
}
