//===- Launches.cpp - Launches and their buffers --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/Transfers/Launches.h"
#include "Analysis/Obstacle.h"
#include "Analysis/Selection.h"
#include "Host/Transfers/Surroundings.h"
#include "OpenMP/Summary.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace slipstream;

static constexpr StringLiteral DoneAttribute = "slipstream-transfers";
static constexpr uint64_t MaxSmallSize = 64;

bool Buffer::isSmall() const {
  return getConstantSize().value_or(UINT64_MAX) <= MaxSmallSize;
}

bool Buffer::isKeepable() const {
  // What a kernel writes to a buffer that is not copied back must be forgotten.
  return Kind == Section && isCopied() && !isSmall() &&
         (Type & map_type::From || !Writes);
}

StringRef Buffer::getWhyCopiedBack() const {
  if (!isCopied() || isSmall() || !(Type & map_type::From) || dropsCopyBack())
    return "";
  if (Leaks)
    return "the kernel lets its address out of view";
  return Writes
             ? ""
             : "this file starts tasks or threads that may write it meanwhile";
}

bool Launch::isNarrowed() const {
  return any_of(Buffers, [](const Buffer &B) {
    return B.dropsCopyIn() || B.dropsCopyBack();
  });
}

bool Launch::keepsAny() const {
  return any_of(Buffers, [](const Buffer &B) { return B.isKeepable(); });
}

void LaunchIndex::readOrigins() {
  // slip-shape-launches reports this one.
  if (std::optional<KernelSummary> Advice = expectedToOptional(readSummary(M)))
    for (const auto &[Kernel, How] : *Advice) {
      if (!How.Entry.empty())
        Origins[How.Entry] = Kernel;
      for (const Signature &Contract : How.Signatures)
        Origins[Contract.getEntryName(Kernel)] = Kernel;
    }
}

Error LaunchIndex::readSummaries(bool &Changed) {
  readOrigins();
  if (Error E = readUses(M).moveInto(Uses))
    return E;
  for (const auto &[Kernel, Parameters] : Uses)
    Changed |= Copies.stamp(Kernel, hashUses(Parameters));
  return Error::success();
}

void LaunchIndex::addUses(Launch &L) const {
  // The entry of each parameter but the runtime's own.
  SmallVector<unsigned> Entries;
  for (auto [I, B] : enumerate(L.Buffers)) {
    if (B.Parameter)
      Entries.push_back(I);
    if (B.Kind == MapEntry::Section && !B.IsMember &&
        !(B.Type & map_type::Parameter))
      B.Reads = B.Writes = false;
  }

  auto Found = Uses.find(L.Kernel);
  if (Found == Uses.end() || Found->second.size() != Entries.size() + 1 ||
      !Copies.canStamp(L.Kernel) || !Copies.canStamp(L.Launched))
    return;
  for (auto [I, Use] : zip(Entries, drop_begin(Found->second))) {
    Buffer &B = L.Buffers[I];
    if (B.Kind != MapEntry::Section || B.isUntouched())
      continue;
    B.NeedsSummary = true;
    B.Reads = Use.Reads;
    B.Writes = Use.Writes;
    B.Leaks = Use.Leaks;
    if (!Use.Fills)
      continue;
    if (unsigned Count = Use.Fills->CountParameter)
      B.CountEntry = Entries[Count - 1];
    if (!B.CountEntry || L.Buffers[*B.CountEntry].Kind == MapEntry::Literal)
      B.FilledBytes = Use.Fills->Bytes;
  }
}

StringRef LaunchIndex::getOrigin(const LaunchSite &Site) const {
  auto Found = Origins.find(Site.getKernelSymbol());
  return Found == Origins.end() ? Site.getKernelSymbol()
                                : StringRef(Found->second);
}

std::optional<Launch> LaunchIndex::read(const LaunchSite &Site) const {
  std::optional<LaunchMaps> Maps = LaunchMaps::read(Site);
  if (!Maps)
    return std::nullopt;
  Launch L{&Site.getCall(), *Maps, getOrigin(Site), Site.getKernelSymbol(), {}};
  for (const MapEntry &Entry : Maps->entries())
    static_cast<MapEntry &>(L.Buffers.emplace_back()) = Entry;
  return L;
}

std::string LaunchIndex::getWhySkipped(const LaunchSite &Site) {
  if (isSkipped(Site.getCall()))
    return Obstacle{Obstacle::NotSelected}.getReason();
  if (const Function &Host = *Site.getCall().getFunction(); Host.hasOptNone())
    return Obstacle{Obstacle::OptNone, nullptr, Host.getName()}.getReason();
  std::optional<LaunchMaps> Maps = LaunchMaps::read(Site);
  if (!Maps)
    return "its launch is unfamiliar";
  return Maps->mayNotWait() ? "it has 'nowait'" : "";
}

void LaunchIndex::collect() {
  bool IsConcurrent = startsTasks(M) || startsThreads(M);
  Skipped.clear();
  for (const LaunchSite &Site : LaunchSite::collect(M)) {
    CallBase &Call = Site.getCall();
    if (find(Call) || Call.hasFnAttr(DoneAttribute) ||
        Call.getFunction()->hasOptNone())
      continue;
    std::optional<Launch> L = read(Site);
    if (!L || L->Maps.mayNotWait() || isSkipped(Call)) {
      Skipped.push_back(Site);
      continue;
    }
    for (Buffer &B : L->Buffers)
      B.MayBeShared = IsConcurrent;
    if (!L->Maps.hasMapper())
      addUses(*L);
    Launches.emplace(&Call, std::move(*L));
  }
}

const Launch *LaunchIndex::find(const Value &Call) const {
  auto Found = Launches.find(&Call);
  return Found == Launches.end() ? nullptr : &Found->second;
}

void LaunchIndex::markDone(CallBase &Call) {
  Call.addFnAttr(Attribute::get(Call.getContext(), DoneAttribute));
}

std::vector<Function *> LaunchIndex::findLaunchers() const {
  SetVector<Function *> Found;
  for (const auto &[Call, L] : Launches)
    Found.insert(L.Call->getFunction());
  for (size_t I = 0; I != Found.size(); ++I)
    for (User *U : Found[I]->users())
      if (auto *Call = dyn_cast<CallBase>(U);
          Call && Call->getCalledFunction() == Found[I])
        Found.insert(Call->getFunction());
  std::vector<Function *> InOrder;
  for (Function &F : M)
    if (Found.contains(&F) && !F.hasOptNone())
      InOrder.push_back(&F);
  return InOrder;
}
