//===- RuntimeUse.cpp - What a function needs of the runtime --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/RuntimeUse.h"
#include "OpenMP/Kernel.h"
#include "OpenMP/Runtime.h"
#include "Support/Compat.h"
#include "Target/GPUTarget.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/IPO/Attributor.h"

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

static bool mayPublishAddress(const Instruction &I) {
  if (const auto *Store = dyn_cast<StoreInst>(&I)) {
    const Value *Slot = Store->getPointerOperand();
    return holdsPointer(Store->getValueOperand()->getType()) &&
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
struct ModuleFacts : InformationCache {
  ModuleFacts(Module &M, AnalysisGetter &Getter, BumpPtrAllocator &Allocator,
              CallGraph &Calls)
      : InformationCache(M, Getter, Allocator, /*CGSCC=*/nullptr),
        Library(Triple(M.getTargetTriple())) {
    for (auto SCC = scc_begin(&Calls); !SCC.isAtEnd(); ++SCC)
      if (SCC.hasCycle())
        for (const CallGraphNode *Node : *SCC)
          Recursive.insert(Node->getFunction());
    for (const GlobalVariable &GV : M.globals()) {
      if (isRuntimeState(GV))
        collectUsers(GV, StateAccesses);
      else if (GV.getAddressSpace() == GPUTarget::SharedAddressSpace)
        collectUsers(GV, BlockAccesses);
    }
  }

  /// Whether the toolchain supplies \p F on a GPU. A program that uses any more
  /// of the C library there has its own definition.
  bool isLibraryRoutine(const Function &F) const {
    if (GPUTarget::isVendorRoutine(F))
      return true;
    if (!F.isDeclaration())
      return false;
    if (is_contained({"free", "malloc", "memcmp", "memcpy", "memset", "nan",
                      "nanf", "printf", "vprintf"},
                     F.getName()))
      return true;
    LibFunc Unused;
    return Library.getLibFunc(F, Unused) && !F.arg_empty() &&
           F.getArg(0)->getType()->isFloatingPointTy();
  }

  TargetLibraryInfoImpl Library;
  SmallPtrSet<const Function *, 8> Recursive;
  /// Where routines of the runtime have been inlined.
  SmallPtrSet<const Instruction *, 8> StateAccesses;
  /// To variables of which each block has one, and which so tell blocks apart.
  SmallPtrSet<const Instruction *, 8> BlockAccesses;
};

struct RuntimeUseState : AbstractState {
  bool isValidState() const override { return true; }
  bool isAtFixpoint() const override { return IsFixed; }
  ChangeStatus indicateOptimisticFixpoint() override {
    IsFixed = true;
    return ChangeStatus::UNCHANGED;
  }
  ChangeStatus indicatePessimisticFixpoint() override {
    IsFixed = true;
    block({Obstacle::UnfamiliarKernel});
    return ChangeStatus::CHANGED;
  }

  void block(const Obstacle &Blocker) { Assumed.merge({0, nullptr, Blocker}); }

  RuntimeUse Assumed;
  bool IsFixed = false;
};

class AARuntimeUse : public StateWrapper<RuntimeUseState, AbstractAttribute> {
public:
  static const char ID;

  explicit AARuntimeUse(const IRPosition &Position) : StateWrapper(Position) {}

  static AARuntimeUse &createForPosition(const IRPosition &Position,
                                         Attributor &A) {
    return *new (A.Allocator) AARuntimeUse(Position);
  }

  /// Does not update a new attribute at once, so that a long chain of calls
  /// costs iterations and not stack. Null if \p F may not be examined.
  static const AARuntimeUse *get(Attributor &A, const Function &F,
                                 const AbstractAttribute *Asker) {
    return A.getOrCreateAAFor<AARuntimeUse>(
        IRPosition::function(F), Asker, DepClassTy::OPTIONAL,
        /*ForceUpdate=*/false, /*UpdateAfterInit=*/false);
  }

  void initialize(Attributor &A) override {
    const auto &Facts = static_cast<const ModuleFacts &>(A.getInfoCache());
    for (const Instruction &I : instructions(*getAnchorScope())) {
      if (isSynchronizing(I))
        Assumed.Features |= RuntimeUse::Synchronization;
      if (mayPublishAddress(I))
        Assumed.Features |= RuntimeUse::Publication;
      if (Facts.BlockAccesses.contains(&I))
        Assumed.Features |= RuntimeUse::Position;
      if (Facts.StateAccesses.contains(&I))
        block({Obstacle::UnfamiliarKernel, &I});
      if (const auto *Call = dyn_cast<CallBase>(&I))
        visitCall(*Call, Facts);
    }
  }

  ChangeStatus updateImpl(Attributor &A) override {
    bool Changed = false;
    for (auto [Callee, Call] : Callees) {
      const AARuntimeUse *Other = get(A, *Callee, this);
      Changed |=
          Assumed.merge(Other ? Other->Assumed
                              : RuntimeUse{0, nullptr,
                                           Obstacle{Obstacle::OptNone, Call,
                                                    Callee->getName()}});
    }
    return Changed ? ChangeStatus::CHANGED : ChangeStatus::UNCHANGED;
  }

  compat::AttributeName getName() const override { return "AARuntimeUse"; }
  const char *getIdAddr() const override { return &ID; }
  const std::string getAsStr(Attributor *) const override {
    return Assumed.Blocker ? "blocked" : "lowerable";
  }
  void trackStatistics() const override {}

private:
  void visitCall(const CallBase &Call, const ModuleFacts &Facts) {
    // The heap is small, so it shows how many threads allocate at once.
    if (GPUTarget::mayReadPosition(Call) ||
        Call.getCalledOperand()->getName() == "malloc")
      Assumed.Features |= RuntimeUse::Position;
    if (Call.isInlineAsm())
      return;
    Routine Kind = classifyCall(Call);
    if (Kind != Routine::None)
      return visitRuntimeCall(Call, Kind, Facts);
    const Function *Callee = getDirectCallee(Call);
    if (!Callee)
      return block({Obstacle::IndirectCall, &Call});
    if (GPUTarget::isBarrier(*Callee))
      return block({Obstacle::HardwareBarrier, &Call, Callee->getName()});
    if (Callee->isIntrinsic() || Facts.isLibraryRoutine(*Callee))
      return;
    // Such a call could not be redirected to a copy of its callee.
    if (!isa<CallInst>(Call) || Call.isMustTailCall())
      return block({Obstacle::UnfamiliarKernel, &Call});
    addCallee(*Callee, Call);
  }

  void addCallee(const Function &Callee, const CallBase &Call) {
    // No assumption helps: clang allocates locals through the runtime even in
    // code that has no OpenMP in it.
    if (Callee.isDeclaration())
      return block({Obstacle::ExternalCall, &Call, Callee.getName()});
    if (Callee.isInterposable())
      return block({Obstacle::ReplaceableCall, &Call, Callee.getName()});
    Callees.insert({&Callee, &Call});
  }

  void visitRuntimeCall(const CallBase &Call, Routine Kind,
                        const ModuleFacts &Facts) {
    if (isStateless(Kind))
      return;
    Assumed.Features |= RuntimeUse::State | getFeatures(Kind);
    switch (Kind) {
    case Routine::Unsupported:
      return block(
          {Obstacle::UnsupportedConstruct, &Call, getConstructName(Call)});
    case Routine::ThreadsReduction:
    case Routine::TeamsReduction:
      return visitReduction(Call);
    case Routine::Parallel:
      return addCallee(*ParallelCall(Call).getRegion(), Call);
    case Routine::AllocShared:
      return visitLocal(Call, Facts);
    default:
      return;
    }
  }

  void visitReduction(const CallBase &Call) {
    // Offsets into the launch's 1,024 records then fit in 32 bits.
    constexpr uint64_t MaxSize = 2 << 20;
    ReductionCall Reduction(Call);
    if (Reduction.getSize() > MaxSize)
      return block({Obstacle::LargeReduction, &Call});
    // Once LLVM has optimized the helpers, only whole copies are left, and the
    // runtime passes those on with less work.
    if (!isInlineViable(*Reduction.getExchange()).isSuccess() ||
        (Reduction.isLarge() && !Reduction.getCombiner()))
      return block({Obstacle::UnfamiliarKernel, &Call});
    for (const Function *Helper : Reduction.getHelpers())
      addCallee(*Helper, Call);
  }

  void visitLocal(const CallBase &Alloc, const ModuleFacts &Facts) {
    const Function *Owner = Alloc.getFunction();
    if (!AllocSharedCall(Alloc).getSize())
      return block({Obstacle::VariableSizeLocal, &Alloc, Owner->getName()});
    if (Facts.Recursive.contains(Owner))
      return block({Obstacle::RecursiveLocal, &Alloc, Owner->getName()});
    Assumed.merge({0, &Alloc, std::nullopt});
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

  /// Each with the first call that reaches it.
  SmallMapVector<const Function *, const CallBase *, 4> Callees;
};
} // namespace

const char AARuntimeUse::ID = 0;
AnalysisKey RuntimeUseAnalysis::Key;

RuntimeUseAnalysis::Result RuntimeUseAnalysis::run(Module &M,
                                                   ModuleAnalysisManager &MAM) {
  SmallVector<Function *> Kernels = getKernels(M);
  if (Kernels.empty())
    return Result();

  AnalysisGetter Getter;
  BumpPtrAllocator Allocator;
  ModuleFacts Facts(M, Getter, Allocator, MAM.getResult<CallGraphAnalysis>(M));

  // Only our attribute may be created, and it manifests nothing, so the run
  // leaves the module as it is.
  DenseSet<const char *> Allowed = {&AARuntimeUse::ID};
  auto AnyDefinition = [](const Function &) { return true; };
  CallGraphUpdater Updater;
  AttributorConfig Config(Updater);
  Config.Allowed = &Allowed;
  Config.DeleteFns = false;
  Config.RewriteSignatures = false;
  Config.DefaultInitializeLiveInternals = false;
  Config.UseLiveness = false;
  Config.IPOAmendableCB = AnyDefinition;
  // An iteration moves one call down or up a chain, and visits only what moved.
  Config.MaxFixpointIterations = 4 * M.size() + 32;

  SetVector<Function *> WholeModule;
  Attributor A(WholeModule, Facts, Config);
  for (const Function *Kernel : Kernels)
    AARuntimeUse::get(A, *Kernel, nullptr);
  A.run();

  Result Uses;
  for (const Function &F : M)
    if (const auto *AA = A.lookupAAFor<AARuntimeUse>(IRPosition::function(F)))
      Uses[&F] = AA->Assumed;
  return Uses;
}

PreservedAnalyses RuntimeUsePrinterPass::run(Module &M,
                                             ModuleAnalysisManager &MAM) {
  static constexpr StringLiteral FeatureNames[] = {
      "state",   "teams",           "parallel", "worksharing",
      "barrier", "synchronization", "position", "publication"};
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
