//===- Describe.cpp - Transfers in the report -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host/Transfers/Describe.h"
#include "Report/Notes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace slipstream;

SmallVector<const Value *> slipstream::getOrigins(const Value *Pointer) {
  SmallVector<const Value *> Origins;
  if (Pointer)
    getUnderlyingObjects(Pointer, Origins);
  for (const Value *&Origin : Origins)
    if (const auto *Load = dyn_cast<LoadInst>(Origin))
      Origin = Load->getPointerOperand();
  return Origins;
}

/// clang 22 maps a pointer's own slot too, and so reloads it after each call.
static void addWithSlots(const Value &Origin,
                         SmallPtrSetImpl<const Value *> &Origins) {
  if (!Origins.insert(&Origin).second || isa<Constant>(Origin))
    return;
  for (const User *U : Origin.users())
    if (const auto *Store = dyn_cast<StoreInst>(U);
        Store && Store->getValueOperand() == &Origin)
      Origins.insert(Store->getPointerOperand());
}

TransferNotes::TransferNotes(Module &M) : M(M) {
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && getHostConstructName(*Call) == "target data")
        for (const MapEntry &Entry :
             readDataEntries(*Call).value_or(SmallVector<MapEntry>()))
          for (const Value *Origin : getOrigins(Entry.Begin))
            addWithSlots(*Origin, DataOrigins);
}

/// Only a guess, as presence is decided at run time.
bool TransferNotes::isInDataConstruct(const Buffer &B) const {
  return !(B.Type & (map_type::Always | map_type::Private)) &&
         any_of(getOrigins(B.Begin), [&](const Value *Origin) {
           return DataOrigins.contains(Origin);
         });
}

void TransferNotes::add(const Launch &L, bool Narrow, StringRef Why) {
  Variables &Mapped = Kernels[L.Kernel];
  for (auto [Index, B] : enumerate(L.Buffers)) {
    if (!B.isCopied() || B.IsAdded)
      continue;
    Variable &V = Mapped[Index];
    V.Name = !B.Name.empty() && B.Name != "unknown" ? B.Name.str()
             : B.Parameter ? "argument " + utostr(B.Parameter)
                           : "a section";
    if (!Narrow || !B.dropsCopyIn())
      V.Type |= B.Type & map_type::To;
    if (!Narrow || !B.dropsCopyBack())
      V.Type |= B.Type & map_type::From;
    if (Narrow)
      V.WhyWhole = B.getWhyCopiedBack();
    V.MayBePresent |= isInDataConstruct(B);
    update(L, B, EachLaunch, ("because " + Why).str());
  }
}

void TransferNotes::update(const Launch &L, const Buffer &B, Fate What,
                           StringRef Why) {
  Variables &Mapped = Kernels[L.Kernel];
  auto Found = Mapped.find(&B - L.Buffers.data());
  if (Found == Mapped.end() || What < Found->second.What)
    return;
  Found->second.What = What;
  Found->second.Why = Why;
}

std::string TransferNotes::describe(const Variables &Mapped) {
  // By the words ahead of the variables and after them.
  MapVector<std::pair<StringRef, StringRef>, SmallVector<std::string>> Groups;
  for (const Variable &V : make_second_range(Mapped)) {
    if (!V.Type) {
      Groups[{"not copied", ""}].push_back(V.Name);
      continue;
    }
    std::string Item =
        formatv("{0} ({1}{2}{3}{4})", V.Name, V.Type & map_type::To ? "to" : "",
                V.Type & map_type::From ? "from" : "",
                V.WhyWhole.empty() ? "" : ": ", V.WhyWhole);
    if (V.MayBePresent)
      Groups[{"copied unless a data construct holds it", ""}].push_back(Item);
    else if (V.What == Kept)
      Groups[{"may stay on the device", ""}].push_back(Item);
    else
      Groups[{V.What == InLoop ? "copied again in a loop"
                               : "copied at each launch",
              V.Why}]
          .push_back(Item);
  }
  SmallVector<std::string> Parts;
  for (const auto &[Words, Items] : Groups)
    Parts.push_back(formatv("{0}{1}{2}: {3}", Words.first,
                            Words.second.empty() ? "" : " ", Words.second,
                            join(Items, ", ")));
  return Parts.empty() ? "copies no variable" : join(Parts, "; ");
}

void TransferNotes::finish() {
  for (const auto &[Kernel, Mapped] : Kernels)
    addNote(M, Kernel, Topic::Transfers, describe(Mapped));
}

void slipstream::noteUnchangedTransfers(Module &M) {
  MapVector<StringRef, KernelNotes> Noted = readNotes(M);
  LaunchIndex Index(M);
  Index.readOrigins();
  TransferNotes Notes(M);
  for (const LaunchSite &Site : LaunchSite::collect(M)) {
    StringRef Kernel = Index.getOrigin(Site);
    if (Noted[Kernel].contains(Topic::Transfers))
      continue;
    std::string Why = LaunchIndex::getWhySkipped(Site);
    if (std::optional<Launch> L = Index.read(Site))
      Notes.add(*L, /*Narrow=*/false,
                Why.empty() ? "slip-reduce-transfers is off" : Why);
    else
      addNote(M, Kernel, Topic::Transfers, "copies as written because " + Why);
  }
  Notes.finish();
}
