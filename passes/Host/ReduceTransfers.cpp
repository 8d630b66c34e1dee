//===- ReduceTransfers.cpp - Move data once -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/ReduceTransfers.h"
#include "Host/Transfers/Explain.h"
#include "Host/Transfers/Rewrite.h"
#include "OpenMP/Launch.h"
#include "OpenMP/Queries.h"
#include "Report/Notes.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace slipstream;

using Role = Planner::Role;

ParameterTable ReduceTransfersOptions::parameters() {
  constexpr unsigned MaxBudget = 1 << 24;
  return {{"narrow-maps", Parameter::Flag{&NarrowMaps},
           "drop copies that a kernel has no use for"},
          {"keep-data", Parameter::Flag{&KeepData},
           "keep buffers on the device between launches"},
          {"resident-budget", Parameter::Number{&ResidentBudget, 0, MaxBudget},
           "MiB that kept buffers may take beyond those of one launch"}};
}

static SmallVector<const Launch *> getLaunches(Function &F,
                                               const LaunchIndex &Index) {
  SmallVector<const Launch *> Launches;
  for (Instruction &I : instructions(F))
    if (const Launch *L = isa<CallInst>(I) ? Index.find(I) : nullptr)
      Launches.push_back(L);
  return Launches;
}

PreservedAnalyses ReduceTransfersPass::run(Module &M,
                                           ModuleAnalysisManager &MAM) {
  if (!Options.doesAnything() || !isHostModule(M) ||
      LaunchSite::collect(M).empty())
    return PreservedAnalyses::all();
  bool Changed = false;
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  LaunchIndex Index(M);
  std::string Damage = toString(Index.readSummaries(Changed));
  Index.collect();
  std::vector<Function *> Launchers = Index.findLaunchers();

  Planner Plans(M, Index, FAM);
  MapVector<Function *, FunctionPlan> Owners;
  for (Function *F : Launchers)
    if (Options.KeepData && Planner::canKeepData(*F))
      Owners[F] = Plans.plan(*F, Role::Owner);

  if (TransferExplainer::isWanted(M)) {
    std::optional<TransferNotes> Notes;
    TransferExplainer Explainer(Plans, FAM,
                                takesNotes(M) ? &Notes.emplace(M) : nullptr);
    for (Function *F : Launchers)
      for (const Launch *L : getLaunches(*F, Index))
        Explainer.noteLaunch(*L, Options);
    if (!Damage.empty() && !Launchers.empty())
      Explainer.explainUnreadable(*Launchers.front(), Damage);
    for (const LaunchSite &Site : Index.getSkipped())
      Explainer.explainSkipped(Site);
    for (Function *F : Launchers) {
      if (Options.NarrowMaps)
        for (const Launch *L : getLaunches(*F, Index))
          Explainer.explainNarrowing(*L);
      if (auto *Found = Owners.find(F); Found != Owners.end()) {
        Explainer.explainResidents(Found->second);
        Explainer.explainLoops(*F, Found->second);
        Explainer.noteResidents(*F, Found->second);
      }
    }
    if (Notes)
      Notes->finish();
  }

  Narrower Maps(M, Index.getCensus(), Plans.getLibrary(), Options.NarrowMaps);
  Residents Held(M, uint64_t(Options.ResidentBudget) << 20);
  TransferRewriter Rewriter(Maps, Held, Options.NarrowMaps, FAM);
  SmallVector<Function *> Helpers;
  for (const auto &[F, Plan] : Owners)
    Rewriter.copyHelpers(Plan, Helpers);
  for (size_t I = 0; I != Helpers.size(); ++I)
    Rewriter.copyHelpers(Plans.plan(*Helpers[I], Role::Helper), Helpers);
  Index.collect();

  for (Function *Helper : Helpers) {
    Function &Copy = Rewriter.getCopy(*Helper);
    Changed |=
        Rewriter.rewrite(Copy, Plans.plan(Copy, Role::Helper), Role::Helper);
  }
  for (Function *F : Launchers) {
    if (auto *Found = Owners.find(F); Found != Owners.end())
      Changed |= Rewriter.rewrite(*F, Found->second, Role::Owner);
    else
      for (const Launch *L : getLaunches(*F, Index))
        Changed |= Rewriter.narrow(*L);
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
