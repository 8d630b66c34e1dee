//===- GlobalPointers.cpp - Global instead of generic ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device/GlobalPointers.h"
#include "Analysis/PointerUses.h"
#include "Analysis/Selection.h"
#include "OpenMP/Kernel.h"
#include "Support/Remarks.h"
#include "Target/GPUTarget.h"
#include "Target/KernelABI.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Scalar/InferAddressSpaces.h"

using namespace llvm;
using namespace slipstream;

#define DEBUG_TYPE "slip-global-pointers"
/// Bounds the walk from an address to its object.
static constexpr unsigned MaxDepth = 32;
static constexpr unsigned GenericSpace = 0,
                          GlobalSpace = GPUTarget::GlobalAddressSpace;

/// The operand that is the address, if \p I is a load, a store or an atomic.
static Use *getAddress(Instruction &I) {
  if (!isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I))
    return nullptr;
  return &I.getOperandUse(isa<StoreInst>(I) ? 1 : 0);
}

/// Lists the users through which \p Pointer may get into memory, an integer or
/// another function. LLVM's capture tracking takes no variables, and would
/// count each comparison.
static SmallVector<User *> findEscapes(Value &Pointer) {
  SmallVector<User *> Escapes;
  SmallSetVector<Value *, 16> Derived;
  Derived.insert(&Pointer);
  for (size_t N = 0; N < Derived.size(); ++N)
    for (Use &U : Derived[N]->uses()) {
      User *Next = U.getUser();
      auto *I = dyn_cast<Instruction>(Next);
      auto *Call = dyn_cast<CallBase>(Next);
      if (isa<GEPOperator, AddrSpaceCastOperator, PHINode, SelectInst,
              FreezeInst>(Next))
        Derived.insert(Next);
      else if (!(I && getAddress(*I) == &U) && !isa<ICmpInst>(Next) &&
               !(Call && Call->isDataOperand(&U) &&
                 Call->doesNotCapture(Call->getDataOperandNo(&U))))
        Escapes.push_back(Next);
    }
  return Escapes;
}

/// Whether \p Call runs code that is not in view, and that may hand out an
/// address in shared memory.
static bool isOpaque(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return !Callee || Callee->isInterposable() ||
         (Callee->isDeclaration() && !Callee->isIntrinsic() &&
          !GPUTarget::isVendorRoutine(*Callee));
}

/// Whether \p I lets out a generic pointer to shared or stack memory that is no
/// variable's, such as an OpenCL kernel's `local` parameter.
static bool leaksUnnamedMemory(Instruction &I) {
  auto *Cast = dyn_cast<AddrSpaceCastInst>(&I);
  return Cast && Cast->getSrcAddressSpace() > GlobalSpace &&
         !isa<GlobalVariable, AllocaInst>(
             getUnderlyingObject(Cast, MaxDepth)) &&
         !findEscapes(*Cast).empty();
}

namespace {
/// Tells which kernels may find an address in memory that is not global.
class EscapeInfo {
public:
  EscapeInfo(Module &M, const GPUTarget &Target);

  bool affects(Function &Kernel) const;

private:
  void addVariable(GlobalVariable &Variable);

  /// Functions that may let a shared address escape, or whose callees may.
  SetVector<Function *> Leaky;
  /// An address escapes in a way that every kernel may see.
  bool Everywhere = false;
};
} // namespace

void EscapeInfo::addVariable(GlobalVariable &Variable) {
  SmallVector<User *> Escapes = findEscapes(Variable);
  SmallSetVector<User *, 8> Users(Escapes.begin(), Escapes.end());
  bool IsShared = Variable.getAddressSpace() == GPUTarget::SharedAddressSpace;
  for (size_t N = 0; N < Users.size(); ++N) {
    if (auto *I = dyn_cast<Instruction>(Users[N])) {
      Leaky.insert(I->getFunction());
      Everywhere |= !IsShared;
    } else if (auto *Holder = dyn_cast<GlobalValue>(Users[N])) {
      Everywhere |= Holder->getSection() != "llvm.metadata";
    } else {
      Users.insert(Users[N]->user_begin(), Users[N]->user_end());
    }
  }
}

EscapeInfo::EscapeInfo(Module &M, const GPUTarget &Target) {
  for (GlobalVariable &Variable : M.globals())
    if (!Target.isInGlobalMemory(Variable))
      addVariable(Variable);

  DenseMap<Function *, SmallVector<Function *>> Callers;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I)) {
        if (isOpaque(*Call))
          Leaky.insert(&F);
        else
          Callers[Call->getCalledFunction()].push_back(&F);
      } else if (leaksUnnamedMemory(I)) {
        Leaky.insert(&F);
      }
  for (size_t N = 0; N < Leaky.size(); ++N)
    for (Function *Caller : Callers[Leaky[N]])
      Leaky.insert(Caller);
}

bool EscapeInfo::affects(Function &Kernel) const {
  // A callee's own stack does not count: it is gone when the kernel goes on.
  auto MayBeLocal = [](Value &V) {
    auto *Parameter = dyn_cast<Argument>(&V);
    return Parameter
               ? Parameter->hasPointeeInMemoryValueAttr()
               : isa<AllocaInst>(V) || (isa<IntrinsicInst>(V) &&
                                        V.getType()->isPtrOrPtrVectorTy());
  };
  auto Escapes = [&](Value &V) {
    return MayBeLocal(V) && !findEscapes(V).empty();
  };
  return Everywhere || Leaky.contains(&Kernel) ||
         any_of(Kernel.args(), Escapes) ||
         any_of(instructions(Kernel), Escapes);
}

using ValueSet = SmallPtrSet<const Value *, 16>;

/// The arguments, and the loads from those in memory that nothing writes.
static ValueSet findHostValues(Function &Kernel) {
  ValueSet Values;
  for (Argument &Parameter : Kernel.args())
    if (!Parameter.hasPointeeInMemoryValueAttr())
      Values.insert(&Parameter);
    else if (PointerUses Uses(Parameter);
             !Uses.IsMixed && (Uses.isReadOnly() || Parameter.hasByRefAttr()))
      Values.insert(Uses.Loads.begin(), Uses.Loads.end());
  return Values;
}

/// \p Escapes tells whether the kernel may have stored other addresses.
static bool isGlobalObject(const Value &Object, const ValueSet &FromHost,
                           bool Escapes) {
  unsigned Space = Object.getType()->getPointerAddressSpace();
  if (Space != GenericSpace)
    return Space == GlobalSpace;
  if (FromHost.contains(&Object))
    return true;
  if (const auto *Cast = dyn_cast<IntToPtrInst>(&Object))
    return !Escapes || FromHost.contains(Cast->getOperand(0));
  return isa<GlobalVariable, ConstantPointerNull, UndefValue>(Object) ||
         (isa<LoadInst>(Object) && !Escapes);
}

static bool isGeneric(const Value &Pointer) {
  return Pointer.getType()->getPointerAddressSpace() == GenericSpace;
}

static Instruction *castTo(unsigned Space, Value &Pointer,
                           BasicBlock::iterator Where) {
  return new AddrSpaceCastInst(&Pointer,
                               PointerType::get(Pointer.getContext(), Space),
                               Pointer.getName() + ".global", Where);
}

/// Tells InferAddressSpaces that \p Root, an argument or instruction, is
/// global.
static void castThroughGlobal(Value &Root, Function &Kernel) {
  auto *I = dyn_cast<Instruction>(&Root);
  BasicBlock::iterator Where =
      I ? std::next(I->getIterator())
        : Kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()->getIterator();
  Instruction *Global = castTo(GlobalSpace, Root, Where);
  Root.replaceUsesWithIf(castTo(GenericSpace, *Global, Where), [&](Use &U) {
    Instruction &User = *cast<Instruction>(U.getUser());
    return isa<GetElementPtrInst, PHINode, SelectInst>(User) ||
           getAddress(User) == &U;
  });
}

/// Returns the number of accesses that have become global.
static unsigned makeGlobal(Function &Kernel, bool Escapes,
                           FunctionAnalysisManager &FAM) {
  SmallVector<Instruction *> Accesses;
  SetVector<Value *> Roots;
  ValueSet FromHost = findHostValues(Kernel);
  for (Instruction &I : instructions(Kernel)) {
    Use *Address = getAddress(I);
    if (!Address || !isGeneric(**Address))
      continue;
    SmallVector<const Value *, 4> Objects;
    getUnderlyingObjects(*Address, Objects, nullptr, MaxDepth);
    // The back end places a variable by itself.
    if (all_of(Objects, IsaPred<Constant>) ||
        !all_of(Objects, [&](const Value *Object) {
          return isGlobalObject(*Object, FromHost, Escapes);
        }))
      continue;
    Accesses.push_back(&I);
    for (const Value *Object : Objects)
      if (isGeneric(*Object) && !isa<Constant>(Object))
        Roots.insert(const_cast<Value *>(Object));
  }
  if (Accesses.empty())
    return 0;

  for (Value *Root : Roots)
    castThroughGlobal(*Root, Kernel);
  InferAddressSpacesPass(GenericSpace).run(Kernel, FAM);
  // It gives up on some, such as a choice between an argument and a variable.
  for (Instruction *I : Accesses)
    if (Use &Address = *getAddress(*I); isGeneric(*Address))
      Address = castTo(GlobalSpace, *Address, I->getIterator());
  return Accesses.size();
}

PreservedAnalyses GlobalPointersPass::run(Module &M,
                                          ModuleAnalysisManager &MAM) {
  const GPUTarget *Target = GPUTarget::get(M);
  SmallVector<Function *> Kernels = getKernels(M);
  erase_if(Kernels,
           [](Function *F) { return !isLowered(*F) || isOffLimits(*F); });
  // A caller could pass any address.
  copy_if(getGPUKernels(M), std::back_inserter(Kernels), [](Function *F) {
    return !isKernel(*F) && !isCalled(*F) && !isSkipped(*F);
  });
  if (!Target || Kernels.empty())
    return PreservedAnalyses::all();

  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  EscapeInfo Escapes(M, *Target);
  bool Changed = false;
  for (Function *Kernel : Kernels) {
    // In CUDA, other files do store the addresses of constants.
    bool MayFindConstant = nvptx::isTarget(M) && !isKernel(*Kernel);
    unsigned Count =
        makeGlobal(*Kernel, MayFindConstant || Escapes.affects(*Kernel), FAM);
    if (!Count)
      continue;
    Changed = true;
    OptimizationRemarkEmitter(Kernel, nullptr).emit([&] {
      return OptimizationRemark(DEBUG_TYPE, "GlobalPointers", Kernel)
             << "made " << ore::NV("Count", Count) << " access(es) of kernel '"
             << ore::NV("Kernel", getSourceName(Kernel->getName()))
             << "' global instead of generic [GlobalPointers]";
    });
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
