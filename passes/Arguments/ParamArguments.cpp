//===- ParamArguments.cpp - NVPTX's structs without a copy ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments/ParamArguments.h"
#include "Analysis/Selection.h"
#include "Arguments/DirectReads.h"
#include "OpenMP/Kernel.h"
#include "Support/Compat.h"
#include "Support/Remarks.h"
#include "Target/KernelABI.h"

using namespace llvm;
using namespace slipstream;

#define DEBUG_TYPE "slip-param-arguments"

/// Gives \p Parameter the alignment that it has anyway, and its loads theirs.
static bool raiseAlignment(Argument &Parameter, bool OfKernel) {
  Align Known = nvptx::getParameterAlign(Parameter, OfKernel);
  bool Changed = Known > Parameter.getParamAlign().valueOrOne();
  if (Changed) {
    Parameter.removeAttr(Attribute::Alignment);
    Parameter.addAttr(
        Attribute::getWithAlignment(Parameter.getContext(), Known));
  }
  for (LoadInst *Load : PointerUses(Parameter).Loads) {
    std::optional<uint64_t> Offset = getConstantOffset(
        *Load->getPointerOperand(), Parameter, Load->getDataLayout());
    if (Offset && commonAlignment(Known, *Offset) > Load->getAlign()) {
      Load->setAlignment(commonAlignment(Known, *Offset));
      Changed = true;
    }
  }
  return Changed;
}

static bool isInParamSpace(const Value *Pointer) {
  return Pointer->getType()->getPointerAddressSpace() ==
         nvptx::ParamAddressSpace;
}

/// Whether the back end of every release takes \p Uses for mere loads.
static bool areDirectLoads(const PointerUses &Uses) {
  return Uses.Copies.empty() && Uses.Comparisons.empty() &&
         Uses.Hints.empty() &&
         all_of(drop_begin(Uses.Pointers), IsaPred<GetElementPtrInst>);
}

static void expandCopies(Argument &Parameter) {
  for (MemTransferInst *Copy : PointerUses(Parameter).Copies) {
    IRBuilder<> B(Copy);
    createPiecewiseCopy(B, Copy->getRawDest(),
                        Copy->getDestAlign().valueOrOne(), Copy->getRawSource(),
                        Copy->getSourceAlign().valueOrOne(),
                        cast<ConstantInt>(Copy->getLength())->getZExtValue());
    Copy->eraseFromParent();
  }
}

static void copyToStack(Argument &Parameter) {
  Function &Kernel = *Parameter.getParent();
  Type *Ty = Parameter.getParamByValType();
  Align Alignment = Parameter.getParamAlign().valueOrOne();
  IRBuilder<> B(&Kernel.getEntryBlock().front());
  AllocaInst *Local =
      B.CreateAlloca(Ty, nullptr, Parameter.getName() + ".copy");
  Local->setAlignment(Alignment);
  Parameter.replaceAllUsesWith(Local);
  B.SetInsertPointPastAllocas(&Kernel);
  // Given a memcpy, LLVM 19 would make a second copy.
  createPiecewiseCopy(B, Local, Alignment, &Parameter, Alignment,
                      Kernel.getDataLayout().getTypeAllocSize(Ty));
}

static void moveToParamSpace(Argument &Parameter) {
  PointerUses Uses(Parameter);
  IRBuilder<> B(Parameter.getContext());
  B.SetInsertPointPastAllocas(Parameter.getParent());
  Value *Base =
      B.CreateAddrSpaceCast(&Parameter, B.getPtrTy(nvptx::ParamAddressSpace),
                            Parameter.getName() + ".param");
  redirectReads(Uses, *Base, Parameter.getParamAlign().valueOrOne());
}

/// Whether \p Parameter, which this code only reads, may become a grid
/// constant.
static bool canMarkGridConstant(Argument &Parameter, bool Final) {
  Function &Kernel = *Parameter.getParent();
  // An annotation goes by name, and so also to another file's copy of the
  // kernel, which may still have writes that were dead here.
  return nvptx::canAddressParameters(Kernel) &&
         (compat::HasGridConstantAttribute || Final ||
          Kernel.hasExactDefinition() || Parameter.onlyReadsMemory());
}

static void remark(Argument &Parameter, bool IsCopied, StringRef What) {
  Function *Kernel = Parameter.getParent();
  auto Describe = [&](auto Remark) {
    return Remark << "parameter " << ore::NV("Index", Parameter.getArgNo())
                  << " of kernel '"
                  << ore::NV("Kernel", getSourceName(Kernel->getName())) << "' "
                  << What << " [" << Remark.getRemarkName() << "]";
  };
  OptimizationRemarkEmitter Remarks(Kernel, nullptr);
  if (IsCopied)
    Remarks.emit([&] {
      return Describe(
          OptimizationRemarkMissed(DEBUG_TYPE, "CopiedParameter", Kernel));
    });
  else
    Remarks.emit([&] {
      return Describe(
          OptimizationRemark(DEBUG_TYPE, "DirectParameter", Kernel));
    });
}

/// For a parameter whose address is needed for more than loads and copies.
static bool lowerAddressed(Argument &Parameter, const PointerUses &Uses,
                           bool Final) {
  if (nvptx::isGridConstant(Parameter))
    return false;
  if (Uses.isReadOnly() && canMarkGridConstant(Parameter, Final)) {
    nvptx::markGridConstant(Parameter);
    remark(Parameter, /*IsCopied=*/false, "is a grid constant");
    return true;
  }
  remark(Parameter, /*IsCopied=*/true,
         Uses.isReadOnly()
             ? "is copied by each thread, because its address is needed"
             : "is copied by each thread, because it may be written");
  if (!Final)
    return false;
  copyToStack(Parameter);
  moveToParamSpace(Parameter);
  return true;
}

static bool lower(Argument &Parameter, bool Final) {
  PointerUses Uses(Parameter);
  if (Parameter.use_empty() || any_of(Uses.Pointers, isInParamSpace) ||
      Parameter.getPassPointeeByValueCopySize(
          Parameter.getParent()->getDataLayout()) > PointerUses::MaxCopyBytes)
    return false;
  bool Changed = raiseAlignment(Parameter, /*OfKernel=*/true);
  bool LostCopies = Uses.isReadOnly() && removeLocalCopies(Parameter);
  if (LostCopies)
    Uses = PointerUses(Parameter);
  if (!Uses.isReadOnly() || !Uses.isSelfContained())
    return lowerAddressed(Parameter, Uses, Final) || Changed || LostCopies;
  if (!LostCopies && !Final && areDirectLoads(Uses))
    return Changed;

  expandCopies(Parameter);
  if (Final)
    moveToParamSpace(Parameter);
  else
    redirectReads(PointerUses(Parameter), Parameter,
                  Parameter.getParamAlign().valueOrOne());
  raiseAlignment(Parameter, /*OfKernel=*/true);
  // A link may bring pointers into phis again.
  if (!Final && !nvptx::isGridConstant(Parameter) &&
      canMarkGridConstant(Parameter, Final))
    nvptx::markGridConstant(Parameter);
  remark(Parameter, /*IsCopied=*/false, "is read in place");
  return true;
}

PreservedAnalyses ParamArgumentsPass::run(Module &M, ModuleAnalysisManager &) {
  if (!nvptx::isTarget(M))
    return PreservedAnalyses::all();
  SmallVector<Function *> List = getGPUKernels(M);
  SmallPtrSet<Function *, 16> Kernels(List.begin(), List.end());
  bool Changed = false;
  for (Function &F : M) {
    if (isSkipped(F))
      continue;
    bool IsKernel = Kernels.contains(&F);
    // A link may yet take the address of a function that is no kernel.
    if (IsKernel ? isCalled(F)
                 : !Options.Final || F.isDeclaration() || F.hasOptNone() ||
                       F.hasFnAttribute(Attribute::Naked))
      continue;
    for (Argument &Parameter : F.args())
      if (Parameter.hasByValAttr())
        Changed |= IsKernel ? lower(Parameter, Options.Final)
                            : raiseAlignment(Parameter, /*OfKernel=*/false);
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
