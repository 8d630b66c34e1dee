//===- PackLaunches.cpp - Launch packed entries ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments/PackLaunches.h"
#include "Analysis/PointerUses.h"
#include "Analysis/Selection.h"
#include "Arguments/Packing/Unmapped.h"
#include "OpenMP/Kernel.h"
#include "OpenMP/ScratchPool.h"
#include "OpenMP/Summary.h"
#include "Report/Notes.h"
#include "Support/Remarks.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace slipstream;

#define DEBUG_TYPE "slip-pack-launches"

using Passing = LaunchSlots::Passing;

namespace {
/// Where a reduction's variable is while the kernel runs.
enum class Residence { AsMapped, Scratch, ScratchUnlessPresent };

/// One launch's way to meet one signature.
class LaunchPacker {
public:
  LaunchPacker(const LaunchSite &Site, const LaunchSlots &Slots,
               const Signature &Contract)
      : Site(Site), Slots(Slots), Contract(Contract) {}

  /// Returns why the launch cannot meet it, or else an empty text.
  StringRef plan(const UnmappedObjects &Unmapped);
  void pack();
  void remark() const;

private:
  StringRef planObject(const ValueObject &Object,
                       const UnmappedObjects &Unmapped);
  bool planCapture(const ValueObject &Object, unsigned Capture);
  Residence planVariable(const ReducedVariable &Variable,
                         const UnmappedObjects &Unmapped) const;

  Value *createBase(IRBuilderBase &B, uint64_t Parameter) const {
    return Slots.createBase(B, Slots.getEntry(Parameter));
  }
  Value *createInput(IRBuilderBase &B, const Step &Input) const;
  Value *createIsShared(IRBuilderBase &B, const ReducedVariable &Variable,
                        Value *Device) const;
  void addObject(IRBuilderBase &B, const ValueObject &Object);
  void addScratch(IRBuilderBase &B, const Scratch &Space);

  const LaunchSite &Site;
  LaunchSlots Slots;
  const Signature &Contract;
  /// The entry for what a closure holds, by its parameter and the offset.
  SmallDenseMap<std::pair<uint64_t, uint64_t>, unsigned> Captures;
  SmallVector<Residence> Residences;
};
} // namespace

/// The object and the offset that \p Store's value points to.
static std::pair<const Value *, int64_t> getPlace(const StoreInst &Store) {
  int64_t Offset = 0;
  const Value *Base = GetPointerBaseWithConstantOffset(
      Store.getValueOperand(), Offset, Store.getDataLayout());
  return {lookThroughSlots(Base), Offset};
}

bool LaunchPacker::planCapture(const ValueObject &Object, unsigned Capture) {
  const StoreInst *Field = Slots.findBaseStore(Capture);
  const StoreInst *Start =
      Slots.findBaseStore(Slots.getEntry(Object.Parameter));
  if (Object.IsWhole || !Field || !Start ||
      getPlace(*Field).first != getPlace(*Start).first)
    return false;
  uint64_t Offset = getPlace(*Field).second - getPlace(*Start).second;
  if (is_contained(Object.Pointers, Offset)) {
    Captures[{Object.Parameter, Offset}] = Capture;
    // With a size, the runtime also finds an object that is mapped in part.
    return Slots.findSize(Capture) == 0U;
  }
  return none_of(Contract.Steps, [&](const Step &S) {
    return S.Operation == Step::Input && S.Operands.size() == 2 &&
           S.Operands[0] == Object.Parameter &&
           S.Operands[1] < Offset + SlotBytes &&
           Offset < S.Operands[1] + S.Bits / CHAR_BIT;
  });
}

StringRef LaunchPacker::planObject(const ValueObject &Object,
                                   const UnmappedObjects &Unmapped) {
  unsigned Entry = Slots.getEntry(Object.Parameter);
  Passing How = Slots.getPassing(Entry);
  if (How != Passing::Private &&
      !((How == Passing::To || How == Passing::ToFrom) &&
        Unmapped.isOnlyMappedBy(Slots, Entry, Object.Bytes)))
    return "an object that it reads may be present on the device; make that "
           "'firstprivate' if it never is";
  if (Object.NeedsExactSize &&
      (How == Passing::Private ? Slots.findSize(Entry) != Object.Bytes
                               : !Unmapped.isOnlyMappedBy(
                                     Slots, Entry, Object.Bytes, Object.Bytes)))
    return "an object that it indexes may be larger than its type says; give "
           "that a type of its full, constant size";
  for (unsigned Capture : Slots.getCaptures(Entry))
    if (!planCapture(Object, Capture))
      return "the runtime has to patch a closure; capture only pointers and "
             "scalars, by value, and launch without 'nowait'";
  return "";
}

Residence LaunchPacker::planVariable(const ReducedVariable &Variable,
                                     const UnmappedObjects &Unmapped) const {
  unsigned Entry = Slots.getEntry(Variable.Parameter);
  const StoreInst *Base = Slots.findBaseStore(Entry);
  const StoreInst *Pointer = Slots.findPointerStore(Entry);
  if (Slots.getPassing(Entry) != Passing::ToFrom || !Base || !Pointer ||
      getPlace(*Base) != getPlace(*Pointer) ||
      Slots.findSize(Entry) != Variable.Bytes)
    return Residence::AsMapped;
  return Unmapped.isOnlyMappedBy(Slots, Entry, Variable.Bytes)
             ? Residence::Scratch
             : Residence::ScratchUnlessPresent;
}

StringRef LaunchPacker::plan(const UnmappedObjects &Unmapped) {
  if (Slots.countParameters() != Contract.Parameters ||
      any_of(Contract.Steps, [&](const Step &S) {
        return S.Operation == Step::Input && S.Operands.size() == 1 &&
               Slots.getPassing(Slots.getEntry(S.Operands[0])) !=
                   Passing::Literal;
      }))
    return "the host and the device disagree on them; compile both from the "
           "same source";
  for (const ValueObject &Object : Contract.Objects)
    if (StringRef Refusal = planObject(Object, Unmapped); !Refusal.empty())
      return Refusal;
  if (!Contract.Reduction)
    return "";
  if (Slots.mayNotWait())
    return "its reduction may outlast the launch; remove 'nowait'";
  for (const ReducedVariable &Variable : Contract.Reduction->Variables)
    Residences.push_back(planVariable(Variable, Unmapped));
  return "";
}

static Value *createFieldLoad(IRBuilderBase &B, Type *Ty, Value *Object,
                              uint64_t Offset) {
  return B.CreateAlignedLoad(Ty, B.CreatePtrAdd(Object, B.getInt64(Offset)),
                             Align(1));
}

Value *LaunchPacker::createInput(IRBuilderBase &B, const Step &Input) const {
  Type *Ty = B.getIntNTy(Input.Bits);
  Value *Base = createBase(B, Input.Operands[0]);
  if (Input.Operands.size() == 2)
    return createFieldLoad(B, Ty, Base, Input.Operands[1]);
  return Base->getType()->isPointerTy() ? B.CreatePtrToInt(Base, Ty)
                                        : B.CreateZExtOrTrunc(Base, Ty);
}

void LaunchPacker::addObject(IRBuilderBase &B, const ValueObject &Object) {
  if (Object.IsWhole)
    return Slots.addBytes(createBase(B, Object.Parameter), Object.Bytes);
  for (uint64_t Offset : Object.Pointers)
    if (auto Found = Captures.find({Object.Parameter, Offset});
        Found != Captures.end())
      Slots.addLookUp(Slots.createPointer(B, Found->second));
    else
      Slots.addLiteral(B.getInt64(0));
}

/// Whether the variable is present, or another entry points into it or maps
/// something around it.
Value *LaunchPacker::createIsShared(IRBuilderBase &B,
                                    const ReducedVariable &Variable,
                                    Value *Device) const {
  Value *Address = createBase(B, Variable.Parameter);
  Value *IsShared = createMayBePresent(B, Address, Device);
  for (unsigned Other : seq(Slots.countOriginalEntries())) {
    if (Other == Slots.getEntry(Variable.Parameter) ||
        Slots.getPassing(Other) == Passing::Literal)
      continue;
    Value *Distance =
        B.CreatePtrDiff(B.getInt8Ty(), Slots.createPointer(B, Other), Address);
    IsShared = B.CreateOr(
        {IsShared, B.CreateICmpULT(Distance, B.getInt64(Variable.Bytes)),
         B.CreateICmpULT(B.CreateNeg(Distance), Slots.createSize(B, Other))});
  }
  return IsShared;
}

void LaunchPacker::addScratch(IRBuilderBase &B, const Scratch &Space) {
  Value *Device = Slots.createDevice(B);
  ScratchClaim Claim(B, Device, Scratch::RecordsOffset + Space.RecordBytes);
  auto *HasRun = cast<Instruction>(
      IRBuilder<>(Site.getCall().getNextNode()).CreateIsNull(&Site.getCall()));
  Instruction *Continuation = HasRun->getNextNode();

  Value *ResultBytes = B.getInt64(0);
  SmallVector<Value *> Sources(Space.Variables.size());
  for (auto [Index, Variable] : enumerate(Space.Variables)) {
    if (Residences[Index] == Residence::AsMapped)
      continue;
    Value *Moves = Residences[Index] == Residence::Scratch
                       ? B.getTrue()
                       : B.CreateNot(createIsShared(B, Variable, Device));
    Value *Original = createBase(B, Variable.Parameter);
    Value *Copy = Claim.createAddress(B, Space.getOffset(Index));
    Slots.replaceObject(Slots.getEntry(Variable.Parameter),
                        B.CreateSelect(Moves, Copy, Original));
    // A variable that is present need not have any memory on the host.
    Sources[Index] = B.CreateSelect(Moves, Original, Copy);
    ResultBytes = B.CreateSelect(
        Moves, B.getInt64(Space.getOffset(Index + 1) - Space.getOffset(0)),
        ResultBytes);

    Value *HasResult = IRBuilder<>(Continuation).CreateAnd(HasRun, Moves);
    IRBuilder<>(SplitBlockAndInsertIfThen(HasResult, Continuation,
                                          /*Unreachable=*/false))
        .CreateMemCpy(Original, Align(1), Copy, Align(1), Variable.Bytes);
  }
  Slots.addCopyBack(Claim.createAddress(B, 0),
                    Claim.createAddress(B, Space.getOffset(0)), ResultBytes);
  Slots.addLiteral(Claim.createTurn(B));
  for (auto [Source, Variable] : zip(Sources, Space.Variables))
    for (uint64_t Offset = 0; Offset < Variable.Bytes; Offset += SlotBytes) {
      Type *Ty =
          B.getIntNTy(std::min(SlotBytes, Variable.Bytes - Offset) * CHAR_BIT);
      Value *Word =
          Source ? createFieldLoad(B, Ty, Source, Offset) : B.getInt64(0);
      Slots.addLiteral(B.CreateZExt(Word, B.getInt64Ty()));
    }
  IRBuilder<> After(Continuation);
  Claim.createRelease(After, HasRun);
}

void LaunchPacker::pack() {
  IRBuilder<> B(&Site.getCall());
  for (const ValueObject &Object : Contract.Objects)
    addObject(B, Object);
  SmallVector<Value *> Results = createFormula(
      B, Contract.Steps, [&](const Step &S) { return createInput(B, S); });
  for (uint64_t Index : Contract.Values)
    Slots.addLiteral(B.CreateZExt(Results[Index], B.getInt64Ty()));
  if (Contract.Reduction)
    addScratch(B, *Contract.Reduction);

  for (uint64_t Parameter : seq<uint64_t>(1, Contract.Parameters))
    if (Contract.findObject(Parameter))
      Slots.erase(Slots.getEntry(Parameter));
    else if (!binary_search(Contract.Kept, Parameter))
      Slots.dropParameter(Slots.getEntry(Parameter));
  Slots.write(B);
  Site.redirect(Contract.getEntryName(Site.getKernelSymbol()));
}

void LaunchPacker::remark() const {
  if (any_of(Residences, [](Residence R) { return R != Residence::AsMapped; }))
    addNote(*Site.getCall().getModule(), Site.getKernelSymbol(),
            Topic::Reduction, "its reduction's results come back in one copy");
  OptimizationRemarkEmitter(Site.getCall().getFunction(), nullptr).emit([&] {
    size_t Computed = count_if(Contract.Values, [&](uint64_t Index) {
      return Contract.Steps[Index].Operation != Step::Input;
    });
    return OptimizationRemark(DEBUG_TYPE, "PackedLaunch", Site.findPlace())
           << "kernel '"
           << ore::NV("Kernel", getSourceName(Site.getKernelSymbol()))
           << "' is launched with "
           << ore::NV("Objects", Contract.Objects.size())
           << " object(s) by value and " << ore::NV("Values", Computed)
           << " value(s) that the host computes"
           << (Contract.Reduction ? ", and reduces in lasting memory" : "")
           << " [PackedLaunch]";
  });
}

static void remarkRefusal(const LaunchSite &Site, StringRef Reason) {
  OptimizationRemarkEmitter(Site.getCall().getFunction(), nullptr).emit([&] {
    return OptimizationRemarkMissed(DEBUG_TYPE, "UnpackedLaunch",
                                    Site.findPlace())
           << "kernel '"
           << ore::NV("Kernel", getSourceName(Site.getKernelSymbol()))
           << "' takes its arguments as with stock clang, because "
           << ore::NV("Reason", Reason) << " [UnpackedLaunch]";
  });
}

PreservedAnalyses PackLaunchesPass::run(Module &M, ModuleAnalysisManager &) {
  SmallVector<LaunchSite> Sites;
  SmallVector<LaunchSlots, 0> Launches;
  for (const LaunchSite &Site : LaunchSite::collect(M))
    if (std::optional<LaunchSlots> Slots = LaunchSlots::read(Site)) {
      Sites.push_back(Site);
      Launches.push_back(std::move(*Slots));
    }
  if (Sites.empty())
    return PreservedAnalyses::all();
  // slip-shape-launches reports one that cannot be read.
  KernelSummary Summary =
      expectedToOptional(readSummary(M)).value_or(KernelSummary());

  UnmappedObjects Unmapped(M, Launches);
  std::vector<LaunchPacker> Packers;
  for (auto [Site, Slots] : zip(Sites, Launches)) {
    auto Found = Summary.find(Site.getKernelSymbol());
    if (Found == Summary.end() || isSkipped(Site.getCall()) ||
        Site.getCall().getFunction()->hasOptNone())
      continue;
    StringRef Refusal;
    for (const Signature &Contract : Found->second.Signatures) {
      LaunchPacker Packer(Site, Slots, Contract);
      Refusal = Packer.plan(Unmapped);
      if (Refusal.empty()) {
        Packers.push_back(std::move(Packer));
        break;
      }
    }
    if (!Refusal.empty())
      remarkRefusal(Site, Refusal);
  }
  for (LaunchPacker &Packer : Packers) {
    Packer.remark();
    Packer.pack();
  }
  return Packers.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
