//===- RuntimeUse.cpp - What a function needs of the runtime --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/RuntimeUse.h"
#include "Analysis/Fixpoint.h"
#include "OpenMP/FlangBarriers.h"
#include "OpenMP/Kernel.h"
#include "OpenMP/Runtime.h"
#include "OpenMP/State.h"
#include "Target/GPUTarget.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace slipstream;

bool RuntimeUse::merge(const RuntimeUse &Other) {
  bool Changed = Other.Features & ~Features;
  Features |= Other.Features;
  if (Other.LargestLocal &&
      (!LargestLocal || AllocSharedCall(*LargestLocal).getSize() <
                            AllocSharedCall(*Other.LargestLocal).getSize())) {
    LargestLocal = Other.LargestLocal;
    Changed = true;
  }
  if (Other.Blocker && !Blocker) {
    Blocker = Other.Blocker;
    Changed = true;
  }
  return Changed;
}

RuntimeUse RuntimeUse::getWorst() {
  return {~0U, nullptr, Obstacle{Obstacle::UnfamiliarKernel}};
}

unsigned slipstream::getOpaqueFeatures(const CallBase &Call) {
  unsigned Features = RuntimeUse::Synchronization | RuntimeUse::Publication;
  bool NoConstructs = isAssumed(Call, Assumption::NoConstructs);
  if (isAssumed(Call, Assumption::NoOpenMP) ||
      (NoConstructs && isAssumed(Call, Assumption::NoRoutines)))
    return Features;
  if (!NoConstructs && !isAssumed(Call, Assumption::NoParallelism))
    Features |= RuntimeUse::HiddenRegion;
  return Features | RuntimeUse::Unknown;
}

bool slipstream::isLibraryRoutine(const Function &F) {
  if (F.isIntrinsic() || GPUTarget::isVendorRoutine(F))
    return true;
  if (!F.isDeclaration())
    return false;
  if (is_contained({"free", "malloc", "memcmp", "memcpy", "memset", "nan",
                    "nanf", "printf", "vprintf"},
                   F.getName()))
    return true;
  LibFunc Unused;
  return !F.arg_empty() && F.getArg(0)->getType()->isFloatingPointTy() &&
         TargetLibraryInfoImpl(Triple(F.getParent()->getTargetTriple()))
             .getLibFunc(F, Unused);
}

SmallPtrSet<const Function *, 8>
slipstream::findRecursiveFunctions(CallGraph &Calls) {
  SmallPtrSet<const Function *, 8> Recursive;
  for (auto SCC = scc_begin(&Calls); !SCC.isAtEnd(); ++SCC)
    if (SCC.hasCycle())
      for (const CallGraphNode *Node : *SCC)
        Recursive.insert(Node->getFunction());
  return Recursive;
}

static bool mayCallFromAssembly(const CallBase &Call) {
  StringRef Text = cast<InlineAsm>(Call.getCalledOperand())->getAsmString();
  return (Text.contains("call") || Text.contains("swappc")) &&
         !isAssumed(Call, Assumption::NoCallInAssembly);
}

RuntimeUse slipstream::getCalleeUse(const CallBase &Call,
                                    const RuntimeUseAnalysis::Result &Uses) {
  const Function *Callee = getDirectCallee(Call);
  if (auto Found = Uses.find(Callee);
      Found != Uses.end() && !Callee->isInterposable())
    return Found->second;
  RuntimeUse Use;
  if (Callee && GPUTarget::isBarrier(*Callee))
    Use.Features = RuntimeUse::Barrier;
  else if (Call.isInlineAsm() ? mayCallFromAssembly(Call)
                              : !Callee || !isLibraryRoutine(*Callee))
    Use.Features = getOpaqueFeatures(Call);
  return Use;
}

Function *slipstream::getDirectCallee(const CallBase &Call) {
  Value *Called = Call.getCalledOperand();
  if (auto *Alias = dyn_cast<GlobalAlias>(Called);
      Alias && !Alias->isInterposable())
    Called = Alias->getAliasee();
  auto *Callee = dyn_cast<Function>(Called);
  return Callee && Callee->getFunctionType() == Call.getFunctionType()
             ? Callee
             : nullptr;
}

/// Whether \p I may make earlier accesses visible to another thread.
static bool isSynchronizing(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallBase>(&I)) {
    if (const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand()))
      return Asm->hasSideEffects();
    const auto *Intrinsic = dyn_cast<IntrinsicInst>(Call);
    return Intrinsic && Intrinsic->getCalledFunction()->isTargetIntrinsic() &&
           Call->mayWriteToMemory();
  }
  return I.isVolatile() || AANoSync::isNonRelaxedAtomic(&I);
}

static bool isLocal(const Value *Pointer) {
  const Value *Object = getUnderlyingObject(Pointer);
  const auto *Call = dyn_cast<CallBase>(Object);
  return isa<AllocaInst>(Object) ||
         (Call && classifyCall(*Call) == Routine::AllocShared);
}

static bool holdsPointer(const Type *Ty) {
  return Ty->isPointerTy() || any_of(Ty->subtypes(), holdsPointer);
}

/// Whether a pointer that is stored at \p Slot may come back as a number.
static bool isPunned(const Value &Slot) {
  const auto *Object = dyn_cast<AllocaInst>(getUnderlyingObject(&Slot));
  return (Object && !holdsPointer(Object->getAllocatedType())) ||
         any_of(Slot.users(), [](const User *U) {
           return isa<LoadInst>(U) && !holdsPointer(U->getType());
         });
}

/// Whether no part of what \p Copy moves is wide enough to be an address.
static bool copiesOnlySmallFields(const MemTransferInst &Copy) {
  auto IsSmall = [&](const ConstantInt *Size) {
    return Size && Size->getValue().ult(Copy.getDataLayout().getPointerSize());
  };
  const MDNode *Fields = Copy.getMetadata(LLVMContext::MD_tbaa_struct);
  if (!Fields)
    return IsSmall(dyn_cast<ConstantInt>(Copy.getLength()));
  // Each field has an offset, a size and a type.
  for (unsigned Index = 1; Index < Fields->getNumOperands(); Index += 3)
    if (!IsSmall(mdconst::dyn_extract<ConstantInt>(Fields->getOperand(Index))))
      return false;
  return true;
}

/// Each slot is judged once, as that takes a look at all its uses.
static bool mayPublishAddress(const Instruction &I,
                              SmallPtrSetImpl<const Value *> &JudgedSlots) {
  if (const auto *Store = dyn_cast<StoreInst>(&I)) {
    const Value *Slot = Store->getPointerOperand();
    return holdsPointer(Store->getValueOperand()->getType()) &&
           JudgedSlots.insert(Slot).second &&
           (!isLocal(Slot) || isPunned(*Slot));
  }
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    return holdsPointer(I.getType());
  if (isa<PtrToIntInst>(I))
    return !all_of(I.users(), [](const User *U) {
      return match(U, m_Sub(m_PtrToInt(m_Value()), m_PtrToInt(m_Value())));
    });
  const auto *Copy = dyn_cast<MemTransferInst>(&I);
  if (!Copy || isLocal(Copy->getDest()) || copiesOnlySmallFields(*Copy))
    return false;
  const auto *Source =
      dyn_cast<AllocaInst>(getUnderlyingObject(Copy->getSource()));
  return !Source || holdsPointer(Source->getAllocatedType());
}

static void collectUsers(const Constant &C,
                         SmallPtrSetImpl<const Instruction *> &Users) {
  for (const User *U : C.users()) {
    if (const auto *I = dyn_cast<Instruction>(U))
      Users.insert(I);
    else if (const auto *Expression = dyn_cast<ConstantExpr>(U))
      collectUsers(*Expression, Users);
  }
}

namespace {
/// What the attributes share: facts that take one sweep over the module.
struct ModuleFacts {
  ModuleFacts(Module &M, CallGraph &Calls)
      : Recursive(findRecursiveFunctions(Calls)) {
    for (const GlobalVariable &GV : M.globals()) {
      if (isRuntimeState(GV))
        collectUsers(GV, StateAccesses);
      else if (GV.getAddressSpace() == GPUTarget::SharedAddressSpace)
        collectUsers(GV, BlockAccesses);
    }
  }

  SmallPtrSet<const Function *, 8> Recursive;
  /// Where routines of the runtime have been inlined.
  SmallPtrSet<const Instruction *, 8> StateAccesses;
  /// To variables of which each block has one, and which so tell blocks apart.
  SmallPtrSet<const Instruction *, 8> BlockAccesses;
};

class AARuntimeUse : public FactAttribute<AARuntimeUse, RuntimeUse> {
public:
  using FactAttribute::FactAttribute;

  void initialize(Attributor &A) override {
    const auto &Facts = Solver::getContext<ModuleFacts>(A);
    auto Idle = findIdleBarriers(*getAnchorScope());
    SmallPtrSet<const Value *, 8> JudgedSlots;
    for (const Instruction &I : instructions(*getAnchorScope())) {
      if (is_contained(Idle, &I))
        continue;
      if (isSynchronizing(I))
        Fact.Features |= RuntimeUse::Synchronization;
      if (mayPublishAddress(I, JudgedSlots))
        Fact.Features |= RuntimeUse::Publication;
      if (Facts.BlockAccesses.contains(&I))
        Fact.Features |= RuntimeUse::Position;
      if (Facts.StateAccesses.contains(&I))
        block({Obstacle::UnfamiliarKernel, &I}, AnyRoutine);
      if (const auto *Call = dyn_cast<CallBase>(&I))
        visitCall(*Call, Facts);
    }
  }

  bool update(Attributor &A) {
    bool Changed = false;
    for (auto [Callee, Call] : Callees) {
      const RuntimeUse *Other = get(A, *Callee, this);
      Changed |=
          Fact.merge(Other ? *Other
                           : RuntimeUse{getOpaqueFeatures(*Call), nullptr,
                                        Obstacle{Obstacle::OptNone, Call,
                                                 Callee->getName()}});
    }
    for (const Function *Region : Regions)
      if (getOrWorst(A, *Region).hasAny(RuntimeUse::Parallel))
        Changed |= Fact.merge({RuntimeUse::Nesting | RuntimeUse::Settings,
                               nullptr, std::nullopt});
    return Changed;
  }

private:
  void block(const Obstacle &Blocker, unsigned Features = 0) {
    Fact.merge({Features, nullptr, Blocker});
  }

  void visitCall(const CallBase &Call, const ModuleFacts &Facts) {
    // The heap is small, so it shows how many threads allocate at once.
    if (GPUTarget::mayReadPosition(Call) ||
        Call.getCalledOperand()->getName() == "malloc")
      Fact.Features |= RuntimeUse::Position;
    if (Call.isInlineAsm() && !mayCallFromAssembly(Call))
      return;
    Routine Kind = classifyCall(Call);
    if (Kind != Routine::None)
      return visitRuntimeCall(Call, Kind, Facts);
    const Function *Callee = getDirectCallee(Call);
    if (!Callee)
      return block({Obstacle::IndirectCall, &Call}, getOpaqueFeatures(Call));
    if (GPUTarget::isBarrier(*Callee))
      return block({Obstacle::HardwareBarrier, &Call, Callee->getName()},
                   RuntimeUse::Barrier);
    if (isLibraryRoutine(*Callee))
      return;
    // Such a call could not be redirected to a copy of its callee.
    if (!isa<CallInst>(Call) || Call.isMustTailCall())
      block({Obstacle::UnfamiliarKernel, &Call});
    addCallee(*Callee, Call);
  }

  void addCallee(const Function &Callee, const CallBase &Call) {
    // No assumption helps: clang allocates locals through the runtime even in
    // code that has no OpenMP in it.
    if (Callee.isDeclaration())
      return block({isFortranRoutine(Callee) ? Obstacle::FortranRuntime
                                             : Obstacle::ExternalCall,
                    &Call, Callee.getName()},
                   getOpaqueFeatures(Call));
    if (Callee.isInterposable())
      return block({Obstacle::ReplaceableCall, &Call, Callee.getName()},
                   getOpaqueFeatures(Call));
    Callees.insert({&Callee, &Call});
  }

  void visitRuntimeCall(const CallBase &Call, Routine Kind,
                        const ModuleFacts &Facts) {
    if (isStateless(Kind) || (Kind == Routine::NumThreads &&
                              isOnlyOperand(Call, Routine::CallbackLoop,
                                            CallbackLoopCall::TeamSizeOperand)))
      return;
    Fact.Features |= RuntimeUse::State | getFeatures(Kind);
    switch (Kind) {
    case Routine::Unsupported:
      return block(
          {Obstacle::UnsupportedConstruct, &Call, getConstructName(Call)},
          getFeatures(getReach(Call)));
    case Routine::ThreadsReduction:
    case Routine::TeamsReduction:
      return visitReduction(Call);
    case Routine::Parallel:
      // The runtime gives each thread a state of its own for `if (false)`.
      if (ParallelCall(Call).getIfClause())
        Fact.Features |= RuntimeUse::Settings;
      Regions.push_back(ParallelCall(Call).getRegion());
      return addCallee(*Regions.back(), Call);
    case Routine::CallbackLoop:
      return visitLoop(Call);
    case Routine::AllocShared:
      return visitLocal(Call, Facts);
    default:
      return;
    }
  }

  void visitLoop(const CallBase &Call) {
    CallbackLoopCall Loop(Call);
    if (Loop.spansTeams())
      Fact.Features |= RuntimeUse::Teams;
    if (Loop.spansThreads())
      Fact.Features |= RuntimeUse::Worksharing;
    if (lacksBarrier(Call))
      Fact.Features |= getFeatures(Routine::Barrier);
    addCallback(*Loop.getBody(), Call);
  }

  /// Lowering inlines \p Callback, which might never end if that had its own.
  void addCallback(const Function &Callback, const CallBase &Call) {
    if (any_of(instructions(Callback), [](const Instruction &I) {
          const auto *Inner = dyn_cast<CallInst>(&I);
          return Inner &&
                 is_contained({Routine::CallbackLoop, Routine::ThreadsReduction,
                               Routine::TeamsReduction},
                              classifyCall(*Inner));
        }))
      block({Obstacle::UnfamiliarKernel, &Call});
    addCallee(Callback, Call);
  }

  void visitReduction(const CallBase &Call) {
    // Offsets into the launch's 1,024 records then fit in 32 bits.
    constexpr uint64_t MaxSize = 2 << 20;
    ReductionCall Reduction(Call);
    if (Reduction.getSize() > MaxSize)
      block({Obstacle::LargeReduction, &Call});
    if (Reduction.hasDescriptors())
      block({Obstacle::DescriptorReduction, &Call});
    // Once LLVM has optimized the helpers, only whole copies are left, and the
    // runtime passes those on with less work.
    if (!isInlineViable(*Reduction.getExchange()).isSuccess() ||
        (Reduction.isLarge() && !Reduction.getCombiner()))
      block({Obstacle::UnfamiliarKernel, &Call});
    for (const Function *Helper : Reduction.getHelpers())
      addCallback(*Helper, Call);
  }

  void visitLocal(const CallBase &Alloc, const ModuleFacts &Facts) {
    if (AllocSharedCall(Alloc).isUnused())
      return;
    const Function *Owner = Alloc.getFunction();
    if (!AllocSharedCall(Alloc).getSize())
      return block({Obstacle::VariableSizeLocal, &Alloc, Owner->getName()});
    if (Facts.Recursive.contains(Owner))
      return block({Obstacle::RecursiveLocal, &Alloc, Owner->getName()});
    Fact.merge({0, &Alloc, std::nullopt});
  }

  static unsigned getFeatures(Reach Effect) {
    switch (Effect) {
    case Reach::Nothing:
      return RuntimeUse::Synchronization;
    case Reach::Barrier:
      return RuntimeUse::Synchronization | RuntimeUse::Barrier;
    case Reach::Settings:
      return RuntimeUse::Settings;
    case Reach::Anything:
      break;
    }
    return AnyRoutine;
  }

  static unsigned getFeatures(Routine Kind) {
    switch (Kind) {
    case Routine::KernelInit:
    case Routine::KernelDeinit:
    case Routine::DistributeInit:
    case Routine::TeamsReduction:
    case Routine::ReductionBuffer:
      return RuntimeUse::Teams;
    case Routine::ThreadsReduction:
      return RuntimeUse::Barrier;
    case Routine::Parallel:
      return RuntimeUse::Parallel;
    case Routine::ForInit:
    case Routine::DispatchInit:
      return RuntimeUse::Worksharing;
    case Routine::Barrier:
      return RuntimeUse::Barrier | RuntimeUse::Synchronization;
    case Routine::Flush:
      return RuntimeUse::Synchronization;
    case Routine::FirstThread:
    case Routine::Masked:
    case Routine::ThreadNum:
    case Routine::NumThreads:
    case Routine::ThreadLimit:
    case Routine::TeamNum:
    case Routine::NumTeams:
    case Routine::AncestorThreadNum:
    case Routine::TeamSize:
      return RuntimeUse::Position;
    default:
      return 0;
    }
  }

  static constexpr unsigned AnyRoutine =
      RuntimeUse::Synchronization | RuntimeUse::Publication |
      RuntimeUse::Settings | RuntimeUse::Unknown | RuntimeUse::HiddenRegion;

  SmallVector<const Function *, 1> Regions;
  /// Each with the first call that reaches it.
  SmallMapVector<const Function *, const CallBase *, 4> Callees;
};
} // namespace

AnalysisKey RuntimeUseAnalysis::Key;

RuntimeUseAnalysis::Result RuntimeUseAnalysis::run(Module &M,
                                                   ModuleAnalysisManager &MAM) {
  if (!isDeviceModule(M))
    return Result();

  ModuleFacts Facts(M, MAM.getResult<CallGraphAnalysis>(M));
  Solver A(M, MAM, AARuntimeUse::ID, &Facts);
  for (const Function &F : M)
    if (!F.isDeclaration() && !isRuntimeRoutine(F) && !isLibraryRoutine(F) &&
        (!F.hasLocalLinkage() || F.hasAddressTaken()))
      AARuntimeUse::get(A, F, nullptr);
  A.run();

  Result Uses;
  for (const Function &F : M)
    if (const RuntimeUse *Use = AARuntimeUse::lookUp(A, F))
      Uses[&F] = *Use;
  return Uses;
}

PreservedAnalyses RuntimeUsePrinterPass::run(Module &M,
                                             ModuleAnalysisManager &MAM) {
  static constexpr StringLiteral FeatureNames[] = {
      "state",    "teams",           "parallel", "worksharing",
      "barrier",  "synchronization", "position", "publication",
      "settings", "nesting",         "unknown",  "hidden-region"};
  const auto &Uses = MAM.getResult<RuntimeUseAnalysis>(M);
  for (const Function &F : M) {
    auto Found = Uses.find(&F);
    if (Found == Uses.end())
      continue;
    const RuntimeUse &Use = Found->second;
    errs() << F.getName() << ':';
    for (auto [Bit, Name] : enumerate(FeatureNames))
      if (Use.hasAny(1U << Bit))
        errs() << ' ' << Name;
    if (Use.LargestLocal)
      errs() << " local=" << *AllocSharedCall(*Use.LargestLocal).getSize();
    if (Use.Blocker)
      errs() << " blocker=" << Use.Blocker->getId();
    errs() << '\n';
  }
  return PreservedAnalyses::all();
}
