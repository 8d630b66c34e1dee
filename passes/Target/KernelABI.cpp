//===- KernelABI.cpp - How kernels get their arguments --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/KernelABI.h"
#include "Support/Compat.h"
#include "Target/GPUTarget.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/TargetParser/TargetParser.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace slipstream;

static constexpr StringLiteral Annotations = "nvvm.annotations";

/// Calls \p Visit with the node and the operand number of each value that
/// !nvvm.annotations gives for \p Key, and with the function that it is about.
static void
visitAnnotations(const Module &M, StringRef Key,
                 function_ref<void(Function *, MDNode &, unsigned)> Visit) {
  if (NamedMDNode *Notes = M.getNamedMetadata(Annotations))
    for (MDNode *Note : Notes->operands())
      for (unsigned N = 2; N < Note->getNumOperands(); N += 2)
        if (Note->getOperand(N - 1) && Note->getOperand(N - 1).equalsStr(Key))
          Visit(mdconst::dyn_extract_or_null<Function>(Note->getOperand(0)),
                *Note, N);
}

SmallVector<Function *> slipstream::getGPUKernels(Module &M) {
  SmallVector<Function *> Kernels;
  if (!GPUTarget::get(M))
    return Kernels;
  SmallPtrSet<Function *, 16> Listed;
  if (nvptx::isTarget(M))
    visitAnnotations(M, "kernel", [&](Function *F, MDNode &Note, unsigned N) {
      auto *Flag =
          mdconst::dyn_extract_or_null<ConstantInt>(Note.getOperand(N));
      if (Flag && Flag->isOne())
        Listed.insert(F);
    });
  for (Function &F : M)
    if ((amdgpu::isKernel(F) || F.getCallingConv() == CallingConv::PTX_Kernel ||
         Listed.contains(&F)) &&
        !F.isDeclaration() && !F.hasOptNone() &&
        !F.hasFnAttribute(Attribute::Naked))
      Kernels.push_back(&F);
  return Kernels;
}

bool slipstream::isCalled(const Function &Kernel) {
  return any_of(Kernel.uses(), [](const Use &U) {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    return isa<GlobalAlias>(U.getUser()) || (Call && Call->isCallee(&U));
  });
}

static Triple::OSType getOS(const Function &F) {
  return Triple(F.getParent()->getTargetTriple()).getOS();
}

static StringRef getProcessor(const Function &F) {
  return F.getFnAttribute("target-cpu").getValueAsString();
}

bool amdgpu::isKernel(const Function &F) {
  return F.getCallingConv() == CallingConv::AMDGPU_KERNEL;
}

CallInst *amdgpu::createSegmentPointer(IRBuilderBase &B) {
  return B.CreateIntrinsic(B.getPtrTy(AMDGPUAS::CONSTANT_ADDRESS),
                           Intrinsic::amdgcn_kernarg_segment_ptr, {}, nullptr,
                           "arguments");
}

bool amdgpu::isImplicitArgumentPointer(const Value &V) {
  const auto *Call = dyn_cast<IntrinsicInst>(&V);
  return Call && Call->getIntrinsicID() == Intrinsic::amdgcn_implicitarg_ptr;
}

unsigned amdgpu::getExplicitOffset(const Function &Kernel) {
  // Without a known system, nine words that describe the grid come first.
  return is_contained({Triple::AMDHSA, Triple::AMDPAL, Triple::Mesa3D},
                      getOS(Kernel))
             ? 0
             : 36;
}

bool amdgpu::hasGridArguments(const Function &Kernel) {
  auto *Version = mdconst::dyn_extract_or_null<ConstantInt>(
      Kernel.getParent()->getModuleFlag("amdhsa_code_object_version"));
  return !Version || Version->getZExtValue() >= 500;
}

unsigned amdgpu::getImplicitSize(const Function &Kernel) {
  if (Kernel.hasFnAttribute("amdgpu-no-implicitarg-ptr"))
    return 0;
  if (getOS(Kernel) == Triple::Mesa3D)
    return 16;
  return Kernel.getFnAttributeAsParsedInteger(
      "amdgpu-implicitarg-num-bytes", hasGridArguments(Kernel) ? 256 : 56);
}

Align amdgpu::getImplicitAlign(const Function &Kernel) {
  return Align(getOS(Kernel) == Triple::AMDHSA ? 8 : 4);
}

bool amdgpu::needsKnownBits(const Argument &Pointer) {
  auto *Ty = dyn_cast<PointerType>(Pointer.getType());
  return Ty &&
         (Ty->getAddressSpace() == AMDGPUAS::LOCAL_ADDRESS ||
          Ty->getAddressSpace() == AMDGPUAS::REGION_ADDRESS) &&
         AMDGPU::getIsaVersion(getProcessor(*Pointer.getParent())).Major < 7;
}

unsigned amdgpu::getPreloadCapacity(const Function &Kernel) {
  AMDGPU::IsaVersion ISA = AMDGPU::getIsaVersion(getProcessor(Kernel));
  bool HasScratchRegisters = ISA.Major == 9 && ISA.Minor >= 4;
  bool IsGFX90A = ISA.Major == 9 && ISA.Minor == 0 && ISA.Stepping == 10;
  if ((!HasScratchRegisters && !IsGFX90A) || getOS(Kernel) != Triple::AMDHSA)
    return 0;

  bool Calls = any_of(instructions(Kernel), [](const Instruction &I) {
    return isa<CallBase>(I) && !isa<IntrinsicInst>(I);
  });
  auto Needs = [&](const Twine &Input) {
    return !Kernel.hasFnAttribute(("amdgpu-no-" + Input).str());
  };
  // Of 16 registers, the segment's address takes two, as do these inputs.
  unsigned Free = 14;
  for (StringRef Input : {"dispatch-ptr", "queue-ptr", "dispatch-id"})
    Free -= Needs(Input) ? 2 : 0;
  if (!HasScratchRegisters) {
    // The stack's buffer descriptor, and its flat address.
    Free -= 4;
    if (compat::HasFlatScratchAttribute
            ? Needs("flat-scratch-init")
            : Calls || any_of(instructions(Kernel), IsaPred<AllocaInst>))
      Free -= 2;
  }
  // Callees find their shared variables by the kernel's number.
  if (compat::AlwaysNumbersKernels || Calls || Needs("lds-kernel-id"))
    --Free;
  return 4 * Free;
}

bool nvptx::isTarget(const Module &M) {
  return Triple(M.getTargetTriple()).getArch() == Triple::nvptx64;
}

/// The number that follows \p Prefix in \p Text, or 0.
static unsigned getNumberAfter(StringRef Text, StringRef Prefix) {
  unsigned Number = 0;
  return Text.split(Prefix).second.consumeInteger(10, Number) ? 0 : Number;
}

bool nvptx::canAddressParameters(const Function &Kernel) {
  unsigned GPU = getNumberAfter(getProcessor(Kernel), "sm_");
  unsigned PTX = getNumberAfter(
      Kernel.getFnAttribute("target-features").getValueAsString(), "+ptx");
  // From sm_89 on, no older PTX exists.
  return GPU >= 89 || (GPU >= 70 && PTX >= 77);
}

/// Older releases list a kernel's grid constants, counted from 1, and heed only
/// the first list.
static std::pair<MDNode *, unsigned> findGridConstants(const Function &Kernel) {
  std::pair<MDNode *, unsigned> First;
  visitAnnotations(*Kernel.getParent(), "grid_constant",
                   [&](Function *F, MDNode &Note, unsigned N) {
                     if (F == &Kernel && !First.first &&
                         isa_and_nonnull<MDNode>(Note.getOperand(N)))
                       First = {&Note, N};
                   });
  return First;
}

static Metadata *getPosition(const Argument &Parameter) {
  return ConstantAsMetadata::get(ConstantInt::get(
      Type::getInt32Ty(Parameter.getContext()), Parameter.getArgNo() + 1));
}

static constexpr StringLiteral GridConstantAttribute = "nvvm.grid_constant";

bool nvptx::isGridConstant(const Argument &Parameter) {
  const Function &Kernel = *Parameter.getParent();
  if (compat::HasGridConstantAttribute)
    return Kernel.getAttributes().hasParamAttr(Parameter.getArgNo(),
                                               GridConstantAttribute);
  auto [Note, N] = findGridConstants(Kernel);
  return Note && is_contained(cast<MDNode>(Note->getOperand(N))->operands(),
                              getPosition(Parameter));
}

void nvptx::markGridConstant(Argument &Parameter) {
  Function &Kernel = *Parameter.getParent();
  LLVMContext &Context = Kernel.getContext();
  if (compat::HasGridConstantAttribute)
    return Parameter.addAttr(Attribute::get(Context, GridConstantAttribute));
  MDNode *List = MDNode::get(Context, getPosition(Parameter));
  if (auto [Note, N] = findGridConstants(Kernel); Note)
    return Note->replaceOperandWith(
        N, MDNode::concatenate(cast<MDNode>(Note->getOperand(N)), List));
  Kernel.getParent()
      ->getOrInsertNamedMetadata(Annotations)
      ->addOperand(MDNode::get(
          Context, {ValueAsMetadata::get(&Kernel),
                    MDString::get(Context, "grid_constant"), List}));
}

Align nvptx::getParameterAlign(const Argument &Parameter, bool OfKernel) {
  const Function &F = *Parameter.getParent();
  // PTX has no alignment above 128.
  Align Natural = std::min(Align(128), F.getDataLayout().getABITypeAlign(
                                           Parameter.getParamByValType()));
  // With every caller in view, no convention binds the back end.
  if (!OfKernel && F.hasLocalLinkage() && !F.hasAddressTaken())
    Natural = std::max(Natural, Align(16));
  return std::max(Natural, Parameter.getParamAlign().valueOrOne());
}
