//===- PreloadArguments.cpp - Arguments in registers ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments/PreloadArguments.h"
#include "Analysis/Selection.h"
#include "Arguments/ArgumentLayout.h"
#include "OpenMP/Kernel.h"
#include "Support/Compat.h"
#include "Support/Remarks.h"
#include "Target/KernelABI.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace slipstream;

#define DEBUG_TYPE "slip-preload-arguments"

/// The first implicit arguments: for each of three dimensions the blocks, then
/// for each the size of a block, and then that of the last, partial one.
static constexpr ArgumentLayout::Slot HiddenSlots[] = {
    {0, 4},  {4, 4},  {8, 4},  {12, 2}, {14, 2},
    {16, 2}, {18, 2}, {20, 2}, {22, 2}};

/// A load, with the index in HiddenSlots of what it reads.
using HiddenLoad = std::pair<LoadInst *, unsigned>;

/// The length of the run of parameters that can be preloaded.
static unsigned countLeading(Function &Kernel, const ArgumentLayout &Layout,
                             unsigned Requested, unsigned Capacity) {
  unsigned Count = 0;
  for (ArgumentLayout::Slot Slot : Layout.slots()) {
    Argument &A = *Kernel.getArg(Count);
    if ((Count >= Requested && !A.hasInRegAttr()) || A.hasByRefAttr() ||
        A.hasNestAttr() || A.getType()->isAggregateType() ||
        Slot.getEnd() > Capacity)
      break;
    ++Count;
  }
  return Count;
}

/// The loads of implicit arguments that end within \p Capacity.
static SmallVector<HiddenLoad> findHiddenLoads(Function &Kernel,
                                               const ArgumentLayout &Layout,
                                               unsigned Capacity) {
  SmallVector<HiddenLoad> Loads;
  for (Instruction &I : instructions(Kernel)) {
    auto *Load = dyn_cast<LoadInst>(&I);
    int64_t Offset = 0;
    if (!Load || !Load->isSimple() ||
        !amdgpu::isImplicitArgumentPointer(*GetPointerBaseWithConstantOffset(
            Load->getPointerOperand(), Offset, I.getDataLayout())))
      continue;
    for (auto [Index, Slot] : enumerate(HiddenSlots))
      if (Slot.Offset == static_cast<uint64_t>(Offset) &&
          Load->getType()->isIntegerTy(8 * Slot.Size) &&
          Layout.getImplicit().Offset + Slot.getEnd() <= Capacity)
        Loads.push_back({Load, Index});
  }
  return Loads;
}

/// Replaces \p Kernel by one that has parameters instead of \p Loads.
static Function *appendHidden(Function &Kernel, ArrayRef<HiddenLoad> Loads) {
  LLVMContext &Context = Kernel.getContext();
  // The run has no gaps, so it also holds those that nothing reads.
  unsigned Last = *max_element(make_second_range(Loads));
  SmallVector<Type *> Types(Kernel.getFunctionType()->params());
  for (ArgumentLayout::Slot Slot : ArrayRef(HiddenSlots).take_front(Last + 1))
    Types.push_back(Type::getIntNTy(Context, 8 * Slot.Size));
  Function *New = Function::Create(
      FunctionType::get(Kernel.getReturnType(), Types, /*isVarArg=*/false),
      Kernel.getLinkage(), Kernel.getAddressSpace());
  Kernel.getParent()->getFunctionList().insert(Kernel.getIterator(), New);
  New->copyAttributesFrom(&Kernel);
  New->setComdat(Kernel.getComdat());
  New->copyMetadata(&Kernel, 0);
  New->takeName(&Kernel);
  New->splice(New->end(), &Kernel);
  for (auto [Old, Same] : zip(Kernel.args(), New->args())) {
    Same.takeName(&Old);
    Old.replaceAllUsesWith(&Same);
  }
  for (Argument &Hidden : drop_begin(New->args(), Kernel.arg_size())) {
    Hidden.addAttr(Attribute::InReg);
    Hidden.addAttr(Attribute::get(Context, amdgpu::HiddenAttribute));
  }
  for (auto [Load, Index] : Loads) {
    Argument *Hidden = New->getArg(Kernel.arg_size() + Index);
    Hidden->takeName(Load);
    Load->replaceAllUsesWith(Hidden);
    Load->eraseFromParent();
  }
  Kernel.replaceAllUsesWith(New);
  Kernel.eraseFromParent();
  return New;
}

static bool preload(Function *Kernel, unsigned Requested,
                    FunctionAnalysisManager &FAM) {
  if (!Requested && (Kernel->arg_empty() || !Kernel->getArg(0)->hasInRegAttr()))
    return false;
  ArgumentLayout Layout(*Kernel);
  unsigned Capacity = amdgpu::getPreloadCapacity(*Kernel);
  unsigned Count = countLeading(*Kernel, Layout, Requested, Capacity);
  bool Changed = false;
  for (Argument &A :
       make_range(Kernel->arg_begin(), Kernel->arg_begin() + Count)) {
    Changed |= !A.hasInRegAttr();
    A.addAttr(Attribute::InReg);
  }
  // After a first run, hidden parameters make the count fall short.
  if (compat::HasHiddenParameters && Count == Kernel->arg_size() &&
      amdgpu::hasGridArguments(*Kernel) && !isCalled(*Kernel))
    if (auto Loads = findHiddenLoads(*Kernel, Layout, Capacity);
        !Loads.empty()) {
      FAM.clear(*Kernel, Kernel->getName());
      Kernel = appendHidden(*Kernel, Loads);
      Count = Kernel->arg_size();
      Changed = true;
    }
  if (Changed)
    OptimizationRemarkEmitter(Kernel, nullptr).emit([&] {
      return OptimizationRemark(DEBUG_TYPE, "PreloadedArguments", Kernel)
             << "kernel '"
             << ore::NV("Kernel", getSourceName(Kernel->getName()))
             << "' starts with " << ore::NV("Count", Count)
             << " argument(s) in registers [PreloadedArguments]";
    });
  return Changed;
}

PreservedAnalyses PreloadArgumentsPass::run(Module &M,
                                            ModuleAnalysisManager &MAM) {
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  for (Function *Kernel : getGPUKernels(M))
    if (amdgpu::isKernel(*Kernel) && !isSkipped(*Kernel))
      Changed |= preload(Kernel, Options.Count, FAM);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
