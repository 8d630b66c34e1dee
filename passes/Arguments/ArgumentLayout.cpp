//===- ArgumentLayout.cpp - Where a kernel's arguments lie ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments/ArgumentLayout.h"
#include "Target/KernelABI.h"

using namespace llvm;
using namespace slipstream;

static Align getArgumentAlign(const Argument &A, const DataLayout &DL) {
  if (A.hasByRefAttr())
    return DL.getValueOrABITypeAlignment(A.getParamAlign(),
                                         A.getParamByRefType());
  return A.hasByValAttr() ? nvptx::getParameterAlign(A, /*OfKernel=*/true)
                          : DL.getABITypeAlign(A.getType());
}

ArgumentLayout::ArgumentLayout(const Function &Kernel) {
  const DataLayout &DL = Kernel.getDataLayout();
  bool IsAMDGPU = amdgpu::isKernel(Kernel);
  // Alignment counts from the first argument, not from the segment's start.
  uint64_t Base = IsAMDGPU ? amdgpu::getExplicitOffset(Kernel) : 0, End = 0;
  for (const Argument &A : Kernel.args()) {
    if (Kernel.getAttributes().hasParamAttr(A.getArgNo(),
                                            amdgpu::HiddenAttribute))
      break;
    Type *InMemory = A.getPointeeInMemoryValueType();
    uint64_t Size = DL.getTypeAllocSize(InMemory ? InMemory : A.getType());
    Align Own = getArgumentAlign(A, DL);
    Slots.push_back({Base + alignTo(End, Own), Size});
    End = alignTo(End, Own) + Size;
    Alignment = std::max(Alignment, Own);
  }
  ExplicitSize = End;
  if (!IsAMDGPU)
    return;
  ExplicitSize = alignTo(Base + End, 4);
  Implicit = {Base + alignTo(End, amdgpu::getImplicitAlign(Kernel)),
              amdgpu::getImplicitSize(Kernel)};
  Alignment = std::max(Alignment, Align(16));
}

PreservedAnalyses ArgumentLayoutPrinterPass::run(Module &M,
                                                 ModuleAnalysisManager &) {
  for (Function *Kernel : getGPUKernels(M)) {
    ArgumentLayout Layout(*Kernel);
    errs() << "kernel '" << Kernel->getName() << "': " << Layout.getSize()
           << " bytes\n";
    for (auto [Index, Slot] : enumerate(Layout.slots()))
      errs() << "  " << Index << ": offset " << Slot.Offset << ", size "
             << Slot.Size << '\n';
  }
  return PreservedAnalyses::all();
}
