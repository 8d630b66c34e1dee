//===- HideLatency.cpp - Copy while the host works ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/HideLatency.h"
#include "Host/Transfers/Courier.h"
#include "Host/Transfers/Extent.h"
#include "Host/Transfers/Overlap.h"
#include "OpenMP/Queries.h"
#include "Support/Compat.h"
#include "Support/Remarks.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace slipstream;

#define DEBUG_TYPE "slip-hide-latency"

ParameterTable HideLatencyOptions::parameters() {
  constexpr unsigned MaxThreshold = 1 << 30;
  return {{"latency-threshold", Parameter::Number{&Threshold, 0, MaxThreshold},
           "KiB from which a copy is worth a thread"}};
}

static void explainCopyInOrder(const CallInst &Call, StringRef Reason) {
  OptimizationRemarkMissed Remark(DEBUG_TYPE, "CopyInOrder",
                                  getConstructPlace(Call), Call.getParent());
  Remark << "the host waits for this copy, because "
         << ore::NV("Reason", Reason) << " [CopyInOrder]";
  OptimizationRemarkEmitter(Call.getFunction(), nullptr).emit(Remark);
}

static void explainDeferredCopy(const CallInst &Call, unsigned Threshold) {
  OptimizationRemark Remark(DEBUG_TYPE, "DeferredCopy", getConstructPlace(Call),
                            Call.getParent());
  Remark << "this copy may run beside the host's loops, from "
         << ore::NV("Threshold", Threshold) << " KiB up [DeferredCopy]";
  OptimizationRemarkEmitter(Call.getFunction(), nullptr).emit(Remark);
}

static SmallVector<CopyIn> findLargeCopies(Function &F, uint64_t MinBytes) {
  SmallVector<CopyIn> Copies;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || !CopyIn::isCandidate(*Call))
      continue;
    std::optional<CopyIn> Copy = CopyIn::read(*Call);
    if (!Copy)
      explainCopyInOrder(
          *Call,
          "it has a mapper or strides, or gives the host data or an address");
    else if (!Copy->isBelow(MinBytes))
      Copies.push_back(std::move(*Copy));
  }
  return Copies;
}

/// Comes before any plan, as a plan would not know a new block.
static void addPreheaders(Function &F, FunctionAnalysisManager &FAM) {
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  for (Loop *L : LI.getLoopsInPreorder())
    if (!L->getLoopPreheader())
      InsertPreheaderForLoop(L, &DT, &LI, nullptr, /*PreserveLCSSA=*/false);
  FAM.invalidate(F, PreservedAnalyses::none());
}

/// The memory that \p Work may write, and the last place to check each part.
static auto expandWrites(const CopyIn &Copy, const Overlap &Work,
                         FunctionAnalysisManager &FAM) {
  Function &F = *Copy.getCall().getFunction();
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  SCEVExpander Expander = compat::createExpander(SE, "written");
  SmallVector<std::pair<Instruction *, AddressRange>> Ranges;
  for (const auto &[I, Access] : Work.Writes) {
    Loop *L = getWorkLoop(LI, *I->getParent(), Copy);
    if (L && !L->getLoopPreheader())
      L = nullptr;
    Instruction *Before = L ? L->getLoopPreheader()->getTerminator() : I;
    Ranges.emplace_back(Before,
                        Extent(Access, L, SE).expand(Expander, *Before));
  }
  return Ranges;
}

static void deferCopy(const CopyIn &Copy, const Overlap &Work, Function &Permit,
                      uint64_t MinBytes, FunctionAnalysisManager &FAM) {
  BasicBlock *Start = Copy.getCall().getParent();
  auto Writes = expandWrites(Copy, Work, FAM);
  Courier Sender(Copy, Permit, MinBytes);
  for (auto [Before, Range] : Writes)
    Sender.createWaitIfUsed(*Before, Range);

  MapVector<BasicBlock *, SmallSetVector<BasicBlock *, 2>> Exits;
  auto AddExits = [&](BasicBlock *From) {
    for (BasicBlock *To : successors(From))
      if (!Work.Blocks.contains(To))
        Exits[To].insert(From);
  };
  AddExits(Start);
  for_each(Work.Blocks, AddExits);
  for (const auto &[To, From] : Exits)
    Sender.createWait(*SplitBlockPredecessors(To, From.getArrayRef(), ".await")
                           ->getTerminator());
  FAM.invalidate(*Start->getParent(), PreservedAnalyses::none());
}

PreservedAnalyses HideLatencyPass::run(Module &M, ModuleAnalysisManager &MAM) {
  if (!isHostModule(M) || !Triple(M.getTargetTriple()).isOSLinux())
    return PreservedAnalyses::all();
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  uint64_t MinBytes = uint64_t(Options.Threshold) << 10;
  LaunchIndex NoLaunches(M);
  Planner Plans(M, NoLaunches, FAM);
  bool Changed = false;
  SmallVector<std::pair<CopyIn, Overlap>, 0> Deferred;
  for (Function &F : M) {
    if (!Planner::canKeepData(F))
      continue;
    SmallVector<CopyIn> Copies = findLargeCopies(F, MinBytes);
    if (Copies.empty())
      continue;
    addPreheaders(F, FAM);
    Changed = true;
    for (const CopyIn &Copy : Copies) {
      if (auto Work = Overlap::find(Copy, Plans, FAM))
        Deferred.emplace_back(Copy, std::move(*Work));
      else
        explainCopyInOrder(Copy.getCall(), Work.error());
    }
  }

  Function *Permit = nullptr;
  for (const auto &[Copy, Work] : Deferred) {
    if (!Permit)
      Permit = Courier::createPermit(M, Plans.getLibrary().getTrusted());
    explainDeferredCopy(Copy.getCall(), Options.Threshold);
    deferCopy(Copy, Work, *Permit, MinBytes, FAM);
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
