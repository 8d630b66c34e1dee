//===- MergeRegions.cpp - One fork for several regions --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/MergeRegions.h"
#include "Host/Merging/Rewrite.h"
#include "OpenMP/Outlined.h"
#include "Support/Remarks.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace slipstream;

#define DEBUG_TYPE "slip-merge-regions"

namespace {
/// Chooses the spans of one function: the outermost loops that one team can
/// run, and then the longest runs of the other regions.
class SpanFinder {
public:
  SpanFinder(Function &F, RegionBodies &Bodies)
      : Forks(collectOriginalForks(F)), Memory(Forks, Bodies),
        Remarks(&F, nullptr) {}

  std::vector<MergePlan> find(const LoopInfo &Loops);

private:
  static std::vector<Fork> collectOriginalForks(Function &F);
  void visitLoop(Loop &L, const LoopInfo &Loops);
  size_t takeNeighbours(ArrayRef<Fork> Regions);
  void accept(MergePlan Plan);

  std::vector<Fork> Forks;
  Footprints Memory;
  OptimizationRemarkEmitter Remarks;
  /// The first region in each loop that has any.
  DenseMap<const Loop *, const Fork *> FirstInLoop;
  SmallPtrSet<const CallInst *, 8> Taken;
  std::vector<MergePlan> Plans;
};
} // namespace

std::vector<Fork> SpanFinder::collectOriginalForks(Function &F) {
  std::vector<Fork> Forks = Fork::collect(F);
  erase_if(Forks, [](const Fork &Region) {
    return Region.getBody().hasFnAttribute(MergedAttribute);
  });
  return Forks;
}

void SpanFinder::accept(MergePlan Plan) {
  Remarks.emit([&] {
    bool IsLoop = !Plan.LoopBlocks.empty();
    const CallInst *Place = &Plan.Regions.front().getCall();
    auto Remark = IsLoop
                      ? OptimizationRemark(DEBUG_TYPE, "HoistedRegion", Place)
                      : OptimizationRemark(DEBUG_TYPE, "MergedRegions", Place);
    size_t Regions = Plan.Regions.size(), Barriers = Plan.AfterBarrier.size();
    return Remark << "one fork serves " << ore::NV("Regions", Regions)
                  << (Regions == 1 ? " parallel region" : " parallel regions")
                  << (IsLoop ? " at every step of a loop" : "") << ", with "
                  << ore::NV("Barriers", Barriers)
                  << (Barriers == 1 ? " new barrier" : " new barriers")
                  << " (OMP150) [" << Remark.getRemarkName() << "]";
  });
  for (const Fork &Region : Plan.Regions)
    Taken.insert(&Region.getCall());
  Plans.push_back(std::move(Plan));
}

void SpanFinder::visitLoop(Loop &L, const LoopInfo &Loops) {
  const Fork *First = FirstInLoop.lookup(&L);
  if (!First)
    return;
  MergeDecision Decision = planLoop(L, Memory);
  if (auto *Plan = std::get_if<MergePlan>(&Decision))
    return accept(std::move(*Plan));
  // In a kernel's copy for the host, the user cannot act on the remark.
  if (Loops.getLoopFor(First->getCall().getParent()) == &L &&
      !isTargetRegion(First->getBody()))
    Remarks.emit([&] {
      const auto &Refusal = std::get<MergeRefusal>(Decision);
      return OptimizationRemarkMissed(DEBUG_TYPE, "RegionInLoop",
                                      &First->getCall())
             << "parallel region forks at every step of its loop, because "
             << ore::NV("Reason", Refusal.Reason) << "; " << Refusal.Cure
             << " [RegionInLoop]";
    });
  for (Loop *Inner : L)
    visitLoop(*Inner, Loops);
}

/// Merges as many of the first \p Regions as possible. Returns how many it has
/// dealt with, which is at least one.
size_t SpanFinder::takeNeighbours(ArrayRef<Fork> Regions) {
  const CallInst &First = Regions.front().getCall();
  if (Taken.contains(&First))
    return 1;
  std::optional<MergePlan> Longest;
  size_t Count = 1;
  for (; Count < std::min<size_t>(Regions.size(), MaxMergedRegions) &&
         Regions[Count].getCall().getParent() == First.getParent();
       ++Count) {
    MergeDecision Decision =
        planNeighbours(Regions.take_front(Count + 1), Memory);
    if (auto *Refusal = std::get_if<MergeRefusal>(&Decision)) {
      Remarks.emit([&] {
        return OptimizationRemarkMissed(DEBUG_TYPE, "SeparateRegions",
                                        &Regions[Count].getCall())
               << "parallel region is not merged with the one before, because "
               << ore::NV("Reason", Refusal->Reason) << "; " << Refusal->Cure
               << " [SeparateRegions]";
      });
      break;
    }
    Longest = std::get<MergePlan>(std::move(Decision));
  }
  if (Longest)
    accept(std::move(*Longest));
  return Count;
}

std::vector<MergePlan> SpanFinder::find(const LoopInfo &Loops) {
  for (const Fork &Region : Forks)
    for (const Loop *L = Loops.getLoopFor(Region.getCall().getParent()); L;
         L = L->getParentLoop())
      FirstInLoop.try_emplace(L, &Region);
  for (Loop *L : reverse(Loops))
    visitLoop(*L, Loops);
  for (ArrayRef<Fork> Rest = Forks; !Rest.empty();)
    Rest = Rest.drop_front(takeNeighbours(Rest));
  return std::move(Plans);
}

PreservedAnalyses MergeRegionsPass::run(Module &M, ModuleAnalysisManager &MAM) {
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  RegionBodies Bodies(FAM);
  std::vector<MergePlan> Plans;
  for (Function *F : Fork::findCallers(M))
    // Threads may differ in their floating-point environment.
    if (!F->hasFnAttribute(Attribute::StrictFP))
      for (MergePlan &Plan :
           SpanFinder(*F, Bodies).find(FAM.getResult<LoopAnalysis>(*F)))
        Plans.push_back(std::move(Plan));

  // Backwards, so that splitting a block moves each instruction once.
  for (const MergePlan &Plan : reverse(Plans))
    applyMergePlan(Plan);
  return Plans.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
