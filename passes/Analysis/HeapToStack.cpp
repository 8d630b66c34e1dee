//===- HeapToStack.cpp - Locals that one thread uses ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/HeapToStack.h"
#include "Analysis/Fixpoint.h"
#include "Analysis/KernelInfo.h"
#include "Target/GPUTarget.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace slipstream;

namespace {
/// What a function does with an argument.
struct Escapes {
  enum : unsigned {
    /// The address may reach another thread.
    Address = 1 << 0,
    /// So may one that is loaded through it, at any depth.
    Contents = 1 << 1,
    /// The function may return the one, or the other.
    AddressReturned = 1 << 2,
    ContentsReturned = 1 << 3,
  };
  unsigned Flags = 0;

  bool merge(const Escapes &Other) {
    bool Changed = Other.Flags & ~Flags;
    Flags |= Other.Flags;
    return Changed;
  }
  static Escapes getWorst() { return {Address | Contents}; }
};

/// Follows an address through one function.
class AddressWalk {
public:
  using ParameterQuery = function_ref<Escapes(const Argument &)>;

  /// \p Deep also follows what is loaded through \p Start. \p MayFork says
  /// that a region which starts here would have other threads.
  AddressWalk(const Value &Start, bool Deep, bool MayFork, ParameterQuery Ask)
      : MayFork(MayFork), Ask(Ask) {
    follow(Start, Deep);
    for (size_t Index = 0; Index != Followed.size() && !Escape; ++Index)
      for (const Use &U : Followed[Index].getPointer()->uses())
        if (!Escape && !staysLocal(U, Followed[Index].getInt()))
          Escape = cast<Instruction>(U.getUser());
  }

  const Instruction *Escape = nullptr, *Return = nullptr;

private:
  bool follow(const Value &V, bool Deep) {
    Followed.insert({&V, Deep});
    return true;
  }
  bool followInto(const Value &Destination);
  bool staysLocal(const Use &U, bool Deep);
  bool staysLocalInCall(const CallBase &Call, const Use &U, bool Deep);

  bool MayFork;
  ParameterQuery Ask;
  SetVector<PointerIntPair<const Value *, 1, bool>> Followed;
};

class AAHeapToStacks : public FactAttribute<AAHeapToStacks, Escapes> {
public:
  using FactAttribute::FactAttribute;

  bool update(Attributor &A) {
    auto Ask = [&](const Argument &Other) { return getOrWorst(A, Other); };
    Escapes Found;
    for (unsigned Deep : {0, 1}) {
      AddressWalk Walk(getAssociatedValue(), Deep, /*MayFork=*/true, Ask);
      if (Walk.Escape)
        Found.Flags |= Escapes::Address << Deep;
      if (Walk.Return)
        Found.Flags |= Escapes::AddressReturned << Deep;
    }
    return Fact.merge(Found);
  }
};
} // namespace

/// Small structs are copied as integers.
static bool mayHoldAddress(const Type *Ty) {
  return Ty->isPointerTy() ||
         (Ty->isIntegerTy() && Ty->getIntegerBitWidth() >= 64) ||
         any_of(Ty->subtypes(), mayHoldAddress);
}

bool AddressWalk::followInto(const Value &Destination) {
  const Value *Object = getUnderlyingObject(&Destination);
  const auto *Call = dyn_cast<CallBase>(Object);
  return (isa<AllocaInst>(Object) ||
          (Call && classifyCall(*Call) == Routine::AllocShared)) &&
         follow(*Object, /*Deep=*/true);
}

bool AddressWalk::staysLocal(const Use &U, bool Deep) {
  const auto *I = cast<Instruction>(U.getUser());
  if (const auto *Call = dyn_cast<CallBase>(I))
    return staysLocalInCall(*Call, U, Deep);
  if (isa<ReturnInst>(I)) {
    Return = I;
    return true;
  }
  if (const auto *Store = dyn_cast<StoreInst>(I))
    return U.getOperandNo() == StoreInst::getPointerOperandIndex() ||
           followInto(*Store->getPointerOperand());
  if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(I))
    return U.getOperandNo() == 0 &&
           (!Deep || !mayHoldAddress(I->getType()) || follow(*I, Deep));
  // An index does not make a pointer point into another object.
  if (isa<CmpInst, SwitchInst>(I) ||
      (isa<GetElementPtrInst>(I) && U.getOperandNo() != 0))
    return true;
  if (isa<PtrToIntInst, BinaryOperator>(I) ||
      (isa<CastInst>(I) && mayHoldAddress(I->getType())) ||
      isa<GetElementPtrInst, PHINode, SelectInst, FreezeInst, InsertValueInst,
          ExtractValueInst>(I))
    return follow(*I, Deep);
  // A conversion of a number that was loaded along with addresses.
  return Deep && isa<CastInst>(I);
}

bool AddressWalk::staysLocalInCall(const CallBase &Call, const Use &U,
                                   bool Deep) {
  if (isAssumeLikeIntrinsic(&Call) && Call.getType()->isVoidTy())
    return true;
  if (!Call.isArgOperand(&U))
    return Call.isCallee(&U);
  unsigned Index = Call.getArgOperandNo(&U);
  if (const auto *Fill = dyn_cast<MemIntrinsic>(&Call))
    return !Deep || Index != 1 || followInto(*Fill->getDest());
  switch (classifyCall(Call)) {
  case Routine::None:
    break;
  case Routine::FreeShared:
  case Routine::DistributeInit:
  case Routine::ForInit:
  case Routine::DispatchInit:
  case Routine::DispatchNext:
  case Routine::ThreadsReduction:
  case Routine::TeamsReduction:
  case Routine::Stateless:
    return true;
  default:
    return false;
  }
  const Function *Callee = getDirectCallee(Call);
  if (Callee && !Callee->isDeclaration() && !Callee->isInterposable() &&
      Index < Callee->arg_size() && !isLibraryRoutine(*Callee)) {
    unsigned Flags = Ask(*Callee->getArg(Index)).Flags >> Deep;
    return !(Flags & Escapes::Address) &&
           (!(Flags & Escapes::AddressReturned) || follow(Call, Deep));
  }
  if (Callee && isLibraryRoutine(*Callee) &&
      (Callee->getName().ends_with("printf") ||
       GPUTarget::isVendorRoutine(*Callee) || Call.doesNotAccessMemory()))
    return !mayHoldAddress(Call.getType()) || follow(Call, Deep);
  // `noescape` allows a region in the callee to use it, on other threads.
  return !Deep && U->getType()->isPointerTy() && Call.doesNotCapture(Index) &&
         !(MayFork && (getOpaqueFeatures(Call) & RuntimeUse::HiddenRegion));
}

/// Whether \p Alloc can run again before one of its frees has.
static bool mayOverlapItself(CallInst &Alloc, ArrayRef<CallInst *> Frees) {
  df_iterator_default_set<BasicBlock *> Stops;
  for (CallInst *Free : Frees)
    Stops.insert(Free->getParent());
  if (Stops.contains(Alloc.getParent()))
    return false;
  return any_of(successors(Alloc.getParent()), [&](BasicBlock *Next) {
    return is_contained(depth_first_ext(Next, Stops), Alloc.getParent());
  });
}

static bool isFree(const User *U) {
  const auto *Call = dyn_cast<CallInst>(U);
  return Call && classifyCall(*Call) == Routine::FreeShared;
}

GlobalizedLocal slipstream::examineLocal(CallInst &Alloc) {
  GlobalizedLocal Local;
  for (User *U : Alloc.users())
    if (isFree(U))
      Local.Frees.push_back(cast<CallInst>(U));
  // Without a free here, the memory may outlive the function. A free of a phi
  // could not be taken away.
  Local.HasFixedPlace =
      AllocSharedCall(Alloc).getSize() && !Local.Frees.empty() &&
      !mayOverlapItself(Alloc, Local.Frees) &&
      none_of(Alloc.users(), [](const User *U) {
        return isa<PHINode, SelectInst>(U) && any_of(U->users(), isFree);
      });
  return Local;
}

AnalysisKey HeapToStackAnalysis::Key;

HeapToStackAnalysis::Result
HeapToStackAnalysis::run(Module &M, ModuleAnalysisManager &MAM) {
  const auto &Info = MAM.getResult<KernelInfoAnalysis>(M);
  Result Locals;
  for (Function *F : Info.Callers)
    for (CallInst *Alloc : findCalls(*F, Routine::AllocShared))
      Locals[Alloc] = examineLocal(*Alloc);
  if (Locals.empty())
    return Locals;

  const auto &Uses = MAM.getResult<RuntimeUseAnalysis>(M);
  Solver A(M, MAM, AAHeapToStacks::ID);
  SmallVector<CallInst *> Doubtful;
  for (CallInst *Alloc : make_first_range(Locals)) {
    const Function *F = Alloc->getFunction();
    Situation S = Info.get(*F);
    if (S.may(Situation::Sharing) ||
        (S.may(Situation::Generic) &&
         Uses.lookup(F).hasAny(RuntimeUse::Parallel)))
      Doubtful.push_back(Alloc);
  }
  if (Doubtful.empty())
    return Locals;
  for (const Function &F : M)
    if (Uses.contains(&F))
      for (const Argument &Parameter : F.args())
        if (mayHoldAddress(Parameter.getType()))
          AAHeapToStacks::get(A, Parameter, nullptr);
  A.run();
  for (CallInst *Alloc : Doubtful) {
    AddressWalk Walk(
        *Alloc, /*Deep=*/false,
        Info.get(*Alloc->getFunction()).may(Situation::GenericOutside),
        [&](const Argument &Parameter) {
          const Escapes *Found = AAHeapToStacks::lookUp(A, Parameter);
          return Found ? *Found : Escapes::getWorst();
        });
    Locals[Alloc].Escape = Walk.Escape ? Walk.Escape : Walk.Return;
  }
  return Locals;
}

void HeapToStackAnalysis::Result::print(Module &, raw_ostream &OS) const {
  for (const auto &[Alloc, Local] : *this) {
    OS << Alloc->getFunction()->getName() << " %" << Alloc->getName() << ": ";
    if (!Local.HasFixedPlace)
      OS << "no fixed place\n";
    else if (Local.Escape)
      OS << "escapes by" << *Local.Escape << '\n';
    else
      OS << "stack\n";
  }
}
