//===- PackArguments.cpp - Add packed entries -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments/PackArguments.h"
#include "Analysis/KernelNotes.h"
#include "Arguments/Packing/Invariants.h"
#include "Arguments/Packing/Reduction.h"
#include "OpenMP/Kernel.h"
#include "OpenMP/Summary.h"
#include "Support/Remarks.h"
#include "Target/GPUTarget.h"
#include <map>

using namespace llvm;
using namespace slipstream;

#define DEBUG_TYPE "slip-pack-arguments"
static constexpr StringLiteral SeenAttribute = "slipstream-packing-done";

/// Build time, in what it takes to compile one instruction of a kernel.
/// Lowering saves that of the runtime's code, and an entry has a cost beyond
/// its size.
static constexpr uint64_t BudgetPerModule = 350, BudgetPerKernel = 100,
                          BudgetPerReduction = 450, CostPerEntry = 60;
/// The slots that are kept free for arithmetic, and that a reduction may need.
static constexpr uint64_t ArithmeticSlots = 64,
                          ReductionSlots = Scratch::RecordsOffset / SlotBytes;
/// Larger objects that are not copied are mostly arrays in a data region.
static constexpr uint64_t MaxMappedBytes = 256;

namespace {
struct EntryPlan {
  Function *Kernel = nullptr;
  /// The parameters whose objects go by value.
  SmallVector<unsigned> Objects;
  std::optional<Scratch> Reduction;
  uint64_t Cost = 0;
  /// Whether some of those objects may be mapped.
  bool IsHopeful = false;
};
} // namespace

static bool takesSlots(const Function &Kernel) {
  return Kernel.getReturnType()->isVoidTy() && !Kernel.arg_empty() &&
         Kernel.getArg(0)->getType()->isPointerTy() &&
         Kernel.arg_size() + ArithmeticSlots + ReductionSlots <=
             Signature::MaxSlots &&
         all_of(Kernel.args(), [&](const Argument &Parameter) {
           return Kernel.getDataLayout().getTypeStoreSize(
                      Parameter.getType()) == SlotBytes &&
                  !Parameter.hasPointeeInMemoryValueAttr();
         });
}

/// Only the host knows whether an object is private or else sure not to be
/// present. So if one may be mapped, a second entry does without it.
static void planEntries(Function &Kernel, SmallVectorImpl<EntryPlan> &Plans) {
  std::optional<uint64_t> BufferBytes = getReductionBufferBytes(Kernel);
  if (!BufferBytes || !takesSlots(Kernel))
    return;
  EntryPlan Sure{&Kernel,
                 {},
                 planScratch(Kernel),
                 CostPerEntry + Kernel.getInstructionCount()};
  if (!Sure.Reduction && (*BufferBytes || !Kernel.getArg(0)->use_empty()))
    return;
  EntryPlan Hopeful = Sure;
  uint64_t Room = Signature::MaxSlots - Kernel.arg_size() - ArithmeticSlots -
                  ReductionSlots;
  bool DropsCopy = false;
  for (Argument &Parameter : drop_begin(Kernel.args())) {
    bool IsPrivate = isLikelyPrivate(Parameter);
    if (Parameter.use_empty()) {
      DropsCopy |= IsPrivate;
      continue;
    }
    std::optional<uint64_t> Slots = countObjectSlots(Parameter);
    if (!Slots || *Slots > Room ||
        (!IsPrivate && Parameter.getDereferenceableBytes() > MaxMappedBytes))
      continue;
    Room -= *Slots;
    Hopeful.Objects.push_back(Parameter.getArgNo());
    if (IsPrivate)
      Sure.Objects.push_back(Parameter.getArgNo());
  }
  Hopeful.IsHopeful = Hopeful.Objects != Sure.Objects;
  if (Hopeful.IsHopeful)
    Plans.push_back(std::move(Hopeful));
  if (Sure.Reduction || !Sure.Objects.empty() || DropsCopy ||
      countInvariantDivisions(Kernel))
    Plans.push_back(std::move(Sure));
}

static std::optional<Signature> createEntry(const EntryPlan &Plan) {
  EntryBuilder Entry(*Plan.Kernel);
  FieldLoads Fields;
  for (unsigned Parameter : Plan.Objects)
    passByValue(Entry, Parameter, Fields);
  passInvariants(Entry, Fields, ArithmeticSlots);
  if (Plan.Reduction)
    useScratch(Entry, *Plan.Reduction);
  if (!Entry.finish())
    return std::nullopt;
  return std::move(Entry.getSignature());
}

static void remarkOverBudget(Function &Kernel) {
  OptimizationRemarkEmitter(&Kernel, nullptr).emit([&] {
    return OptimizationRemarkMissed(DEBUG_TYPE, "EntryTooLarge", &Kernel)
           << "kernel '" << ore::NV("Kernel", getSourceName(Kernel.getName()))
           << "' takes its arguments as with stock clang, because a second "
              "copy of it would slow the build; move code that rarely runs to "
              "a 'noinline' function [EntryTooLarge]";
  });
}

PreservedAnalyses PackArgumentsPass::run(Module &M, ModuleAnalysisManager &) {
  SmallVector<Function *> Kernels = getKernels(M);
  erase_if(Kernels, [](const Function *Kernel) {
    return !isLowered(*Kernel) || Kernel->hasOptNone() ||
           Kernel->hasFnAttribute(SeenAttribute);
  });
  if (Kernels.empty() || !GPUTarget::get(M))
    return PreservedAnalyses::all();

  KernelSummary Summary = getPublishedSummary(M);
  auto Annotated = GPUTarget::findAnnotatedBounds(M);
  uint64_t Budget = BudgetPerModule;
  SmallVector<EntryPlan> Plans;
  for (Function *Kernel : Kernels) {
    // The host launches the wider copy instead.
    if (!Summary.lookup(Kernel->getName()).Entry.empty())
      continue;
    Budget += BudgetPerKernel;
    if (getReductionBufferBytes(*Kernel).value_or(0))
      Budget += BudgetPerReduction;
    if (!Annotated.contains(Kernel))
      planEntries(*Kernel, Plans);
  }

  if (Plans.empty())
    return PreservedAnalyses::all();

  std::multimap<std::pair<bool, uint64_t>, const EntryPlan *> InOrder;
  for (const EntryPlan &Plan : Plans)
    InOrder.insert({{Plan.IsHopeful, Plan.Cost}, &Plan});
  for (const EntryPlan &Plan : make_pointee_range(make_second_range(InOrder))) {
    bool IsFirstPlan = !Plan.Kernel->hasFnAttribute(SeenAttribute);
    Plan.Kernel->addFnAttr(SeenAttribute);
    if (Plan.Cost > Budget) {
      if (IsFirstPlan)
        remarkOverBudget(*Plan.Kernel);
    } else if (std::optional<Signature> Contract = createEntry(Plan)) {
      Budget -= Plan.Cost;
      auto &Signatures = Summary[Plan.Kernel->getName()].Signatures;
      Signatures.insert(Signatures.begin(), std::move(*Contract));
    }
  }
  publishSummary(M, Summary);
  return PreservedAnalyses::none();
}
