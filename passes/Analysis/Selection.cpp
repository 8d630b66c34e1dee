//===- Selection.cpp - The kernels to work on -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Selection.h"
#include "OpenMP/Kernel.h"
#include "OpenMP/Launch.h"
#include "OpenMP/Outlined.h"
#include "OpenMP/Runtime.h"
#include "Target/KernelABI.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;
using namespace slipstream;

static constexpr StringLiteral SkippedAttribute = "slipstream-skipped";

ParameterTable KernelSelection::parameters() {
  return {
      {"kernel", Parameter::Patterns{&Include},
       "change only kernels that match: function, function:line or symbol"},
      {"skip", Parameter::Patterns{&Skip}, "leave kernels that match alone"}};
}

static bool matchesAny(StringRef Symbol, ArrayRef<std::string> Patterns) {
  if (Patterns.empty())
    return false;
  std::string Name = getSourceName(Symbol);
  return any_of(Patterns, [&](StringRef Text) {
    GlobPattern Pattern = cantFail(GlobPattern::create(Text));
    return Pattern.match(Name) || Pattern.match(Symbol) ||
           Pattern.match(StringRef(Name).rsplit(':').first);
  });
}

bool KernelSelection::includes(StringRef Symbol) const {
  return !matchesAny(Symbol, Skip) &&
         (Include.empty() || matchesAny(Symbol, Include));
}

bool slipstream::isSkipped(const Function &F) {
  return F.hasFnAttribute(SkippedAttribute);
}

bool slipstream::isSkipped(const CallBase &Launch) {
  return Launch.hasFnAttr(SkippedAttribute);
}

void slipstream::dropSkipMark(Function &Copy) {
  Copy.removeFnAttr(SkippedAttribute);
}

/// Marks the functions that \p Reached lead to, by calls or through data.
static void markReachable(SetVector<Constant *> &Reached) {
  auto AddOperands = [&](User &U) {
    for (Value *Operand : U.operands())
      if (isa<Constant>(Operand) && !isa<ConstantData>(Operand))
        Reached.insert(cast<Constant>(Operand));
  };
  for (size_t Index = 0; Index != Reached.size(); ++Index) {
    auto *F = dyn_cast<Function>(Reached[Index]);
    if (!F) {
      AddOperands(*Reached[Index]);
    } else if (!F->isDeclaration() && !isRuntimeRoutine(*F)) {
      F->addFnAttr(SkippedAttribute);
      for_each(instructions(*F), AddOperands);
    }
  }
}

PreservedAnalyses SelectKernelsPass::run(Module &M, ModuleAnalysisManager &) {
  SmallVector<Function *> Kernels = getGPUKernels(M);
  append_range(Kernels, getKernels(M));
  append_range(Kernels, getDeviceEntries(M));
  SetVector<Constant *> Reached;
  // In a link, a kernel that its compile has marked reaches other files.
  for (Function *Kernel : Kernels)
    if (isSkipped(*Kernel) || !Options.includes(Kernel->getName()))
      Reached.insert(Kernel);
  markReachable(Reached);

  bool Changed = !Reached.empty();
  for (const LaunchSite &Site : LaunchSite::collect(M))
    if (!Options.includes(Site.getKernelSymbol())) {
      Site.getCall().addFnAttr(
          Attribute::get(M.getContext(), SkippedAttribute));
      Changed = true;
    }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
