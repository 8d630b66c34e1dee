//===- Explain.cpp - Remarks on transfers ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/Transfers/Explain.h"
#include "Host/Transfers/Extent.h"
#include "OpenMP/Kernel.h"
#include "Report/Notes.h"
#include "Support/Remarks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace slipstream;

#define DEBUG_TYPE "slip-reduce-transfers"
static constexpr unsigned MaxDepth = 4;

bool TransferExplainer::isWanted(const Module &M) {
  return takesNotes(M) || OptimizationRemarkEmitter::allowExtraAnalysis(
                              M.getContext(), DEBUG_TYPE);
}

static DebugLoc getPlace(const HostStep &S) {
  DebugLoc Own = S.I->getDebugLoc();
  auto *Call = dyn_cast<CallBase>(S.I);
  DebugLoc Construct = Call ? getConstructPlace(*Call) : DebugLoc();
  if (Construct || !Own)
    return Construct;
  // A line of a library's header would tell the user nothing.
  const DILocation *Place = Own;
  StringRef File = Place->getInlinedAtScope()->getFilename();
  while (Place->getInlinedAt() && Place->getFilename() != File)
    Place = Place->getInlinedAt();
  return Place;
}

static void emit(const Instruction &At,
                 DiagnosticInfoOptimizationBase &Remark) {
  OptimizationRemarkEmitter(At.getFunction(), nullptr).emit(Remark);
}

static ore::NV nameOf(const MapEntry &B) {
  return {"Variable", B.Name.empty() ? "unknown" : B.Name};
}

static ore::NV nameOf(const Launch &L) {
  return {"Kernel", getSourceName(L.Kernel)};
}

static void explainWholeMaps(const CallBase &Call, StringRef Kernel,
                             const MapEntry *Only, StringRef Reason) {
  OptimizationRemarkMissed Remark(DEBUG_TYPE, "WholeMap",
                                  getConstructPlace(Call), Call.getParent());
  if (Only)
    Remark << "'" << nameOf(*Only) << "' is";
  else
    Remark << "all is";
  Remark << " copied as written for kernel '"
         << ore::NV("Kernel", getSourceName(Kernel)) << "', because "
         << ore::NV("Reason", Reason) << " [WholeMap]";
  emit(Call, Remark);
}

void TransferExplainer::explainSkipped(const LaunchSite &Site) {
  std::optional<LaunchMaps> Maps = LaunchMaps::read(Site);
  if (!Maps || any_of(Maps->entries(), std::mem_fn(&MapEntry::isCopied)))
    explainWholeMaps(Site.getCall(), Site.getKernelSymbol(), nullptr,
                     LaunchIndex::getWhySkipped(Site));
}

void TransferExplainer::explainNarrowing(const Launch &L) {
  if (L.Maps.hasMapper())
    explainWholeMaps(*L.Call, L.Kernel, nullptr, "its maps have a mapper");
  for (const Buffer &B : L.Buffers) {
    if (StringRef Why = B.getWhyCopiedBack(); !Why.empty())
      explainWholeMaps(*L.Call, L.Kernel, &B, Why);
    if (!B.dropsCopyIn() && !B.dropsCopyBack())
      continue;
    OptimizationRemark Remark(DEBUG_TYPE, "NarrowedMap",
                              getConstructPlace(*L.Call), L.Call->getParent());
    Remark << "'" << nameOf(B) << "' is not copied"
           << (B.isUntouched() ? ""
               : B.Writes      ? " in"
                               : " back")
           << " unless another map leads to it, because kernel '" << nameOf(L)
           << (B.isUntouched() ? "' never touches it"
               : B.Writes      ? "' overwrites it"
                               : "' never writes it")
           << " [NarrowedMap]";
    emit(*L.Call, Remark);
  }
}

void TransferExplainer::explainResidents(const FunctionPlan &Plan) {
  for (const auto &[Block, Own] : Plan.Blocks)
    for (const HostStep &S : Own.Steps) {
      if (!S.addsResidents())
        continue;
      SmallVector<Transfer> Transfers;
      collectTransfers(S, 0, Transfers);
      SetVector<StringRef> Names;
      for (const Transfer &T : Transfers)
        if (T.What->isKeepable() && !T.What->isUntouched())
          Names.insert(T.What->Name.empty() ? "unknown" : T.What->Name);
      if (Names.empty())
        continue;
      OptimizationRemark Remark(DEBUG_TYPE, "KeptOnDevice", getPlace(S), Block);
      Remark << "'" << ore::NV("Variables", join(Names, "', '"))
             << "' may stay on the device for later kernels [KeptOnDevice]";
      emit(*S.I, Remark);
    }
}

void TransferExplainer::explainUnreadable(Function &F, StringRef Reason) {
  OptimizationRemarkMissed Remark(DEBUG_TYPE, "UnreadableSummary", &F);
  Remark << "no copy is dropped, because what kernels read and write cannot be "
            "read from their images: "
         << ore::NV("Reason", Reason)
         << "; compile for the host and the devices with the same plugin "
            "[UnreadableSummary]";
  emit(F.front().front(), Remark);
}

const FunctionPlan *TransferExplainer::getCalleePlan(const HostStep &S) {
  auto *Call = dyn_cast<CallBase>(S.I);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || S.Launched || (!S.Helper && !S.Launches))
    return nullptr;
  auto [Entry, IsNew] = Callees.try_emplace(Callee);
  if (IsNew)
    Entry->second = Plans.plan(*Callee, Planner::Role::Helper);
  return &Entry->second;
}

void TransferExplainer::collectTransfers(const HostStep &S, unsigned Depth,
                                         SmallVectorImpl<Transfer> &Found) {
  if (S.Launched)
    for (const Buffer &B : S.Launched->Buffers)
      if (B.isCopied() && !B.isUntouched())
        Found.push_back({S.Launched, &B, B.Begin});
  const FunctionPlan *Inner =
      S.Launches && Depth != MaxDepth ? getCalleePlan(S) : nullptr;
  if (!Inner)
    return;
  size_t First = Found.size();
  for (const auto &[Block, Own] : Inner->Blocks)
    for (const HostStep &Next : Own.Steps)
      collectTransfers(Next, Depth + 1, Found);
  for (Transfer &T : drop_begin(Found, First))
    if (const auto *A = dyn_cast_or_null<Argument>(
            T.Address ? getUnderlyingObject(T.Address) : nullptr))
      T.Address = cast<CallBase>(S.I)->getArgOperand(A->getArgNo());
}

SmallVector<const HostStep *>
TransferExplainer::getUsualSteps(Function &F, const FunctionPlan &Plan,
                                 const Loop *L) {
  auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  SmallVector<const HostStep *> Steps;
  SmallPtrSet<const BasicBlock *, 16> Fallback;
  for (const auto &[Block, Own] : Plan.Blocks) {
    DomTreeNode *Above = DT.getNode(Block)->getIDom();
    if (Own.IsFallback || (Above && Fallback.contains(Above->getBlock())))
      Fallback.insert(Block);
    if (!Fallback.contains(Block) && (!L || L->contains(Block)) &&
        !isa<UnreachableInst, ResumeInst>(Block->getTerminator()))
      append_range(Steps, make_pointer_range(Own.Steps));
  }
  return Steps;
}

void TransferExplainer::collectCauses(Function &F, const FunctionPlan &Plan,
                                      const Loop *L, unsigned Depth,
                                      Causes &Found) {
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  for (const HostStep *Step : getUsualSteps(F, Plan, L)) {
    const HostStep &S = *Step;
    if (const FunctionPlan *Inner =
            Depth != MaxDepth ? getCalleePlan(S) : nullptr)
      collectCauses(*cast<CallBase>(S.I)->getCalledFunction(), *Inner, nullptr,
                    Depth + 1, Found);
    // A call says more than the volatile load of its address.
    if (S.isOpaque() && (!Found.Opaque || !isa<CallBase>(Found.Opaque->I)))
      Found.Opaque = &S;
    for (const HostAccess &A : S.Accesses) {
      if (!Found.Unbounded &&
          !Extent(A, Plan.getHostLoop(LI, *S.I), SE).isBounded())
        Found.Unbounded = &S;
      // Loading the pointer to a buffer is no access to the buffer.
      if (S.I->getType()->isPointerTy() || S.I->isLifetimeStartOrEnd() ||
          S.I->isTerminator())
        continue;
      for (const Value *Origin : getOrigins(A.Pointer))
        if (auto &[Known, Writes] = Found.Accesses[Origin];
            !Known || (A.Writes && !Writes))
          Found.Accesses[Origin] = {&S, A.Writes};
    }
  }
}

static std::string describeOpaque(const HostStep &S) {
  const auto *Call = dyn_cast<CallBase>(S.I);
  if (!Call)
    return "an atomic or volatile access";
  if (S.Launched)
    return "a kernel with a mapper";
  if (StringRef Name = getHostConstructName(*Call); !Name.empty())
    return ("the host's '" + Name + "'").str();
  if (const Function *Callee = Call->getCalledFunction())
    return "the call of '" + demangle(Callee->getName()) + "'";
  return Call->isInlineAsm() ? "inline assembly" : "a call through a pointer";
}

static std::string blame(const HostStep &Cause, const Twine &What) {
  DebugLoc Place = getPlace(Cause);
  return ("after " + What +
          (Place && Place.getLine() ? " at line " + utostr(Place.getLine())
                                    : ""))
      .str();
}

static constexpr StringLiteral TooSmall = "because it is too small to keep";

/// Why a buffer of any size could not stay on the device, or nothing.
static std::string getWhyNeverKept(const Launch &L, const Buffer &B) {
  if (L.Maps.hasMapper())
    return "because the kernel's maps have a mapper";
  if (B.Kind != MapEntry::Section)
    return ("because " + B.Peculiarity).str();
  if (!B.isSmall() && !B.isKeepable())
    return "because the kernel may write it, and it is not copied back";
  return "";
}

std::string TransferExplainer::getWhyInLoop(const Transfer &T,
                                            const Causes &Around) {
  if (std::string Why = getWhyNeverKept(*T.Of, *T.What); !Why.empty())
    return Why;
  std::pair<const HostStep *, bool> Access;
  for (const Value *Origin : getOrigins(T.Address))
    if (!Access.second && Around.Accesses.contains(Origin))
      Access = Around.Accesses.at(Origin);
  if (Access.first)
    return blame(*Access.first,
                 Access.second ? "the host's write" : "the host's read");
  if (T.What->isSmall())
    return TooSmall.str();
  if (Around.Opaque)
    return blame(*Around.Opaque, describeOpaque(*Around.Opaque));
  if (Around.Unbounded)
    return blame(*Around.Unbounded, "the host's access to unknown addresses");
  return "";
}

void TransferExplainer::explain(const HostStep &S, const Transfer &T,
                                const Causes &Around) {
  std::string Why = getWhyInLoop(T, Around);
  if (Why.empty())
    return;
  if (Notes && mayKeep(T))
    Notes->update(*T.Of, *T.What, TransferNotes::InLoop, Why);
  OptimizationRemarkMissed Remark(DEBUG_TYPE, "TransferInLoop", getPlace(S),
                                  S.I->getParent());
  Remark << "'" << nameOf(*T.What) << "' is still copied for kernel '"
         << nameOf(*T.Of) << "' in this loop, " << ore::NV("Reason", Why)
         << " [TransferInLoop]";
  emit(*S.I, Remark);
}

void TransferExplainer::noteLaunch(const Launch &L,
                                   const ReduceTransfersOptions &Options) {
  if (!Notes)
    return;
  Notes->add(L, Options.NarrowMaps,
             Options.KeepData ? "no other launch is in reach"
                              : "'keep-data' is off");
  for (const Buffer &B : L.Buffers)
    if (std::string Why = getWhyNeverKept(L, B); !Why.empty() || B.isSmall())
      Notes->update(L, B, TransferNotes::EachLaunch,
                    Why.empty() ? StringRef(TooSmall) : StringRef(Why));
}

/// The first opaque step from \p Steps on, if a launch follows it.
template <typename RangeT> static const HostStep *findDivider(RangeT Steps) {
  auto Next = find_if(Steps, std::mem_fn(&HostStep::Launches));
  auto Found =
      std::find_if(Steps.begin(), Next, std::mem_fn(&HostStep::isOpaque));
  return Next == Steps.end() || Found == Next ? nullptr : *Found;
}

void TransferExplainer::noteResidents(Function &F, const FunctionPlan &Plan) {
  if (!Notes)
    return;
  SmallVector<const HostStep *> Usual = getUsualSteps(F, Plan, nullptr);
  ArrayRef<const HostStep *> Steps = Usual;
  for (auto [Index, S] : enumerate(Steps)) {
    if (!S->Launches)
      continue;
    const HostStep *Divider = findDivider(Steps.drop_front(Index + 1));
    if (!Divider)
      Divider = findDivider(reverse(Steps.take_front(Index)));
    SmallVector<Transfer> Transfers;
    collectTransfers(*S, 0, Transfers);
    for (const Transfer &T : make_filter_range(Transfers, mayKeep))
      if (S->needsTable())
        Notes->update(*T.Of, *T.What, TransferNotes::Kept, "");
      else if (Divider)
        Notes->update(*T.Of, *T.What, TransferNotes::EachLaunch,
                      "because no data stays " +
                          blame(*Divider, describeOpaque(*Divider)));
  }
}

static void explainDataConstruct(const HostStep &S) {
  const auto &Call = *cast<CallBase>(S.I);
  for (const MapEntry &Entry : getCopiedEntries(Call)) {
    OptimizationRemarkMissed Remark(DEBUG_TYPE, "TransferInLoop", getPlace(S),
                                    Call.getParent());
    Remark << "'" << nameOf(Entry)
           << "' is still copied in this loop, because '"
           << ore::NV("Cause", getHostConstructName(Call))
           << "' stays where it is written [TransferInLoop]";
    emit(Call, Remark);
  }
}

void TransferExplainer::explainLoops(Function &F, const FunctionPlan &Plan) {
  auto &LI = FAM.getResult<LoopAnalysis>(F);
  std::map<const Loop *, Causes> Loops;
  for (const auto &[Block, Own] : Plan.Blocks) {
    const Loop *L = LI.getLoopFor(Block);
    for (const HostStep &S : Own.Steps) {
      if (L && isa<CallBase>(S.I))
        explainDataConstruct(S);
      if (!L || !S.Launches)
        continue;
      auto [Entry, IsNew] = Loops.try_emplace(L);
      if (IsNew)
        collectCauses(F, Plan, L, 0, Entry->second);
      SmallVector<Transfer> Transfers;
      collectTransfers(S, 0, Transfers);
      for (const Transfer &T : Transfers)
        explain(S, T, Entry->second);
    }
  }
}
