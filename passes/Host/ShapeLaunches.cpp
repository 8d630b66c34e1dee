//===- ShapeLaunches.cpp - Launch kernels as their summary says -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/ShapeLaunches.h"
#include "Analysis/Selection.h"
#include "OpenMP/Kernel.h"
#include "OpenMP/Maps.h"
#include "OpenMP/Summary.h"
#include "Support/Remarks.h"

using namespace llvm;
using namespace slipstream;

#define DEBUG_TYPE "slip-shape-launches"
static constexpr StringLiteral ShapedAttribute = "slipstream-shaped";

/// The runtime gives these kernels a block for each iteration, up to its limit.
static Value *createBlockCount(IRBuilderBase &B, Value *Trips,
                               unsigned IterationsPerBlock) {
  Value *Full = B.CreateUDiv(B.CreateSub(Trips, B.getInt64(1)),
                             B.getInt64(IterationsPerBlock));
  // A kernel takes a single block to mean that OMP_NUM_TEAMS asks for one team.
  Value *Blocks = B.CreateBinaryIntrinsic(
      Intrinsic::umax, B.CreateAdd(Full, B.getInt64(1)), B.getInt64(2));
  return B.CreateSelect(B.CreateIsNull(Trips), Trips, Blocks, "blocks");
}

static Value *createTripGuess(IRBuilderBase &B, const LaunchSite &Site,
                              const GridAdvice &Grid) {
  std::optional<LaunchMaps> Maps = LaunchMaps::read(Site);
  Value *Literal = Maps ? Maps->createLiteralLoad(B, Grid.Parameter) : nullptr;
  if (!Literal)
    return B.getInt64(Grid.Iterations);
  Value *Bound = B.CreateZExt(B.CreateTrunc(Literal, B.getIntNTy(Grid.Bits)),
                              B.getInt64Ty());
  return B.CreateBinaryIntrinsic(Intrinsic::umax, B.CreateFreeze(Bound),
                                 B.getInt64(1));
}

/// The runtime starts a thread for each iteration that it is told of.
static void pairIterations(IRBuilderBase &B, const LaunchSite &Site,
                           const SmallLaunchAdvice &Small) {
  // With this many blocks, a large GPU has one for nearly each multiprocessor.
  constexpr uint64_t EnoughBlocks = 128;
  Value *Trips = Site.createTripCountLoad(B);
  Value *IsSmall = B.CreateICmpULE(Trips, B.getInt64(Small.MaxIterations));
  Value *Pairs = B.CreateSub(Trips, B.CreateLShr(Trips, 1), "pairs");
  Site.createTripCountStore(B, B.CreateSelect(IsSmall, Pairs, Trips));
  Value *FillsBlocks = B.CreateAnd(
      IsSmall,
      B.CreateICmpUGE(Pairs, B.getInt64(EnoughBlocks * Small.BlockSize)));
  Site.setThreadLimit(
      B,
      B.CreateSelect(FillsBlocks, B.getInt32(Small.BlockSize), B.getInt32(0)));
}

static bool changesShape(const LaunchSite &Site, const LaunchAdvice &Advice) {
  return !Advice.Entry.empty() || Advice.IterationsPerBlock > 1 ||
         (Advice.Small && Site.leavesShapeOpen());
}

static void shape(const LaunchSite &Site, const LaunchAdvice &Advice) {
  IRBuilder<> B(&Site.getCall());
  if (Advice.Small)
    pairIterations(B, Site, *Advice.Small);
  if (!Advice.Entry.empty()) {
    Site.redirect(Advice.Entry);
    Site.clearThreadLimit(B);
  }
  if (Advice.Grid)
    Site.clearTeamCount(B);
  if (Advice.Grid || Advice.IterationsPerBlock > 1) {
    Value *Trips = Advice.Grid ? createTripGuess(B, Site, *Advice.Grid)
                               : Site.createTripCountLoad(B);
    Site.createTripCountStore(
        B, createBlockCount(B, Trips, Advice.IterationsPerBlock));
  }
  Site.getCall().addFnAttr(Attribute::get(B.getContext(), ShapedAttribute));
}

static void remarkShaped(const LaunchSite &Site, const LaunchAdvice &Advice) {
  CallBase &Call = Site.getCall();
  OptimizationRemarkEmitter(Call.getFunction(), nullptr).emit([&] {
    auto Remark =
        OptimizationRemark(DEBUG_TYPE, "ShapedLaunch", Site.findPlace());
    Remark << "kernel '"
           << ore::NV("Kernel", getSourceName(Site.getKernelSymbol()))
           << "' is launched with ";
    if (Advice.Small)
      Remark << "two iterations a thread, if there are at most "
             << ore::NV("Iterations", Advice.Small->MaxIterations);
    else if (Advice.IterationsPerBlock > 1)
      Remark << "a block for every "
             << ore::NV("Iterations", Advice.IterationsPerBlock)
             << " iterations";
    else
      Remark << "a whole block for each team";
    return Remark << " [ShapedLaunch]";
  });
}

PreservedAnalyses ShapeLaunchesPass::run(Module &M, ModuleAnalysisManager &) {
  std::vector<LaunchSite> Sites = LaunchSite::collect(M);
  erase_if(Sites, [](const LaunchSite &Site) {
    return Site.getCall().getFunction()->hasOptNone() ||
           isSkipped(Site.getCall()) ||
           Site.getCall().hasFnAttr(ShapedAttribute);
  });
  if (Sites.empty())
    return PreservedAnalyses::all();

  Expected<KernelSummary> Summary = readSummary(M);
  if (!Summary) {
    CallBase &Call = Sites.front().getCall();
    OptimizationRemarkEmitter(Call.getFunction(), nullptr)
        .emit(OptimizationRemarkMissed(DEBUG_TYPE, "UnreadableSummary",
                                       Sites.front().findPlace())
              << "launches stay as they are, because the kernel summary cannot "
                 "be read: "
              << ore::NV("Reason", toString(Summary.takeError()))
              << "; compile for the host and the devices with the same plugin "
                 "[UnreadableSummary]");
    return PreservedAnalyses::all();
  }
  bool Changed = false;
  for (const LaunchSite &Site : Sites)
    if (auto Found = Summary->find(Site.getKernelSymbol());
        Found != Summary->end() && changesShape(Site, Found->second)) {
      shape(Site, Found->second);
      remarkShaped(Site, Found->second);
      Changed = true;
    }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
