//===- LoadArguments.cpp - AMDGPU's arguments as loads --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments/LoadArguments.h"
#include "Analysis/Selection.h"
#include "Arguments/AliasScopes.h"
#include "Arguments/ArgumentLayout.h"
#include "Arguments/DirectReads.h"
#include "Arguments/SegmentLoads.h"
#include "OpenMP/Kernel.h"
#include "Support/Compat.h"
#include "Support/Remarks.h"
#include "Target/GPUTarget.h"
#include "Target/KernelABI.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace slipstream;

#define DEBUG_TYPE "slip-load-arguments"

ParameterTable LoadArgumentsOptions::parameters() {
  ParameterTable Table = ArgumentOptions::parameters();
  Table.push_back({"wide-loads", Parameter::Flag{&Wide},
                   "let neighbouring arguments share a load"});
  return Table;
}

/// Why the parameters of \p Kernel have to stay, if they do.
static StringRef findObstacle(Function &Kernel, bool Final) {
  // Once inlined, it would read the arguments of its caller.
  if (isCalled(Kernel))
    return "it is also called as a function";
  if (Final)
    return {};
  if (compat::OpenCLCallsKernels && Kernel.hasMetadata("kernel_arg_addr_space"))
    return "another OpenCL file may call it as a function";
  for (Instruction &I : instructions(Kernel))
    if (auto *Call = dyn_cast<CallBase>(&I))
      if (Function *Callee = Call->getCalledFunction();
          Callee && Callee->isDeclaration() && !Callee->isIntrinsic() &&
          !GPUTarget::isVendorRoutine(*Callee))
        return "a link has yet to bring in a function that it calls";
  return {};
}

/// Adds \p V, or if only members of it are used, those.
static void addValue(Value &V, uint64_t Offset, AttributeSet Facts,
                     const DataLayout &DL,
                     SmallVectorImpl<SegmentField> &Fields) {
  if (!all_of(V.users(), IsaPred<ExtractValueInst>)) {
    Fields.push_back({&V, Offset, Facts});
    return;
  }
  Type *IndexType = Type::getInt32Ty(V.getContext());
  for (User *Member : V.users()) {
    SmallVector<Value *> Path = {ConstantInt::get(IndexType, 0)};
    for (unsigned Index : cast<ExtractValueInst>(Member)->indices())
      Path.push_back(ConstantInt::get(IndexType, Index));
    addValue(*Member, Offset + DL.getIndexedOffsetInType(V.getType(), Path), {},
             DL, Fields);
  }
}

/// Adds the members of \p Parameter, a `byref`, that are loaded at the start.
/// To fetch the others early would hold registers.
static void addMembers(Argument &Parameter, ArgumentLayout::Slot Slot,
                       SmallVectorImpl<SegmentField> &Fields) {
  const DataLayout &DL = Parameter.getParent()->getDataLayout();
  for (LoadInst *Load : PointerUses(Parameter).Loads) {
    std::optional<uint64_t> Offset =
        getConstantOffset(*Load->getPointerOperand(), Parameter, DL);
    if (Offset && Load->getParent()->isEntryBlock() &&
        !Load->hasPoisonGeneratingMetadata() &&
        *Offset + DL.getTypeStoreSize(Load->getType()) <= Slot.Size)
      Fields.push_back({Load, Slot.Offset + *Offset, {}});
  }
}

/// Withdraws what was true only while the kernel used \p Parameters.
static void updateAttributes(Function &Kernel,
                             ArrayRef<Argument *> Parameters) {
  // A link would find an unused pointer `readnone`. With `noalias`, the code
  // object would then tell the runtime that its buffer is never written.
  for (Argument *Parameter : Parameters)
    if (!Parameter->onlyReadsMemory())
      Parameter->removeAttr(Attribute::NoAlias);
  if (!Kernel.hasFnAttribute(Attribute::Memory))
    return;
  MemoryEffects Effects = Kernel.getMemoryEffects();
  Kernel.setMemoryEffects(
      Effects | MemoryEffects(Effects.getModRef(IRMemLocation::ArgMem)) |
      MemoryEffects::inaccessibleMemOnly());
}

static CallInst *createSegment(IRBuilderBase &B, const ArgumentLayout &Layout,
                               bool Final) {
  CallInst *Segment = amdgpu::createSegmentPointer(B);
  Segment->addRetAttr(Attribute::NonNull);
  Segment->addRetAttr(
      Attribute::getWithAlignment(B.getContext(), Layout.getAlign()));
  // A link may find that the kernel needs no implicit arguments.
  if (uint64_t Size = Final ? Layout.getSize() : Layout.getExplicitSize())
    Segment->addDereferenceableRetAttr(Size);
  return Segment;
}

/// Returns the number of loads.
static unsigned lower(Function &Kernel, ArrayRef<Argument *> Parameters,
                      const LoadArgumentsOptions &Options) {
  ArgumentLayout Layout(Kernel);
  SmallVector<Argument *> Unaliased;
  SmallVector<SegmentField> Fields;
  for (Argument *Parameter : Parameters)
    if (!Parameter->hasByRefAttr()) {
      addValue(*Parameter, Layout[*Parameter].Offset,
               Kernel.getAttributes().getParamAttrs(Parameter->getArgNo()),
               Kernel.getDataLayout(), Fields);
      if (Parameter->hasNoAliasAttr())
        Unaliased.push_back(Parameter);
    } else {
      removeLocalCopies(*Parameter);
      if (Options.Wide)
        addMembers(*Parameter, Layout[*Parameter], Fields);
    }
  addAliasScopes(Kernel, Unaliased);
  updateAttributes(Kernel, Unaliased);

  BasicBlock &Entry = Kernel.getEntryBlock();
  IRBuilder<> B(&*find_if_not(Entry, [](Instruction &I) {
    return isa<AllocaInst>(I) && cast<AllocaInst>(I).isStaticAlloca();
  }));
  CallInst *Segment = createSegment(B, Layout, Options.Final);
  unsigned Loads =
      loadFields(B, *Segment, Fields, Layout.getExplicitSize(), Options.Wide);

  SmallVector<WeakTrackingVH> Unused;
  for (Argument *Parameter : Parameters)
    if (Parameter->hasByRefAttr()) {
      Value *Address = B.CreateAddrSpaceCast(
          B.CreateInBoundsPtrAdd(Segment,
                                 B.getInt64(Layout[*Parameter].Offset)),
          Parameter->getType());
      Parameter->replaceAllUsesWith(Address);
      Unused.push_back(Address);
    }
  for (const SegmentField &Field : Fields)
    if (isa<Instruction>(Field.Old))
      Unused.push_back(Field.Old);
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Unused);
  return Loads;
}

static bool needsLoad(Argument &Parameter) {
  // Members that nothing uses may have been extracted.
  auto IsDead = [](User *U) {
    return isa<ExtractValueInst>(U) && U->use_empty();
  };
  return !all_of(Parameter.users(), IsDead) && !Parameter.hasInRegAttr() &&
         !amdgpu::needsKnownBits(Parameter);
}

PreservedAnalyses LoadArgumentsPass::run(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  for (Function *Kernel : getGPUKernels(M)) {
    if (!amdgpu::isKernel(*Kernel) || isSkipped(*Kernel))
      continue;
    SmallVector<Argument *> Parameters(
        make_pointer_range(make_filter_range(Kernel->args(), needsLoad)));
    if (Parameters.empty())
      continue;
    OptimizationRemarkEmitter Remarks(Kernel, nullptr);
    if (StringRef Why = findObstacle(*Kernel, Options.Final); !Why.empty()) {
      Remarks.emit([&] {
        return OptimizationRemarkAnalysis(DEBUG_TYPE, "KeptArguments", Kernel)
               << "the arguments of kernel '"
               << ore::NV("Kernel", getSourceName(Kernel->getName()))
               << "' are left to the back end: " << Why << " [KeptArguments]";
      });
      continue;
    }
    unsigned Loads = lower(*Kernel, Parameters, Options);
    Changed = true;
    Remarks.emit([&] {
      return OptimizationRemark(DEBUG_TYPE, "LoadedArguments", Kernel)
             << "kernel '"
             << ore::NV("Kernel", getSourceName(Kernel->getName()))
             << "' fetches " << ore::NV("Arguments", Parameters.size())
             << " argument(s) with " << ore::NV("Loads", Loads)
             << " load(s) [LoadedArguments]";
    });
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
